//! What a run, or one block of it, came to.

use crate::binding::{Finding, Need, Probe};
use crate::commands::Setback;
use crate::plan::Plan;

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

impl Tally {
    /// How many failures of a step are shown before the rest are only counted.
    pub const SAMPLES: u64 = 3;

    pub fn new(plan: &Plan) -> Self {
        let steps = plan.all_steps().map(|_| Counts::default()).collect();
        Self { written: 0, unwritten: 0, filtered: 0, steps, findings: Vec::new(), samples: Vec::new() }
    }

    /// Each path that was tried and never matched, unless it is marked optional, with the nearest that exists.
    pub fn never_found<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = (&'a Probe, Option<&str>)> {
        let all = plan.bindings.probes.iter().zip(&self.findings);
        all.filter(|(probe, finding)| {
            finding.was_missed && !finding.was_found && probe.need != Need::Optional
        })
        .map(|(probe, finding)| (probe, finding.nearest.as_ref().map(|nearest| nearest.path.as_str())))
    }

    /// Adds the counts and findings of a block. Its samples are for the caller to show.
    pub fn merge(&mut self, block: Self) {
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
