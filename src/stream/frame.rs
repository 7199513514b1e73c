//! The state machine that splits bytes into values and rejected stretches.
//!
//! It decides nothing that later bytes could change, so the pieces do not depend on how input is cut.

use std::ops::Range;

use super::fault::{Fault, Problem};
use super::skip::{self, Landing, Skip};
use crate::json::{Document, Input, NodeId, ScanError, Stops};

const BOM: &[u8] = "\u{feff}".as_bytes();
/// How much is checked for UTF-8 at once.
const UTF8_WINDOW: usize = 4 << 10;
/// At this much doubt, a value may not pass a line on which reading would resume. Otherwise each of
/// many lines like `{"a":` would be read on through hundreds of the others.
const MAX_DOUBT: u8 = 8;

/// What holds for all input.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub limit: usize,
    pub arrays_are_batches: bool,
}

/// All that the machine remembers of earlier bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    expects: Expects,
    /// Rises by two for a value that is cut short, and by one for each syntax error in its wake.
    /// Falls by one for a whole value.
    doubt: u8,
    /// Whether a broken record was left at a comma, colon or bracket, so that the next value may be a part of it.
    may_be_inside: bool,
}

impl State {
    pub const BETWEEN_VALUES: Self = Self { expects: Expects::Value, doubt: 0, may_be_inside: false };
    pub const AFTER_BATCH_COMMA: Self = Self { expects: Expects::Element, doubt: 0, may_be_inside: false };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Expects {
    #[default]
    Value,
    ElementOrClose,
    Element,
    CommaOrClose {
        starts_line: bool,
    },
    EndOfRejected(Skip),
}

/// What the machine found next.
#[derive(Debug)]
pub enum Piece {
    /// A value, which is now in the document.
    Value(NodeId, Range<usize>),
    Rejected(Rejected),
}

/// A step in rejecting some input.
#[derive(Debug)]
pub enum Rejected {
    Fault(Fault),
    /// Bytes that the last fault costs. A long stretch comes in several parts.
    Bytes {
        range: Range<usize>,
        is_last: bool,
    },
}

/// Runs the machine over some bytes.
pub struct Framer<'a> {
    bytes: &'a [u8],
    input: Input<'a>,
    /// For reading a part of the bytes without disturbing `input`.
    spare_stops: &'a mut Stops,
    ends_input: bool,
    rules: Rules,
    /// The state at `at`.
    pub state: State,
    /// How many bytes are dealt with. The rest must be given again, with those that follow.
    pub at: usize,
    utf8_until: usize,
    /// The last answer of [`Self::next_resumption`].
    resumption: usize,
}

impl<'a> Framer<'a> {
    pub fn new(
        bytes: &'a [u8],
        ends_input: bool,
        state: State,
        rules: Rules,
        stops: &'a mut [Stops; 2],
    ) -> Self {
        let [stops, spare_stops] = stops;
        let input = Input::new(bytes, stops);
        Self { bytes, input, spare_stops, ends_input, rules, state, at: 0, utf8_until: 0, resumption: 0 }
    }

    /// The next piece, or none until there are more bytes.
    #[inline]
    pub fn next(&mut self, document: &mut Document) -> Option<Piece> {
        loop {
            let rest = &self.bytes[self.at..];
            let (length, expects) = match (self.state.expects, rest) {
                (Expects::EndOfRejected(skip), _) => return self.skip(skip),
                (Expects::Value, []) => return None,
                (_, []) if self.ends_input => return Some(self.break_batch(Problem::UnclosedBatch)),
                (_, []) => return None,

                (Expects::CommaOrClose { .. }, [byte @ (b' ' | b'\t' | b'\n' | b'\r'), ..]) => {
                    (1, Expects::CommaOrClose { starts_line: skip::ends_line(*byte) })
                }
                (expects, [b' ' | b'\t' | b'\n' | b'\r', ..]) => (1, expects),
                (Expects::CommaOrClose { .. }, [b',', ..]) => (1, Expects::Element),
                (Expects::CommaOrClose { .. } | Expects::ElementOrClose, [b']', ..]) => (1, Expects::Value),
                (Expects::CommaOrClose { starts_line: true }, [byte, ..]) if skip::resumes(*byte) => {
                    return Some(self.break_batch(Problem::UnclosedBatch));
                }
                (Expects::CommaOrClose { .. }, _) => return Some(self.break_batch(Problem::MissingComma)),

                (Expects::Value, [b'[', ..]) if self.rules.arrays_are_batches => (1, Expects::ElementOrClose),
                (Expects::Value, [byte, ..]) if is_separator(*byte) => (1, Expects::Value),
                // Joining files leaves their marks between values.
                (Expects::Value, [0xEF, 0xBB, 0xBF, ..]) => (BOM.len(), Expects::Value),
                (Expects::Value, [0xEF] | [0xEF, 0xBB]) if !self.ends_input => return None,
                _ => return self.value(document),
            };
            self.at += length;
            self.state.expects = expects;
        }
    }

    #[inline]
    fn value(&mut self, document: &mut Document) -> Option<Piece> {
        if self.state.doubt < MAX_DOUBT {
            match document.read(&mut self.input, self.at) {
                Ok((root, end)) if end - self.at <= self.rules.limit => {
                    if self.input.is_ascii_from(self.at) {
                        self.utf8_until = self.utf8_until.max(end);
                    }
                    return self.accept(root, end);
                }
                Err(ScanError::Incomplete) if self.may_grow(self.bytes.len()) => return None,
                _ => {}
            }
        }
        self.doubtful_value(document)
    }

    /// Judges a value only by the bytes that are surely its own, whatever else happens to be at hand.
    #[cold]
    fn doubtful_value(&mut self, document: &mut Document) -> Option<Piece> {
        let (start, limit) = (self.at, self.rules.limit);
        let end = self.next_resumption().min(start + limit + 1);
        let own = &self.bytes[start..end];
        let problem = match document.read(&mut Input::new(own, self.spare_stops), 0) {
            Ok((root, length)) if length <= limit => return self.accept(root, start + length),
            Err(ScanError::Incomplete) if self.may_grow(end) => return None,
            Err(ScanError::Incomplete) if own.len() <= limit => {
                self.state.doubt = MAX_DOUBT.min(self.state.doubt + 2);
                Problem::Syntax
            }
            Ok(_) | Err(ScanError::Incomplete) => Problem::TooLarge(limit),
            // `serde_json` words a bad `\u` escape only once it has four bytes after it.
            Err(ScanError::Invalid) if self.may_grow(end) && ends_in_unicode_escape(own) => return None,
            Err(ScanError::Invalid) => {
                self.state.doubt = MAX_DOUBT.min(self.state.doubt + u8::from(self.state.doubt > 0));
                Problem::Syntax
            }
            Err(ScanError::TooDeep) => Problem::TooDeep,
        };
        Some(self.reject(problem, end))
    }

    /// Whether a value that reaches `end` can go on in bytes that are yet to come.
    fn may_grow(&self, end: usize) -> bool {
        end == self.bytes.len() && !self.ends_input && end - self.at <= self.rules.limit
    }

    #[inline]
    fn accept(&mut self, root: NodeId, end: usize) -> Option<Piece> {
        // A number or word needs something to end it, or a log's `2024-01-31` would pass for three numbers.
        if !matches!(self.bytes[self.at], b'{' | b'[' | b'"') {
            match self.bytes.get(end) {
                None if !self.ends_input => return None,
                Some(&byte) if !self.ends_word(byte) => return Some(self.reject(Problem::Syntax, end + 1)),
                _ => {}
            }
        }
        if self.state.may_be_inside {
            let reach = self.bytes.len().min(self.at + self.rules.limit + 1);
            match self.bytes[end..reach].trim_ascii_start().first() {
                None if self.may_grow(reach) => return None,
                // As a record of its own, it would get past the paths of masks.
                Some(b',' | b']' | b'}') => return Some(self.reject(Problem::Fragment, end)),
                _ => {}
            }
        }
        if end > self.utf8_until {
            let window = &self.bytes[self.at..self.bytes.len().min(end + UTF8_WINDOW)];
            let valid =
                simdutf8::compat::from_utf8(window).map_or_else(|error| error.valid_up_to(), str::len);
            self.utf8_until = self.at + valid;
            if end > self.utf8_until {
                return Some(self.reject(Problem::NotUtf8(valid), end));
            }
        }
        let range = self.at..end;
        self.at = end;
        let (expects, doubt) = (after_value(self.in_batch()), self.state.doubt.saturating_sub(1));
        self.state = State { expects, doubt, may_be_inside: false };
        Some(Piece::Value(root, range))
    }

    fn ends_word(&self, byte: u8) -> bool {
        is_separator(byte)
            || matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b'{' | b'[' | b'"')
            || self.in_batch() && matches!(byte, b',' | b']')
    }

    fn in_batch(&self) -> bool {
        self.state.expects != Expects::Value
    }

    /// The start of the next line on which reading would resume, or the end of the bytes.
    fn next_resumption(&mut self) -> usize {
        if self.resumption <= self.at {
            let rest = &self.bytes[self.at..];
            self.resumption = self.at + skip::next_line(rest, skip::resumes).unwrap_or(rest.len());
        }
        self.resumption
    }

    /// Starts to reject the value at hand, whose problem shows before `end`.
    #[cold]
    fn reject(&mut self, problem: Problem, end: usize) -> Piece {
        let (in_batch, is_syntax) = (self.in_batch(), matches!(problem, Problem::Syntax | Problem::Fragment));
        // The lines of a broken container may look like records, but those after a broken scalar are records.
        let at_scalars = !self.rules.arrays_are_batches && !matches!(self.bytes[self.at], b'{' | b'[');
        let skip = if is_syntax { Skip::lines(at_scalars) } else { Skip::value(in_batch) };
        self.state.expects = Expects::EndOfRejected(skip);
        Piece::Rejected(Rejected::Fault(Fault {
            problem,
            range: self.at..end,
            ends_batch: in_batch && is_syntax,
        }))
    }

    /// Leaves a batch for a problem between its elements.
    #[cold]
    fn break_batch(&mut self, problem: Problem) -> Piece {
        let ends_batch = matches!(problem, Problem::MissingComma);
        self.state.expects =
            if ends_batch { Expects::EndOfRejected(Skip::lines(false)) } else { Expects::Value };
        Piece::Rejected(Rejected::Fault(Fault { problem, range: self.at..self.at, ends_batch }))
    }

    #[cold]
    fn skip(&mut self, mut skip: Skip) -> Option<Piece> {
        let rest = &self.bytes[self.at..];
        let (length, expects) = match skip.advance(rest) {
            Some((length, Landing::InBatch)) => (length, after_value(true)),
            Some((length, Landing::Outside)) => (length, Expects::Value),
            None if self.ends_input => (rest.len(), Expects::Value),
            None if rest.is_empty() => return None,
            None => (rest.len(), Expects::EndOfRejected(skip)),
        };
        if let Some(last) = rest[..length].trim_ascii_end().last() {
            self.state.may_be_inside =
                !self.rules.arrays_are_batches && !skip.is_of_scalar() && matches!(last, b',' | b':' | b'[');
        }
        let range = self.at..self.at + length;
        (self.at, self.state.expects) = (range.end, expects);
        Some(Piece::Rejected(Rejected::Bytes {
            range,
            is_last: !matches!(expects, Expects::EndOfRejected(_)),
        }))
    }
}

fn after_value(in_batch: bool) -> Expects {
    if in_batch { Expects::CommaOrClose { starts_line: false } } else { Expects::Value }
}

/// The record separator of `jq --seq`, the NUL of `jq --raw-output0`, or the Ctrl-Z that ends a DOS file.
fn is_separator(byte: u8) -> bool {
    matches!(byte, 0x1E | 0 | 0x1A)
}

fn ends_in_unicode_escape(bytes: &[u8]) -> bool {
    bytes[bytes.len().saturating_sub(5)..].windows(2).any(|pair| pair == br"\u")
}
