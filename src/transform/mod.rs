//! Runs a plan on each value of a stream, writes what comes of it, and keeps count.

mod output;
mod tally;

pub use output::{BatchWriter, Form, Output};
pub use tally::{Sample, Tally};

use crate::binding::Scope;
use crate::commands::{Outcome, Setback};
use crate::json::{Document, NodeId};
use crate::plan::{Observer, Plan, Rejection, Runner, Step};
use crate::stream::Worker;

/// One thread's part in a run.
pub struct Transformer<'a> {
    plan: &'a Plan,
    output: &'a Output,
    runner: Runner<'a>,
    tally: Tally,
}

impl<'a> Transformer<'a> {
    pub fn new(plan: &'a Plan, output: &'a Output) -> Self {
        Self { plan, output, runner: Runner::new(plan), tally: Tally::new(plan) }
    }
}

impl Worker for Transformer<'_> {
    type Notes = Tally;

    fn start(&mut self) -> Result<(), String> {
        self.tally.open(&mut self.runner)
    }

    fn finish(&mut self) {
        self.tally.close(&mut self.runner);
    }

    fn document(&mut self) -> &mut Document {
        self.runner.document()
    }

    fn process(&mut self, root: NodeId, offset: usize, out: &mut Vec<u8>) -> Result<(), String> {
        let (plan, start) = (self.plan, out.len());
        let mut writer =
            Writer { plan, output: self.output, tally: &mut self.tally, offset, out, start, written: 0 };
        self.runner.run(root, &mut writer).map_err(|rejection| rejection.to_string())?;
        let written = writer.written;
        self.tally.written += written;
        self.tally.unwritten += u64::from(written == 0);
        Ok(())
    }

    fn take_notes(&mut self) -> Tally {
        self.tally.findings = self.runner.scope.findings.take().collect();
        std::mem::replace(&mut self.tally, Tally::new(self.plan))
    }
}

/// Observes the run of one input.
struct Writer<'a> {
    plan: &'a Plan,
    output: &'a Output,
    tally: &'a mut Tally,
    offset: usize,
    out: &'a mut Vec<u8>,
    /// Where this input's output starts.
    start: usize,
    written: u64,
}

impl Writer<'_> {
    fn count_setback(&mut self, step: &Step, setback: &Setback) {
        let counts = &mut self.tally.steps[step.number];
        match setback {
            // The rejection itself tells of the failure.
            Setback::Failed(_) if step.is_guarded || self.plan.settings.is_strict => counts.rejected += 1,
            Setback::Failed(_) => {
                counts.failed += 1;
                if counts.failed <= Tally::SAMPLES {
                    self.tally.samples.push(Sample {
                        offset: self.offset,
                        step: step.number,
                        setback: setback.clone(),
                    });
                }
            }
            _ => counts.skipped += 1,
        }
    }
}

impl Observer for Writer<'_> {
    fn filtered(&mut self, _: usize, has_passed: bool) {
        self.tally.filtered += u64::from(!has_passed);
    }

    #[inline(always)]
    fn acted(&mut self, step: &Step, outcome: &Outcome, _: &mut Scope<'_>) {
        match outcome {
            Ok(()) => self.tally.steps[step.number].done += 1,
            Err(setback) => self.count_setback(step, setback),
        }
    }

    fn printed(&mut self, _: &Step, line: String) {
        self.tally.prints.push(&line);
    }

    #[inline]
    fn emit(&mut self, scope: &mut Scope<'_>) -> Result<(), Rejection> {
        self.written += 1;
        self.output.write(&mut scope.event, self.plan.settings.reads_records, self.out, self.start)
    }
}
