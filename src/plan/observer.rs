//! What the one executor tells whoever runs it. A run, a trace and a test differ only in their observer.

use super::{Rejection, Step};
use crate::binding::{Scope, Variable};
use crate::commands::Outcome;
use crate::json::Value;

#[allow(unused_variables, reason = "the names document the default methods")]
pub trait Observer {
    /// The event has passed or failed the filter at this position.
    fn filtered(&mut self, position: usize, has_passed: bool) {}

    /// The event has passed all filters, and its payload is as the pipeline will see it.
    fn began(&mut self, scope: &mut Scope<'_>) {}

    /// A variable has been read. `None` means that its path is absent, so that it holds null.
    fn defined(&mut self, variable: &Variable, value: Option<Value>, scope: &mut Scope<'_>) {}

    /// A command that holds no others is about to run.
    fn starting(&mut self, step: &Step, scope: &mut Scope<'_>) {}

    /// That command has been to all of its places.
    fn ended(&mut self, step: &Step, scope: &mut Scope<'_>) {}

    /// A step has come to an outcome at one place. A block does so before the steps inside it run.
    fn acted(&mut self, step: &Step, outcome: &Outcome, scope: &mut Scope<'_>);

    /// `array_foreach` or `explode` has moved on to the element at this position.
    fn entered(&mut self, step: &Step, position: usize, scope: &mut Scope<'_>) {}

    /// A script has printed a line, which is safe to show. It comes before the step's outcome.
    fn printed(&mut self, step: &Step, line: String) {}

    /// The template has replaced the payload.
    fn rendered(&mut self, scope: &mut Scope<'_>) {}

    /// An event is finished. One input may yield any number, and is rejected whole if one is.
    fn emit(&mut self, scope: &mut Scope<'_>) -> Result<(), Rejection>;
}
