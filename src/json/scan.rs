//! Validates one JSON value in full, drops the space between its tokens, and indexes the part in reach.
//!
//! It descends token by token, except that in a folded container it leaps over runs of plain children.
//! It only accepts or refuses. `serde_json` words the error when one is printed.
//!
//! Debug builds do not inline the larger leaves, whose locals would fill a thread's stack at the deepest nesting.

use super::MAX_DEPTH;
use super::node::{Kind, Node, NodeId, Span, State};
use super::reach::Reach;
use super::stops::{Glance, Stops};
use super::token::{self, End, ScanError};

/// Bytes that hold any number of values, which may be read in any order.
pub struct Input<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) stops: &'a mut Stops,
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8], stops: &'a mut Stops) -> Self {
        stops.forget();
        Self { bytes, stops }
    }

    /// Whether every value that has been read from `start` on is known to be ASCII.
    pub fn is_ascii_from(&self, start: usize) -> bool {
        self.stops.ascii_from <= start
    }
}

/// The tree that the scanner adds to.
#[derive(Debug, Default)]
pub(super) struct Index {
    pub nodes: Vec<Node>,
    /// The children of each open container, side by side.
    pub links: Vec<NodeId>,
    /// The children of the containers that are not yet closed, but for the nodes from `unlisted` on, which are
    /// all children of the innermost.
    pending: Vec<NodeId>,
    unlisted: u32,
    /// Whether some name has an escape, so that names cannot be compared by their bytes.
    pub has_escaped_name: bool,
}

impl Index {
    #[inline(always)]
    pub fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    #[inline(always)]
    fn take_unlisted(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        let end = self.nodes.len() as u32;
        (std::mem::replace(&mut self.unlisted, end)..end).map(NodeId)
    }
}

pub(super) struct Scanner<'a> {
    input: &'a [u8],
    stops: &'a mut Stops,
    index: &'a mut Index,
    /// Receives the tokens that come before each run of space.
    compact: &'a mut Vec<u8>,
    /// Where the tokens start that `compact` has yet to receive.
    uncopied: usize,
    /// Turns an offset in the input into one in the document's text, with wrapping.
    shift: usize,
    reach: &'a Reach,
}

impl<'a> Scanner<'a> {
    /// Prepares to scan from `start`, where the value's text will lie at `destination`.
    pub fn new(
        input: Input<'a>,
        start: usize,
        destination: usize,
        compact: &'a mut Vec<u8>,
        index: &'a mut Index,
        reach: &'a Reach,
    ) -> Self {
        index.pending.clear();
        index.unlisted = index.nodes.len() as u32;
        let shift = destination.wrapping_sub(start);
        Self { input: input.bytes, stops: input.stops, index, compact, uncopied: start, shift, reach }
    }

    /// Scans a value that lies inside `depth` containers, and appends its text to `compact`.
    pub fn copy_value(mut self, depth: usize) -> Result<(NodeId, usize), ScanError> {
        let root = NodeId(self.index.nodes.len() as u32);
        let (first, at) = self.token(self.uncopied)?;
        let end =
            self.value::<true>(first, at, Glance::default(), Node::new(Kind::Null, Span::default()), depth)?;
        self.compact.extend_from_slice(&self.input[self.uncopied..end]);
        Ok((root, end))
    }

    /// Indexes the children of a folded container, whose text is the input.
    pub fn open(mut self, container: NodeId, depth: usize) -> End {
        self.indexed_container(self.index.nodes[container.index()].kind, 0, container, depth)
    }

    /// Checks the container that the input starts with, and indexes nothing.
    pub fn skip(mut self, kind: Kind, depth: usize) -> End {
        self.container::<false>(kind, 0, NodeId::NONE, depth)
    }

    #[inline(always)]
    fn value<const INDEXED: bool>(
        &mut self,
        first: u8,
        at: usize,
        glance: Glance,
        mut node: Node,
        depth: usize,
    ) -> End {
        let start = at.wrapping_add(self.shift);
        let (kind, end) = match first {
            b'"' => (Kind::String, self.string(at, glance)?.0),
            b'{' | b'[' => {
                let kind = if first == b'{' { Kind::Object } else { Kind::Array };
                if INDEXED && self.reach.covers(depth, node.name_length) {
                    let id = self.index.push(Node { kind, ..node });
                    self.index.take_unlisted().for_each(|sibling| self.index.pending.push(sibling));
                    let end = self.indexed_container(kind, at, id, depth)?;
                    self.index.nodes[id.index()].text = Span::new(start, end.wrapping_add(self.shift));
                    return Ok(end);
                }
                (kind, self.container::<false>(kind, at, NodeId::NONE, depth)?)
            }
            _ => token::scalar(self.input, at)?,
        };
        if INDEXED {
            (node.kind, node.text) = (kind, Span::new(start, end.wrapping_add(self.shift)));
            self.index.push(node);
        }
        Ok(end)
    }

    #[inline(always)]
    fn indexed_container(&mut self, kind: Kind, at: usize, id: NodeId, depth: usize) -> End {
        let first_child = self.index.pending.len();
        let end = self.container::<true>(kind, at, id, depth)?;
        let last_children = self.index.take_unlisted();
        let Index { nodes, links, pending, .. } = self.index;
        let first_link = links.len();
        links.extend_from_slice(&pending[first_child..]);
        links.extend(last_children);
        pending.truncate(first_child);
        let node = &mut nodes[id.index()];
        (node.children, node.state) = (Span::new(first_link, links.len()), State::Open);
        Ok(end)
    }

    #[inline(always)]
    fn container<const INDEXED: bool>(&mut self, kind: Kind, at: usize, id: NodeId, depth: usize) -> End {
        match kind {
            _ if depth >= MAX_DEPTH => Err(ScanError::TooDeep),
            Kind::Object => self.children::<INDEXED, b'}'>(at, id, depth + 1),
            _ => self.children::<INDEXED, b']'>(at, id, depth + 1),
        }
    }

    #[inline(never)]
    fn children<const INDEXED: bool, const CLOSE: u8>(
        &mut self,
        open: usize,
        parent: NodeId,
        depth: usize,
    ) -> End {
        let (mut byte, mut at) = self.token(open + 1)?;
        if byte == CLOSE {
            return Ok(at + 1);
        }
        let child = Node { parent, ..Node::new(Kind::Null, Span::default()) };
        let mut has_leapt = false;
        loop {
            // Whatever stopped one leap would stop the next.
            let leap = if INDEXED || has_leapt { None } else { self.leap(at, CLOSE == b'}') };
            has_leapt = leap.is_some();
            let end = match leap {
                Some(end) => end,
                None if CLOSE == b'}' => self.member::<INDEXED>(byte, at, child, depth)?,
                None => self.value::<INDEXED>(byte, at, Glance::default(), child, depth)?,
            };
            match self.likely(b',', end)? {
                (b',', comma) => (byte, at) = self.likely(b'"', comma + 1)?,
                (byte, close) if byte == CLOSE => return Ok(close + 1),
                _ => return Err(ScanError::Invalid),
            }
        }
    }

    #[inline(always)]
    fn member<const INDEXED: bool>(&mut self, first: u8, at: usize, node: Node, depth: usize) -> End {
        if first != b'"' {
            return Err(ScanError::Invalid);
        }
        let glance = self.stops.glance(self.input, at + 1);
        let (end, is_escaped) = self.string(at, glance)?;
        let name_length = Node::short_length(if INDEXED && is_escaped {
            self.index.has_escaped_name = true;
            decoded_length(&self.input[at..end])
        } else {
            end - at - 2
        });
        let key = Span::new(at.wrapping_add(self.shift), end.wrapping_add(self.shift));
        let (b':', colon) = self.likely(b':', end)? else { return Err(ScanError::Invalid) };
        let (first, at) = self.likely(b'"', colon + 1)?;
        self.value::<INDEXED>(first, at, glance, Node { key, name_length, ..node }, depth)
    }

    /// Passes the plain children from `at` on, if there are any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leap(&mut self, at: usize, in_object: bool) -> Option<usize> {
        let (end, has_space) = self.stops.run(self.input, at, in_object)?;
        if has_space {
            super::write::extend(self.compact, self.input, self.uncopied..at);
            self.stops.compact(self.input, at..end, self.compact);
            // Only input can hold space, and its text goes to the end of `compact`.
            (self.uncopied, self.shift) = (end, self.compact.len().wrapping_sub(end));
        }
        Some(end)
    }

    /// The next token's first byte and offset, for one comparison if it is the byte that was expected.
    #[inline]
    fn likely(&mut self, expected: u8, at: usize) -> Result<(u8, usize), ScanError> {
        if self.input.get(at) == Some(&expected) { Ok((expected, at)) } else { self.token(at) }
    }

    /// The next byte that is not space, and its offset.
    #[inline]
    fn token(&mut self, at: usize) -> Result<(u8, usize), ScanError> {
        match self.input.get(at) {
            Some(&byte) if byte > b' ' => Ok((byte, at)),
            _ => {
                let at = self.drop_space(at);
                Ok((token::byte(self.input, at)?, at))
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn drop_space(&mut self, start: usize) -> usize {
        let mut end = start;
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = self.input.get(end) {
            end += 1;
        }
        super::write::extend(self.compact, self.input, self.uncopied..start);
        (self.uncopied, self.shift) = (end, self.shift.wrapping_sub(end - start));
        end
    }

    /// The end of the string whose quote is at `open`, and whether it holds an escape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self, open: usize, glance: Glance) -> Result<(usize, bool), ScanError> {
        let stop = match glance.first_from(open + 1) {
            Some(stop) => stop,
            None => self.stops.first_from(self.input, open + 1),
        };
        match self.input.get(stop) {
            Some(b'"') => Ok((stop + 1, false)),
            _ => Ok((self.stops.rest_of_string(self.input, stop)?, true)),
        }
    }
}

#[cold]
fn decoded_length(string: &[u8]) -> usize {
    super::string::unescape(string).len()
}
