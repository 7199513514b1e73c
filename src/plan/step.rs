//! One command of a pipeline, compiled, and the words for what it came to.

use std::fmt;

use super::Condition;
use crate::binding::{Place, Reference, Sharing};
use crate::commands::{Command, Failure, Function, Operand, Role, Setback, Source};
use crate::diagnostic::Location;
use crate::script::Script;

#[derive(Debug)]
pub struct Step {
    /// Its position among all of the plan's steps, nested ones included.
    pub number: usize,
    pub command: &'static Command,
    /// Where its name stands.
    pub location: Location,
    /// Its arguments but for nested commands, as they were written, shortened and safe to print.
    pub written: Vec<String>,
    pub operands: Vec<Operand>,
    /// The positions of the operands that are read for each event.
    pub reads: Vec<usize>,
    pub action: Action,
    pub sharing: Sharing,
    /// The commands inside it.
    pub body: Vec<Step>,
    /// Whether its failure rejects the event.
    pub is_guarded: bool,
    /// Whether it is a mask or holds one, so that its paths cannot be slipped past.
    pub masks: bool,
}

#[derive(Debug)]
pub enum Action {
    Call(Function, Effect),
    ForEach,
    WithinJson,
    If(Box<Condition>),
    Drop,
    Explode,
    Script(Box<Script>),
}

/// What becomes of the value that a command gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It replaces the place, named by the first argument, from which it was made.
    Edit,
    /// It goes to the target at this position.
    Write { position: usize, must_be_new: bool },
    /// Nothing: the command edits the event for itself.
    Own,
}

impl Step {
    /// The path of the argument at a position, if it is one.
    #[inline]
    pub fn place(&self, position: usize) -> Option<&Place> {
        self.operands.get(position)?.place()
    }

    /// Whether the argument at a position is a path that need not match.
    pub(super) fn may_miss(&self, position: usize) -> bool {
        self.place(position).is_some_and(|place| place.path.may_miss())
    }

    /// All that its arguments refer to, each with the role of its parameter.
    pub fn references(&self) -> Vec<(Role, &Reference)> {
        let mut all = Vec::new();
        if let Action::If(condition) = &self.action {
            all.extend(condition.references().map(|reference| (Role::Condition, reference)));
        }
        for Operand { parameter, source, .. } in &self.operands {
            match source {
                Source::Reference(reference) => all.push((parameter.role, reference)),
                Source::Template(template) => {
                    all.extend(template.references().into_iter().map(|reference| (parameter.role, reference)))
                }
            }
        }
        all
    }

    /// Whether it is a script that keeps state from one event to the next.
    pub fn is_stateful(&self) -> bool {
        matches!(&self.action, Action::Script(script) if script.is_stateful())
    }

    /// Why the step left a place as it was, in words that hold no value from the event.
    pub fn reason(&self, setback: &Setback) -> impl fmt::Display {
        let argument = |position: usize| self.written.get(position).map_or("", String::as_str);
        fmt::from_fn(move |f| match setback {
            Setback::Needless(reason) | Setback::Skipped(reason) => f.write_str(reason),
            Setback::Absent(position) => write!(f, "{} is absent", argument(*position)),
            Setback::Failed(Failure { cause, argument: Some(position) }) => {
                write!(f, "{}: {cause}", argument(*position))
            }
            Setback::Failed(Failure { cause, argument: None }) => write!(f, "{cause}"),
        })
    }

    /// A sentence on a setback, which names the command and where it stands in the spec.
    pub fn report(&self, setback: &Setback) -> impl fmt::Display {
        let verb = if matches!(setback, Setback::Failed(_)) { "failed" } else { "was skipped" };
        fmt::from_fn(move |f| {
            write!(f, "{} ({}) {verb}: {}", self.command.name, self.location, self.reason(setback))
        })
    }
}

/// The name and arguments.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.command.name)?;
        self.written.iter().try_for_each(|argument| write!(f, " {argument}"))
    }
}
