//! Writes a node for people: indented, with sorted keys, or in colour, as jq does.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::document::Document;
use super::node::{Kind, Node, NodeId};
use super::write::extend;

/// How JSON is laid out. Tokens keep their bytes in every style.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// Puts each member and element on its own line, indented by two spaces.
    pub pretty: bool,
    /// Orders members by name.
    pub sort_keys: bool,
    /// Colours tokens for a terminal.
    pub color: bool,
}

/// jq's palette, as the parameters of a graphic rendition sequence.
const KEY_COLOR: &str = "34;1";
const NO_COLOR: &str = "0";

fn color_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Null => "0;90",
        Kind::Boolean | Kind::Number => "0;39",
        Kind::String => "0;32",
        Kind::Array | Kind::Object => "1;39",
    }
}

impl Document {
    /// Appends the node's JSON as if it lay `depth` levels down. Gives up, and says so, as soon as
    /// `out` is longer than `ceiling`.
    #[must_use]
    pub fn write_styled(
        &mut self,
        id: NodeId,
        style: Style,
        depth: usize,
        out: &mut Vec<u8>,
        ceiling: usize,
    ) -> bool {
        if style == Style::default() {
            return self.write(id, out, ceiling);
        }
        self.open_all(id);
        Printer {
            document: self,
            style,
            out,
            ceiling,
            order: Vec::with_capacity(if style.sort_keys { 32 } else { 0 }),
        }
        .node(id, depth)
    }
}

struct Printer<'a> {
    document: &'a Document,
    style: Style,
    out: &'a mut Vec<u8>,
    ceiling: usize,
    /// The children of each container that is being written, each with the start of its name.
    order: Vec<(u64, NodeId)>,
}

impl Printer<'_> {
    #[inline(always)]
    fn node(&mut self, id: NodeId, depth: usize) -> bool {
        match self.document.kind(id) {
            Kind::Object => self.container(id, *b"{}", depth),
            Kind::Array => self.container(id, *b"[]", depth),
            kind => {
                self.paint(color_of(kind));
                let fits = match self.document.unedited(id) {
                    Some(value) => {
                        extend(self.out, &self.document.text, value.span().range());
                        self.out.len() <= self.ceiling
                    }
                    None => self.document.write(id, self.out, self.ceiling),
                };
                self.paint(NO_COLOR);
                fits
            }
        }
    }

    fn container(&mut self, id: NodeId, [open, close]: [u8; 2], depth: usize) -> bool {
        let (document, children, start) = (self.document, self.document.children(id), self.order.len());
        let is_sorted = open == b'{' && self.style.sort_keys;
        if is_sorted {
            self.order.extend(children.iter().map(|&member| (name_prefix(document, member), member)));
            self.order[start..]
                .sort_by(|a, b| if a.0 == b.0 { compare_names(document, a.1, b.1) } else { a.0.cmp(&b.0) });
        }
        self.punctuation(open);
        for (position, &child) in children.iter().enumerate() {
            let child = if is_sorted { self.order[start + position].1 } else { child };
            if position > 0 {
                self.punctuation(b',');
            }
            self.new_line(depth + 1);
            if open == b'{' {
                self.paint(KEY_COLOR);
                extend(self.out, &document.text, document.node(child).key.range());
                self.paint(NO_COLOR);
                self.punctuation(b':');
                if self.style.pretty {
                    self.out.push(b' ');
                }
            }
            if !self.node(child, depth + 1) {
                return false;
            }
        }
        self.order.truncate(start);
        if !children.is_empty() {
            self.new_line(depth);
        }
        self.punctuation(close);
        self.out.len() <= self.ceiling
    }

    #[inline(always)]
    fn new_line(&mut self, depth: usize) {
        const INDENTED: &[u8] = b"\n                                ";
        if self.style.pretty {
            let end = self.out.len() + 1 + 2 * depth;
            self.out.extend_from_slice(INDENTED);
            self.out.resize(end, b' ');
        }
    }

    #[inline(always)]
    fn punctuation(&mut self, byte: u8) {
        self.paint(color_of(Kind::Object));
        self.out.push(byte);
        self.paint(NO_COLOR);
    }

    #[inline(always)]
    fn paint(&mut self, color: &str) {
        if self.style.color {
            self.set_color(color);
        }
    }

    #[cold]
    fn set_color(&mut self, color: &str) {
        self.out.extend(["\x1b[", color, "m"].into_iter().flat_map(str::bytes));
    }
}

/// A member's decoded name, whose bytes sort as its characters do.
#[inline(always)]
fn name(document: &Document, member: NodeId) -> Cow<'_, [u8]> {
    match document.key_json(member) {
        [_, name @ .., _] if document.node(member).has_plain_name() => Cow::Borrowed(name),
        _ => Cow::Owned(document.name(member).into_owned().into_bytes()),
    }
}

#[inline(never)]
fn compare_names(document: &Document, first: NodeId, second: NodeId) -> Ordering {
    name(document, first).cmp(&name(document, second))
}

/// The first eight bytes of a name as a number, which settles most comparisons.
fn name_prefix(document: &Document, member: NodeId) -> u64 {
    let node @ Node { key, .. } = document.node(member);
    match document.text[key.range().start + 1..].first_chunk() {
        Some(&chunk) if node.has_plain_name() => {
            u64::from_be_bytes(chunk) & !u64::MAX.unbounded_shr(8 * (key.len() - 2).min(8) as u32)
        }
        _ => {
            let mut prefix = [0; 8];
            prefix.iter_mut().zip(&*name(document, member)).for_each(|(place, &byte)| *place = byte);
            u64::from_be_bytes(prefix)
        }
    }
}
