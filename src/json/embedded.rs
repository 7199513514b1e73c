//! JSON that is held in a string, as text or as base64.

use std::mem;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

use super::document::{Breach, Document};
use super::node::{Kind, NodeId, Span, State, Value};
use super::reach::Reach;
use super::scan::{Input, Scanner};
use super::string;
use super::token::ScanError;

/// How a string holds bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Text,
    Base64,
}

/// Appends the bytes that `text` spells, in either alphabet, padded or not, perhaps broken into lines.
pub fn decode_base64(text: &str, bytes: &mut Vec<u8>) -> bool {
    let start = bytes.len();
    STANDARD_PAD_INDIFFERENT.decode_vec(text, bytes).is_ok() || {
        let unbroken = text.replace(['\r', '\n'], "");
        [STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT].iter().any(|alphabet| {
            bytes.truncate(start);
            alphabet.decode_vec(&unbroken, bytes).is_ok()
        })
    }
}

impl Document {
    /// Parses bytes that are exactly one JSON value into a new node with no parent.
    pub fn parse(&mut self, bytes: &[u8]) -> Option<NodeId> {
        self.parse_at(bytes, 0)
    }

    fn parse_at(&mut self, bytes: &[u8], depth: usize) -> Option<NodeId> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        simdutf8::basic::from_utf8(bytes).ok().filter(|_| self.breach.is_none())?;
        let (mark, spent) = (self.mark(), self.spent);
        let input = Input::new(bytes, &mut self.stops);
        let scanner =
            Scanner::new(input, 0, self.text.len(), &mut self.text, &mut self.index, &Reach::EVERYTHING);
        match scanner.copy_value(depth) {
            Ok((root, end)) if bytes[end..].iter().all(|byte| b" \t\r\n".contains(byte)) => {
                return self.spend(end).then_some(root);
            }
            Err(ScanError::TooDeep) => self.breach = Some(Breach::Depth),
            _ => {}
        }
        self.rewind(mark);
        self.spent = spent;
        None
    }

    /// Parses the JSON that a string holds into a new node with no parent.
    pub fn decode(&mut self, string: NodeId, encoding: Encoding) -> Option<NodeId> {
        let value = Some(self.value(string)).filter(|value| value.kind == Kind::String)?;
        let mut bytes = mem::take(&mut self.scratch);
        bytes.clear();
        let is_decoded = match encoding {
            Encoding::Base64 => decode_base64(&self.text(value), &mut bytes),
            Encoding::Text => {
                string::write_unescaped(self.json(value), &mut bytes);
                true
            }
        };
        let root = if is_decoded { self.parse_at(&bytes, self.depth(string)) } else { None };
        self.scratch = bytes;
        root
    }

    /// An object or array itself, or the one that a string holds, however many times it was quoted. Edits to
    /// it show in the string, which keeps its own bytes until there is one.
    #[inline]
    pub fn embedded(&mut self, node: NodeId) -> Option<NodeId> {
        match self.kind(node) {
            Kind::Array | Kind::Object => Some(node),
            Kind::String => self.container_in(node),
            _ => None,
        }
    }

    fn container_in(&mut self, mut string: NodeId) -> Option<NodeId> {
        while self.kind(string) == Kind::String {
            if self.node(string).state == State::Folded {
                self.first_character(string).filter(|first| matches!(first, '{' | '[' | '"'))?;
                let root = self.decode(string, Encoding::Text)?;
                self.node_mut(root).parent = string;
                self.index.links.push(root);
                let children = Span::new(self.index.links.len() - 1, self.index.links.len());
                let node = self.node_mut(string);
                (node.children, node.state) = (children, State::Open);
            }
            string = *self.children(string).first()?;
        }
        self.kind(string).is_container().then_some(string)
    }

    /// Whether the node is a string that starts as an object or array does.
    pub fn starts_as_container(&self, id: NodeId) -> bool {
        self.kind(id) == Kind::String && matches!(self.first_character(id), Some('{' | '['))
    }

    /// The first character of an unedited string that is neither space nor a byte order mark.
    fn first_character(&self, string: NodeId) -> Option<char> {
        let value = Value::new(Kind::String, self.node(string).text);
        match *self.json(value) {
            [_, first @ (b'!'..=b'[' | b']'..=b'~'), _, ..] => Some(char::from(first)),
            _ => self.text(value).chars().find(|&c| !c.is_ascii_whitespace() && c != '\u{feff}'),
        }
    }
}
