//! One plan run over some inputs: the part that a run and a fixture share.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Status;
use super::arguments::{FormatArguments, InputForm, PlanArguments};
use super::messages::Messages;
use crate::json::Style;
use crate::plan::Plan;
use crate::stream::{self, Options, Origin, StreamError, Totals};
use crate::transform::{BatchWriter, Form, Output, Tally, Transformer};

/// More threads than this only wait for the one that reads.
const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

pub struct Job<'a> {
    pub plan: &'a Plan,
    pub output: Output,
    /// `None` for one on each core.
    pub threads: Option<NonZeroUsize>,
}

pub struct Summary {
    pub totals: Totals,
    pub tally: Tally,
    /// Whether a mask never matched, so that the output may hold what it should have hidden.
    pub has_unmatched_mask: bool,
}

impl Summary {
    pub fn status(&self) -> Status {
        if self.totals.rejected > 0 || self.has_unmatched_mask || self.tally.closing_failure.is_some() {
            Status::Findings
        } else {
            Status::Success
        }
    }
}

impl Job<'_> {
    pub fn options(&self) -> Options {
        let threads = match self.plan.sequential_step() {
            Some(_) => None,
            None => self.threads.or_else(|| std::thread::available_parallelism().ok()),
        };
        let settings = &self.plan.settings;
        let threads = threads.unwrap_or(NonZeroUsize::MIN).min(MOST_THREADS);
        Options {
            threads,
            max_event_size: settings.max_event_size,
            arrays_are_batches: !settings.reads_records,
        }
    }

    pub fn run(
        &self,
        origins: &[Origin],
        out: &mut (dyn Write + Send),
        rejects: Option<&mut (dyn Write + Send)>,
        mut messages: Messages<'_>,
    ) -> Result<Summary, StreamError> {
        let worker = || Transformer::new(self.plan, &self.output);
        let mut run = |out: &mut (dyn Write + Send), rejects| {
            stream::run(origins, &self.options(), worker, &mut messages, out, rejects)
        };
        let totals = if self.output.form == Form::Batch {
            let mut batch = BatchWriter::new(out, self.output.style);
            let totals = run(&mut batch, rejects)?;
            batch.finish().map_err(StreamError::Write)?;
            totals
        } else {
            run(out, rejects)?
        };
        let (tally, has_unmatched_mask) = messages.close();
        Ok(Summary { totals, tally, has_unmatched_mask })
    }
}

/// The output that the arguments ask for, as if it went to a file.
pub fn output(format: &FormatArguments, plan: &PlanArguments) -> Output {
    Output {
        form: format.out.unwrap_or(if plan.input == InputForm::Data { Form::Data } else { Form::Event }),
        style: Style { pretty: format.pretty, sort_keys: format.sort_keys, color: false },
        is_raw: format.raw,
        is_terminal: false,
        validates: format.validate,
    }
}

pub fn origins(files: &[PathBuf]) -> Vec<Origin> {
    let origin =
        |file: &PathBuf| if file.as_os_str() == "-" { Origin::Stdin } else { Origin::File(file.clone()) };
    if files.is_empty() { vec![Origin::Stdin] } else { files.iter().map(origin).collect() }
}
