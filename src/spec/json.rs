//! JSON text to an [`Item`]. `serde_json` lends each value as a slice of the source, which gives its place.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::item::Keys;
use super::text::Quotes;
use super::{Content, Item, MAX_NESTING, Text, report_empty, report_too_deep};
use crate::diagnostic::{Diagnostics, Location, Source};
use crate::json::{Kind, Literal, unescape};

const CONTROL_CHARACTER: &str = "a string holds a line break or another control character";

/// Reads the source from the offset `start`.
pub(super) fn parse(source: &Arc<Source>, start: usize, diagnostics: &mut Diagnostics) -> Option<Item> {
    let json = &source.text[start..];
    if json.trim().is_empty() {
        report_empty(source, diagnostics);
        return None;
    }
    let root = serde_json::from_str(json).map_err(|error| report(&error, source, start, diagnostics)).ok()?;
    // Each level of nesting reads its text again, so the levels are counted first.
    if let Some(offset) = first_too_deep(json) {
        report_too_deep(&source.locate(start + offset..start + offset + 1), diagnostics);
        return None;
    }
    Reader { source, diagnostics }.item(root)
}

/// The offset in valid JSON of the first bracket that nests past the limit.
fn first_too_deep(json: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    json.bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
        depth > MAX_NESTING
    })
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    fn item(&mut self, raw: &RawValue) -> Option<Item> {
        let json = raw.get();
        let content = match Kind::of(json.as_bytes()) {
            Kind::Null | Kind::Boolean | Kind::Number => Content::Scalar(Literal::from_compact(json)),
            Kind::String => Content::String(self.text(raw)),
            Kind::Array => {
                let elements: Vec<&RawValue> = self.checked(raw, serde_json::from_str(json))?;
                Content::Array(elements.into_iter().map(|element| self.item(element)).collect::<Option<_>>()?)
            }
            Kind::Object => {
                let (mut members, mut keys) = (Vec::new(), Keys::default());
                for (key, value) in self.checked(raw, raw.deserialize_map(RawMembers))? {
                    let key = self.text(key);
                    if keys.declare(&key, self.diagnostics) {
                        members.push((key, self.item(value)?));
                    }
                }
                Content::Object(members)
            }
        };
        Some(Item { content, location: self.locate(raw) })
    }

    fn text(&self, raw: &RawValue) -> Text {
        Text::decoded(unescape(raw.get().as_bytes()).into_owned(), self.locate(raw), Quotes::Double)
    }

    fn locate(&self, raw: &RawValue) -> Location {
        let start = raw.get().as_ptr().addr() - self.source.text.as_ptr().addr();
        self.source.locate(start..start + raw.get().len())
    }

    fn checked<T>(&mut self, raw: &RawValue, parts: serde_json::Result<T>) -> Option<T> {
        let start = self.locate(raw).range.start;
        parts.map_err(|error| report(&error, self.source, start, self.diagnostics)).ok()
    }
}

/// Collects an object's members in order, duplicates included.
struct RawMembers;

impl<'a> Visitor<'a> for RawMembers {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// Reports an error in the JSON that begins at the offset `start`.
fn report(error: &serde_json::Error, source: &Arc<Source>, start: usize, diagnostics: &mut Diagnostics) {
    let json = &source.text[start..];
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let line_start: usize =
        json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let last_read = json.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    let (offset, cause) = if error.is_eof() {
        (json.trim_end().len(), cause.replace("EOF while parsing", "the text ends in the middle of"))
    } else if cause.starts_with("control character") {
        let ahead = json[last_read..].find(|character| character < ' ').unwrap_or(0);
        (last_read + ahead, CONTROL_CHARACTER.to_owned())
    } else {
        (last_read, cause.to_owned())
    };
    let location = source.locate(start + offset..start + offset + 1);
    diagnostics.error(&location, format!("invalid JSON: {cause}")).hint =
        likely_mistake(json, offset, &cause).map(str::to_owned);
}

fn likely_mistake(json: &str, offset: usize, cause: &str) -> Option<&'static str> {
    let (before, after) = (json[..offset].trim_end(), &json[offset..]);
    let opening = json.trim_start();
    let first_line = opening.lines().next().unwrap_or_default();
    let is_yaml = opening.starts_with(['-', '#'])
        || opening.starts_with(char::is_alphabetic)
            && (first_line.contains(": ") || first_line.ends_with(':'));
    Some(match after.chars().next()? {
        _ if is_yaml => "this looks like YAML, which is read only from a file that ends in `.yaml` or `.yml`",
        _ if cause == "invalid escape" => r"write a backslash as `\\`, as in `\\d` or `\\<`",
        ..' ' if cause == CONTROL_CHARACTER => {
            r"close the string, or write the character as an escape such as `\n`"
        }
        '/' | '#' => "JSON has no comments; a `.yaml` spec may have them",
        ']' | '}' if before.ends_with(',') => "remove the comma before this",
        '\'' => "JSON strings take double quotes",
        '“' | '”' | '‘' | '’' => "this is a typographic quote; JSON takes the plain `\"`",
        '"' | '{' | '[' if cause.starts_with("expected `,`") => "a comma may be missing before this",
        _ if cause == "key must be a string" => "put the key in double quotes",
        '$' | '@' | '<' => "put paths and variables in double quotes",
        _ => return None,
    })
}
