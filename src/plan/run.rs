//! Takes one event through a plan: filters, variables, pipeline and template.

use super::scripts::Interpreters;
use super::{Action, Observer, Plan, Step};
use crate::binding::{ProbeId, Reference, Scope};
use crate::commands::{Ambient, Outcome, Setback, Slot};
use crate::event::{APPLICATION_JSON, AdmissionError, TEXT_PLAIN};
use crate::json::{Breach, Document, Mark, NodeId, Value};
use crate::spec::TemplateType;

/// Why an event is not written. It holds no value from the event.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Rejection {
    #[error(transparent)]
    Admission(#[from] AdmissionError),
    #[error(transparent)]
    Breach(#[from] Breach),
    #[error("{0}")]
    Other(String),
}

/// Why the rest of the pipeline does not run on an event.
pub(super) enum Stop {
    Dropped,
    /// Boxed, so that each step's result fits in registers.
    Rejected(Box<Rejection>),
}

impl<T: Into<Rejection>> From<T> for Stop {
    #[cold]
    fn from(rejection: T) -> Self {
        Self::Rejected(Box::new(rejection.into()))
    }
}

/// One thread's state for running a plan, whose buffers last from event to event.
pub struct Runner<'plan> {
    pub scope: Scope<'plan>,
    pub(super) plan: &'plan Plan,
    pub(super) ambient: Ambient,
    /// The arguments of each step, by its number.
    pub(super) slots: Vec<Vec<Slot<'plan>>>,
    /// How many skips and failures there have been.
    pub(super) setbacks: u64,
    /// How many bytes of events `explode` has made from the input at hand.
    pub(super) exploded: usize,
    pub(super) input_size: usize,
    pub(super) interpreters: Interpreters<'plan>,
}

impl<'plan> Runner<'plan> {
    pub fn new(plan: &'plan Plan) -> Self {
        Self {
            scope: Scope::new(&plan.bindings, plan.settings.max_event_size),
            plan,
            ambient: plan.settings.ambient.clone(),
            slots: plan.all_steps().map(|step| step.operands.iter().map(Slot::new).collect()).collect(),
            setbacks: 0,
            exploded: 0,
            input_size: 0,
            interpreters: Interpreters::new(plan),
        }
    }

    /// The document into which the next input is to be read.
    pub fn document(&mut self) -> &mut Document {
        self.scope.document()
    }

    /// Runs the plan on the value that the document has just read.
    pub fn run(&mut self, input: NodeId, observer: &mut impl Observer) -> Result<(), Rejection> {
        let size = self.document().value(input).size();
        (self.scope.frame, self.exploded, self.input_size) = (None, 0, size);
        self.scope.matches.clear();
        if self.plan.settings.reads_records {
            self.scope.event.admit_record(input);
        } else {
            self.scope.event.admit(input)?;
        }
        for (position, (filter, _)) in self.plan.filters.iter().enumerate() {
            let has_passed = filter.passes(&mut self.scope);
            observer.filtered(position, has_passed);
            if !has_passed {
                return self.check_limits();
            }
        }
        if self.plan.bindings.uses_payload {
            self.scope.event.decode_payload();
        }
        observer.began(&mut self.scope);
        self.define(observer)?;
        self.finish(&self.plan.steps, size, observer)
    }

    #[inline]
    pub(super) fn check_limits(&mut self) -> Result<(), Rejection> {
        self.document().breach().map_or(Ok(()), |breach| Err(breach.into()))
    }

    fn define(&mut self, observer: &mut impl Observer) -> Result<(), Rejection> {
        for (position, variable) in self.plan.bindings.variables.iter().enumerate() {
            let value = match &variable.source {
                Reference::Path(place) => self.scope.read_place(place).or_else(|| place.vanus_default()),
                constant => self.scope.read(constant),
            };
            self.scope.variables[position] = value.unwrap_or(Value::NULL);
            observer.defined(variable, value, &mut self.scope);
            let missed = self.scope.findings.last_missed.take();
            self.refuse_if_strict(missed.filter(|_| value.is_none()))?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn refuse_if_strict(&self, missed: Option<ProbeId>) -> Result<(), Rejection> {
        missed.filter(|_| self.plan.settings.is_strict).map_or(Ok(()), |missed| Err(self.absence(missed)))
    }

    #[cold]
    fn absence(&self, ProbeId(position): ProbeId) -> Rejection {
        let probe = &self.plan.bindings.probes[position];
        Rejection::Other(format!("{} is absent, for {} ({})", probe.path, probe.owner, probe.location))
    }

    /// Runs the rest of the top-level steps and the template, on an event of about `size` bytes.
    pub(super) fn finish(
        &mut self,
        steps: &'plan [Step],
        mut size: usize,
        observer: &mut impl Observer,
    ) -> Result<(), Rejection> {
        let mark = self.document().mark();
        for (position, step) in steps.iter().enumerate() {
            let result = match step.action {
                Action::Explode => self.explode(step, &steps[position + 1..], observer),
                _ => self.step(step, observer),
            };
            self.document().renew_steps();
            match result {
                Ok(()) if self.has_much_garbage(size) => size = self.collect_garbage(&mark),
                Ok(()) => {}
                Err(Stop::Dropped) => return Ok(()),
                Err(Stop::Rejected(rejection)) => return Err(*rejection),
            }
        }
        if let Some(template) = &self.plan.template {
            self.scope.findings.last_missed = None;
            let payload = template.render(&mut self.scope);
            self.scope.event.set_payload(payload);
            let is_json = template.template_type == TemplateType::Json;
            self.scope.event.set_content_type(if is_json { APPLICATION_JSON } else { TEXT_PLAIN });
            observer.rendered(&mut self.scope);
            self.refuse_if_strict(self.scope.findings.last_missed)?;
        } else {
            self.scope.event.settle_content_type();
        }
        self.check_limits()?;
        observer.emit(&mut self.scope)
    }

    #[inline]
    fn has_much_garbage(&mut self, size: usize) -> bool {
        const SLACK: usize = 1 << 20;
        let document = self.document();
        document.spent() > size + SLACK || size + document.spent() > document.limit()
    }

    /// Replaced values stay in the document until this frees them. It also gives the event's true size,
    /// so that one that has grown past the limit is refused before the next step.
    #[cold]
    fn collect_garbage(&mut self, mark: &Mark) -> usize {
        let event = &mut self.scope.event;
        let root = event.document.collect_garbage(event.root(), *mark);
        event.set_root(root);
        event.document.value(root).size()
    }

    #[inline(always)]
    pub(super) fn step(&mut self, step: &'plan Step, observer: &mut impl Observer) -> Result<(), Stop> {
        match &step.action {
            &Action::Call(function, effect) => {
                observer.starting(step, &mut self.scope);
                let result = self.call(step, function, effect, observer);
                observer.ended(step, &mut self.scope);
                result
            }
            Action::ForEach => self.for_each(step, observer),
            Action::WithinJson => self.within_json(step, observer),
            Action::If(condition) => self.conditionally(step, condition, observer),
            Action::Script(_) => self.script(step, observer),
            // `explode` stands only at the top level, where `finish` runs it.
            Action::Drop | Action::Explode => self.conclude(step, Ok(()), observer).and(Err(Stop::Dropped)),
        }
    }

    /// Tells the observer of an outcome, and decides whether the event survives it.
    #[inline(always)]
    pub(super) fn conclude(
        &mut self,
        step: &Step,
        outcome: Outcome,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        self.check_limits()?;
        match outcome {
            Ok(()) => {
                observer.acted(step, &Ok(()), &mut self.scope);
                Ok(())
            }
            Err(setback) => self.conclude_setback(step, setback, observer),
        }
    }

    #[inline(never)]
    fn conclude_setback(
        &mut self,
        step: &Step,
        setback: Setback,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        let is_strict = self.plan.settings.is_strict;
        let (counts, rejects) = match setback {
            Setback::Needless(_) => (false, false),
            Setback::Absent(position) => (true, is_strict && !step.may_miss(position)),
            Setback::Skipped(_) => (true, is_strict),
            Setback::Failed(_) => (true, is_strict || step.is_guarded),
        };
        let rejection = rejects.then(|| Rejection::Other(step.report(&setback).to_string()));
        self.setbacks += u64::from(counts);
        observer.acted(step, &Err(setback), &mut self.scope);
        rejection.map_or(Ok(()), |rejection| Err(rejection.into()))
    }
}
