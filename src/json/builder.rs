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
        self.enclosed(b"\"", b'"', |out| fill(&mut StringBuilder(out)))
    }

    /// Adds the text that `fill` pushes: as a string, or else as the number that it spells.
    pub fn token<T>(&mut self, is_string: bool, fill: impl FnOnce(&mut StringBuilder<'_>) -> T) -> T {
        if is_string {
            return self.text(fill);
        }
        self.begin(0);
        fill(&mut StringBuilder(self))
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
pub struct StringBuilder<'a>(&'a mut Builder);

impl StringBuilder<'_> {
    #[inline]
    pub fn push(&mut self, text: &str) {
        if self.0.has_room(text.len()) {
            string::write_escaped(text.as_bytes(), &mut self.0.json);
        }
    }

    /// Pushes ASCII text with `convert` applied to it, such as a change of case.
    #[inline]
    pub fn push_ascii(&mut self, text: &str, convert: fn(&mut [u8])) {
        let start = self.0.json.len();
        self.push(text);
        if self.0.json.len() - start == text.len() {
            return convert(&mut self.0.json[start..]);
        }
        // The letters of escapes must stay as they are.
        let mut converted = text.as_bytes().to_vec();
        convert(&mut converted);
        self.0.json.truncate(start);
        self.push(string::as_str(&converted));
    }

    /// Pushes a value converted to text.
    #[inline]
    pub fn push_value(&mut self, document: &Document, value: Value) {
        match document.json(value) {
            _ if self.0.overflowed => {}
            [_, inner @ .., _] if value.kind() == Kind::String && string::is_plain(inner) => {
                if self.0.has_room(inner.len()) {
                    self.0.json.extend_from_slice(inner);
                }
            }
            _ => self.push(&document.text(value)),
        }
    }
}

impl fmt::Write for StringBuilder<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}
