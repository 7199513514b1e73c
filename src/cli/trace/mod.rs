//! `cetr trace`: what each step did to each event, as an observer of the executor that a run uses.

mod draw;
mod print;
mod record;
mod report;
mod watch;
mod worker;

use std::io;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ColorChoice, ValueHint};

use self::draw::Layout;
use self::print::Printer;
use self::worker::{Subject, Tracer};
use super::arguments::{FormatArguments, Notation, PlanArguments, SpecArguments};
use super::job::{self, Job};
use super::load::{Compiled, Purpose};
use super::{Status, terminal};
use crate::json::Style;
use crate::stream::{self, Origin, StreamError};
use crate::transform::{Form, Output};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    spec: SpecArguments,
    /// Show only event N, or events N to M, from 1
    #[arg(short = 'n', long, value_name = "N[-M]", value_parser = parse_events)]
    event: Option<RangeInclusive<u64>>,
    /// Rerun when the spec, a script or input is saved
    #[arg(short, long)]
    watch: bool,
    /// Cut no value, and shorten no list
    #[arg(long)]
    full: bool,
    /// For people, or a JSON object for each event
    #[arg(
        long = "format",
        value_name = "text|json",
        value_enum,
        default_value_t,
        hide_default_value = true,
        hide_possible_values = true
    )]
    notation: Notation,
    #[command(flatten)]
    plan: PlanArguments,
    #[command(flatten)]
    format: FormatArguments,
    /// Input files; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
}

fn parse_events(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let events = first.parse()?..=last.parse()?;
    ensure!(*events.start() > 0 && !events.is_empty(), "events count up from 1");
    Ok(events)
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    match arguments.format.color {
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        ColorChoice::Auto => {}
    }
    let origins = job::origins(&arguments.files);
    if arguments.watch {
        return watch::run(arguments, origins);
    }
    trace(Compiled::new(&arguments.spec, &arguments.plan, Purpose::Run)?, arguments, &origins)
}

fn trace(compiled: Compiled, arguments: &Arguments, origins: &[Origin]) -> Result<Status> {
    let Some((spec, plan)) = compiled.announce(false, &mut anstream::stderr()) else {
        return Ok(Status::Trouble);
    };
    let output = output(arguments);
    let subject = Subject {
        spec: &spec,
        plan: &plan,
        output,
        events: arguments.event.clone().unwrap_or(1..=u64::MAX),
        is_full: arguments.full,
    };
    let layout = Layout {
        width: terminal::width(),
        is_full: arguments.full,
        shows_whole_results: output.is_raw || output.style.pretty,
    };
    let mut printer = Printer::new(&subject, (arguments.notation == Notation::Text).then_some(layout));
    let options = Job { plan: &plan, output, threads: Some(NonZeroUsize::MIN) }.options();
    match stream::run(origins, &options, || Tracer::new(&subject), &mut printer, &mut io::sink(), None) {
        Ok(_) | Err(StreamError::Halted) => printer.close(),
        Err(error) => Err(error.into()),
    }
}

/// Each result stands alone in its report, and inside JSON it can only be compact JSON.
fn output(arguments: &Arguments) -> Output {
    let (asked, is_text) =
        (job::output(&arguments.format, &arguments.plan), arguments.notation == Notation::Text);
    Output {
        form: if asked.form == Form::Batch { Form::Event } else { asked.form },
        style: Style { pretty: asked.style.pretty && is_text, ..asked.style },
        is_raw: asked.is_raw && is_text,
        ..asked
    }
}
