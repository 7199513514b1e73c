//! Reads a JSON template, in which a placeholder may stand for a value or lie inside a string.

use super::text::{Dialect, pieces};
use super::{Node, Piece, placeholder};
use crate::binding::Binder;
use crate::json::quoted;
use crate::spec::{Content, Item, MAX_NESTING, Text};

/// Reads a template that was written as an object or an array.
pub(super) fn from_item(item: &Item, binder: &mut Binder<'_>) -> Option<Node> {
    // Each child is read before any failure is passed up, so that all faults are reported.
    match &item.content {
        Content::Scalar(literal) => Some(Node::Fixed(literal.json().to_owned())),
        Content::String(text) => {
            placeholder::warn_of_old_syntax(text, binder);
            pieces(text, 0, Dialect::Decoded, binder).0.map(string)
        }
        Content::Array(items) => {
            let elements: Vec<_> = items.iter().map(|item| from_item(item, binder)).collect();
            elements.into_iter().collect::<Option<_>>().map(Node::Array)
        }
        Content::Object(members) => {
            let mut member = |(name, item): &(Text, Item)| {
                let name = pieces(name, 0, Dialect::Decoded, binder)
                    .0
                    .and_then(|pieces| key(pieces, name, 0, binder));
                name.zip(from_item(item, binder))
            };
            members
                .iter()
                .map(&mut member)
                .collect::<Vec<_>>()
                .into_iter()
                .collect::<Option<_>>()
                .map(Node::Object)
        }
    }
}

pub(super) fn parse(text: &Text, binder: &mut Binder<'_>) -> Option<Node> {
    let mut parser = Parser { text, at: 0, binder, is_sound: true };
    let root = parser.value(0)?;
    if parser.peek().is_some() {
        return parser.expected("nothing more");
    }
    parser.is_sound.then_some(root)
}

fn string(pieces: Vec<Piece>) -> Node {
    match pieces.as_slice() {
        [] => Node::Fixed(quoted("")),
        [Piece::Fixed(text)] => Node::Fixed(quoted(text)),
        _ => Node::String(pieces),
    }
}

fn key(pieces: Vec<Piece>, text: &Text, at: usize, binder: &mut Binder<'_>) -> Option<String> {
    let Node::Fixed(json) = string(pieces) else {
        let error =
            binder.diagnostics.error(&text.locate(at..at + 1), "an object's key cannot hold a placeholder");
        error.hint(r"for the bracket itself, write `\<`");
        return None;
    };
    Some(json)
}

/// Its methods give `None` after a fault of syntax, past which nothing can be read.
struct Parser<'a, 'b> {
    text: &'a Text,
    at: usize,
    binder: &'a mut Binder<'b>,
    /// False after a fault in a placeholder or a string, past which more faults can still be found.
    is_sound: bool,
}

impl Parser<'_, '_> {
    fn peek(&mut self) -> Option<u8> {
        self.at = self.text.value.len() - self.text.value[self.at..].trim_ascii_start().len();
        self.text.value.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let location = self.text.locate(self.at..self.text.value.ceil_char_boundary(self.at + 1));
        let error = self
            .binder
            .diagnostics
            .error(&location, format!("the JSON template is not valid: expected {what}"));
        if self.text.value[..self.at].trim_end().len() < 40 {
            error.hint(
                "a template that starts with `{`, `[` or `\"` is JSON, unless `template_type` is `text`",
            );
        }
        None
    }

    fn value(&mut self, depth: usize) -> Option<Node> {
        match self.peek() {
            Some(b'{' | b'[') if depth == MAX_NESTING => {
                self.expected(&format!("no more than {MAX_NESTING} levels of nesting"))
            }
            Some(b'[') => self.list(b']', |parser| parser.value(depth + 1)).map(Node::Array),
            Some(b'{') => {
                self.list(b'}', |parser| Some((parser.key()?, parser.value(depth + 1)?))).map(Node::Object)
            }
            Some(b'"') => self.string().map(string),
            Some(b'<') => {
                let (reference, end) = placeholder::parse(self.text, self.at, self.binder);
                self.at = end;
                match reference {
                    Some(reference) => Some(Node::Placeholder(reference)),
                    None if self.text.value[..end].ends_with('>') => {
                        self.is_sound = false;
                        Some(Node::Array(Vec::new()))
                    }
                    None => None,
                }
            }
            _ => {
                let rest = &self.text.value[self.at..];
                let token = rest
                    .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '+' | '.'))
                    .next()?;
                if serde_json::from_str::<serde::de::IgnoredAny>(token).is_err() {
                    return self.expected("a value or a placeholder");
                }
                self.at += token.len();
                Some(Node::Fixed(token.to_owned()))
            }
        }
    }

    fn list<T>(&mut self, close: u8, mut entry: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut entries = Vec::new();
        self.at += 1;
        while !self.eat(close) {
            if !entries.is_empty() && !self.eat(b',') {
                return self.expected(&format!("`,` or `{}`", char::from(close)));
            }
            entries.push(entry(self)?);
        }
        Some(entries)
    }

    fn key(&mut self) -> Option<String> {
        if self.peek() != Some(b'"') {
            return self.expected("a key in double quotes");
        }
        let start = self.at;
        let name = key(self.string()?, self.text, start, self.binder);
        self.is_sound &= name.is_some();
        if self.eat(b':') { Some(name.unwrap_or_default()) } else { self.expected("`:`") }
    }

    fn string(&mut self) -> Option<Vec<Piece>> {
        let (pieces, end) = pieces(self.text, self.at + 1, Dialect::JsonString, self.binder);
        self.is_sound &= pieces.is_some();
        self.at = end;
        if self.eat(b'"') {
            Some(pieces.unwrap_or_default())
        } else {
            self.expected("`\"` to close the string")
        }
    }
}
