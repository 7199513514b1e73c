//! Commands that cut text at positions or delimiters. Positions count characters.

use std::ops::Range;

use super::argument::Text;
use super::outcome::require;
use super::{Cause, Prepare};
use crate::json::{Literal, Number};

commands! {
    "Parts of text"

    /// Keeps at most `length` characters.
    #[example(["$.data.title", 5], {"title": "Crème brûlée"} => {"title": "Crème"})]
    Further fn truncate(_, #[Edit] path: Text, length: usize) { split_at(&path, length).0 }

    /// Replaces the characters from `start` up to but not including `end`. They count from 0, and `end`
    /// must lie before the last character's end.
    #[example(["$.data.code", 2, 5, "*"], {"code": "AB123CD"} => {"code": "AB*CD"})]
    Vanus fn replace_between_positions(cx, #[Edit] path: Text, start: usize, end: usize, new: Text) {
        let [before, _, after] = split_around(&path, start, end)?;
        if after.is_empty() {
            Err(PAST_THE_END)?;
        }
        cx.concatenate([before, &new, after])
    }

    /// Replaces the first pair of delimiters and what lies between them.
    #[example(["$.data.log", "[", "]", "-"], {"log": "a [b] [c]"} => {"log": "a - [c]"})]
    Vanus fn replace_between_delimiters(cx, #[Edit] path: Text, open: Text, close: Text, new: Text) {
        let inner = between(&path, &open, &close)?;
        cx.concatenate([&path[..inner.start - open.len()], &new, &path[inner.end + close.len()..]])
    }

    /// Copies the text inside the first pair of delimiters.
    #[example(["$.data.from", "$.data.city", "(", ")"], {"from": "Ada (Oslo)"} => {"from": "Ada (Oslo)", "city": "Oslo"})]
    Vanus fn extract_between_delimiters(_, #[Source] source: Text, #[Target] target: (), open: Text, close: Text) {
        &source[between(&source, &open, &close)?]
    }

    /// Copies the characters from `start` to `end`. They count from 1, and both are included.
    #[example(["$.data.day", "$.data.year", 1, 4], {"day": "2024-05-01"} => {"day": "2024-05-01", "year": "2024"})]
    Vanus fn extract_between_positions(_, #[Source] source: Text, #[Target] target: (), start: usize, end: usize) {
        require((1..=end).contains(&start), "the positions must satisfy 1 <= start <= end")?;
        let [_, inner, _] = split_around(&source, start - 1, end)?;
        Some(inner).filter(|inner| inner.chars().count() > end - start).ok_or(PAST_THE_END)?
    }

    /// Splits text at each separator, or into characters if the separator is empty.
    #[example(["$.data.csv", ",", "$.data.cells"], {"csv": "a,,b"} => {"csv": "a,,b", "cells": ["a", "", "b"]})]
    Vanus fn split_with_delimiter(cx, #[Source] source: Text, separator: Text, #[Target] target: ()) {
        if separator.is_empty() { cx.out.strings(pieces(&source, 1)) } else { cx.out.strings(split(&source, &separator)) }
    }

    /// Splits text in two after `position` characters.
    #[example(["$.data.iban", 2, "$.data.iban"], {"iban": "NO9386"} => {"iban": ["NO", "9386"]})]
    Vanus fn split_from_start(cx, #[Source] source: Text, position: usize, #[Target] target: ()) {
        require(position > 0, "the position must be above 0")?;
        cx.out.strings(<[_; 2]>::from(split_at(&source, position)))
    }

    /// Splits text in three, at `start` and at `end`. They count from 0.
    #[example(["$.data.id", 2, 4, "$.data.parts"], {"id": "AB12X"} => {"id": "AB12X", "parts": ["AB", "12", "X"]})]
    Vanus fn split_between_positions(cx, #[Source] source: Text, start: usize, end: usize, #[New] target: ()) {
        cx.out.strings(split_around(&source, start, end)?)
    }

    /// Splits text into what lies before `start`, and then pieces of `size` characters.
    #[example(["$.data.id", 1, 2, "$.data.parts"], {"id": "#a1b2c"} => {"id": "#a1b2c", "parts": ["#", "a1", "b2", "c"]})]
    #[with(alias = Some("split_with_interval"))]
    Vanus fn split_with_intervals(cx, #[Source] source: Text, start: usize, size: &Interval, #[New] target: ()) {
        let size = size.0.ok_or(Cause::Arguments("the interval must be an integer above 0"))?;
        let (head, tail) = split_at(&source, start);
        cx.out.strings(std::iter::once(head).chain(pieces(tail, size)))
    }
}

const PAST_THE_END: Cause = Cause::Value("the end position lies past the text");

/// The first `count` characters, or all if there are fewer, and the rest.
fn split_at(text: &str, count: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(count).map_or(text.len(), |(offset, _)| offset))
}

fn split_around(text: &str, start: usize, end: usize) -> Result<[&str; 3], Cause> {
    require(start < end, "the start position must lie before the end position")?;
    let (before, rest) = split_at(text, start);
    let (inner, after) = split_at(rest, end - start);
    Ok([before, inner, after])
}

/// As `str::split`, with a vector search, which is several times as fast on long text.
pub(super) fn split<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    let ends = memchr::memmem::find_iter(text.as_bytes(), separator).filter(|&at| text.is_char_boundary(at));
    let mut start = 0;
    ends.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end + separator.len())..end])
}

fn pieces(mut text: &str, size: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = split_at(text, size);
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// The bytes inside the first pair of delimiters.
fn between(text: &str, open: &str, close: &str) -> Result<Range<usize>, Cause> {
    require(!open.is_empty() && !close.is_empty(), "a delimiter must not be empty")?;
    let start = text.find(open).ok_or(Cause::Value("the opening delimiter is not in the text"))? + open.len();
    let length = text[start..].find(close).ok_or(Cause::Value("the closing delimiter is not in the text"))?;
    Ok(start..start + length)
}

/// The size of a piece, if the argument is one. Only 0, on which the broker hangs, is a spec error.
#[derive(Clone, Debug)]
struct Interval(Option<usize>);

impl Prepare for Interval {
    const REFUSAL: &'static str = "not a valid interval";

    fn from_spec(size: &Literal) -> Result<Self, Option<String>> {
        let size = match Number::parse(&size.text()) {
            Some(Number::Float(_)) if size.kind() == crate::json::Kind::String => None,
            number => number.map(|number| number.as_f64() as i64),
        };
        match size {
            Some(0) => Err(Some("it must be above 0".to_owned())),
            _ => Ok(Self(size.and_then(|size| usize::try_from(size).ok()))),
        }
    }
}
