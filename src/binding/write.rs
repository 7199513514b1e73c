//! The ways to change the event at hand by path.

use super::{Scope, Spot};
use crate::event::{Attribute, AttributeError};
use crate::json::{Kind, NodeId, Value};
use crate::path::{self, Obstacle, Path, Purpose, Segment, Selector};

/// Why a place was left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteError {
    /// A place that had to be new holds a value.
    Exists,
    /// A path that can match many places matched none.
    NoMatch,
    Obstacle(Obstacle),
    Attribute(AttributeError),
}

/// One place that a target path names.
#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Attribute(&'a Attribute),
    /// At the end of these steps from `$.data`.
    Data(&'a [Segment]),
    Under(NodeId, &'a [Segment]),
}

/// The places of a target path. It borrows no scope, so that each can be written before the next is asked for.
pub struct Targets<'a> {
    path: &'a Path,
    /// Where the matches lie on the scope's stack, and those that are yet to be visited.
    spot: Spot,
    unvisited: Spot,
    has_yielded: bool,
}

impl<'a> Targets<'a> {
    /// Gives each place in turn, or one error if there is none.
    #[inline(always)]
    pub fn next(&mut self, scope: &mut Scope<'_>) -> Option<Result<Target<'a>, WriteError>> {
        let has_yielded = std::mem::replace(&mut self.has_yielded, true);
        let (matched, created) = self.path.split_for_writing();
        if matched.is_empty() {
            return (!has_yielded)
                .then(|| Ok(self.path.attribute().map_or(Target::Data(created), Target::Attribute)));
        }
        self.next_match(scope, created).or((!has_yielded).then_some(Err(WriteError::NoMatch)))
    }

    fn next_match(
        &mut self,
        scope: &mut Scope<'_>,
        created: &'a [Segment],
    ) -> Option<Result<Target<'a>, WriteError>> {
        let container = match created.first().and_then(Segment::singular) {
            Some(Selector::Name(_)) => Some(Kind::Object),
            other => other.map(|_| Kind::Array),
        };
        let mut matches =
            self.unvisited.by_ref().filter_map(|position| scope.live_match(position, self.path));
        if let Some(node) =
            matches.find(|&node| container.is_none_or(|kind| kind == scope.event.document.kind(node)))
        {
            return Some(Ok(Target::Under(node, created)));
        }
        scope.matches.truncate(self.spot.start);
        None
    }
}

impl Scope<'_> {
    #[inline(always)]
    pub fn targets<'a>(&mut self, path: &'a Path) -> Targets<'a> {
        let data = if path.is_singular() { None } else { self.data() };
        let spot = data.and_then(|data| self.search_for_targets(data, path));
        let spot = spot.unwrap_or(self.matches.len()..self.matches.len());
        Targets { path, unvisited: spot.clone(), spot, has_yielded: false }
    }

    #[inline(never)]
    fn search_for_targets(&mut self, data: NodeId, path: &Path) -> Option<Spot> {
        self.search(data, path.split_for_writing().0, Purpose::Write).ok()
    }

    #[inline]
    pub fn write(&mut self, target: Target<'_>, must_be_new: bool, value: Value) -> Result<(), WriteError> {
        match target {
            Target::Attribute(attribute) => self.write_attribute(attribute, must_be_new, value),
            Target::Data(steps) => self.write_data(steps, must_be_new, value),
            Target::Under(node, steps) => self.write_under(node, steps, must_be_new, value),
        }
    }

    fn write_attribute(
        &mut self,
        attribute: &Attribute,
        must_be_new: bool,
        value: Value,
    ) -> Result<(), WriteError> {
        let written = match must_be_new.then(|| self.event.find_attribute(attribute.name())) {
            Some(None) => self.event.add_attribute(attribute, value),
            Some(Some(old)) if self.event.document.kind(old) != Kind::Null => return Err(WriteError::Exists),
            _ => self.event.set_attribute(attribute, value),
        };
        written.map_err(WriteError::Attribute)
    }

    /// Writes at the end of names and indexes under `$.data`.
    #[inline]
    pub fn write_data(
        &mut self,
        steps: &[Segment],
        must_be_new: bool,
        value: Value,
    ) -> Result<(), WriteError> {
        let data = match self.data() {
            Some(data) => data,
            None if self.event.binary_payload().is_none() => return self.write_new_payload(steps, value),
            None if !steps.is_empty() => return Err(WriteError::Obstacle(Obstacle::OpaquePayload)),
            None if must_be_new => return Err(WriteError::Exists),
            None => return self.write_new_payload(steps, value),
        };
        self.write_under(data, steps, must_be_new, value)
    }

    fn write_new_payload(&mut self, steps: &[Segment], value: Value) -> Result<(), WriteError> {
        let draft = self.document().add(Value::NULL);
        self.write_under(draft, steps, false, value)?;
        let payload = self.document().value(draft);
        self.event.set_payload(payload);
        Ok(())
    }

    #[inline]
    fn write_under(
        &mut self,
        node: NodeId,
        steps: &[Segment],
        must_be_new: bool,
        value: Value,
    ) -> Result<(), WriteError> {
        match path::put(self.document(), node, steps, must_be_new, value) {
            Ok(true) => Ok(()),
            Ok(false) => Err(WriteError::Exists),
            Err(obstacle) => Err(WriteError::Obstacle(obstacle)),
        }
    }

    /// Takes a match out of its container. A payload, or the JSON in a string, is emptied instead.
    pub fn remove(&mut self, node: NodeId) {
        let (root, document) = (self.event.root(), self.document());
        match document.parent(node) {
            Some(parent) if parent != root && document.kind(parent).is_container() => document.remove(node),
            _ => document.set(node, Value::EMPTY_OBJECT),
        }
    }
}
