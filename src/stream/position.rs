//! Turns offsets in a part of an input into lines and columns of the whole.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::ops::Range;

use memchr::{memchr_iter, memrchr};

/// A line and a column in bytes, both counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// The position past the bytes that this extent measures.
    pub fn after(self, extent: Extent) -> Self {
        let column = if extent.line_ends == 0 { self.column } else { 1 };
        Self { line: self.line + extent.line_ends, column: column + extent.last_line }
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} column {}", self.line, self.column)
    }
}

/// How far some bytes move a position. It can be measured before that position is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    line_ends: u64,
    last_line: u64,
}

/// Measures an extent, and need not look at the stretches that are known to lie within a line.
pub struct Ruler<'a> {
    bytes: &'a [u8],
    measured: usize,
    line_ends: u64,
}

impl<'a> Ruler<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, measured: 0, line_ends: 0 }
    }

    #[inline]
    pub fn pass_within_line(&mut self, stretch: Range<usize>) {
        self.line_ends += match &self.bytes[self.measured..stretch.start] {
            &[byte] => u64::from(byte == b'\n'),
            gap => line_ends(gap),
        };
        self.measured = stretch.end;
    }

    /// The extent of the first `length` bytes.
    pub fn extent(mut self, length: usize) -> Extent {
        self.pass_within_line(length..length);
        let last_end = (self.line_ends > 0).then(|| memrchr(b'\n', &self.bytes[..length])).flatten();
        Extent { line_ends: self.line_ends, last_line: (length - last_end.map_or(0, |end| end + 1)) as u64 }
    }
}

/// Some bytes and the position at which they start.
pub struct Locator<'a> {
    bytes: &'a [u8],
    start: Position,
    /// The last offset asked for and its line, so that a pass over many offsets counts each line once.
    last: Cell<(usize, u64)>,
}

impl<'a> Locator<'a> {
    pub fn new(bytes: &'a [u8], start: Position) -> Self {
        Self { bytes, start, last: Cell::new((0, start.line)) }
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub fn line(&self, offset: usize) -> u64 {
        let offset = offset.min(self.bytes.len());
        let line = match self.last.get() {
            (last, line) if last <= offset => line + line_ends(&self.bytes[last..offset]),
            (last, line) => line - line_ends(&self.bytes[offset..last]),
        };
        self.last.set((offset, line));
        line
    }

    pub fn position(&self, offset: usize) -> Position {
        let column = match memrchr(b'\n', &self.bytes[..offset]) {
            Some(end) => (offset - end) as u64,
            None => self.start.column + offset as u64,
        };
        Position { line: self.line(offset), column }
    }
}

fn line_ends(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}
