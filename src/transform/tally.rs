//! What a run, or one block of it, came to.

use crate::binding::{Finding, Need, Probe};
use crate::commands::Setback;
use crate::plan::{Plan, Runner};
use crate::script::MOST_PRINTED;

#[derive(Clone, Debug)]
pub struct Tally {
    /// Events that were written. One input may yield several.
    pub written: u64,
    /// Inputs that yielded no event and were not rejected.
    pub unwritten: u64,
    /// Those of the unwritten that a filter held back.
    pub filtered: u64,
    /// By the step's number.
    pub steps: Vec<Counts>,
    /// By the probe's position.
    pub findings: Vec<Finding>,
    /// The first failures of each step in a block.
    pub samples: Vec<Sample>,
    /// What scripts printed in a block.
    pub prints: Prints,
    /// Why a script's `close` failed.
    pub closing_failure: Option<String>,
}

/// The outcomes of one step, counted by place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub done: u64,
    pub skipped: u64,
    pub failed: u64,
    pub rejected: u64,
}

#[derive(Clone, Debug)]
pub struct Sample {
    /// Identifies the input to the stream.
    pub offset: usize,
    pub step: usize,
    pub setback: Setback,
}

/// Lines that wait for their block to be committed, since a block may be processed in vain.
#[derive(Clone, Debug, Default)]
pub struct Prints {
    /// Each line ends in a line break.
    pub text: String,
    /// How many lines there was no room for.
    pub lost: u64,
}

impl Prints {
    pub fn push(&mut self, line: &str) {
        if self.lost > 0 || self.text.len() + line.len() > MOST_PRINTED {
            self.lost += 1;
        } else {
            self.text.extend([line, "\n"]);
        }
    }
}

impl Tally {
    /// How many failures of a step are shown before the rest are only counted.
    pub const SAMPLES: u64 = 3;

    pub fn new(plan: &Plan) -> Self {
        let steps = plan.all_steps().map(|_| Counts::default()).collect();
        Self {
            written: 0,
            unwritten: 0,
            filtered: 0,
            steps,
            findings: Vec::new(),
            samples: Vec::new(),
            prints: Prints::default(),
            closing_failure: None,
        }
    }

    /// Runs the `init` of each script, and keeps what they print.
    pub fn open(&mut self, runner: &mut Runner<'_>) -> Result<(), String> {
        runner.open(|line| self.prints.push(&line)).map_err(|failure| failure.to_string())
    }

    /// Runs the `close` of each script, and keeps what comes of it.
    pub fn close(&mut self, runner: &mut Runner<'_>) {
        self.closing_failure =
            runner.close(|line| self.prints.push(&line)).err().map(|failure| failure.to_string());
    }

    /// Each path that was tried and never matched, unless it is marked optional, with the nearest that exists.
    pub fn never_found<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = (&'a Probe, Option<&str>)> {
        let all = plan.bindings.probes.iter().zip(&self.findings);
        all.filter(|(probe, finding)| {
            finding.was_missed && !finding.was_found && probe.need != Need::Optional
        })
        .map(|(probe, finding)| (probe, finding.nearest.as_ref().map(|nearest| nearest.path.as_str())))
    }

    /// Adds the counts and findings of a block. Its samples and prints are for the caller to show.
    pub fn merge(&mut self, block: Self) {
        self.closing_failure = self.closing_failure.take().or(block.closing_failure);
        self.written += block.written;
        self.unwritten += block.unwritten;
        self.filtered += block.filtered;
        for (sum, counts) in self.steps.iter_mut().zip(block.steps) {
            sum.done += counts.done;
            sum.skipped += counts.skipped;
            sum.failed += counts.failed;
            sum.rejected += counts.rejected;
        }
        self.findings.resize_with(block.findings.len().max(self.findings.len()), Finding::default);
        self.findings.iter_mut().zip(block.findings).for_each(|(sum, finding)| sum.merge(finding));
    }
}
