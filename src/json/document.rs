//! A tree of spans over compact JSON text, and the ways to read it.
//!
//! Text is only ever appended, so a [`Value`] stays good until the document is rewound. Containers
//! open on demand, and all that no edit reached is written back as the bytes that it came with.

use std::borrow::Cow;

use foldhash::{HashSet, HashSetExt};

use super::constants::Constants;
use super::node::{Kind, List, Node, NodeId, State, Value};
use super::scan::{Index, Input, Scanner};
use super::stops::Stops;
use super::token::ScanError;
use super::{MAX_DEPTH, number, string};

/// A limit that an event went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Breach {
    #[error("the event is larger than the limit of {0} bytes; see --max-event-size")]
    Size(usize),
    #[error("the event nests deeper than the limit of {MAX_DEPTH}")]
    Depth,
}

/// A point to which a document can be rewound.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    text: usize,
    nodes: usize,
    links: usize,
}

/// An editable JSON tree whose buffers are reused from one event to the next.
///
/// Once a limit is breached, operations do nothing and yield empty results. That spares every caller
/// an error path; whoever runs the event asks [`Document::breach`] before trusting what came out.
#[derive(Debug)]
pub struct Document {
    pub(super) text: Vec<u8>,
    pub(super) index: Index,
    pub(super) stops: Stops,
    pub(super) scratch: Vec<u8>,
    /// How many levels of new input are indexed at once. It grows to what the plan turns out to use.
    reach: usize,
    /// How much of the text outlives each event.
    constants: usize,
    /// An object put around the input, which does not count toward its depth.
    pub(super) wrapper: NodeId,
    /// How many nodes came with the input.
    input_nodes: usize,
    pub(super) limit: usize,
    /// A measure of the memory and copying spent since the last rewind.
    pub(super) spent: usize,
    pub(super) breach: Option<Breach>,
}

impl Document {
    /// The largest size limit that leaves room for edits in 32-bit offsets.
    pub const MAX_LIMIT: usize = 1 << 29;

    /// An empty document in which no value may pass `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self::with_constants(&Constants::default(), limit)
    }

    /// An empty document in which the values of `constants` are good.
    pub fn with_constants(constants: &Constants, limit: usize) -> Self {
        Self {
            text: constants.text.clone(),
            constants: constants.text.len(),
            wrapper: NodeId::NONE,
            index: Index::default(),
            stops: Stops::default(),
            scratch: Vec::new(),
            reach: 1,
            input_nodes: 0,
            limit: limit.min(Self::MAX_LIMIT),
            spent: 0,
            breach: None,
        }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn breach(&self) -> Option<Breach> {
        self.breach
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn mark(&self) -> Mark {
        Mark { text: self.text.len(), nodes: self.index.nodes.len(), links: self.index.links.len() }
    }

    /// Frees all that was made since `mark`. Older values stay good; older nodes must not be used.
    pub fn rewind(&mut self, mark: Mark) {
        self.text.truncate(mark.text);
        self.index.nodes.truncate(mark.nodes);
        self.index.links.truncate(mark.links);
        self.spent = 0;
        if self.wrapper.index() >= mark.nodes {
            self.wrapper = NodeId::NONE;
        }
    }

    /// Replaces the contents by the value at `start`, and gives its root and the offset past it.
    /// The caller checks that the bytes are UTF-8.
    pub fn read(&mut self, input: &mut Input<'_>, start: usize) -> Result<(NodeId, usize), ScanError> {
        self.rewind(Mark { text: self.constants, nodes: 0, links: 0 });
        self.breach = None;
        let input = Input { bytes: input.bytes, stops: input.stops };
        let scanner =
            Scanner::new(input, start, self.text.len(), &mut self.text, &mut self.index, self.reach);
        let scanned = scanner.copy_value(0);
        self.input_nodes = self.index.nodes.len();
        scanned
    }

    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.index.nodes[id.index()]
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.index.nodes[id.index()]
    }

    pub fn kind(&self, id: NodeId) -> Kind {
        self.node(id).kind
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        Some(self.node(id).parent).filter(|&parent| parent != NodeId::NONE)
    }

    /// The node, then its parent, and so on up.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self.parent(id))
    }

    /// How many containers lie around the node.
    pub(super) fn depth(&self, id: NodeId) -> usize {
        self.lineage(id).skip(1).filter(|&id| self.kind(id).is_container() && id != self.wrapper).count()
    }

    /// Makes a container's children ready to read, and gives them. Other values have none.
    #[inline]
    pub fn open(&mut self, id: NodeId) -> &[NodeId] {
        let node = self.node(id);
        if !node.kind.is_container() {
            return &[];
        }
        if node.state == State::Folded {
            self.unfold(id);
        } else if node.list == List::Holed {
            self.sweep(id);
        }
        self.children(id)
    }

    /// Opens every container at or under the node.
    pub fn open_all(&mut self, id: NodeId) {
        for position in 0..self.open(id).len() {
            let child = self.children(id)[position];
            if self.kind(child).is_container() {
                self.open_all(child);
            }
        }
    }

    #[inline(never)]
    fn unfold(&mut self, id: NodeId) {
        let (text, depth, nodes) = (self.node(id).text, self.depth(id), self.index.nodes.len());
        if self.breach.is_some() {
            return;
        }
        if id.index() < self.input_nodes && depth >= self.reach {
            self.reach = depth + 1;
        }
        let input = Input::new(&self.text[text.range()], &mut self.stops);
        // The text is compact, so nothing is copied. Indexing every level means that none is scanned again.
        let scanner =
            Scanner::new(input, 0, text.range().start, &mut self.scratch, &mut self.index, usize::MAX);
        if scanner.open(id, depth).is_err() {
            self.breach = Some(Breach::Depth);
        }
        self.spend(2 * (self.index.nodes.len() - nodes));
    }

    /// The children of a container that has been opened since its last edit.
    pub fn children(&self, id: NodeId) -> &[NodeId] {
        &self.index.links[self.node(id).children.range()]
    }

    /// The children of an open container, less each member that a later one of its name hides.
    pub fn visible_children(&self, id: NodeId) -> Cow<'_, [NodeId]> {
        let children = self.children(id);
        if self.kind(id) != Kind::Object || !self.may_repeat_a_name(children) {
            return Cow::Borrowed(children);
        }
        let mut seen = HashSet::with_capacity(children.len());
        let mut visible: Vec<_> =
            children.iter().rev().copied().filter(|&id| seen.insert(self.name(id))).collect();
        visible.reverse();
        Cow::Owned(visible)
    }

    /// Clears small objects, which are most, without building a set.
    fn may_repeat_a_name(&self, members: &[NodeId]) -> bool {
        members.len() > 24
            || members.iter().enumerate().any(|(position, &id)| {
                let key = self.key_json(id);
                self.node(id).key_is_escaped
                    || members[..position].iter().any(|&other| self.key_json(other) == key)
            })
    }

    /// The last member of that name. Values other than objects have none.
    #[inline]
    pub fn member(&mut self, object: NodeId, name: &str) -> Option<NodeId> {
        if self.kind(object) != Kind::Object {
            return None;
        }
        self.open(object);
        self.children(object).iter().rev().copied().find(|&id| self.is_named(id, name))
    }

    #[inline]
    pub fn is_named(&self, member: NodeId, name: &str) -> bool {
        self.name_passes(member, name.len(), |found| found == name.as_bytes())
    }

    /// Whether the member's name is `length` bytes long and passes the test.
    #[inline(always)]
    pub fn name_passes(&self, member: NodeId, length: usize, test: impl Fn(&[u8]) -> bool) -> bool {
        let Node { key, key_is_escaped, .. } = *self.node(member);
        if key_is_escaped {
            return test(self.name(member).as_bytes());
        }
        key.len() == length + 2 && test(&self.text[key.range().start + 1..key.range().end - 1])
    }

    /// A member's decoded name.
    pub fn name(&self, member: NodeId) -> Cow<'_, str> {
        string::unescape(self.key_json(member))
    }

    /// A member's name as it is spelt, with its quotes.
    pub fn key_json(&self, member: NodeId) -> &[u8] {
        &self.text[self.node(member).key.range()]
    }

    /// The node's value, unless something under it has been edited.
    pub fn unedited(&self, id: NodeId) -> Option<Value> {
        let Node { kind, text, state, .. } = *self.node(id);
        (state != State::Edited).then_some(Value { kind, text })
    }

    pub fn json(&self, value: Value) -> &[u8] {
        &self.text[value.text.range()]
    }

    pub fn json_text(&self, value: Value) -> &str {
        string::as_str(self.json(value))
    }

    /// The value converted to text.
    pub fn text(&self, value: Value) -> Cow<'_, str> {
        text_of(self.json(value))
    }
}

/// A string's characters, a number in plain decimal, or the JSON of anything else.
pub(super) fn text_of(json: &[u8]) -> Cow<'_, str> {
    match Kind::of(json) {
        Kind::String => string::unescape(json),
        Kind::Number => number::plain_decimal(string::as_str(json)),
        _ => Cow::Borrowed(string::as_str(json)),
    }
}
