//! Why input is rejected, and the words for it, which never quote the input.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::de::IgnoredAny;

use super::position::{Locator, Position};
use crate::json::Breach;

/// A reason to reject some input.
#[derive(Debug)]
pub struct Fault {
    pub problem: Problem,
    /// From the start of the value to a point by which the problem has shown.
    pub range: Range<usize>,
    /// Whether the rest of a batch is rejected with it.
    pub ends_batch: bool,
}

#[derive(Debug)]
pub enum Problem {
    Syntax,
    /// The value is whole, but lies inside a broken one.
    Fragment,
    MissingComma,
    UnclosedBatch,
    /// The value is UTF-8 for only this many bytes.
    NotUtf8(usize),
    /// The value is longer than this limit.
    TooLarge(usize),
    TooDeep,
    /// The worker gave this reason.
    Refused(String),
}

impl Fault {
    /// Words the fault, when it is formatted. `locator` covers the bytes in which it was found.
    pub fn cause(&self, locator: &Locator<'_>) -> impl Display {
        fmt::from_fn(move |f| {
            let position = |offset| locator.position(self.range.start + offset);
            match &self.problem {
                Problem::Syntax => {
                    let (words, offset) = syntax_error(&locator.bytes()[self.range.clone()]);
                    write!(f, "invalid JSON: {words} at {}", position(offset))
                }
                Problem::Fragment => f.write_str("this is a part of the broken record before it"),
                Problem::MissingComma => write!(f, "invalid JSON: expected `,` or `]` at {}", position(0)),
                Problem::UnclosedBatch => f.write_str("invalid JSON: the batch ends without its `]`"),
                Problem::NotUtf8(valid) => write!(f, "invalid UTF-8 at {}", position(*valid)),
                Problem::TooLarge(limit) => Breach::Size(*limit).fmt(f),
                Problem::TooDeep => Breach::Depth.fmt(f),
                Problem::Refused(reason) => f.write_str(reason),
            }?;
            if self.ends_batch { f.write_str("; the rest of the batch is rejected") } else { Ok(()) }
        })
    }
}

/// What `serde_json` finds wrong, and the offset of the byte at fault.
fn syntax_error(json: &[u8]) -> (String, usize) {
    let Err(error) = serde_json::from_slice::<IgnoredAny>(json) else {
        return ("unexpected character".into(), 0);
    };
    let position = Position { line: error.line() as u64, column: error.column() as u64 };
    let message = error.to_string();
    let words = message.strip_suffix(&format!(" at {position}")).unwrap_or(&message);
    if error.is_eof() {
        return (words.replace("EOF while parsing", "cut short in"), json.trim_ascii_end().len());
    }
    let earlier_lines = json.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let offset = (earlier_lines.map(<[u8]>::len).sum::<usize>() + error.column()).saturating_sub(1);
    // A raw line end in a string is nearly always a line that was cut.
    match json[offset..].iter().take(2).position(|&byte| matches!(byte, b'\n' | b'\r')) {
        Some(gap) if words.starts_with("control character") => ("cut short in a string".into(), offset + gap),
        _ => (words.into(), offset),
    }
}
