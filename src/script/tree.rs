//! A document as a script needs it: quick to search by name, and with values that outlast their replacement.

use foldhash::HashMap;

use crate::json::{Document, Name, NodeId, Value};

/// An object with more members than this is worth an index, once this many searches have met one.
const WIDE: usize = 64;
const SEARCHES_BEFORE_INDEXING: usize = 16;

/// The members of an object that have one name.
#[derive(Clone, Default)]
pub(super) struct Namesakes {
    /// The one that a read takes.
    pub last: Option<NodeId>,
    pub hidden: Vec<NodeId>,
}

impl Namesakes {
    fn push(&mut self, member: NodeId) {
        self.hidden.extend(self.last.replace(member));
    }

    pub fn all(self) -> impl Iterator<Item = NodeId> {
        self.hidden.into_iter().chain(self.last)
    }
}

type Index = HashMap<Box<str>, Namesakes>;

/// What is known of a document beside its contents. It is good only while no one else edits the document.
#[derive(Default)]
pub(super) struct Notes {
    indexes: HashMap<NodeId, Index>,
    wide_searches: usize,
    /// For each place, when a container there was replaced, and the node to which that container moved.
    moves: HashMap<NodeId, Vec<(usize, NodeId)>>,
    age: usize,
    /// Each container that was read and hides members of its name: their order of reading, and its value then.
    hiders: HashMap<NodeId, (usize, Value, Vec<NodeId>)>,
}

impl Notes {
    pub fn forget_nodes(&mut self) {
        self.indexes.clear();
        self.wide_searches = 0;
    }
}

pub(super) struct Tree<'a> {
    pub document: &'a mut Document,
    pub notes: &'a mut Notes,
}

impl Tree<'_> {
    pub fn age(&self) -> usize {
        self.notes.age
    }

    /// Where the container that was at a node, at some age, is now.
    #[inline]
    pub fn follow(&self, node: NodeId, age: usize) -> NodeId {
        if age == self.notes.age {
            return node;
        }
        let moves = self.notes.moves.get(&node).map_or(&[][..], Vec::as_slice);
        moves.get(moves.partition_point(|&(when, _)| when < age)).map_or(node, |&(_, moved)| moved)
    }

    /// Leaves the object open, unless it has an index.
    #[inline(always)]
    fn index(&mut self, object: NodeId) -> Option<&mut Index> {
        if self.notes.indexes.is_empty() && self.document.open(object).len() <= WIDE {
            return None;
        }
        self.wide_index(object)
    }

    #[inline(never)]
    fn wide_index(&mut self, object: NodeId) -> Option<&mut Index> {
        if !self.notes.indexes.contains_key(&object) {
            if self.document.open(object).len() <= WIDE {
                return None;
            }
            self.notes.wide_searches += 1;
            if self.notes.wide_searches <= SEARCHES_BEFORE_INDEXING {
                return None;
            }
            let index = self.notes.indexes.entry(object).or_default();
            for &member in self.document.children(object) {
                index.entry(self.document.name(member).into()).or_default().push(member);
            }
        }
        self.notes.indexes.get_mut(&object)
    }

    #[inline]
    pub fn find(&mut self, object: NodeId, name: &Name<'_>) -> Namesakes {
        if let Some(index) = self.index(object) {
            return index.get(name.as_str()).cloned().unwrap_or_default();
        }
        match self.document.last_member(object, name) {
            Some((last, false)) => {
                Namesakes { last: Some(last), hidden: self.document.hidden_members(object, name) }
            }
            only => Namesakes { last: only.map(|(member, _)| member), hidden: Vec::new() },
        }
    }

    /// The member that a read takes. Edits under it will reach the members that it hides.
    #[inline]
    pub fn member(&mut self, object: NodeId, name: &Name<'_>) -> Option<NodeId> {
        let Namesakes { last, hidden } = self.find(object, name);
        let (last, order) = (last?, self.notes.hiders.len());
        if !hidden.is_empty() && self.document.kind(last).is_container() {
            self.notes.hiders.entry(last).or_insert_with(|| (order, self.document.value(last), hidden));
        }
        Some(last)
    }

    pub fn count_names(&mut self, object: NodeId) -> usize {
        let indexed = self.index(object).map(|index| index.len());
        indexed.unwrap_or_else(|| self.document.visible_children(object).len())
    }

    pub fn add_member(&mut self, object: NodeId, name: &Name<'_>, value: Value) {
        let member = self.document.append(object, Some(name), value);
        if let Some(index) = self.notes.indexes.get_mut(&object) {
            index.entry(name.as_str().into()).or_default().push(member);
        }
    }

    pub fn remove_members(&mut self, object: NodeId, name: &Name<'_>) {
        for member in self.find(object, name).all() {
            // At either end the gap closes at once, so a map that is used as a queue needs no sweep.
            match self.document.children(object) {
                [first, ..] if *first == member => self.document.remove_at(object, 0),
                [others @ .., last] if *last == member => self.document.remove_at(object, others.len()),
                _ => self.document.remove(member),
            }
        }
        if let Some(index) = self.notes.indexes.get_mut(&object) {
            index.remove(name.as_str());
        }
    }

    /// Handles to the old value keep it, so that `let old = x.a; x.a = 1; x.b = old` moves it.
    #[inline]
    pub fn replace(&mut self, node: NodeId, value: Value) {
        if self.document.kind(node).is_container() {
            let moved = self.document.vacate(node);
            self.notes.moves.entry(node).or_default().push((self.notes.age, moved));
            self.notes.age += 1;
            self.notes.indexes.remove(&node);
        }
        self.document.set(node, value);
    }

    /// Ends a call: each member that an edited one hides becomes a copy of it, so that no mask misses a duplicate.
    #[inline]
    pub fn settle(&mut self) {
        self.notes.moves.clear();
        if self.notes.hiders.is_empty() {
            return;
        }
        let mut hiders: Vec<_> = self.notes.hiders.drain().collect();
        // An inner one is read after those around it, and must be settled before they are copied.
        hiders.sort_unstable_by_key(|&(_, (order, ..))| std::cmp::Reverse(order));
        for (node, (_, before, hidden)) in hiders {
            let after = self.document.value(node);
            if after != before {
                hidden.into_iter().for_each(|member| self.document.set(member, after));
            }
        }
    }
}
