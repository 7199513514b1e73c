//! The `cetr` command: parses its options, runs a subcommand, draws the results, and chooses the exit status.

mod arguments;
mod check;
mod commands;
mod diagnostics;
mod explain;
mod job;
mod load;
mod manual;
mod messages;
mod progress;
mod run;
mod schema;
mod stats;
mod terminal;
mod test;
mod trace;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Tool};
use terminal::ERROR;

/// How a run ends. The later, the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// The job was done, and found something wrong in its events, fixtures or specs.
    Findings = 1,
    /// The job could not be done.
    Trouble = 2,
}

/// Runs the `cetr` command on the process's arguments and standard streams.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(arguments::attach_color(std::env::args_os()));
    let status = dispatch(arguments).unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Status::Success;
        }
        complain(&error);
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn dispatch(Arguments { tool, run }: Arguments) -> anyhow::Result<Status> {
    let Some(tool) = tool else { return run::run(&run) };
    let out = &mut anstream::stdout();
    match tool {
        Tool::Check(arguments) => check::run(&arguments, out),
        Tool::Explain(arguments) => explain::run(&arguments, out),
        Tool::Trace(arguments) => trace::run(&arguments),
        Tool::Test(arguments) => test::run(&arguments, out),
        Tool::Commands(arguments) => commands::run(&arguments, out),
        Tool::Schema => schema::run(out),
        Tool::Completions { shell } => manual::completions(shell, out),
        Tool::Man => manual::page(out),
    }
}

/// Whoever reads the output has seen enough, as `head` has after its lines.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn complain(error: &anyhow::Error) {
    _ = writeln!(anstream::stderr(), "{ERROR}error{ERROR:#}: {error:#}");
}

/// Where the status is a verdict, as in `cetr test | head`, a closed stdout is quiet but does not change it.
fn verdict(status: Status, printed: io::Result<()>) -> anyhow::Result<Status> {
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}
