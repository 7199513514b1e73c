//! The command line: its arguments, a file for each subcommand, all that is drawn, and the exit status.

mod arguments;
mod commands;
mod diagnostics;
mod job;
mod load;
mod messages;
mod progress;
mod run;
mod stats;
mod terminal;
mod test;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Tool};
use terminal::{ERROR, WARNING};

/// How a run ends. The later, the worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// Input was rejected, a mask never matched, a fixture differs, or `check` has warnings.
    Findings = 1,
    /// Bad usage, a bad spec, or an I/O error.
    Trouble = 2,
}

/// Runs the `cetr` command on the process's arguments and standard streams.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(arguments::attach_color(std::env::args_os()));
    let status = dispatch(arguments).unwrap_or_else(|error| {
        let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
            cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        };
        // Whoever reads the output has seen enough, as `head` has after its lines.
        if error.chain().any(is_closed_pipe) {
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
        Tool::Test(arguments) => test::run(&arguments, out),
        Tool::Commands(arguments) => commands::run(&arguments, out),
    }
}

fn complain(error: &anyhow::Error) {
    _ = writeln!(anstream::stderr(), "{ERROR}error{ERROR:#}: {error:#}");
}
