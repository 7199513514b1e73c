//! Finds the members of an object by name. Names match by their decoded value, and may repeat.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use foldhash::{HashSet, HashSetExt};

use super::document::Document;
use super::name::Name;
use super::node::{Kind, NodeId};
use super::string;

/// Goes through the members of one name, from last to first. It borrows no document, so that each can be
/// set or removed before the next is asked for.
pub struct Namesakes<'a> {
    name: &'a Name<'a>,
    unvisited: Range<usize>,
}

impl Namesakes<'_> {
    #[inline(always)]
    pub fn next(&mut self, document: &Document) -> Option<NodeId> {
        let (nodes, members) =
            (document.index.nodes.as_slice(), &document.index.links[self.unvisited.clone()]);
        let mut members = members.iter();
        while let Some(&id) = members.next_back() {
            if let Some(node) = nodes.get(id.index())
                && node.name_length == self.name.short_length
                && self.name.is_of(node, &document.text)
            {
                self.unvisited.end = self.unvisited.start + members.len();
                return Some(id);
            }
        }
        None
    }
}

impl Document {
    /// The last member of that name. Values other than objects have none.
    #[inline]
    pub fn member(&mut self, object: NodeId, name: &Name<'_>) -> Option<NodeId> {
        if self.kind(object) != Kind::Object {
            return None;
        }
        self.open(object);
        self.namesakes(object, name).next(self)
    }

    /// The last member of that name in an open object, and whether it is the only one.
    #[inline(always)]
    pub fn last_member(&self, object: NodeId, name: &Name<'_>) -> Option<(NodeId, bool)> {
        let (nodes, short_length, mut found) = (self.index.nodes.as_slice(), name.short_length, None);
        for &id in self.children(object) {
            if let Some(node) = nodes.get(id.index())
                && node.name_length == short_length
                && name.is_of(node, &self.text)
            {
                found = Some((id, found.is_none()));
            }
        }
        found
    }

    /// The members of that name in an open object.
    #[inline(always)]
    pub fn namesakes<'a>(&self, object: NodeId, name: &'a Name<'a>) -> Namesakes<'a> {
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
