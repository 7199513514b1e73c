//! An argument as the plan holds it, and as each worker fills it in.

use std::any::Any;

use super::prepared::{Prepare, Prepared};
use super::{Parameter, Role};
use crate::binding::{Place, Reference};
use crate::diagnostic::Location;
use crate::json::{Document, Literal, NodeId, Value};
use crate::template::Template;

/// A compiled argument.
#[derive(Debug)]
pub struct Operand {
    pub parameter: &'static Parameter,
    pub source: Source,
    pub location: Location,
    /// What was made of it once and for all, if it is a constant.
    pub prepared: Option<Box<dyn Prepared>>,
}

#[derive(Debug)]
pub enum Source {
    Reference(Reference),
    Template(Template),
}

impl Operand {
    #[inline]
    pub fn place(&self) -> Option<&Place> {
        match &self.source {
            Source::Reference(Reference::Path(place)) => Some(place),
            _ => None,
        }
    }

    /// Whether its value comes from the event, and is read before the command's body runs.
    pub fn is_read(&self) -> bool {
        let role = self.parameter.role;
        self.constant().is_none() && role != Role::ElementTemplate && (role == Role::Take || !role.writes())
    }

    pub fn constant(&self) -> Option<Value> {
        match self.source {
            Source::Reference(Reference::Constant(value)) => Some(value),
            _ => None,
        }
    }
}

/// An argument as one worker has it, with its value for the event at hand.
#[derive(Debug)]
pub struct Slot<'plan> {
    pub operand: &'plan Operand,
    pub value: Value,
    /// The node that holds the value, where the caller has one to lend.
    pub node: Option<NodeId>,
    prepared: Option<Box<dyn Prepared>>,
    /// The JSON from which `prepared` was made, if it came from an event.
    prepared_from: Vec<u8>,
    /// The value that was last compared with that JSON, so that a loop does not compare it at each turn.
    prepared_for: Option<(u64, Value)>,
}

impl<'plan> Slot<'plan> {
    pub fn new(operand: &'plan Operand) -> Self {
        // Each worker has its own copy, since a shared regex makes threads queue for its scratch space.
        let prepared = operand.prepared.as_deref().map(Prepared::duplicate);
        Self {
            operand,
            value: operand.constant().unwrap_or(Value::NULL),
            node: None,
            prepared,
            prepared_from: Vec::new(),
            prepared_for: None,
        }
    }

    #[inline]
    pub(super) fn prepared<T: Prepare>(&self) -> Option<&T> {
        (self.prepared.as_deref()? as &dyn Any).downcast_ref()
    }

    /// Prepares a value that came from the event, unless it is the same as last time.
    pub(super) fn prepare<T: Prepare>(&mut self, document: &Document) {
        let (identity, json) = ((document.generation(), self.value), document.json(self.value));
        if self.prepared_for.replace(identity) != Some(identity) && self.prepared_from != json {
            json.clone_into(&mut self.prepared_from);
            let literal = Literal::from_compact(document.json_text(self.value));
            self.prepared = T::from_event(&literal).map(|prepared| Box::new(prepared) as _);
        }
    }
}
