//! `--watch`: traces again whenever a file that the trace depends on is saved.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Arguments, trace};
use crate::cli::arguments::Notation;
use crate::cli::load::{Compiled, Purpose};
use crate::cli::{Status, complain, is_closed_pipe};
use crate::diagnostic::Diagnostics;
use crate::spec::{self, Item, Spec};
use crate::stream::Origin;

/// An editor saves in several steps, and the file is whole only after the last.
const SETTLING_TIME: Duration = Duration::from_millis(60);
/// Input that can be read only once is kept in memory.
const MOST_KEPT: u64 = 64 << 20;
/// Clears the screen and what has scrolled off it, so that scrolling back shows only the last run.
const CLEAR: &str = "\x1b[H\x1b[2J\x1b[3J";

pub fn run(arguments: &Arguments, origins: Vec<Origin>) -> Result<Status> {
    let origins: Vec<_> = origins.into_iter().map(repeatable).collect::<Result<_>>()?;
    let inputs =
        origins.iter().filter_map(|origin| if let Origin::File(file) = origin { Some(file) } else { None });
    let files: Vec<_> = inputs.chain(&arguments.spec.file).chain(&arguments.plan.key_file).collect();
    let mut saves = Saves::new()?;
    loop {
        files.iter().try_for_each(|file| saves.watch(file))?;
        if arguments.notation == Notation::Text && io::stdout().is_terminal() {
            write!(io::stdout(), "{CLEAR}").and_then(|()| io::stdout().flush())?;
        }
        let traced = Compiled::new(&arguments.spec, &arguments.plan, Purpose::Run).and_then(|compiled| {
            let Spec { pipeline, folder, .. } = &compiled.spec;
            // A script whose folder is missing is an error of the spec, which the trace tells of.
            pipeline.iter().flat_map(scripts).for_each(|name| _ = saves.watch(&folder.join(name)));
            trace(compiled, arguments, &origins)
        });
        match traced {
            Err(error) if is_closed_pipe(&error) || saves.files.is_empty() => return Err(error),
            Err(error) => complain(&error),
            Ok(_) => ensure!(!saves.files.is_empty(), "there is no file to watch; give the spec with -f"),
        }
        _ = writeln!(io::stderr(), "Waiting for a change. Ctrl-C quits.");
        saves.wait()?;
    }
}

/// The files that an entry runs. They are read from the spec, since one that is broken leaves no plan.
fn scripts(entry: &Item) -> Vec<&str> {
    match spec::command(entry, &mut Diagnostics::default()) {
        Some((name, [file])) if name.value.eq_ignore_ascii_case("script") => {
            file.as_text().map(|file| &*file.value).into_iter().collect()
        }
        Some((_, arguments)) => arguments.iter().flat_map(scripts).collect(),
        None => Vec::new(),
    }
}

fn repeatable(origin: Origin) -> Result<Origin> {
    let (name, mut bytes) = (origin.name(), Vec::new());
    let read = match &origin {
        Origin::Stdin => io::stdin().take(MOST_KEPT + 1).read_to_end(&mut bytes),
        Origin::File(pipe) if !pipe.is_file() => {
            File::open(pipe).and_then(|pipe| pipe.take(MOST_KEPT + 1).read_to_end(&mut bytes))
        }
        _ => return Ok(origin),
    };
    let size = read.with_context(|| format!("cannot read {name}"))?;
    ensure!(
        size as u64 <= MOST_KEPT,
        "--watch keeps at most {} MiB of {name}; save it to a file",
        MOST_KEPT >> 20
    );
    Ok(Origin::Memory { name, pieces: vec![bytes] })
}

struct Saves {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    files: HashSet<PathBuf>,
}

impl Saves {
    fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        Ok(Self {
            watcher: notify::recommended_watcher(sender).context("cannot watch files")?,
            events,
            files: HashSet::new(),
        })
    }

    /// Watches the folder, since an editor may rename a new file over the old. A link counts at both ends.
    fn watch(&mut self, file: &Path) -> Result<()> {
        let context = || format!("cannot watch {}", file.display());
        let named = file
            .with_file_name(".")
            .canonicalize()
            .with_context(context)?
            .join(file.file_name().unwrap_or_default());
        for file in [named].into_iter().chain(file.canonicalize()) {
            if let Some(folder) = file.parent().filter(|_| !self.files.contains(&file)) {
                self.watcher.watch(folder, RecursiveMode::NonRecursive).with_context(context)?;
                self.files.insert(file);
            }
        }
        Ok(())
    }

    fn wait(&self) -> Result<()> {
        // Reading a file is an event too, and must not start another run.
        let is_save = |event: &Event| {
            event.need_rescan()
                || !event.kind.is_access() && event.paths.iter().any(|path| self.files.contains(path))
        };
        while !is_save(&self.events.recv()?.context("cannot watch files")?) {}
        let settled = Instant::now() + SETTLING_TIME;
        while settled
            .checked_duration_since(Instant::now())
            .is_some_and(|left| self.events.recv_timeout(left).is_ok())
        {}
        Ok(())
    }
}
