//! JSONPath (RFC 9535) over an event: parsing a path, and finding or making the places that it names.

mod effort;
mod nearest;
mod overlap;
mod parse;
mod put;
mod query;
mod select;
mod stand_in;

use std::fmt;

pub use nearest::Nearest;
pub use parse::PathError;
pub use put::put;
pub use select::{Obstacle, Purpose, Search, get};

use crate::event::Attribute;
use crate::json::{Name, printable};

/// The last index up to which a write pads an array with nulls.
pub const MAX_PADDED_INDEX: i64 = 65_535;

#[derive(Clone, Debug)]
pub struct Path {
    pub root: Root,
    pub segments: Vec<Segment>,
    /// Whether it ends in `?`, by which its author says that it need not match.
    pub is_optional: bool,
    /// How many segments there are up to the last that can match several places.
    branching: usize,
    descends: bool,
    text: String,
}

/// Where a path's segments start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Root {
    /// `$.data` or `@`: the payload, or what a block has put in its stead.
    Data,
    /// One attribute.
    Attribute(Attribute),
    /// The whole event, as in `$..id`.
    Event,
}

#[derive(Clone, Debug)]
pub struct Segment {
    /// Whether it starts with `..`, and so applies at every depth.
    pub descends: bool,
    pub selectors: Vec<Selector>,
}

/// A tag of its own, like that of [`Root`], is tested in a quarter of the instructions.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Selector {
    Name(Name<'static>),
    Index(i64),
    Wildcard,
    /// A slice or a filter.
    Query(query::Query),
}

impl Selector {
    pub fn name(text: &str) -> Self {
        Self::Name(Name::new(text).into_owned())
    }
}

impl Segment {
    pub fn child(selector: Selector) -> Self {
        Self { descends: false, selectors: vec![selector] }
    }

    /// Whether it is one name, index or `*`, and so matches no place twice.
    #[inline]
    fn is_simple(&self) -> bool {
        !self.descends
            && matches!(self.selectors[..], [Selector::Name(_) | Selector::Index(_) | Selector::Wildcard])
    }

    #[inline]
    fn is_wildcard(&self) -> bool {
        matches!(self.selectors[..], [Selector::Wildcard])
    }

    /// The name or index, if the segment is no more than that.
    #[inline]
    pub fn singular(&self) -> Option<&Selector> {
        match self.selectors.as_slice() {
            [only @ (Selector::Name(_) | Selector::Index(_))] if !self.descends => Some(only),
            _ => None,
        }
    }
}

impl Path {
    fn new(root: Root, segments: Vec<Segment>, is_optional: bool, text: &str) -> Self {
        let branching =
            segments.iter().rposition(|segment| segment.singular().is_none()).map_or(0, |last| last + 1);
        let descends = segments.iter().any(|segment| segment.descends);
        Self { root, segments, is_optional, branching, descends, text: text.to_owned() }
    }

    pub fn payload() -> Self {
        Self::new(Root::Data, Vec::new(), false, "$.data")
    }

    /// Whether it names one place at most.
    #[inline]
    pub fn is_singular(&self) -> bool {
        self.branching == 0
    }

    #[inline]
    pub fn descends(&self) -> bool {
        self.descends
    }

    /// Whether having no match is nothing out of the ordinary.
    pub fn may_miss(&self) -> bool {
        self.is_optional || self.descends()
    }

    pub fn is_whole_payload(&self) -> bool {
        self.root == Root::Data && self.segments.is_empty()
    }

    pub fn attribute(&self) -> Option<&Attribute> {
        match &self.root {
            Root::Attribute(attribute) => Some(attribute),
            _ => None,
        }
    }

    /// Advice for a path that starts from the event where the payload was meant.
    pub fn payload_hint(&self) -> String {
        format!("for the payload, write `$.data{}`", self.to_string().trim_start_matches('$'))
    }

    /// The segments that a write must match, and the names and indexes after them, which it may create.
    #[inline]
    pub fn split_for_writing(&self) -> (&[Segment], &[Segment]) {
        self.segments.split_at(self.branching)
    }
}

/// The path as it was written.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.text))
    }
}
