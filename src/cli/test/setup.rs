//! A spec compiled under the options of an `args` file, ready for any number of fixtures.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{ColorChoice, Parser};

use super::find::Sources;
use crate::calendar::Timestamp;
use crate::cli::arguments::{PlanArguments, RunArguments, attach_color};
use crate::cli::job::{self, Job};
use crate::cli::messages::Messages;
use crate::cli::progress::Progress;
use crate::cli::terminal::plain;
use crate::cli::{Status, load};
use crate::plan::Plan;
use crate::spec::read_source;
use crate::stream::Origin;
use crate::transform::Output;

/// 2000-01-01T00:00:00Z.
const PINNED_SECONDS: i128 = 946_684_800;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct ArgsFile {
    #[command(flatten)]
    run: RunArguments,
}

pub struct Setup {
    plan: Plan,
    pub output: Output,
    is_quiet: bool,
}

impl Setup {
    pub fn load(Sources { spec, args }: &Sources) -> Result<Self> {
        let mut arguments = match args {
            Some(file) => read_arguments(file).with_context(|| file.display().to_string())?,
            None => parse(Vec::new())?,
        };
        ensure!(
            spec.is_some() || !arguments.plan.filters.is_empty(),
            "there is no spec.json, spec.yaml or spec.yml in its folder or above"
        );
        arguments.spec.file.clone_from(spec);
        pin(&mut arguments.plan);
        let mut drawn = Vec::new();
        let plan = load::plan(&arguments.spec, &arguments.plan, arguments.quiet, &mut drawn)?;
        let drawn = String::from_utf8_lossy(&drawn).into_owned();
        let Some(plan) = plan else { bail!(drawn) };
        anstream::eprint!("{drawn}");
        Ok(Self { plan, output: job::output(&arguments.format, &arguments.plan), is_quiet: arguments.quiet })
    }

    /// The output, the messages and the status of a run.
    pub fn run(&self, input: &Path) -> Result<(String, String, Status)> {
        let (mut output, mut messages) = (Vec::new(), Vec::new());
        // A fixture is over before another thread could start.
        let summary = Job { plan: &self.plan, output: self.output, threads: Some(NonZeroUsize::MIN) }.run(
            &[Origin::File(input.to_owned())],
            &mut output,
            None,
            Messages::new(&self.plan, &mut messages, self.is_quiet, Progress::default()),
        )?;
        Ok((String::from_utf8(output)?, String::from_utf8(messages)?, summary.status()))
    }
}

/// Makes `now` and `uuid` give the same on every run, unless the options already do.
pub fn pin(arguments: &mut PlanArguments) {
    arguments.now = arguments.now.or(Timestamp::from_unix_seconds(PINNED_SECONDS).ok());
    arguments.seed = arguments.seed.or(Some(0));
}

fn read_arguments(file: &Path) -> Result<RunArguments> {
    let words =
        shlex::split(&read_source(file)?.text.replace("\r\n", "\n")).context("a quote is never closed")?;
    let mut arguments = parse(words)?;
    let misplaced = [
        (arguments.spec.file.is_some(), "-f", "it runs the nearest spec"),
        (arguments.spec.transformer.is_some(), "-t", "it runs the nearest spec"),
        (!arguments.files.is_empty(), "a file name", "it reads its own input"),
        (arguments.output.is_some(), "-o", "its output is compared, not written"),
        (arguments.rejects.is_some(), "--rejects", "it fails if any input is rejected"),
        (arguments.stats, "--stats", "only its output is compared"),
        (arguments.format.color == ColorChoice::Always, "--color", "its output is compared as plain text"),
    ];
    if let Some((_, option, reason)) = misplaced.into_iter().find(|(is_given, ..)| *is_given) {
        bail!("a fixture cannot take {option}, since {reason}");
    }
    arguments.plan.key_file = arguments.plan.key_file.map(|key| file.with_file_name("").join(key));
    Ok(arguments)
}

fn parse(words: Vec<String>) -> Result<RunArguments> {
    let parsed = ArgsFile::try_parse_from(attach_color(words.into_iter().map(OsString::from)));
    // The first paragraph gives the cause, and the rest is advice for a command line.
    parsed.map(|file| file.run).map_err(|error| {
        let message = error.to_string();
        anyhow!("{}", plain(message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default()))
    })
}
