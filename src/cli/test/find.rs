//! Finds fixtures, and the spec and options that each runs with.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

const SPEC_NAMES: [&str; 3] = ["spec.json", "spec.yaml", "spec.yml"];
/// Folders that hold what other tools made.
const SKIPPED: [&str; 2] = ["target", "node_modules"];

#[derive(Clone)]
pub struct Fixture {
    pub input: PathBuf,
    pub expected: PathBuf,
    /// Canonical, so that the folders above it are its ancestors.
    folder: PathBuf,
}

/// The files that settle how a fixture runs.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Sources {
    pub spec: Option<PathBuf>,
    pub args: Option<PathBuf>,
}

/// Each fixture once, in the order of the roots and then of names.
pub fn fixtures(roots: &[PathBuf]) -> Result<Vec<Fixture>> {
    let (mut fixtures, mut seen) = (Vec::new(), HashSet::new());
    for root in roots {
        root.metadata().with_context(|| format!("cannot read {}", root.display()))?;
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_searched) {
            let entry = entry.map_err(std::io::Error::from).context("cannot search for fixtures")?;
            let name = entry.file_name().to_string_lossy();
            let stem =
                name.strip_suffix("input.ndjson").filter(|stem| stem.is_empty() || stem.ends_with('.'));
            if let Some(stem) = stem.filter(|_| !entry.path().is_dir()) {
                let input = entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned();
                let folder = input.with_file_name(".").canonicalize()?;
                if seen.insert(folder.join(entry.file_name())) {
                    let expected = input.with_file_name(format!("{stem}expected.ndjson"));
                    fixtures.push(Fixture { input, expected, folder });
                }
            }
        }
    }
    Ok(fixtures)
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || SKIPPED.contains(&&*name))
}

impl Fixture {
    pub fn sources(&self) -> Result<Sources> {
        match &self.nearest(&SPEC_NAMES)[..] {
            [first, second, ..] => {
                bail!("both {} and {} could be its spec; keep one", first.display(), second.display())
            }
            specs => Ok(Sources { spec: specs.first().cloned(), args: self.nearest(&["args"]).pop() }),
        }
    }

    /// The files of these names in the first folder that has any. What lies outside a repository is no part of it.
    fn nearest(&self, names: &[&str]) -> Vec<PathBuf> {
        for folder in self.folder.ancestors() {
            let files = names.iter().map(|name| folder.join(name)).filter(|file| file.is_file());
            let files: Vec<_> = files.map(|file| shortened(&file)).collect();
            if !files.is_empty() || folder.join(".git").exists() {
                return files;
            }
        }
        Vec::new()
    }
}

/// The path from the working folder, if it lies under that.
fn shortened(file: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().ok();
    here.and_then(|here| file.strip_prefix(here).ok()).unwrap_or(file).to_owned()
}
