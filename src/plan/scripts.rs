//! Runs a plan's scripts: `init` before the first event, `apply` as a step, and `close` after the last.

use super::run::Stop;
use super::{Action, Observer, Plan, Rejection, Runner, Step};
use crate::commands::{Cause, Setback};
use crate::script::{Fate, Fault, Interpreter};

/// The interpreter of each step that is a script, by the step's number. Each is made when first needed.
pub(super) struct Interpreters<'plan>(Vec<Option<Box<Interpreter<'plan>>>>);

impl<'plan> Interpreters<'plan> {
    pub fn new(plan: &Plan) -> Self {
        Self(plan.all_steps().map(|_| None).collect())
    }

    /// Calls into the step's script, if it is one, and passes on what that prints.
    fn call<T>(
        &mut self,
        step: &'plan Step,
        print: impl FnMut(String),
        call: impl FnOnce(&mut Interpreter<'plan>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Setback> {
        let Action::Script(script) = &step.action else { return Ok(None) };
        let failure = |fault: Fault| Cause::Script(fault.to_string().into());
        let interpreter = match &mut self.0[step.number] {
            Some(interpreter) => interpreter,
            slot => slot.insert(Box::new(Interpreter::new(script).map_err(failure)?)),
        };
        let result = call(interpreter);
        interpreter.take_prints().into_iter().for_each(print);
        Ok(Some(result.map_err(failure)?))
    }
}

impl<'plan> Runner<'plan> {
    /// Runs each script's `init`. Call it once, before the first input; if it fails, read none.
    pub fn open(&mut self, mut print: impl FnMut(String)) -> Result<(), Rejection> {
        self.stateful_steps()
            .try_for_each(|step| self.outside_events(step, "init", Interpreter::open, &mut print))
    }

    /// Runs each script's `close`, and gives the first failure. Call it once, after the last input.
    pub fn close(&mut self, mut print: impl FnMut(String)) -> Result<(), Rejection> {
        let results = self
            .stateful_steps()
            .map(|step| self.outside_events(step, "close", Interpreter::close, &mut print));
        results.fold(Ok(()), Result::and)
    }

    fn stateful_steps(&self) -> impl Iterator<Item = &'plan Step> + use<'plan> {
        self.plan.all_steps().filter(|step| step.is_stateful())
    }

    fn outside_events(
        &mut self,
        step: &'plan Step,
        name: &str,
        call: fn(&mut Interpreter<'plan>) -> Result<(), Fault>,
        print: impl FnMut(String),
    ) -> Result<(), Rejection> {
        self.interpreters.call(step, print, call).map(drop).map_err(|setback| {
            Rejection::Other(format!(
                "script ({}) failed in `{name}`: {}",
                step.location,
                step.reason(&setback)
            ))
        })
    }

    pub(super) fn script(&mut self, step: &'plan Step, observer: &mut impl Observer) -> Result<(), Stop> {
        observer.starting(step, &mut self.scope);
        let (scope, size) = (&mut self.scope, self.input_size);
        let print = |line| observer.printed(step, line);
        let fate =
            self.interpreters.call(step, print, |script| script.apply(&mut scope.event, scope.frame, size));
        observer.ended(step, &mut self.scope);
        let is_dropped = fate == Ok(Some(Fate::Dropped));
        self.conclude(step, fate.map(drop), observer)?;
        if is_dropped { Err(Stop::Dropped) } else { Ok(()) }
    }
}
