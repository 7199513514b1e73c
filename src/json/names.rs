//! Finds the members of an object by name. Names match by their decoded value, and may repeat.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use foldhash::{HashSet, HashSetExt};

use super::document::Document;
use super::node::{Kind, Node, NodeId};
use super::string;

/// Goes through the members of one name, from last to first. It borrows no document, so that each can be
/// set or removed before the next is asked for.
pub struct Namesakes<'a> {
    name: &'a str,
    unvisited: Range<usize>,
}

impl Namesakes<'_> {
    #[inline(always)]
    pub fn next(&mut self, document: &Document) -> Option<NodeId> {
        self.next_by(document, is_same)
    }

    /// As `next`, with a test of its own for whether a name of the right length is the one wanted.
    #[inline(always)]
    pub fn next_by(
        &mut self,
        document: &Document,
        test: impl Fn(&[u8], &[u8]) -> bool + Copy,
    ) -> Option<NodeId> {
        let (nodes, short_length) = (document.index.nodes.as_slice(), Node::short_length(self.name.len()));
        let mut members = &document.index.links[self.unvisited.clone()];
        loop {
            let position = members.iter().rposition(|id| nodes[id.index()].name_length == short_length)?;
            let id = members[position];
            members = &members[..position];
            if is_named(&document.text, &nodes[id.index()], self.name, test) {
                self.unvisited.end = self.unvisited.start + position;
                return Some(id);
            }
        }
    }
}

#[inline(always)]
fn is_named(text: &[u8], member: &Node, name: &str, test: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    let start = member.key.range().start + 1;
    match text.get(start..start + name.len()) {
        Some(found) if member.has_plain_name() => test(found, name.as_bytes()),
        _ => is_decoded_name(&text[member.key.range()], name, test),
    }
}

#[cold]
#[inline(never)]
fn is_decoded_name(key: &[u8], name: &str, test: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    let found = string::unescape(key);
    found.len() == name.len() && test(found.as_bytes(), name.as_bytes())
}

impl Document {
    /// The last member of that name. Values other than objects have none.
    #[inline]
    pub fn member(&mut self, object: NodeId, name: &str) -> Option<NodeId> {
        if self.kind(object) != Kind::Object {
            return None;
        }
        self.open(object);
        self.namesakes(object, name).next(self)
    }

    /// The last member of that name in an open object, and whether it is the only one.
    #[inline(never)]
    pub fn last_member(&self, object: NodeId, name: &str) -> Option<(NodeId, bool)> {
        let (nodes, short_length) = (self.index.nodes.as_slice(), Node::short_length(name.len()));
        let mut found = None;
        for &id in self.children(object) {
            let node = &nodes[id.index()];
            if node.name_length == short_length && is_named(&self.text, node, name, is_same) {
                found = Some((id, found.is_none()));
            }
        }
        found
    }

    /// The members of that name in an open object.
    #[inline(always)]
    pub fn namesakes<'a>(&self, object: NodeId, name: &'a str) -> Namesakes<'a> {
        Namesakes { name, unvisited: self.node(object).children.range() }
    }

    /// A member's decoded name.
    pub fn name(&self, member: NodeId) -> Cow<'_, str> {
        string::unescape(self.key_json(member))
    }

    /// A member's name as it is spelt, with its quotes.
    #[inline]
    pub fn key_json(&self, member: NodeId) -> &[u8] {
        &self.text[self.node(member).key.range()]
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

    /// Clears nearly all objects without building a set: only names whose hashes meet are compared.
    fn may_repeat_a_name(&self, members: &[NodeId]) -> bool {
        const BITS: usize = 2048;
        let mut seen = [0_u64; BITS / 64];
        members.len() > BITS / 8
            || members.iter().enumerate().any(|(position, &id)| {
                let key = self.key_json(id);
                let bit = FixedState::default().hash_one(key) as usize % BITS;
                let has_met = seen[bit / 64] >> (bit % 64) & 1 == 1;
                seen[bit / 64] |= 1 << (bit % 64);
                !self.node(id).has_plain_name()
                    || has_met && members[..position].iter().any(|&other| self.key_json(other) == key)
            })
    }
}

/// Compares names of one length. Most are so short that a call to `memcmp` would be most of the cost.
#[inline(always)]
pub fn is_same(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<(&[u8; N], &[u8; N])> {
        bytes.first_chunk().zip(bytes.last_chunk())
    }
    match b.len() {
        2..4 => ends::<2>(a) == ends(b),
        4..8 => ends::<4>(a) == ends(b),
        8..=16 => ends::<8>(a) == ends(b),
        _ => a == b,
    }
}
