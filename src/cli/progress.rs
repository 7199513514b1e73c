//! The progress bar of a long run on files.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::stream::Origin;

/// A run that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(500);

/// By default, it never shows.
#[derive(Default)]
pub struct Progress {
    /// When the run began, and the size of its input.
    pending: Option<(Instant, u64)>,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// A bar that will show if all the origins are files of known size.
    pub fn of(origins: &[Origin]) -> Self {
        let size = |origin: &Origin| match origin {
            Origin::File(path) => {
                path.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
            }
            _ => None,
        };
        Self {
            pending: origins.iter().map(size).sum::<Option<u64>>().map(|size| (Instant::now(), size)),
            bar: None,
        }
    }

    pub fn advance(&mut self, bytes: u64) {
        if let Some((_, size)) = self.pending.take_if(|(start, _)| start.elapsed() > DELAY) {
            let style =
                ProgressStyle::with_template("{wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left")
                    .ok();
            let bar = ProgressBar::new(size).with_position(bytes).with_finish(ProgressFinish::AndClear);
            bar.reset_eta();
            self.bar = style.map(|style| bar.with_style(style));
        }
        if let Some(bar) = &self.bar {
            bar.set_position(bytes);
        }
    }

    /// Takes the bar off the screen while something else is written.
    pub fn suspend(&self, write: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}
