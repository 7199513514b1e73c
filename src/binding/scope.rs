//! The event at hand with its variables, and the ways to read it by path.

use std::mem;

use super::sharing::{SharedWay, Sharing};
use super::{Bindings, Findings, Place, Probe, Reference};
use crate::event::Event;
use crate::json::{Builder, Document, Kind, NodeId, Value};
use crate::path::{self, Obstacle, Path, Purpose, Root, Search, Segment};

pub struct Scope<'plan> {
    pub event: Event,
    /// The value of each of the plan's variables for this event.
    pub variables: Vec<Value>,
    /// What `$.data` means inside a block.
    pub frame: Option<NodeId>,
    pub findings: Findings,
    /// A stack of the matches that commands are working through.
    pub matches: Vec<NodeId>,
    /// Kept for its buffer. Clear it before use.
    pub builder: Builder,
    probes: &'plan [Probe],
    pub(super) shared: SharedWay,
}

/// Where the matches of one path lie on the stack.
pub type Spot = std::ops::Range<usize>;

impl<'plan> Scope<'plan> {
    pub fn new(bindings: &'plan Bindings, max_event_size: usize) -> Self {
        let document = Document::with_constants(&bindings.constants, max_event_size);
        Self {
            builder: Builder::new(document.limit()),
            event: Event::new(document),
            variables: vec![Value::NULL; bindings.variables.len()],
            frame: None,
            findings: Findings::new(bindings.probes.len()),
            matches: Vec::new(),
            probes: &bindings.probes,
            shared: SharedWay::default(),
        }
    }

    #[inline]
    pub fn document(&mut self) -> &mut Document {
        &mut self.event.document
    }

    /// The node that `$.data` means.
    #[inline]
    pub fn data(&mut self) -> Option<NodeId> {
        self.frame.or_else(|| self.event.payload())
    }

    /// Whether the path lies under a payload that is null or missing.
    pub fn meets_tombstone(&mut self, path: &Path) -> bool {
        path.root == Root::Data
            && match self.data() {
                Some(data) => self.event.document.kind(data) == Kind::Null,
                None => self.event.binary_payload().is_none(),
            }
    }

    /// The base64 of a payload that is there, though it has no value that could be read.
    pub fn opaque_payload(&mut self) -> Option<NodeId> {
        if self.data().is_some() { None } else { self.event.binary_payload() }
    }

    pub fn names_opaque_payload(&mut self, path: &Path) -> bool {
        path.is_whole_payload() && self.opaque_payload().is_some()
    }

    /// Stores the value that `write` builds, which may read the scope as it goes.
    #[inline]
    pub fn build(&mut self, write: impl FnOnce(&mut Self, &mut Builder)) -> Value {
        let mut out = mem::take(&mut self.builder);
        out.clear();
        write(self, &mut out);
        let value = self.event.document.store_built(&mut out);
        self.builder = out;
        value
    }

    /// The value, or `None` if it is absent.
    #[inline]
    pub fn read(&mut self, reference: &Reference) -> Option<Value> {
        match reference {
            Reference::Constant(value) => Some(*value),
            Reference::Path(place) => self.read_place(place),
            Reference::Variable(position) => Some(self.variables[*position]),
            Reference::Undefined => None,
        }
    }

    /// One match is that value, and several are an array of them.
    #[inline]
    pub fn read_place(&mut self, place: &Place) -> Option<Value> {
        let value = self.read_path(&place.path);
        self.record(place, value.is_some());
        value
    }

    /// As Vanus reads: a null is absent, and an attribute for which it always has a place is at least `""`.
    #[inline]
    pub fn read_as_vanus(&mut self, place: &Place) -> Option<Value> {
        self.read_place(place).filter(|value| value.kind() != Kind::Null).or_else(|| place.vanus_default())
    }

    /// Reads a path under `$.data` by the rules that masks follow.
    pub fn read_as_mask(&mut self, place: &Place) -> Result<Option<Value>, Obstacle> {
        let spot = self.select(place, Purpose::Mask)?;
        if place.path.is_singular() && spot.len() > 1 {
            // A read takes the last of duplicate keys.
            self.matches.drain(spot.start..spot.end - 1);
        }
        Ok(self.pop_value(spot.start))
    }

    #[inline(always)]
    fn read_path(&mut self, path: &Path) -> Option<Value> {
        let start = match &path.root {
            Root::Attribute(attribute) => {
                return self.event.attribute(attribute.name()).filter(|_| path.segments.is_empty());
            }
            Root::Data => self.data()?,
            Root::Event => self.event.root(),
        };
        if !path.is_singular() {
            return self.read_many(start, &path.segments);
        }
        path::get(self.document(), start, &path.segments).map(|node| self.event.document.value(node))
    }

    /// Reads from any node, as a filter does from a decoded payload.
    pub fn read_many(&mut self, start: NodeId, segments: &[Segment]) -> Option<Value> {
        let spot = self.search(start, segments, Purpose::Read).ok()?;
        self.pop_value(spot.start)
    }

    fn pop_value(&mut self, base: usize) -> Option<Value> {
        let document = &mut self.event.document;
        let value =
            match self.matches[base..] {
                [] => None,
                [only] => Some(document.value(only)),
                ref many => Some(document.build(|document, out| {
                    out.array(|out| many.iter().for_each(|&id| out.node(document, id)))
                })),
            };
        self.matches.truncate(base);
        value
    }

    /// Pushes the places that a path under `$.data` matches. The caller pops them when it is done.
    #[inline]
    pub fn select(&mut self, place: &Place, purpose: Purpose) -> Result<Spot, Obstacle> {
        self.select_sharing(place, purpose, Sharing::None)
    }

    /// As [`Scope::select`], for a path that may have its way in common with the one before or after it.
    #[inline(always)]
    pub fn select_sharing(
        &mut self,
        place: &Place,
        purpose: Purpose,
        sharing: Sharing,
    ) -> Result<Spot, Obstacle> {
        let data = self.data();
        if purpose == Purpose::Mask {
            if self.meets_tombstone(&place.path) {
                return Ok(self.matches.len()..self.matches.len());
            }
            let must_enter = self.frame.is_none() && !place.path.segments.is_empty();
            if data.is_none_or(|data| must_enter && self.event.document.embedded(data).is_none()) {
                return Err(Obstacle::OpaquePayload);
            }
        }
        let spot = match data {
            Some(data) if sharing == Sharing::None => self.search(data, &place.path.segments, purpose)?,
            Some(data) => self.search_shared(data, &place.path.segments, purpose, sharing)?,
            None => self.matches.len()..self.matches.len(),
        };
        self.record(place, !spot.is_empty());
        Ok(spot)
    }

    #[inline(always)]
    pub fn search(
        &mut self,
        start: NodeId,
        segments: &[Segment],
        purpose: Purpose,
    ) -> Result<Spot, Obstacle> {
        let (base, event) = (self.matches.len(), self.event.root());
        let data = if start == event { self.data() } else { Some(start) };
        Search { document: &mut self.event.document, purpose, found: &mut self.matches, event, data }
            .run(start, segments)?;
        Ok(base..self.matches.len())
    }

    /// The match at a position of the stack, unless an edit to an earlier one has cut it from the event.
    #[inline]
    pub fn live_match(&self, position: usize, path: &Path) -> Option<NodeId> {
        let node = self.matches[position];
        let top = self.frame.unwrap_or(self.event.root());
        (!path.descends() || self.event.document.lineage(node).any(|id| id == top)).then_some(node)
    }

    #[inline]
    pub fn record(&mut self, place: &Place, is_found: bool) {
        match place.probe {
            Some(id) if is_found => self.findings.found(id),
            // An event past a limit has lost its contents, so a miss in it says nothing about the path.
            Some(_) if self.event.document.breach().is_some() => {}
            Some(id) => self.findings.missed(id, &self.probes[id.0], &self.event, self.frame),
            None => {}
        }
    }
}
