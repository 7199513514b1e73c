//! Lays events out in input files, which are kept under `target/tmp`.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use serde::Deserialize;
use serde_json::Value;

use crate::events::Events;

/// Events repeat after this many bytes: far more than a branch predictor can learn.
const DISTINCT_BYTES: usize = 4_000_000;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// An event on each line.
    #[default]
    Lines,
    /// The same with a space after each comma and colon, as Python writes it.
    Spaced,
    /// Indented by two spaces.
    Pretty,
    /// An array of 100 events on each line.
    Batches,
    /// One array that holds every event.
    Array,
}

impl Layout {
    pub fn has_arrays(self) -> bool {
        matches!(self, Self::Batches | Self::Array)
    }

    fn record(self, mut event: impl FnMut() -> String) -> Result<String> {
        let indent = |text: String| anyhow::Ok(format!("{:#}", text.parse::<Value>()?));
        Ok(match self {
            Self::Lines | Self::Array => event(),
            Self::Spaced => {
                indent(event())?.replace(",\n", ", \n").lines().map(str::trim_start).collect::<String>()
            }
            Self::Pretty => indent(event())?,
            Self::Batches => format!("[{}]", (0..100).map(|_| event()).collect::<Vec<_>>().join(",")),
        })
    }
}

pub fn folder() -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("race");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A file of at least `bytes`, the same on every run.
pub fn file(events: Events, layout: Layout, bytes: usize) -> Result<PathBuf> {
    // The generators' source is part of the name, so that a change to them cannot leave a stale file in use.
    let mut sources = DefaultHasher::new();
    (include_str!("events.rs"), include_str!("input.rs")).hash(&mut sources);
    let name = format!("{events:?}-{layout:?}-{bytes}-{:04x}.json", sources.finish() as u16);
    let path = folder()?.join(name.to_lowercase());
    if !path.exists() {
        let partial = path.with_extension("partial");
        write(File::create(&partial)?, events, layout, bytes)?;
        fs::rename(partial, &path)?;
    }
    Ok(path)
}

fn write(file: File, events: Events, layout: Layout, bytes: usize) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let (mut records, mut distinct) = (Vec::new(), 0);
    while distinct < bytes.min(DISTINCT_BYTES) {
        let record = layout.record(|| events.generate(&mut rng))?;
        distinct += record.len() + 1;
        records.push(record);
    }

    let (open, between, close) = if layout == Layout::Array { ("[", ",", "]\n") } else { ("", "\n", "\n") };
    let (mut out, mut written) = (BufWriter::new(&file), 0);
    for record in records.iter().cycle() {
        write!(out, "{}{record}", if written == 0 { open } else { between })?;
        written += record.len() + 1;
        if written >= bytes {
            break;
        }
    }
    out.write_all(close.as_bytes())?;
    out.flush()?;
    // Otherwise the kernel writes it back during the first timed runs.
    Ok(file.sync_all()?)
}
