//! The command line: its arguments, a file for each subcommand, all that is drawn, and the exit status.

mod arguments;
mod diagnostics;
mod job;
mod load;
mod messages;
mod progress;
mod run;
mod stats;

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::Parser;

use arguments::Arguments;

const ERROR: anstyle::Style = AnsiColor::Red.on_default().bold();
const WARNING: anstyle::Style = AnsiColor::Yellow.on_default().bold();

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
    let arguments = Arguments::parse();
    let status = run::run(&arguments.run).unwrap_or_else(|error| {
        let is_closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
            cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        };
        // Whoever reads the output has seen enough, as `head` has after its lines.
        if error.chain().any(is_closed_pipe) {
            return Status::Success;
        }
        _ = writeln!(anstream::stderr(), "{ERROR}error{ERROR:#}: {error:#}");
        Status::Trouble
    });
    ExitCode::from(status as u8)
}
