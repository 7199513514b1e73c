//! `cetr test`: runs fixtures against their expected output, or regenerates it.

mod compare;
mod find;
mod junit;
mod setup;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use clap::ValueHint;

use self::find::{Fixture, Sources};
use self::setup::Setup;
#[cfg(test)]
pub use self::setup::pin;
use super::terminal::{self, ERROR, GOOD};
use super::{Status, complain};
use crate::json::printable;
use crate::stream::StagedFile;

const SAVED_AT_ONCE: usize = 32;
const LAYOUT: &str = "\
A fixture is input.ndjson or NAME.input.ndjson, with expected.ndjson or \
NAME.expected.ndjson beside it. It runs with the nearest spec.json, spec.yaml or \
spec.yml, and the options in the nearest file named args, beside it or above.";

#[derive(Debug, clap::Args)]
#[command(after_help = LAYOUT)]
pub struct Arguments {
    /// Folders to search, or single inputs
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::AnyPath)]
    folders: Vec<PathBuf>,
    /// Rewrite each expected file that differs or is missing
    #[arg(short, long)]
    update: bool,
    /// Write a JUnit report to FILE
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

enum Verdict {
    Passed,
    /// It holds the new output until that is saved.
    Updated(String),
    /// The output is not what was expected, for this reason.
    Differs(String),
    /// There is no output to compare, for this reason.
    Broken(Status, String),
    /// Its spec or options have errors, which an earlier fixture has shown.
    Blocked,
}

impl From<anyhow::Error> for Verdict {
    fn from(error: anyhow::Error) -> Self {
        Self::Broken(Status::Trouble, format!("{error:#}"))
    }
}

/// What became of one fixture.
struct Trial {
    fixture: Fixture,
    verdict: Verdict,
    time: Duration,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let (mut setups, mut trials, mut printed) = (HashMap::new(), Vec::new(), Ok(()));
    let width = terminal::width();
    for fixtures in find::fixtures(&arguments.folders)?.chunks(SAVED_AT_ONCE) {
        let first = trials.len();
        trials.extend(fixtures.iter().map(|fixture| {
            let start = Instant::now();
            let verdict = prepare(fixture, &mut setups).and_then(|setup| match setup {
                Some(setup) => judge(fixture, setup, arguments.update, width),
                None => Ok(Verdict::Blocked),
            });
            Trial {
                fixture: fixture.clone(),
                verdict: verdict.unwrap_or_else(Verdict::from),
                time: start.elapsed(),
            }
        }));
        update(&mut trials[first..]);
        // A closed stdout must not stop an update halfway.
        printed = printed.and_then(|()| trials[first..].iter().try_for_each(|trial| trial.draw(out)));
    }
    if trials.is_empty() {
        let folders: Vec<_> = arguments.folders.iter().map(|folder| folder.to_string_lossy()).collect();
        complain(&anyhow!("found no input.ndjson or NAME.input.ndjson under `{}`", folders.join("`, `")));
    }
    if let Some(file) = &arguments.junit {
        save(file, junit::report(&trials)?.as_bytes())?;
    }
    let status = trials.iter().map(Trial::status).max().unwrap_or(Status::Findings);
    super::verdict(status, printed.and_then(|()| conclude(&trials, out)))
}

/// Compiles each spec once for each set of options. Only the first fixture to use them gets their errors.
fn prepare<'a>(
    fixture: &Fixture,
    setups: &'a mut HashMap<Sources, Option<Setup>>,
) -> Result<Option<&'a Setup>> {
    match setups.entry(fixture.sources()?) {
        Entry::Occupied(known) => Ok(known.into_mut().as_ref()),
        Entry::Vacant(new) => {
            let setup = Setup::load(new.key());
            Ok(Some(new.insert(None).insert(setup?)))
        }
    }
}

fn judge(fixture: &Fixture, setup: &Setup, may_update: bool, width: usize) -> Result<Verdict> {
    let (output, messages, status) = setup.run(&fixture.input)?;
    if status != Status::Success {
        return Ok(Verdict::Broken(status, messages));
    }
    let differences = match compare::read(&fixture.expected) {
        Ok(expected) if compare::is_same(&expected, &output) => return Ok(Verdict::Passed),
        Ok(_) if may_update => String::new(),
        Ok(expected) => compare::describe(&expected, &output, &setup.output, width - 2),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            format!("{} is missing\n", fixture.expected.display())
        }
        Err(error) => return Err(error).context(format!("cannot read {}", fixture.expected.display())),
    };
    if may_update {
        return Ok(Verdict::Updated(output));
    }
    Ok(Verdict::Differs(differences + messages.as_str()))
}

/// Saves each new output. Nearly all of the time goes in waiting for the disk, which can sync many files as one.
fn update(trials: &mut [Trial]) {
    std::thread::scope(|scope| {
        for Trial { fixture, verdict, .. } in trials {
            if let Verdict::Updated(output) = verdict {
                let output = std::mem::take(output);
                scope.spawn(move || {
                    _ = save(&fixture.expected, output.as_bytes()).map_err(|error| *verdict = error.into())
                });
            }
        }
    });
}

fn save(file: &Path, bytes: &[u8]) -> Result<()> {
    let staged = StagedFile::create(file).and_then(|mut staged| staged.write_all(bytes).map(|()| staged));
    staged.and_then(StagedFile::commit).with_context(|| format!("cannot write {}", file.display()))
}

impl Trial {
    fn status(&self) -> Status {
        match self.verdict {
            Verdict::Passed | Verdict::Updated(_) => Status::Success,
            Verdict::Blocked => Status::Trouble,
            Verdict::Differs(_) => Status::Findings,
            Verdict::Broken(status, _) => status,
        }
    }

    fn draw(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = |file: &Path| printable(&file.to_string_lossy()).into_owned();
        match &self.verdict {
            Verdict::Passed | Verdict::Blocked => Ok(()),
            Verdict::Updated(_) => writeln!(out, "{GOOD}updated{GOOD:#} {}", name(&self.fixture.expected)),
            Verdict::Differs(reason) | Verdict::Broken(_, reason) => {
                let reason = textwrap::indent(reason.trim_end(), "  ");
                writeln!(out, "{ERROR}FAIL{ERROR:#} {}\n{reason}\n", name(&self.fixture.input))
            }
        }
    }
}

fn conclude(trials: &[Trial], out: &mut dyn Write) -> io::Result<()> {
    let how_many = |is_counted: fn(&Trial) -> bool| trials.iter().filter(|trial| is_counted(trial)).count();
    if let blocked @ 1.. = how_many(|trial| matches!(trial.verdict, Verdict::Blocked)) {
        writeln!(out, "The same errors kept {} from running.", terminal::count(blocked, "more fixture"))?;
    }
    if how_many(|trial| matches!(trial.verdict, Verdict::Differs(_))) > 0 {
        writeln!(out, "To accept the output as it is now, run again with --update.")?;
    }
    if let updated @ 1.. = how_many(|trial| matches!(trial.verdict, Verdict::Updated(_))) {
        write!(out, "{updated} updated; ")?;
    }
    let failed = how_many(|trial| trial.status() != Status::Success);
    writeln!(out, "{} passed, {failed} failed", trials.len() - failed)
}
