//! Validates one JSON value in full, drops the space between its tokens, and indexes its upper levels.
//!
//! The scanner only accepts or refuses. `serde_json` words the error when one is printed.

use super::MAX_DEPTH;
use super::node::{Kind, Node, NodeId, Span, State};
use super::stops::Stops;

/// Why bytes were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanError {
    /// They end too soon; more bytes may complete them.
    Incomplete,
    Invalid,
    TooDeep,
}

/// The offset just past what was scanned.
type End = Result<usize, ScanError>;

/// Bytes that hold any number of values, which are read from first to last.
pub struct Input<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) stops: &'a mut Stops,
}

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8], stops: &'a mut Stops) -> Self {
        stops.reset();
        Self { bytes, stops }
    }
}

/// The tree that the scanner adds to.
#[derive(Debug, Default)]
pub(super) struct Index {
    pub nodes: Vec<Node>,
    /// The children of each open container, side by side.
    pub links: Vec<NodeId>,
    /// The children of the containers that are not yet closed.
    pending: Vec<NodeId>,
}

impl Index {
    #[inline(always)]
    pub fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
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
    /// Containers at this depth and below are validated but left folded.
    reach: usize,
}

impl<'a> Scanner<'a> {
    /// Prepares to scan from `start`, where the value's text will lie at `destination`.
    pub fn new(
        input: Input<'a>,
        start: usize,
        destination: usize,
        compact: &'a mut Vec<u8>,
        index: &'a mut Index,
        reach: usize,
    ) -> Self {
        index.pending.clear();
        input.stops.seek(start);
        let shift = destination.wrapping_sub(start);
        Self { input: input.bytes, stops: input.stops, index, compact, uncopied: start, shift, reach }
    }

    /// Scans a value that lies inside `depth` containers, and appends its text to `compact`.
    pub fn copy_value(mut self, depth: usize) -> Result<(NodeId, usize), ScanError> {
        let root = NodeId(self.index.nodes.len() as u32);
        let end = self.token(self.uncopied).and_then(|(first, at)| {
            self.value::<true>(first, at, Node::new(Kind::Null, Span::default()), depth)
        });
        let end = end.inspect_err(|_| self.stops.reset())?;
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
    fn value<const INDEXED: bool>(&mut self, first: u8, at: usize, mut node: Node, depth: usize) -> End {
        let start = at.wrapping_add(self.shift);
        let (kind, end) = match first {
            b'"' => (Kind::String, self.string(at)?.0),
            b'-' | b'0'..=b'9' => (Kind::Number, self.number(at)?),
            b't' => (Kind::Boolean, self.word(at, b"true")?),
            b'f' => (Kind::Boolean, self.word(at, b"false")?),
            b'n' => (Kind::Null, self.word(at, b"null")?),
            b'{' | b'[' => {
                let kind = if first == b'{' { Kind::Object } else { Kind::Array };
                if INDEXED && depth < self.reach {
                    let id = self.index.push(Node { kind, ..node });
                    self.index.pending.push(id);
                    let end = self.indexed_container(kind, at, id, depth)?;
                    self.index.nodes[id.index()].text = Span::new(start, end.wrapping_add(self.shift));
                    return Ok(end);
                }
                (kind, self.container::<false>(kind, at, NodeId::NONE, depth)?)
            }
            _ => return Err(ScanError::Invalid),
        };
        if INDEXED {
            (node.kind, node.text) = (kind, Span::new(start, end.wrapping_add(self.shift)));
            let id = self.index.push(node);
            self.index.pending.push(id);
        }
        Ok(end)
    }

    fn indexed_container(&mut self, kind: Kind, at: usize, id: NodeId, depth: usize) -> End {
        let first_child = self.index.pending.len();
        let end = self.container::<true>(kind, at, id, depth)?;
        let Index { nodes, links, pending } = self.index;
        let first_link = links.len();
        links.extend_from_slice(&pending[first_child..]);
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
        loop {
            let mut node = Node { parent, ..Node::new(Kind::Null, Span::default()) };
            if CLOSE == b'}' {
                if byte != b'"' {
                    return Err(ScanError::Invalid);
                }
                let (end, is_escaped) = self.string(at)?;
                node.key = Span::new(at.wrapping_add(self.shift), end.wrapping_add(self.shift));
                node.key_is_escaped = is_escaped;
                let (b':', colon) = self.token(end)? else { return Err(ScanError::Invalid) };
                (byte, at) = self.token(colon + 1)?;
            }
            let end = self.value::<INDEXED>(byte, at, node, depth)?;
            match self.token(end)? {
                (b',', comma) => (byte, at) = self.token(comma + 1)?,
                (byte, close) if byte == CLOSE => return Ok(close + 1),
                _ => return Err(ScanError::Invalid),
            }
        }
    }

    /// The next byte that is not space, and its offset.
    #[inline(always)]
    fn token(&mut self, at: usize) -> Result<(u8, usize), ScanError> {
        match self.input.get(at) {
            Some(&byte) if byte > b' ' => Ok((byte, at)),
            _ => {
                let at = self.drop_space(at);
                Ok((self.byte(at)?, at))
            }
        }
    }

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

    #[inline(always)]
    fn byte(&self, at: usize) -> Result<u8, ScanError> {
        self.input.get(at).copied().ok_or(ScanError::Incomplete)
    }

    /// The end of the string whose quote is at `open`, and whether it holds an escape.
    #[inline(always)]
    fn string(&mut self, open: usize) -> Result<(usize, bool), ScanError> {
        let stop = self.stops.after(self.input, open);
        match self.input.get(stop) {
            Some(b'"') => Ok((stop + 1, false)),
            _ => Ok((self.escaped_string(stop)?, true)),
        }
    }

    #[inline(never)]
    fn escaped_string(&mut self, mut stop: usize) -> End {
        loop {
            match self.byte(stop)? {
                b'"' => return Ok(stop + 1),
                b'\\' => {}
                _ => return Err(ScanError::Invalid),
            }
            match self.byte(stop + 1)? {
                b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => {}
                b'u' => {
                    for at in stop + 2..stop + 6 {
                        if !self.byte(at)?.is_ascii_hexdigit() {
                            return Err(ScanError::Invalid);
                        }
                    }
                }
                _ => return Err(ScanError::Invalid),
            }
            stop = self.stops.from(self.input, stop + 2);
        }
    }

    #[inline(always)]
    fn word<const N: usize>(&self, at: usize, word: &[u8; N]) -> End {
        let rest = &self.input[at..];
        match rest.first_chunk() {
            Some(found) if found == word => Ok(at + N),
            None if word.starts_with(rest) => Err(ScanError::Incomplete),
            _ => Err(ScanError::Invalid),
        }
    }

    #[inline(always)]
    fn number(&self, start: usize) -> End {
        let whole = start + usize::from(self.byte(start)? == b'-');
        let mut at = if self.byte(whole)? == b'0' { whole + 1 } else { self.digits(whole)? };
        if self.input.get(at) == Some(&b'.') {
            at = self.digits(at + 1)?;
        }
        if let Some(b'e' | b'E') = self.input.get(at) {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1)?, b'+' | b'-')))?;
        }
        Ok(at)
    }

    /// One digit or more. Eight are tested at once, since a loop would mispredict at each number's end.
    #[inline(always)]
    fn digits(&self, start: usize) -> End {
        const ONES: u64 = u64::from_ne_bytes([1; 8]);
        if !self.byte(start)?.is_ascii_digit() {
            return Err(ScanError::Invalid);
        }
        let mut at = start + 1;
        while let Some(&chunk) = self.input[at..].first_chunk() {
            let values = u64::from_le_bytes(chunk) ^ (ONES * u64::from(b'0'));
            let over_nine = (values.wrapping_add(ONES * (0x80 - 10)) | values) & (ONES * 0x80);
            if over_nine != 0 {
                return Ok(at + over_nine.trailing_zeros() as usize / 8);
            }
            at += 8;
        }
        Ok(at + self.input[at..].iter().take_while(|byte| byte.is_ascii_digit()).count())
    }
}
