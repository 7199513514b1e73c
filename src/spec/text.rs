//! A decoded string that can still say where each of its bytes was written.

use std::ops::Range;

use crate::diagnostic::Location;

/// A decoded string.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: String,
    pub location: Location,
    /// One wherever the value and its source fall out of step, in order.
    anchors: Vec<Anchor>,
}

/// The same place, as an offset in the value and as one from the start of the location.
#[derive(Clone, Copy, Debug, Default)]
struct Anchor {
    decoded: usize,
    written: usize,
}

impl Anchor {
    /// Where a later byte of the value was written, if no escape lies between.
    fn project(self, decoded: usize) -> usize {
        self.written + (decoded - self.decoded)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quotes {
    None,
    Single,
    Double,
}

impl Text {
    /// Text that was written at `location` with no escapes.
    pub fn new(value: String, location: Location) -> Self {
        Self::decoded(value, location, Quotes::None)
    }

    /// Text that was decoded from `location`, which includes the quotes.
    pub(super) fn decoded(value: String, location: Location, quotes: Quotes) -> Self {
        let written = &location.source.text[location.range.clone()];
        let anchors = if written == value { Vec::new() } else { align(&value, written, quotes) };
        Self { value, location, anchors }
    }

    /// Where some bytes of the value were written, whatever quotes, escapes or folding lie between.
    pub fn locate(&self, bytes: Range<usize>) -> Location {
        self.location.source.locate(self.source_offset(bytes.start)..self.source_offset(bytes.end))
    }

    fn source_offset(&self, decoded: usize) -> usize {
        let decoded = decoded.min(self.value.len());
        let passed = &self.anchors[..self.anchors.partition_point(|anchor| anchor.decoded <= decoded)];
        let written = passed.last().copied().unwrap_or_default().project(decoded);
        (self.location.range.start + written).min(self.location.range.end)
    }
}

/// Walks the value beside its source. Exact but for white space around a YAML line break.
fn align(value: &str, written: &str, quotes: Quotes) -> Vec<Anchor> {
    let mut anchors: Vec<Anchor> = Vec::new();
    let mut pin = |decoded, written| {
        if anchors.last().copied().unwrap_or_default().project(decoded) != written {
            anchors.push(Anchor { decoded, written });
        }
    };
    let quote = usize::from(quotes != Quotes::None);
    let mut rest = written.get(quote..).unwrap_or_default();
    for (decoded, character) in value.char_indices() {
        let length = loop {
            match spelling_length(character, rest, quotes) {
                Some(length) => break length,
                None => rest = &rest[rest.ceil_char_boundary(1)..],
            }
        };
        pin(decoded, written.len() - rest.len());
        rest = rest.get(length..).unwrap_or_default();
    }
    let unread = if quotes == Quotes::None { rest.len() } else { quote };
    pin(value.len(), written.len().saturating_sub(unread));
    anchors
}

/// How many bytes at the start of `written` spell the character, or `None` if its first was dropped.
fn spelling_length(character: char, written: &str, quotes: Quotes) -> Option<usize> {
    match (quotes, written.as_bytes()) {
        (_, []) => Some(0),
        (Quotes::Double, [b'\\', b'\r' | b'\n', ..]) => None,
        (Quotes::Double, [b'\\', b'u', ..]) => Some(6 * character.len_utf16()),
        (Quotes::Double, [b'\\', b'U', ..]) => Some(10),
        (Quotes::Double, [b'\\', b'x', ..]) => Some(4),
        (Quotes::Double, [b'\\', ..]) | (Quotes::Single, [b'\'', b'\'', ..]) => Some(2),
        _ if written.starts_with(character) => Some(character.len_utf8()),
        (_, [b'\n', ..]) if character == ' ' => Some(1),
        (_, [first, ..]) if character.is_ascii_whitespace() && !first.is_ascii_whitespace() => Some(0),
        _ => None,
    }
}
