//! The observer that makes a report of each input.

use std::collections::BTreeMap;

use super::report::{
    Absence, Activity, Definition, Edit, Fate, Filtering, Product, Rendering, Report, Tallied, json,
};
use super::worker::Subject;
use crate::binding::{Finding, Place, Reference, Scope, Variable};
use crate::commands::{Outcome, Setback};
use crate::event::sdk_objection;
use crate::json::{Change, NodeId, Value, differences};
use crate::plan::{Action, Observer, Rejection, Step};
use crate::transform::Form;

/// Finding what changed takes a pass over the event, so in a loop it is done until this many runs have changed something.
const EXAMINED_RUNS: u64 = 3;
/// How many bytes may be compared for one step, in looking for those runs.
const EXAMINED_BYTES: usize = 4 << 20;

/// How much is kept of what one step prints for one input.
const PRINTED_BYTES: usize = 64 << 10;

/// A step's activity, and what has been spent on it.
struct Log<'a> {
    activity: Activity<'a>,
    changing_runs: u64,
    compared_bytes: usize,
    printed_bytes: usize,
}

pub struct Recorder<'a, 'b> {
    subject: &'a Subject<'a>,
    steps: &'b [(&'a Step, usize)],
    report: Report<'a>,
    logs: BTreeMap<usize, Log<'a>>,
    /// The event as the running command found it, if this run is examined.
    before: Option<String>,
    /// The elements at hand, each with the number of the step that is going through them.
    elements: Vec<(usize, usize)>,
    /// No one reads it, but the stream ends a block by its size, and so holds only so many reports.
    out: &'b mut Vec<u8>,
    /// Where this input's output starts.
    start: usize,
}

impl<'a, 'b> Recorder<'a, 'b> {
    pub fn new(
        subject: &'a Subject<'a>,
        steps: &'b [(&'a Step, usize)],
        report: Report<'a>,
        out: &'b mut Vec<u8>,
    ) -> Self {
        let (logs, before, elements) = Default::default();
        Self { subject, steps, report, logs, before, elements, start: out.len(), out }
    }

    fn log(&mut self, step: &Step) -> &mut Log<'a> {
        let (step, depth) = self.steps[step.number];
        self.logs.entry(step.number).or_insert_with(|| Log {
            activity: Activity::new(step, depth),
            printed_bytes: 0,
            changing_runs: 0,
            compared_bytes: 0,
        })
    }

    /// Forgets the loops that `step` lies outside of, and gives the innermost element that is left.
    fn element(&mut self, step: &Step) -> Option<usize> {
        let (steps, depth) = (self.steps, self.steps[step.number].1);
        self.elements.retain(|&(number, _)| {
            let (outer, outer_depth) = steps[number];
            number < step.number && (matches!(outer.action, Action::Explode) || outer_depth < depth)
        });
        self.elements.last().map(|&(_, position)| position)
    }

    pub fn close(self, result: Result<(), Rejection>, findings: &[Finding]) -> Report<'a> {
        let (plan, mut report) = (self.subject.plan, self.report);
        for (definition, variable) in report.variables.iter_mut().zip(&plan.bindings.variables) {
            definition.absent = absences([&variable.source], findings);
        }
        for Log { mut activity, .. } in self.logs.into_values() {
            activity.absent =
                absences(activity.step.references().into_iter().map(|(_, reference)| reference), findings);
            name_nulls(&mut activity, findings);
            report.steps.push(activity);
        }
        if let Some((rendering, template)) = report.template.as_mut().zip(plan.template.as_ref()) {
            rendering.absent = absences(template.references(), findings);
        }
        report.fate = match result {
            Err(rejection) => {
                (report.rejection, report.results) = (Some(rejection.to_string()), Vec::new());
                Fate::Rejected
            }
            Ok(()) if report.filters.iter().any(|filter| !filter.passed) => Fate::Filtered,
            Ok(()) if report.results.is_empty() => Fate::Dropped,
            Ok(()) => Fate::Written,
        };
        report
    }
}

impl Observer for Recorder<'_, '_> {
    fn filtered(&mut self, position: usize, passed: bool) {
        let filter = json(self.subject.spec.filters[position].to_literal().json());
        self.report.filters.push(Filtering { filter, passed });
    }

    fn defined(&mut self, variable: &Variable, value: Option<Value>, scope: &mut Scope<'_>) {
        let value = json(scope.document().json_text(value.unwrap_or(Value::NULL)));
        self.report.variables.push(Definition { name: variable.name.clone(), value, absent: Vec::new() });
    }

    fn starting(&mut self, step: &Step, scope: &mut Scope<'_>) {
        let (is_full, log) = (self.subject.is_full, self.log(step));
        let is_examined = is_full || log.changing_runs < EXAMINED_RUNS && log.compared_bytes < EXAMINED_BYTES;
        log.activity.unexamined_runs += u64::from(!is_examined);
        self.before = is_examined.then(|| snapshot(scope.event.root(), scope));
    }

    fn ended(&mut self, step: &Step, scope: &mut Scope<'_>) {
        let Some(before) = self.before.take() else { return };
        let (log, after) = (self.log(step), snapshot(scope.event.root(), scope));
        let changes =
            if scope.document().breach().is_none() { differences("$", &before, &after) } else { Vec::new() };
        log.compared_bytes += before.len();
        log.changing_runs += u64::from(!changes.is_empty());
        let edit =
            |Change { path, before, after }| Edit { path, before: before.map(json), after: after.map(json) };
        log.activity.changes.extend(changes.into_iter().map(edit));
    }

    fn acted(&mut self, step: &Step, outcome: &Outcome, _: &mut Scope<'_>) {
        let (element, reason) =
            (self.element(step), outcome.as_ref().err().map(|setback| step.reason(setback).to_string()));
        let outcome = match outcome {
            Ok(()) => "done",
            Err(Setback::Failed(_)) => "failed",
            Err(_) => "skipped",
        };
        let outcomes = &mut self.log(step).activity.outcomes;
        match outcomes.iter_mut().find(|known| known.outcome == outcome && known.reason == reason) {
            Some(known) => known.count += 1,
            None => outcomes.push(Tallied { outcome, reason, count: 1, element }),
        }
    }

    fn entered(&mut self, step: &Step, position: usize, _: &mut Scope<'_>) {
        self.element(step);
        self.elements.push((step.number, position));
    }

    fn printed(&mut self, step: &Step, line: String) {
        let log = self.log(step);
        if log.printed_bytes < PRINTED_BYTES {
            log.printed_bytes += line.len() + 1;
            log.activity.prints.push(line);
            log.activity
                .prints
                .extend((log.printed_bytes >= PRINTED_BYTES).then(|| "(any more is not kept)".to_owned()));
        }
    }

    fn rendered(&mut self, scope: &mut Scope<'_>) {
        if let Some(payload) = scope.event.payload().filter(|_| self.report.template.is_none()) {
            self.report.template =
                Some(Rendering { payload: json(snapshot(payload, scope)), absent: Vec::new() });
        }
    }

    fn emit(&mut self, scope: &mut Scope<'_>) -> Result<(), Rejection> {
        let (Subject { plan, output, .. }, start) = (self.subject, self.out.len());
        output.write(&mut scope.event, plan.settings.reads_records, self.out, self.start)?;
        let sdk_objection = (output.form != Form::Data).then(|| sdk_objection(&mut scope.event)).flatten();
        let output = String::from_utf8_lossy(&self.out[start..self.out.len() - 1]).into_owned();
        self.report.results.push(Product { output, sdk_objection });
        Ok(())
    }
}

fn snapshot(node: NodeId, scope: &mut Scope<'_>) -> String {
    let (document, mut json) = (scope.document(), Vec::new());
    _ = document.write(node, &mut json, document.limit().saturating_mul(2));
    String::from_utf8(json).unwrap_or_default()
}

/// Vanus's commands take a null for absent, which would puzzle someone who can see that the member is there.
fn name_nulls(activity: &mut Activity<'_>, findings: &[Finding]) {
    for place in activity.step.operands.iter().filter_map(|operand| operand.place()) {
        if place.probe.is_some_and(|probe| findings[probe.0].was_found && !findings[probe.0].was_missed) {
            let reasons = activity.outcomes.iter_mut().filter_map(|tallied| tallied.reason.as_mut());
            reasons
                .filter(|reason| **reason == format!("{} is absent", place.path))
                .for_each(|reason| *reason = format!("{} is null", place.path));
        }
    }
}

fn absences<'a>(references: impl IntoIterator<Item = &'a Reference>, findings: &[Finding]) -> Vec<Absence> {
    let mut seen = foldhash::HashSet::default();
    let absence = |reference: &Reference| {
        let Reference::Path(Place { path, probe: Some(probe) }) = reference else { return None };
        let finding =
            Some(&findings[probe.0]).filter(|finding| finding.was_missed && seen.insert(path.to_string()))?;
        // A path that is there in other elements is not misspelt.
        let nearest =
            finding.nearest.as_ref().filter(|_| !finding.was_found).map(|nearest| nearest.path.clone());
        Some(Absence { path: path.to_string(), nearest })
    };
    references.into_iter().filter_map(absence).collect()
}
