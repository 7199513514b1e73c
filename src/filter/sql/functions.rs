//! The built-in functions.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use super::Scalar;

/// Each nested `CONCAT_WS` can double its separator, so a short expression could otherwise fill memory.
const LONGEST_TEXT: usize = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) enum Function {
    Absolute,
    Boolean,
    Concatenate,
    Integer,
    Join,
    Left,
    Length,
    Lower,
    Right,
    String,
    Substring,
    Trim,
    Upper,
}

/// Each function's name, and the numbers of arguments that it takes.
const SIGNATURES: &[(&str, Function, RangeInclusive<usize>)] = &[
    ("ABS", Function::Absolute, 1..=1),
    ("BOOL", Function::Boolean, 1..=1),
    ("CONCAT", Function::Concatenate, 0..=usize::MAX),
    ("CONCAT_WS", Function::Join, 1..=usize::MAX),
    ("INT", Function::Integer, 1..=1),
    ("LEFT", Function::Left, 2..=2),
    ("LENGTH", Function::Length, 1..=1),
    ("LOWER", Function::Lower, 1..=1),
    ("RIGHT", Function::Right, 2..=2),
    ("STRING", Function::String, 1..=1),
    ("SUBSTRING", Function::Substring, 2..=3),
    ("TRIM", Function::Trim, 1..=1),
    ("UPPER", Function::Upper, 1..=1),
];

impl Function {
    /// Finds the function that a call means, or says why there is none.
    pub(super) fn resolve(name: &str, count: usize) -> Result<Self, String> {
        let wanted = name.to_ascii_uppercase();
        let Some((name, function, counts)) = SIGNATURES.iter().find(|(known, ..)| *known == wanted) else {
            let likeness = SIGNATURES.iter().map(|(known, ..)| (strsim::jaro_winkler(known, &wanted), known));
            return Err(match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((0.85.., close)) => format!("unknown function `{name}`; did you mean `{close}`?"),
                _ => format!("unknown function `{name}`"),
            });
        };
        if counts.contains(&count) {
            return Ok(*function);
        }
        let expected = match (*counts.start(), *counts.end()) {
            (least, usize::MAX) => format!("{least} or more arguments"),
            (1, 1) => "1 argument".into(),
            (least, most) if least == most => format!("{least} arguments"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        Err(format!("`{name}` takes {expected}, not {count}"))
    }

    /// Applies the function. `None` is an error, in an argument as in the result.
    pub(super) fn call<'a>(
        self,
        mut arguments: impl Iterator<Item = Option<Scalar<'a>>>,
    ) -> Option<Scalar<'a>> {
        let first = match self {
            Self::Concatenate => Scalar::String("".into()),
            _ => arguments.next()??,
        };
        Some(match self {
            Self::Absolute => Scalar::Integer(first.to_integer()?.checked_abs()?),
            Self::Boolean => Scalar::Boolean(match first {
                Scalar::Integer(value) => value != 0,
                other => other.to_boolean()?,
            }),
            Self::Integer => Scalar::Integer(first.to_integer()?),
            Self::String => Scalar::String(first.into_text()),
            Self::Length => Scalar::Integer(first.into_text().chars().count().try_into().ok()?),
            Self::Lower => Scalar::String(first.into_text().to_lowercase().into()),
            Self::Upper => Scalar::String(first.into_text().to_uppercase().into()),
            Self::Concatenate | Self::Join => join(&first.into_text(), arguments)?,
            Self::Trim => part(first.into_text(), str::trim),
            Self::Left => {
                let count = to_count(arguments.next()?)?;
                part(first.into_text(), |text| characters(text, 0..count))
            }
            Self::Right => {
                let count = to_count(arguments.next()?)?;
                part(first.into_text(), |text| {
                    characters(text, text.chars().count().saturating_sub(count)..usize::MAX)
                })
            }
            Self::Substring => {
                let position = arguments.next()??.to_integer()?;
                substring(first.into_text(), position, arguments.next().map_or(Some(usize::MAX), to_count)?)?
            }
        })
    }
}

fn to_count(argument: Option<Scalar>) -> Option<usize> {
    argument?.to_integer()?.try_into().ok()
}

fn join<'a>(separator: &str, parts: impl Iterator<Item = Option<Scalar<'a>>>) -> Option<Scalar<'a>> {
    let mut joined = String::new();
    for (index, part) in parts.enumerate() {
        joined.extend([if index == 0 { "" } else { separator }, &part?.into_text()]);
        if joined.len() > LONGEST_TEXT {
            return None;
        }
    }
    Some(Scalar::String(joined.into()))
}

/// `position` counts from 1, or back from the end where it is negative.
fn substring(text: Cow<'_, str>, position: i32, count: usize) -> Option<Scalar<'_>> {
    let distance = position.unsigned_abs() as usize;
    let from_end = text.chars().count().checked_sub(distance)?;
    let start = if position > 0 { distance - 1 } else { from_end };
    Some(part(text, |text| characters(text, start..start.saturating_add(count))))
}

/// As many of the characters in `range` as the text has.
fn characters(text: &str, range: Range<usize>) -> &str {
    let offset = |position| text.char_indices().nth(position).map_or(text.len(), |(offset, _)| offset);
    &text[offset(range.start)..offset(range.end)]
}

/// Selects part of a text, with no copy where the text is borrowed.
fn part(text: Cow<'_, str>, select: impl Fn(&str) -> &str) -> Scalar<'_> {
    Scalar::String(match text {
        Cow::Borrowed(text) => select(text).into(),
        Cow::Owned(text) => select(&text).to_owned().into(),
    })
}
