//! A tree of spans over compact JSON text, and the ways to read it.
//!
//! Text is only ever appended, so a [`Value`] stays good until the document is rewound. Containers
//! open on demand, and all that no edit reached is written back as the bytes that it came with.

use std::borrow::Cow;

use super::constants::Constants;
use super::node::{Kind, List, Node, NodeId, State, Value};
use super::reach::Reach;
use super::scan::{Index, Input, Scanner};
use super::stops::Stops;
use super::token::ScanError;
use super::{MAX_DEPTH, number, string};

/// A container larger than this is opened a level at a time, down to the depth of `MOST_RESCANS`.
const LARGE_VALUE: usize = 64 << 10;
const MOST_RESCANS: usize = 8;

/// How many times the size limit an event may spend on memory and copying.
pub(super) const MOST_COPIES: usize = 5;

/// A limit that an event went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Breach {
    #[error("the event is larger than the limit of {0} bytes; see --max-event-size")]
    Size(usize),
    #[error(
        "the copies made of the event are larger than {MOST_COPIES} times the limit of {0} bytes; see --max-event-size"
    )]
    Copying(usize),
    #[error("the event nests deeper than the limit of {MAX_DEPTH}")]
    Depth,
    #[error("a path searches the event too many times over; simplify it, or raise --max-event-size")]
    Steps,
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
    /// What is indexed as new input is read. It grows to what the plan turns out to open.
    pub(super) reach: Reach,
    /// How much of the text outlives each event.
    constants: usize,
    /// An object put around the input, which does not count toward its depth.
    pub(super) wrapper: NodeId,
    /// How often text has been freed.
    generation: u64,
    /// How many nodes came with the input.
    input_nodes: usize,
    pub(super) limit: usize,
    /// A measure of the memory and copying spent since the last rewind.
    pub(super) spent: usize,
    /// How many values the searches of the command at hand have visited.
    pub(super) steps: usize,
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
            reach: Reach::levels(1),
            input_nodes: 0,
            generation: 0,
            limit: limit.min(Self::MAX_LIMIT),
            spent: 0,
            steps: 0,
            breach: None,
        }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn breach(&self) -> Option<Breach> {
        self.breach
    }

    /// Equal values hold the same JSON for as long as this stays the same.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    pub fn mark(&self) -> Mark {
        Mark { text: self.text.len(), nodes: self.index.nodes.len(), links: self.index.links.len() }
    }

    /// Frees all that was made since `mark`. Older values stay good; older nodes must not be used.
    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        self.text.truncate(mark.text);
        self.index.nodes.truncate(mark.nodes);
        self.index.links.truncate(mark.links);
        (self.spent, self.generation) = (0, self.generation + 1);
        if self.wrapper.index() >= mark.nodes {
            self.wrapper = NodeId::NONE;
        }
    }

    /// Replaces the contents by the value at `start`, and gives its root and the offset past it.
    /// The caller checks that the bytes are UTF-8.
    #[inline]
    pub fn read(&mut self, input: &mut Input<'_>, start: usize) -> Result<(NodeId, usize), ScanError> {
        self.rewind(Mark { text: self.constants, nodes: 0, links: 0 });
        (self.breach, self.steps, self.index.has_escaped_name) = (None, 0, false);
        let input = Input { bytes: input.bytes, stops: input.stops };
        let scanner =
            Scanner::new(input, start, self.text.len(), &mut self.text, &mut self.index, &self.reach);
        let scanned = scanner.copy_value(0);
        self.input_nodes = self.index.nodes.len();
        // Names and short values are loaded as whole blocks, also near the end.
        self.text.extend_from_slice(&[b' '; 32]);
        scanned
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.index.nodes[id.index()]
    }

    #[inline]
    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.index.nodes[id.index()]
    }

    #[inline]
    pub fn kind(&self, id: NodeId) -> Kind {
        self.node(id).kind
    }

    #[inline]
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
    #[inline(always)]
    pub fn open(&mut self, id: NodeId) -> &[NodeId] {
        let node = self.node(id);
        if !node.kind.is_container() {
            return &[];
        }
        if node.state == State::Folded || node.list == List::Holed {
            self.prepare_children(id);
        }
        self.children(id)
    }

    /// Makes an object ready to be searched by name, and says whether the node is one.
    #[inline(always)]
    pub fn unfold_object(&mut self, id: NodeId) -> bool {
        let Node { kind, state, .. } = *self.node(id);
        if kind == Kind::Object && state == State::Folded {
            self.prepare_children(id);
        }
        kind == Kind::Object
    }

    #[inline(never)]
    fn prepare_children(&mut self, id: NodeId) {
        let node = self.node_mut(id);
        match node.state {
            State::Folded if node.text.len() == 2 => node.state = State::Open,
            State::Folded => self.unfold(id, true),
            _ => self.sweep(id),
        }
    }

    /// As [`Document::open`], for a caller that will not look inside the children.
    pub fn open_one_level(&mut self, id: NodeId) {
        if self.kind(id).is_container() && self.node(id).state == State::Folded {
            self.unfold(id, false);
        }
        self.open(id);
    }

    /// Whether a folded container has no member or string anywhere in it, as a long series of numbers has not.
    #[inline]
    pub fn is_nameless(&self, id: NodeId) -> bool {
        let node = self.node(id);
        node.state == State::Folded && memchr::memchr(b'"', &self.text[node.text.range()]).is_none()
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
    fn unfold(&mut self, id: NodeId, is_wanted_deep: bool) {
        let (Node { text, name_length, .. }, depth, nodes) =
            (*self.node(id), self.depth(id), self.index.nodes.len());
        if self.breach.is_some() {
            return;
        }
        if id.index() < self.input_nodes {
            self.reach.extend_to(depth, name_length);
        }
        // Indexing every level means that none is scanned again, but of a large value little may be wanted.
        let is_deep = is_wanted_deep && (text.len() <= LARGE_VALUE || depth > MOST_RESCANS);
        let reach = if is_deep { &Reach::EVERYTHING } else { &Reach::NOTHING };
        // The text is compact, so nothing is copied.
        let input = Input::new(&self.text[text.range()], &mut self.stops);
        let scanner = Scanner::new(input, 0, text.range().start, &mut self.scratch, &mut self.index, reach);
        if scanner.open(id, depth).is_err() {
            self.breach = Some(Breach::Depth);
        }
        self.spend(2 * (self.index.nodes.len() - nodes));
    }

    /// The children of a container that has been opened since its last edit.
    #[inline]
    pub fn children(&self, id: NodeId) -> &[NodeId] {
        &self.index.links[self.node(id).children.range()]
    }

    /// The node's value, unless something under it has been edited.
    #[inline]
    pub fn unedited(&self, id: NodeId) -> Option<Value> {
        let Node { kind, text, state, .. } = *self.node(id);
        (state != State::Edited).then_some(Value::new(kind, text))
    }

    #[inline]
    pub fn json(&self, value: Value) -> &[u8] {
        &self.text[value.span().range()]
    }

    pub fn json_text(&self, value: Value) -> &str {
        string::as_str(self.json(value))
    }

    /// The value converted to text.
    #[inline]
    pub fn text(&self, value: Value) -> Cow<'_, str> {
        text_of(self.json(value))
    }
}

/// A string's characters, a number in plain decimal, or the JSON of anything else.
#[inline]
pub(super) fn text_of(json: &[u8]) -> Cow<'_, str> {
    match Kind::of(json) {
        Kind::String => string::unescape(json),
        Kind::Number => number::plain_decimal(string::as_str(json)),
        _ => string::with_plain_strings(json),
    }
}
