//! Builds one new JSON value, piece by piece, under a size limit.

use std::fmt;
use std::io::Write;

use super::document::Document;
use super::node::{Kind, NodeId, Value};
use super::number::Number;
use super::string;

/// Compact JSON in the making. It places commas itself, and past its limit it stops growing.
#[derive(Debug, Default)]
pub struct Builder {
    json: Vec<u8>,
    limit: usize,
    overflowed: bool,
}

impl Builder {
    pub fn new(limit: usize) -> Self {
        Self::reusing(Vec::new(), limit)
    }

    pub(super) fn reusing(mut json: Vec<u8>, limit: usize) -> Self {
        json.clear();
        Self { json, limit, overflowed: false }
    }

    pub(super) fn into_buffer(self) -> Vec<u8> {
        self.json
    }

    pub fn json(&self) -> &[u8] {
        &self.json
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    pub fn clear(&mut self) {
        self.json.clear();
        self.overflowed = false;
    }

    #[inline]
    fn has_room(&mut self, bytes: usize) -> bool {
        self.overflowed |= self.json.len() + bytes > self.limit;
        !self.overflowed
    }

    /// Starts a value or a member, after a comma if one is due.
    #[inline]
    fn begin(&mut self, bytes: usize) -> bool {
        if self.has_room(bytes) && !matches!(self.json.last(), None | Some(b'[' | b'{' | b':')) {
            self.json.push(b',');
        }
        !self.overflowed
    }

    /// Adds text that the caller knows to be one valid, compact value.
    #[inline]
    pub fn raw(&mut self, json: &[u8]) {
        if self.begin(json.len()) {
            self.json.extend_from_slice(json);
        }
    }

    pub fn value(&mut self, document: &Document, value: Value) {
        self.raw(document.json(value));
    }

    pub fn node(&mut self, document: &Document, id: NodeId) {
        self.overflowed = !(self.begin(0) && document.write(id, &mut self.json, self.limit));
    }

    pub fn number(&mut self, number: Number) {
        match number {
            Number::Integer(integer) if let Ok(small) = i64::try_from(integer) => {
                self.raw(itoa::Buffer::new().format(small).as_bytes())
            }
            Number::Integer(integer) => self.raw(itoa::Buffer::new().format(integer).as_bytes()),
            // Writing to a vector cannot fail.
            Number::Float(_) if self.begin(1) => _ = write!(self.json, "{number}"),
            Number::Float(_) => {}
        }
    }

    pub fn string(&mut self, text: &str) {
        self.text(|out| out.push(text));
    }

    pub fn strings<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        self.array(|out| texts.into_iter().for_each(|text| out.string(text)));
    }

    /// Adds a string whose pieces `fill` pushes.
    #[inline]
    pub fn text<T>(&mut self, fill: impl FnOnce(&mut StringBuilder<'_>) -> T) -> T {
        self.enclosed(b"\"", b'"', |out| {
            let mut string = StringBuilder::new(out);
            let result = fill(&mut string);
            string.escape_pushed();
            result
        })
    }

    /// Adds the text that `fill` pushes: as a string, or else as the number that it spells.
    pub fn token<T>(&mut self, is_string: bool, fill: impl FnOnce(&mut StringBuilder<'_>) -> T) -> T {
        if is_string {
            return self.text(fill);
        }
        self.begin(0);
        fill(&mut StringBuilder::new(self))
    }

    pub fn array<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.enclosed(b"[", b']', fill)
    }

    pub fn object<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.enclosed(b"{", b'}', fill)
    }

    #[inline]
    fn enclosed<T>(&mut self, open: &[u8; 1], close: u8, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.raw(open);
        let result = fill(self);
        if !self.overflowed {
            self.json.push(close);
        }
        result
    }

    /// Starts a member, whose value comes next.
    pub fn key(&mut self, name: &str) -> &mut Self {
        self.string(name);
        self.colon()
    }

    /// Starts a member whose name is already a JSON string.
    pub fn raw_key(&mut self, json: &[u8]) -> &mut Self {
        self.raw(json);
        self.colon()
    }

    fn colon(&mut self) -> &mut Self {
        if !self.overflowed {
            self.json.push(b':');
        }
        self
    }
}

/// The inside of a string that is being built.
///
/// Short pieces go in as they are and are escaped together, since few need it and each check has its cost.
pub struct StringBuilder<'a> {
    builder: &'a mut Builder,
    /// Where the bytes start that are yet to be escaped.
    unescaped: usize,
}

impl<'a> StringBuilder<'a> {
    const SHORT_PIECE: usize = 32;

    #[inline]
    fn new(builder: &'a mut Builder) -> Self {
        Self { unescaped: builder.json.len(), builder }
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        match text.len() {
            0 => {}
            length if !self.builder.has_room(length) => {}
            1..=Self::SHORT_PIECE => self.builder.json.extend_from_slice(text.as_bytes()),
            _ => self.push_with(|json| string::write_escaped(text.as_bytes(), json)),
        }
    }

    /// Pushes ASCII text with `convert` applied to it, such as a change of case.
    #[inline]
    pub fn push_ascii(&mut self, text: &str, convert: fn(&mut [u8])) {
        if self.builder.has_room(text.len()) {
            let start = self.builder.json.len();
            self.builder.json.extend_from_slice(text.as_bytes());
            convert(&mut self.builder.json[start..]);
        }
    }

    /// Pushes a value converted to text.
    #[inline]
    pub fn push_value(&mut self, document: &Document, value: Value) {
        match document.json(value) {
            _ if self.builder.overflowed => {}
            [_, inner @ .., _] if value.kind() == Kind::String && string::is_plain(inner) => {
                if self.builder.has_room(inner.len()) {
                    self.push_with(|json| json.extend_from_slice(inner));
                }
            }
            _ => self.push(&document.text(value)),
        }
    }

    /// Pushes what `write` appends, which is already escaped.
    #[inline]
    fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.escape_pushed();
        write(&mut self.builder.json);
        self.unescaped = self.builder.json.len();
    }

    #[inline]
    fn escape_pushed(&mut self) {
        let json = &mut self.builder.json;
        if json.len() > self.unescaped && !string::is_plain(&json[self.unescaped..]) {
            string::escape_in_place(json, self.unescaped);
        }
    }
}

impl fmt::Write for StringBuilder<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }

    #[inline(always)]
    fn write_char(&mut self, character: char) -> fmt::Result {
        match u8::try_from(character) {
            Ok(byte @ ..0x80) if self.builder.has_room(1) => self.builder.json.push(byte),
            _ => self.push(character.encode_utf8(&mut [0; 4])),
        }
        Ok(())
    }
}
