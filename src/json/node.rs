//! The small, copyable pieces that a document is made of.

use std::fmt;
use std::ops::Range;

/// The type of a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    /// The kind of valid JSON text, which its first byte settles.
    pub fn of(json: &[u8]) -> Self {
        match json.first() {
            Some(b'"') => Self::String,
            Some(b'{') => Self::Object,
            Some(b'[') => Self::Array,
            Some(b't' | b'f') => Self::Boolean,
            Some(b'n') | None => Self::Null,
            Some(_) => Self::Number,
        }
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Array | Self::Object)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
        })
    }
}

/// A range of a document's text, or of its child lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The limits on a document keep every offset below 4 GiB.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

/// A finished value: a span of compact JSON that no later edit can change. Copying one is free.
///
/// Two are equal if they are the same span, which is a quick way to tell that nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub(super) kind: Kind,
    /// Its span as one word, so that a value is passed in two registers and not through memory.
    bounds: u64,
}

impl Value {
    /// The text with which every document starts, so that these values are always at hand.
    pub(super) const PRELUDE: &[u8] = br#"null{}[]"""#;
    pub const NULL: Self = Self::new(Kind::Null, Span::new(0, 4));
    pub const EMPTY_OBJECT: Self = Self::new(Kind::Object, Span::new(4, 6));
    pub const EMPTY_ARRAY: Self = Self::new(Kind::Array, Span::new(6, 8));
    pub const EMPTY_STRING: Self = Self::new(Kind::String, Span::new(8, 10));

    #[inline(always)]
    pub(super) const fn new(kind: Kind, text: Span) -> Self {
        Self { kind, bounds: (text.end as u64) << 32 | text.start as u64 }
    }

    #[inline(always)]
    pub(super) fn span(self) -> Span {
        Span { start: self.bounds as u32, end: (self.bounds >> 32) as u32 }
    }

    pub fn kind(self) -> Kind {
        self.kind
    }

    /// The length of its JSON, in bytes.
    pub fn size(self) -> usize {
        self.span().len()
    }

    pub fn is_empty_string(self) -> bool {
        self.kind == Kind::String && self.size() == 2
    }
}

/// A place in a document's tree. It keeps its meaning while the tree is edited around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub(super) const NONE: Self = Self(u32::MAX);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// How a node's children relate to its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// The text is the value, and nobody has looked inside.
    Folded,
    /// The text is the value, and the children are indexed.
    Open,
    /// Something below changed: the children are the value, and the text is stale.
    Edited,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// A member's name with its quotes, which a colon always follows. Empty for anything else.
    pub key: Span,
    pub text: Span,
    /// A range of the document's links. A string that holds JSON has that JSON as its one child.
    pub children: Span,
    pub parent: NodeId,
    pub kind: Kind,
    pub state: State,
    /// The length of the decoded name, as [`Node::short_length`] gives it. It settles most comparisons.
    pub name_length: u8,
    pub list: List,
}

/// The condition of a node's list of children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum List {
    /// It has the children that it was scanned with, under the same names.
    Intact,
    Changed,
    /// It still names removed children. One sweep clears any number of them.
    Holed,
}

impl Node {
    #[inline(always)]
    pub const fn short_length(length: usize) -> u8 {
        if length < u8::MAX as usize { length as u8 } else { u8::MAX }
    }

    /// Whether the name is known to be spelt with no escape.
    #[inline(always)]
    pub fn has_plain_name(&self) -> bool {
        self.name_length < u8::MAX && self.key.len() == usize::from(self.name_length) + 2
    }

    pub fn new(kind: Kind, text: Span) -> Self {
        Self {
            key: Span::default(),
            text,
            children: Span::default(),
            parent: NodeId::NONE,
            kind,
            state: State::Folded,
            name_length: 0,
            list: List::Intact,
        }
    }
}
