//! Writes a node as compact JSON, copying each run of untouched text in one piece.

use std::mem;
use std::ops::Range;

use super::document::Document;
use super::node::{Kind, List, Node, NodeId, State};
use super::string;

const SHORT: usize = 32;

/// Appends a range of `source`. A short one is moved as a fixed block, which needs no call.
#[inline(always)]
pub(super) fn extend(out: &mut Vec<u8>, source: &[u8], range: Range<usize>) {
    let (length, old_length) = (range.end - range.start, out.len());
    match source.get(range.start..range.start + SHORT) {
        Some(block) if length <= SHORT => {
            out.extend_from_slice(block);
            out.truncate(old_length + length);
        }
        _ => out.extend_from_slice(&source[range]),
    }
}

impl Document {
    /// Appends the node's JSON. Gives up, and says so, as soon as `out` is longer than `ceiling`.
    #[must_use]
    #[inline]
    pub fn write(&self, id: NodeId, out: &mut Vec<u8>, ceiling: usize) -> bool {
        let mut writer = Writer { document: self, source: &self.text, out: mem::take(out), ceiling };
        let fits = writer.node(id).is_some() && writer.out.len() <= ceiling;
        *out = writer.out;
        fits
    }
}

/// Its methods give `None` when the output is too long.
struct Writer<'a> {
    document: &'a Document,
    source: &'a [u8],
    out: Vec<u8>,
    ceiling: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn node(&mut self, id: NodeId) -> Option<()> {
        let node = self.document.node(id);
        match (node.state, node.kind) {
            (State::Edited, Kind::Object) if node.list == List::Intact => self.intact_object(id),
            (State::Edited, Kind::Object) => self.container::<b'{', b'}'>(id),
            (State::Edited, Kind::Array) => self.container::<b'[', b']'>(id),
            (State::Edited, _) => self.embedded(id),
            _ => self.text(node.text.range()),
        }
    }

    /// Copies an object's own text around the values that changed.
    #[inline(never)]
    fn intact_object(&mut self, id: NodeId) -> Option<()> {
        let (own, nodes) = (self.document.node(id).text.range(), self.document.index.nodes.as_slice());
        let (mut members, mut copied) = (self.document.children(id).iter(), own.start);
        let has_changed = |node: &Node| node.state == State::Edited || node.text.start != node.key.end + 1;
        while let Some(&member) = members.find(|member| has_changed(&nodes[member.index()])) {
            self.text(copied..nodes[member.index()].key.range().end + 1)?;
            self.node(member)?;
            copied =
                members.as_slice().first().map_or(own.end, |next| nodes[next.index()].key.range().start) - 1;
        }
        self.text(copied..own.end)?;
        (self.out.len() <= self.ceiling).then_some(())
    }

    #[inline(never)]
    fn container<const OPEN: u8, const CLOSE: u8>(&mut self, id: NodeId) -> Option<()> {
        let (mut children, mut separator) = (self.document.children(id), OPEN);
        while let Some(&child) = children.split_off_first() {
            let node = self.document.node(child);
            if node.parent != id {
                continue;
            }
            self.out.push(mem::replace(&mut separator, b','));
            let mut run = node.text.range();
            if OPEN == b'{' {
                // A name is always followed by its colon.
                let key = node.key.range().start..node.key.range().end + 1;
                if key.end == run.start && node.state != State::Edited {
                    run.start = key.start;
                } else {
                    self.text(key)?;
                }
            }
            if node.state == State::Edited {
                self.node(child)?;
            } else {
                run.end = self.end_of_run::<OPEN>(id, run.end, &mut children);
                self.text(run)?;
            }
        }
        if separator == OPEN {
            self.out.push(OPEN);
        }
        self.out.push(CLOSE);
        (self.out.len() <= self.ceiling).then_some(())
    }

    /// Passes the children whose text still follows on from `end`, and gives where theirs ends.
    #[inline(always)]
    fn end_of_run<const OPEN: u8>(&self, parent: NodeId, end: usize, children: &mut &[NodeId]) -> usize {
        let (text, nodes, mut end) = (self.source, self.document.index.nodes.as_slice(), end as u32);
        while let [child, later @ ..] = *children
            && let Some(node @ &Node { key, text: value, .. }) = nodes.get(child.index())
            && if OPEN == b'{' {
                key.start == end + 1 && value.start == key.end + 1
            } else {
                value.start == end + 1
            }
            && node.state != State::Edited
            && node.parent == parent
            && text.get(end as usize) == Some(&b',')
        {
            (end, *children) = (value.end, later);
        }
        end as usize
    }

    /// Writes the JSON that a string holds, then quotes it in place.
    fn embedded(&mut self, string: NodeId) -> Option<()> {
        self.out.push(b'"');
        let start = self.out.len();
        self.node(*self.document.children(string).first()?)?;
        string::escape_in_place(&mut self.out, start);
        self.out.push(b'"');
        (self.out.len() <= self.ceiling).then_some(())
    }

    /// A short range cannot pass the ceiling by much, so that is checked only as its container ends.
    #[inline(always)]
    fn text(&mut self, range: Range<usize>) -> Option<()> {
        let length = range.end - range.start;
        (length <= SHORT || self.out.len() + length <= self.ceiling)
            .then(|| extend(&mut self.out, self.source, range))
    }
}
