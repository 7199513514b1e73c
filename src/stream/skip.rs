//! Finds the end of rejected input without holding it in memory.

use memchr::{memchr2_iter, memchr3};

/// Progress through rejected input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skip {
    goal: Goal,
    starts_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Goal {
    /// A line on which reading can resume.
    Line { at_scalars: bool },
    /// The end of a value that is well formed as far as is known, or such a line if that comes first.
    Close { in_batch: bool, depth: u64, within: Within },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Within {
    Structure,
    String,
    Escape,
}

/// Where reading goes on.
#[derive(Clone, Copy, Debug)]
pub enum Landing {
    InBatch,
    Outside,
}

impl Skip {
    /// Skips broken input. With `at_scalars`, a line that starts like a scalar also ends it.
    pub fn lines(at_scalars: bool) -> Self {
        Self { goal: Goal::Line { at_scalars }, starts_line: false }
    }

    /// Skips one value from its first byte, by following its brackets and quotes.
    pub fn value(in_batch: bool) -> Self {
        Self { goal: Goal::Close { in_batch, depth: 0, within: Within::Structure }, starts_line: false }
    }

    pub fn is_of_scalar(&self) -> bool {
        self.goal == Goal::Line { at_scalars: true }
    }

    /// How many of the next bytes are rejected, if the end is among them.
    pub fn advance(&mut self, bytes: &[u8]) -> Option<(usize, Landing)> {
        let mut at = 0;
        while let Goal::Close { in_batch, depth, within } = &mut self.goal {
            let landing = if *in_batch { Landing::InBatch } else { Landing::Outside };
            if *within == Within::String {
                at += memchr3(b'"', b'\\', b'\n', &bytes[at..])?;
            }
            let byte = *bytes.get(at)?;
            if self.starts_line && resumes(byte) {
                return Some((at, Landing::Outside));
            }
            match (*within, byte) {
                // The value is broken after all, so its brackets mean nothing.
                (Within::String | Within::Escape, b'\n') => {
                    *self = Self::lines(false);
                    break;
                }
                (Within::String, b'\\') => *within = Within::Escape,
                (Within::String, _) if *depth == 0 => return Some((at + 1, landing)),
                (Within::String, _) => *within = Within::Structure,
                (Within::Escape, _) | (_, b'"') => *within = Within::String,
                (_, b'{' | b'[') => *depth += 1,
                (_, b',' | b'}' | b']' | ..=b' ') if *depth == 0 => return Some((at, landing)),
                (_, b'}' | b']') if *depth == 1 => return Some((at + 1, landing)),
                (_, b'}' | b']') => *depth -= 1,
                _ => {}
            }
            self.starts_line = *within == Within::Structure && ends_line(byte);
            at += 1;
        }
        self.advance_to_line(&bytes[at..]).map(|length| (at + length, Landing::Outside))
    }

    fn advance_to_line(&mut self, bytes: &[u8]) -> Option<usize> {
        let at_scalars = self.is_of_scalar();
        let is_start = |byte| resumes(byte) || at_scalars && b"\"-0123456789tfn".contains(&byte);
        if self.starts_line && is_start(*bytes.first()?) {
            return Some(0);
        }
        self.starts_line = ends_line(*bytes.last()?);
        next_line(bytes, is_start)
    }
}

pub fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Whether reading resumes at a line that starts so: with a container, a record separator or a BOM.
pub fn resumes(byte: u8) -> bool {
    matches!(byte, b'{' | b'[' | 0x1E | 0xEF)
}

/// Where the first line after the current one starts whose first byte passes the test.
pub fn next_line(bytes: &[u8], test: impl Fn(u8) -> bool) -> Option<usize> {
    let mut starts = memchr2_iter(b'\n', b'\r', bytes).map(|end| end + 1);
    starts.find(|&start| bytes.get(start).is_some_and(|&byte| test(byte)))
}
