//! Finds the members of an object by name. Names match by their decoded value, and may repeat.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashSet, HashSetExt};

use super::document::Document;
use super::name::Name;
use super::node::{Kind, Node, NodeId};
use super::string;

impl Document {
    /// The last member of that name. Values other than objects have none.
    #[inline(always)]
    pub fn member(&mut self, object: NodeId, name: &Name<'_>) -> Option<NodeId> {
        self.unfold_object(object).then(|| self.peek_member(object, name))?
    }

    /// As [`Document::member`], for an object that has been opened.
    #[inline(always)]
    pub fn peek_member(&self, object: NodeId, name: &Name<'_>) -> Option<NodeId> {
        self.seek::<false>(object, name).map(|(last, _)| last)
    }

    /// The last member of that name in an object that has been opened, and whether it is the only one.
    #[inline(always)]
    pub fn last_member(&self, object: NodeId, name: &Name<'_>) -> Option<(NodeId, bool)> {
        self.seek::<true>(object, name)
    }

    /// Most objects are small, so the search costs less than setting up for it. With no call in its loop, that
    /// takes few registers.
    #[inline(never)]
    fn seek<const FINDS_REPEATS: bool>(&self, object: NodeId, name: &Name<'_>) -> Option<(NodeId, bool)> {
        if !name.is_short_and_plain || self.index.has_escaped_name {
            return self.seek_by_spelling(object, name, FINDS_REPEATS);
        }
        let mut found = None;
        for &id in self.children(object).iter().rev() {
            if let Some(node) = self.index.nodes.get(id.index())
                && node.name_length == name.short_length
            {
                match name.shares_head(node, &self.text) {
                    Some(true) if node.parent != object => {}
                    Some(true) if found.is_some() => return found.map(|last| (last, false)),
                    Some(true) if FINDS_REPEATS => found = Some(id),
                    Some(true) => return Some((id, true)),
                    Some(false) => {}
                    None => return self.seek_by_spelling(object, name, FINDS_REPEATS),
                }
            }
        }
        found.map(|only| (only, true))
    }

    #[inline(never)]
    fn seek_by_spelling(
        &self,
        object: NodeId,
        name: &Name<'_>,
        finds_repeats: bool,
    ) -> Option<(NodeId, bool)> {
        let mut members = self.namesakes(object, name);
        Some((members.next_back()?, !finds_repeats || members.next_back().is_none()))
    }

    /// The members of that name in an object that has been opened.
    #[inline(always)]
    pub fn namesakes(&self, object: NodeId, name: &Name<'_>) -> impl DoubleEndedIterator<Item = NodeId> {
        let is_namesake = move |node: &Node| name.is_of(node, &self.text) && node.parent == object;
        let nodes = self.index.nodes.as_slice();
        self.children(object).iter().copied().filter(move |id| nodes.get(id.index()).is_some_and(is_namesake))
    }

    /// The members of that name which a later one hides from readers.
    #[cold]
    pub fn hidden_members(&self, object: NodeId, name: &Name<'_>) -> Vec<NodeId> {
        self.namesakes(object, name).rev().skip(1).collect()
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
