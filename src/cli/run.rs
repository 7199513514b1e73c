//! The main job: transforms files or stdin, to stdout or a file.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::{ColorChoice, CommandFactory};
use same_file::Handle;

use super::arguments::{Arguments, RunArguments};
use super::job::{self, Job};
use super::messages::Messages;
use super::progress::Progress;
use super::{Status, load, stats};
use crate::diagnostic::closest;
use crate::stream::{self, Origin, StagedFile};

pub fn run(arguments: &RunArguments) -> Result<Status> {
    let start = Instant::now();
    if arguments.format.color == ColorChoice::Never {
        anstream::ColorChoice::Never.write_global();
    }
    let mut stderr = anstream::stderr();
    refuse_misspelt_tool(&arguments.files)?;
    let Some(plan) = load::plan(&arguments.spec, &arguments.plan, arguments.quiet, &mut stderr)? else {
        return Ok(Status::Trouble);
    };
    let origins = job::origins(&arguments.files);
    check_inputs(&origins, arguments)?;
    let mut output = job::output(&arguments.format, &arguments.plan);
    output.is_terminal = arguments.output.is_none() && io::stdout().is_terminal();
    output.style.color = match arguments.format.color {
        ColorChoice::Auto => {
            output.is_terminal && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
        choice => choice == ColorChoice::Always,
    };
    let create =
        |file: &Path| StagedFile::create(file).with_context(|| format!("cannot write {}", file.display()));
    let mut staged = arguments.output.as_deref().map(create).transpose()?;
    let mut rejects =
        arguments.rejects.as_deref().map(|file| open_rejects(file, &origins, arguments)).transpose()?;
    let shows_progress = !arguments.quiet && !output.is_terminal && io::stderr().is_terminal();
    let progress = if shows_progress { Progress::of(&origins) } else { Progress::default() };
    stream::enlarge_pipe(io::stdout());

    let summary = Job { plan: &plan, output, threads: arguments.threads }.run(
        &origins,
        staged.as_mut().map_or(&mut io::stdout(), |file| file),
        rejects.as_mut().map(|file| file as _),
        Messages::new(&plan, &mut stderr, arguments.quiet, progress),
    )?;

    if arguments.stats {
        _ = stats::draw(&plan, &summary, start.elapsed(), &mut stderr);
    }
    if let Some((staged, file)) = staged.zip(arguments.output.as_deref()) {
        let is_unsound = summary.has_unmatched_mask || summary.tally.closing_failure.is_some();
        if is_unsound || summary.totals.rejected > 0 && rejects.is_none() {
            let advice =
                if is_unsound { "" } else { "; to write it all the same, save the rejects with --rejects" };
            _ = writeln!(stderr, "{} was left as it was{advice}", file.display());
        } else {
            // The output may replace the only other copy of what was rejected.
            if let Some(rejects) =
                rejects.filter(|rejects| rejects.metadata().is_ok_and(|metadata| metadata.is_file()))
            {
                rejects.sync_all().context("cannot write the rejects")?;
            }
            staged.commit().with_context(|| format!("cannot write {}", file.display()))?;
        }
    }
    Ok(summary.status())
}

/// A subcommand that is misspelt, or that follows an option, is taken for a file.
fn refuse_misspelt_tool(files: &[PathBuf]) -> Result<()> {
    if let Some(word) = files.first().filter(|word| !word.exists()).and_then(|word| word.to_str())
        && let Some(tool) = closest(word, Arguments::command().get_subcommands().map(clap::Command::get_name))
    {
        bail!("there is no file `{word}`; did you mean `cetr {tool}`, with any options after that?");
    }
    Ok(())
}

/// Refuses, before anything is written, what would otherwise fail halfway or never end.
fn check_inputs(origins: &[Origin], arguments: &RunArguments) -> Result<()> {
    let stdout = Handle::stdout().ok().filter(|stdout| arguments.output.is_none() && is_regular(stdout));
    for origin in origins {
        if let Origin::File(file) = origin {
            let metadata = file.metadata().with_context(|| format!("cannot read {}", file.display()))?;
            ensure!(!metadata.is_dir(), "cannot read {}: it is a folder", file.display());
        }
        if stdout.is_some() && handle(origin) == stdout {
            bail!("{} is both an input and stdout; to change a file in place, use -o", origin.name());
        }
    }
    Ok(())
}

fn open_rejects(file: &Path, origins: &[Origin], arguments: &RunArguments) -> Result<File> {
    let existed = file.exists();
    let context = || format!("cannot write the rejects to {}", file.display());
    // It must exist to be compared with an output of the same name that does not exist yet either.
    let created = (!existed).then(|| stream::open_rejects(file)).transpose().with_context(context)?;
    let own = regular_file(file);
    let mut others = [&arguments.output, &arguments.spec.file, &arguments.plan.key_file]
        .into_iter()
        .flatten()
        .map(|file| regular_file(file))
        .chain(origins.iter().map(handle))
        .chain([Handle::stdout().ok()]);
    if own.is_some() && others.any(|other| other == own) {
        if !existed {
            _ = std::fs::remove_file(file);
        }
        bail!("the rejects cannot go to {}, which this run also reads or writes", file.display());
    }
    created.map_or_else(|| stream::open_rejects(file).with_context(context), Ok)
}

fn handle(origin: &Origin) -> Option<Handle> {
    match origin {
        Origin::File(file) => regular_file(file),
        _ => Handle::stdin().ok(),
    }
}

/// Opening a named pipe just to compare it would block, or take its data.
fn regular_file(file: &Path) -> Option<Handle> {
    file.is_file().then(|| Handle::from_path(file).ok()).flatten()
}

fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}
