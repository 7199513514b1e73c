//! Reads the text of a path. Names, indexes and `*` are read here; `serde_json_path` judges the rest.

use std::ops::Range;

use super::query::Query;
use super::{Path, Root, Segment, Selector};
use crate::event::{Attribute, DATA};
use crate::json::{member_path, printable};
use crate::spec::MAX_NESTING;

/// The largest index that RFC 9535 allows, which is the largest integer that a float holds exactly.
const MAX_INDEX: u64 = (1 << 53) - 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathError {
    /// The bytes of the text that are at fault.
    pub range: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
}

impl PathError {
    pub(super) fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, message: message.into(), hint: None }
    }

    pub(super) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl Path {
    /// Whether an argument is meant as a path. `$` and `@` alone are not, nor is `$5`.
    pub fn is_meant(text: &str) -> bool {
        matches!(text.as_bytes(), [b'$' | b'@', b'.' | b'[', ..])
    }

    /// Reads text that is one path, in which a dotted name may hold anything but `.` and `[`.
    pub fn parse(text: &str) -> Result<Self, PathError> {
        let unmarked = text.strip_suffix('?').unwrap_or(text);
        let mut parser = Parser { text: unmarked, at: 0, is_name_character: |c| !matches!(c, '.' | '[') };
        let (root, segments) = parser.path()?;
        if parser.at < unmarked.len() {
            return Err(PathError::new(parser.at..unmarked.len(), "expected `.` or `[` in the path"));
        }
        Ok(Self::new(root, segments, unmarked.len() < text.len(), text))
    }

    /// Reads the path with which a placeholder's text starts, and gives its length.
    pub fn parse_prefix(text: &str) -> Result<(Self, usize), PathError> {
        let is_name_character =
            |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-') || !c.is_ascii();
        let mut parser = Parser { text, at: 0, is_name_character };
        let (root, segments) = parser.path()?;
        let is_optional = parser.eat("?");
        Ok((Self::new(root, segments, is_optional, &text[..parser.at]), parser.at))
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    is_name_character: fn(char) -> bool,
}

impl Parser<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn path(&mut self) -> Result<(Root, Vec<Segment>), PathError> {
        if self.eat("@") {
            return Ok((Root::Data, self.segments()?));
        }
        if !self.eat("$") {
            return Err(PathError::new(0..self.text.len(), "a path starts with `$` or `@`"));
        }
        let is_dotted = self.rest().starts_with('.') && !self.rest().starts_with(".[");
        let mut segments = self.segments()?;
        let Some(Selector::Name(name)) = segments.first().and_then(Segment::singular) else {
            return Ok((Root::Event, segments));
        };
        let attribute = Attribute::new(name);
        if attribute.is_irregular() && is_dotted {
            let (in_payload, as_attribute) =
                (format!("$.data{}", &self.text[1..self.at]), format!("$['{}']", name.as_str()));
            let message =
                format!("`{}` is not an attribute's name, which holds only a-z and 0-9", printable(name));
            let hint = format!(
                "for the payload write `{in_payload}`; to read or delete such an attribute, `{as_attribute}`"
            );
            return Err(PathError::new(2..2 + name.len(), message).hint(printable(&hint)));
        }
        segments.remove(0);
        Ok((
            if attribute.name().as_str() == DATA.as_str() { Root::Data } else { Root::Attribute(attribute) },
            segments,
        ))
    }

    fn segments(&mut self) -> Result<Vec<Segment>, PathError> {
        let mut segments = Vec::new();
        while trim(self.rest()).starts_with(['.', '[']) {
            self.at = self.text.len() - trim(self.rest()).len();
            if segments.len() == MAX_NESTING {
                return Err(PathError::new(
                    0..self.at,
                    format!("the path nests deeper than the limit of {MAX_NESTING}"),
                ));
            }
            let descends = self.eat("..");
            if !descends {
                self.eat(".");
            }
            let selectors = if self.eat("[") { self.bracketed()? } else { vec![self.dotted()?] };
            segments.push(Segment { descends, selectors });
        }
        Ok(segments)
    }

    fn dotted(&mut self) -> Result<Selector, PathError> {
        let length = self.rest().find(|c| !(self.is_name_character)(c)).unwrap_or(self.rest().len());
        if length <= 1 && self.eat("*") {
            return Ok(Selector::Wildcard);
        }
        if length == 0 {
            let hint = format!(
                "a name with other characters goes in brackets, as in `{}`",
                member_path("$.data", "a b")
            );
            return Err(
                PathError::new(self.at - 1..self.at, "expected a name after `.` in the path").hint(hint)
            );
        }
        self.at += length;
        Ok(Selector::name(&self.text[self.at - length..self.at]))
    }

    /// Cuts what lies between `[` and its `]` at each comma that is not in quotes or further brackets.
    fn bracketed(&mut self) -> Result<Vec<Selector>, PathError> {
        let (open, mut selectors, mut depth) = (self.at - 1, Vec::new(), 0_usize);
        for (offset, character) in unquoted(&self.text[open + 1..]) {
            let at = open + 1 + offset;
            match character {
                ',' | ']' if depth == 0 => {
                    selectors.push(selector(self.text, self.at..at)?);
                    self.at = at + 1;
                    if character == ']' {
                        return Ok(selectors);
                    }
                }
                '[' | '(' if depth == MAX_NESTING => {
                    return Err(PathError::new(
                        at..at + 1,
                        format!("the path nests deeper than the limit of {MAX_NESTING}"),
                    ));
                }
                '[' | '(' => depth += 1,
                ']' | ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        Err(PathError::new(open..open + 1, "this `[` in the path is never closed"))
    }
}

const BLANKS: [char; 4] = [' ', '\t', '\n', '\r'];

fn trim(text: &str) -> &str {
    text.trim_start_matches(BLANKS)
}

/// The characters that lie outside quotes, with their offsets.
pub(super) fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut is_escaped) = (None, false);
    text.char_indices().filter(move |&(_, character)| {
        match quote {
            None if matches!(character, '\'' | '"') => quote = Some(character),
            None => return true,
            Some(_) if is_escaped || character == '\\' => is_escaped = !is_escaped,
            Some(_) => quote = quote.filter(|&quote| quote != character),
        }
        false
    })
}

fn selector(path: &str, range: Range<usize>) -> Result<Selector, PathError> {
    let start = range.end - trim(&path[range.clone()]).len();
    let text = path[start..range.end].trim_end_matches(BLANKS);
    let range = start..start + text.len();
    match text.as_bytes() {
        [] => Err(PathError::new(start..start + 1, "expected a name, an index or `*` in the brackets")),
        b"*" => Ok(Selector::Wildcard),
        [b'\'' | b'"', ..] => quoted_name(text)
            .map(|name| Selector::name(&name))
            .ok_or_else(|| PathError::new(range, "not a valid quoted name")),
        _ if text.starts_with('?') || text.contains(':') => {
            Query::parse(text).map(Selector::Query).map_err(|error| PathError {
                range: start + error.range.start..start + error.range.end,
                ..error
            })
        }
        _ => match text.parse::<i64>() {
            Ok(index) if index.to_string() == text && index.unsigned_abs() <= MAX_INDEX => {
                Ok(Selector::Index(index))
            }
            _ => Err(PathError::new(range, "not a valid index")
                .hint(format!("a name in brackets needs quotes: `['{}']`", printable(text)))),
        },
    }
}

/// Respells the name as a JSON string, from which it differs only in its quotes.
fn quoted_name(text: &str) -> Option<String> {
    let Some(inner) = text.strip_prefix('\'') else { return serde_json::from_str(text).ok() };
    let (mut json, mut characters) = (String::from('"'), inner.strip_suffix('\'')?.chars());
    while let Some(character) = characters.next() {
        match character {
            '\'' => return None,
            '"' => json.push_str("\\\""),
            '\\' => match characters.next()? {
                '"' => return None,
                '\'' => json.push('\''),
                escaped => json.extend(['\\', escaped]),
            },
            _ => json.push(character),
        }
    }
    serde_json::from_str(&(json + "\"")).ok()
}
