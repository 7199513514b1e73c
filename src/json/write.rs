//! Writes a node as compact JSON, copying each run of untouched text in one piece.

use std::ops::Range;

use super::document::Document;
use super::node::{Kind, NodeId, State};
use super::string;

/// Appends a range of `source`. A short one is moved as a fixed block, which needs no call.
#[inline(always)]
pub(super) fn extend(out: &mut Vec<u8>, source: &[u8], range: Range<usize>) {
    const BLOCK: usize = 32;
    let (length, old_length) = (range.end - range.start, out.len());
    match source[range.start..].first_chunk::<BLOCK>() {
        Some(block) if length <= BLOCK => {
            out.extend_from_slice(block);
            out.truncate(old_length + length);
        }
        _ => out.extend_from_slice(&source[range]),
    }
}

impl Document {
    /// Appends the node's JSON. Gives up, and says so, as soon as `out` is longer than `ceiling`.
    #[must_use]
    pub fn write(&self, id: NodeId, out: &mut Vec<u8>, ceiling: usize) -> bool {
        let mut writer = Writer { document: self, out, run: 0..0, ceiling };
        writer.node(id).and_then(|()| writer.flush()).is_some()
    }
}

/// Its methods give `None` when the output is too long.
struct Writer<'a> {
    document: &'a Document,
    out: &'a mut Vec<u8>,
    /// Text that is due next in the output, and may yet grow.
    run: Range<usize>,
    ceiling: usize,
}

impl Writer<'_> {
    #[inline(always)]
    fn node(&mut self, id: NodeId) -> Option<()> {
        let node = self.document.node(id);
        match (node.state, node.kind) {
            (State::Edited, Kind::Object) => self.container(id, b'{', b'}'),
            (State::Edited, Kind::Array) => self.container(id, b'[', b']'),
            (State::Edited, _) => self.embedded(id),
            _ => self.text(node.text.range()),
        }
    }

    fn container(&mut self, id: NodeId, open: u8, close: u8) -> Option<()> {
        let mut separator = open;
        for &child in self.document.children(id) {
            let node = self.document.node(child);
            if node.parent != id {
                continue;
            }
            self.punctuation(separator)?;
            separator = b',';
            if open == b'{' {
                self.text(node.key.range())?;
                self.punctuation(b':')?;
            }
            self.node(child)?;
        }
        if separator == open {
            self.punctuation(open)?;
        }
        self.punctuation(close)
    }

    /// Writes the JSON that a string holds, then quotes it in place.
    fn embedded(&mut self, string: NodeId) -> Option<()> {
        self.flush()?;
        let start = self.out.len();
        self.node(*self.document.children(string).first()?)?;
        self.flush()?;
        UNQUOTED.with_borrow_mut(|unquoted| {
            unquoted.clear();
            unquoted.extend_from_slice(&self.out[start..]);
            self.out.truncate(start);
            string::write_quoted(unquoted, self.out);
        });
        self.flush()
    }

    #[inline(always)]
    fn text(&mut self, range: Range<usize>) -> Option<()> {
        if range.start != self.run.end {
            self.flush()?;
            self.run.start = range.start;
        }
        self.run.end = range.end;
        Some(())
    }

    #[inline(always)]
    fn punctuation(&mut self, byte: u8) -> Option<()> {
        if self.document.text.get(self.run.end) == Some(&byte) {
            self.run.end += 1;
        } else {
            self.flush()?;
            self.out.push(byte);
        }
        Some(())
    }

    #[inline(always)]
    fn flush(&mut self) -> Option<()> {
        (self.out.len() + (self.run.end - self.run.start) <= self.ceiling).then_some(())?;
        extend(self.out, &self.document.text, self.run.clone());
        self.run.start = self.run.end;
        Some(())
    }
}

thread_local! {
    /// Kept between events so that writing, which only borrows the document, allocates nothing.
    static UNQUOTED: std::cell::RefCell<Vec<u8>> = const { std::cell::RefCell::new(Vec::new()) };
}
