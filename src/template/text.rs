//! Cuts text into fixed pieces and placeholders, under each of the rules for escapes that templates have.

use std::ops::Range;

use super::{Piece, placeholder};
use crate::binding::Binder;
use crate::json::unescape;
use crate::spec::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// A text template, with escapes for controls and bytes.
    Text,
    /// A string in a JSON template, which ends at its quote and has JSON's escapes.
    JsonString,
    /// A string of an object template, already decoded: only the brackets have escapes.
    Decoded,
    /// The text of `render_array`: no escapes, and only `<@` opens a placeholder.
    Elements,
}

pub(super) fn parse(text: &Text, binder: &mut Binder<'_>) -> Option<Vec<Piece>> {
    pieces(text, 0, Dialect::Text, binder).0
}

pub(super) fn parse_for_elements(text: &Text, binder: &mut Binder<'_>) -> Option<Vec<Piece>> {
    pieces(text, 0, Dialect::Elements, binder).0
}

/// Reads from `at` to the end of the text or of the JSON string, and gives the offset at which it stopped.
pub(super) fn pieces(
    text: &Text,
    mut at: usize,
    dialect: Dialect,
    binder: &mut Binder<'_>,
) -> (Option<Vec<Piece>>, usize) {
    let (mut pieces, mut fixed, mut fixed_start, mut is_sound) = (Vec::new(), Vec::new(), at, true);
    loop {
        let rest = &text.value.as_bytes()[at..];
        let opens = matches!(rest, [b'<', b'@', b'.' | b'[' | b'>', ..])
            || dialect != Dialect::Elements && rest.starts_with(b"<");
        let ends = rest.is_empty() || dialect == Dialect::JsonString && rest.starts_with(b"\"");
        if opens || ends {
            match String::from_utf8(std::mem::take(&mut fixed)) {
                Ok(fixed) => pieces.extend((!fixed.is_empty()).then_some(Piece::Fixed(fixed))),
                Err(_) => {
                    is_sound =
                        fault(text, fixed_start..at, "the escaped bytes in this text are not UTF-8", binder)
                }
            }
        }
        if ends {
            return (is_sound.then_some(pieces), at);
        } else if opens {
            let (reference, end) = placeholder::parse(text, at, binder);
            is_sound &= reference.is_some();
            pieces.extend(reference.map(Piece::Placeholder));
            (at, fixed_start) = (end, end);
        } else if let Some(length) = escape(rest, dialect, &mut fixed) {
            at += length;
        } else if rest[0] == b'\\' && matches!(dialect, Dialect::Text | Dialect::JsonString) {
            is_sound = fault(
                text,
                at..at + 2,
                r"unknown escape in the template; a backslash is written `\\`",
                binder,
            );
            at += 1;
        } else {
            fixed.push(rest[0]);
            at += 1;
        }
    }
}

fn fault(text: &Text, range: Range<usize>, message: &str, binder: &mut Binder<'_>) -> bool {
    let range = range.start..text.value.ceil_char_boundary(range.end);
    binder.diagnostics.error(&text.locate(range), message);
    false
}

/// Decodes the escape that `rest` starts with, if it does, and gives its length.
fn escape(rest: &[u8], dialect: Dialect, out: &mut Vec<u8>) -> Option<usize> {
    let byte = |digits: &[u8], radix| {
        u8::from_str_radix(str::from_utf8(digits).ok().filter(|d| !d.starts_with('+'))?, radix).ok()
    };
    let is_unit = |unit: &&[u8]| unit.starts_with(br"\u") && unit[2..].iter().all(u8::is_ascii_hexdigit);
    let (decoded, length) = match (rest.strip_prefix(br"\")?, dialect) {
        (_, Dialect::Elements) => return None,
        (&[bracket @ (b'<' | b'>'), ..], _) => (bracket, 2),
        (_, Dialect::Decoded) => return None,
        ([b'x', digits @ ..], Dialect::Text) => (byte(digits.get(..2)?, 16)?, 4),
        (digits @ [b'0'..=b'3', ..], Dialect::Text) => (byte(digits.get(..3)?, 8)?, 4),
        (letters, _) => {
            let length = match letters.first()? {
                b'\\' | b'b' | b'f' | b'n' | b'r' | b't' | b'"' | b'/' => 2,
                // A whole run of them, so that the halves of a surrogate pair meet.
                _ => {
                    Some(6 * rest.chunks_exact(6).take_while(is_unit).count()).filter(|&length| length > 0)?
                }
            };
            out.extend_from_slice(unescape(&[b"\"", &rest[..length], b"\""].concat()).as_bytes());
            return Some(length);
        }
    };
    out.push(decoded);
    Some(length)
}
