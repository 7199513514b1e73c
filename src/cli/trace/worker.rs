//! Runs the plan on the inputs that are to be shown, and on those that they may depend on.

use std::ops::RangeInclusive;

use super::record::Recorder;
use super::report::Report;
use crate::json::{Document, Name, NodeId};
use crate::plan::{Plan, Runner, Step};
use crate::spec::Spec;
use crate::stream::Worker;
use crate::transform::{Output, Tally};

/// What stays the same from one input to the next.
pub struct Subject<'a> {
    pub spec: &'a Spec,
    pub plan: &'a Plan,
    pub output: Output,
    pub events: RangeInclusive<u64>,
    /// Whether to look for the changes to all elements, whatever that costs.
    pub is_full: bool,
}

pub struct Tracer<'a> {
    subject: &'a Subject<'a>,
    /// By number, each with how many blocks it stands in.
    steps: Vec<(&'a Step, usize)>,
    runner: Runner<'a>,
    events_read: u64,
    reports: Vec<Report<'a>>,
    tally: Tally,
}

impl<'a> Tracer<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let (plan, mut runner) = (subject.plan, Runner::new(subject.plan));
        runner.scope.findings.search_always();
        let mut steps: Vec<_> = plan.all_steps().map(|step| (step, 0)).collect();
        for (outer, inner) in
            plan.all_steps().flat_map(|step| step.body.iter().map(move |inner| (step, inner)))
        {
            steps[inner.number].1 = steps[outer.number].1 + 1;
        }
        Self { subject, steps, runner, events_read: 0, reports: Vec::new(), tally: Tally::new(plan) }
    }
}

impl<'a> Worker for Tracer<'a> {
    type Notes = (Vec<Report<'a>>, Tally);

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
        self.events_read += 1;
        let (Subject { plan, events, .. }, number) = (self.subject, self.events_read);
        // What a script or `uuid` gives may depend on the events before those that are shown.
        if !events.contains(&number) && (number > *events.end() || plan.sequential_step().is_none()) {
            return Ok(());
        }
        let document = self.runner.document();
        let [id, r#type] = ["id", "type"].map(|name| {
            let member = document.member(root, &Name::new(name)).filter(|_| !plan.settings.reads_records)?;
            Some(document.text(document.unedited(member)?).into_owned())
        });
        let report = Report { event: Some(number), offset, id, r#type, ..Report::default() };
        let mut recorder = Recorder::new(self.subject, &self.steps, report, out);
        let result = self.runner.run(root, &mut recorder);
        let findings: Vec<_> = self.runner.scope.findings.take().collect();
        if events.contains(&number) {
            self.reports.push(recorder.close(result, &findings));
            self.tally.merge(Tally { findings, ..Tally::new(plan) });
        }
        Ok(())
    }

    fn take_notes(&mut self) -> Self::Notes {
        (std::mem::take(&mut self.reports), std::mem::replace(&mut self.tally, Tally::new(self.subject.plan)))
    }
}
