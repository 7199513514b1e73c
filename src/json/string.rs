//! Turns JSON strings into text and back.

use std::borrow::Cow;
use std::cell::RefCell;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};
use memchr::{memchr, memchr_iter};

use super::block::{BLOCK, Block, escaped, first_bits};
use super::token;

/// The control characters that have a short escape, each with its letter.
const LETTERS: [(u8, u8); 5] = [(0x08, b'b'), (0x0c, b'f'), (b'\n', b'n'), (b'\r', b'r'), (b'\t', b't')];

/// Bytes of a document, which were checked as UTF-8 when they came in.
#[inline]
pub(super) fn as_str(bytes: &[u8]) -> &str {
    simdutf8::basic::from_utf8(bytes).unwrap_or_default()
}

fn without_quotes(json: &[u8]) -> &[u8] {
    match json {
        [_, inner @ .., _] => inner,
        _ => &[],
    }
}

/// The text of a valid JSON string. Half a surrogate pair becomes U+FFFD.
#[inline]
pub fn unescape(json: &[u8]) -> Cow<'_, str> {
    let inner = without_quotes(json);
    if is_plain(inner) { Cow::Borrowed(as_str(inner)) } else { Cow::Owned(unescaped(json)) }
}

/// Whether text is spelt the same inside a JSON string.
#[inline(always)]
pub(super) fn is_plain(text: &[u8]) -> bool {
    plain_prefix(text) == text.len()
}

#[inline(never)]
fn unescaped(json: &[u8]) -> String {
    let mut text = Vec::with_capacity(json.len() + BLOCK + 16);
    write_unescaped(json, &mut text);
    // A vector check and a copy take less time than the check in `String::from_utf8`.
    as_str(&text).to_owned()
}

pub(super) fn write_unescaped(json: &[u8], out: &mut Vec<u8>) {
    dispatch!(Level::new(), simd => unescape_blocks(simd, without_quotes(json), out));
}

/// Drops the backslashes of a block at a time, as far as the next `\u`.
#[inline(always)]
fn unescape_blocks<S: Simd>(simd: S, mut rest: &[u8], out: &mut Vec<u8>) {
    while !rest.is_empty() {
        if let Some(digits) = rest.strip_prefix(b"\\u") {
            let (character, length) = unicode_escape(digits);
            out.extend(character.encode_utf8(&mut [0; 4]).bytes());
            rest = digits.get(length..).unwrap_or_default();
            continue;
        }
        let block = Block::load(simd, rest);
        let backslashes = block.equal_to(b'\\');
        let (letters, _) = escaped(backslashes, false);
        let escapes = backslashes & !letters;
        // An escape that starts at the last byte is left whole for the next block.
        let deferred = escapes & (block.equal_to(b'u') >> 1 | 1 << (BLOCK - 1));
        let length = rest.len().min(deferred.trailing_zeros() as usize);
        let mut meanings = block.0;
        for (control, letter) in LETTERS {
            meanings = block.0.simd_eq(letter).select(u8x64::splat(simd, control), meanings);
        }
        let text = mask8x64::from_bitmask(simd, letters).select(meanings, block.0);
        Block(text).append(first_bits(length) & !escapes, out);
        rest = &rest[length..];
    }
}

/// The character whose hex digits start `digits`, and the number of bytes that spell it.
fn unicode_escape(digits: &[u8]) -> (char, usize) {
    let unit = |hex: &[u8]| {
        hex.get(..4)?.iter().try_fold(0, |n, &d| Some(n << 4 | char::from(d).to_digit(16)? as u16))
    };
    let second = digits.get(4..).and_then(|rest| rest.strip_prefix(b"\\u")).into_iter().flat_map(unit);
    match char::decode_utf16(unit(digits).into_iter().chain(second)).next() {
        Some(Ok(character)) => (character, 6 * character.len_utf16() - 2),
        _ => (char::REPLACEMENT_CHARACTER, 4),
    }
}

/// Compact JSON in which strings have only the escapes that they need, so that `"\u00e9"` reads as `"é"` does.
pub(super) fn with_plain_strings(json: &[u8]) -> Cow<'_, str> {
    if !memchr_iter(b'\\', json).any(|at| matches!(json.get(at + 1), Some(b'u' | b'/'))) {
        return Cow::Borrowed(as_str(json));
    }
    let (mut plain, mut rest) = (Vec::with_capacity(json.len()), json);
    while let Some(open) = memchr(b'"', rest)
        && let Ok(end) = token::rest_of_string(Level::new(), rest, open + 1)
    {
        plain.extend_from_slice(&rest[..open]);
        write_quoted(unescape(&rest[open..end]).as_bytes(), &mut plain);
        rest = &rest[end..];
    }
    Cow::Owned([as_str(&plain), as_str(rest)].concat())
}

/// Text as a JSON string.
pub fn quoted(text: &str) -> String {
    let mut json = Vec::with_capacity(text.len() + 2);
    write_quoted(text.as_bytes(), &mut json);
    String::from_utf8(json).unwrap_or_default()
}

pub(super) fn write_quoted(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    write_escaped(text, out);
    out.push(b'"');
}

/// Escapes only what JSON demands: `"`, `\` and control characters.
#[inline]
pub(super) fn write_escaped(text: &[u8], out: &mut Vec<u8>) {
    let plain = plain_prefix(text);
    out.extend_from_slice(&text[..plain]);
    if plain < text.len() {
        write_with_escapes(&text[plain..], out);
    }
}

/// Escapes the bytes from `start` on.
#[inline(never)]
pub(super) fn escape_in_place(bytes: &mut Vec<u8>, start: usize) {
    thread_local! {
        /// Kept between events, so that a steady stream allocates nothing.
        static UNESCAPED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    }
    UNESCAPED.with_borrow_mut(|unescaped| {
        bytes[start..].clone_into(unescaped);
        bytes.truncate(start);
        write_with_escapes(unescaped, bytes);
    });
}

#[inline(never)]
fn write_with_escapes(text: &[u8], out: &mut Vec<u8>) {
    dispatch!(Level::new(), simd => escape_blocks(simd, text, out));
}

/// Adds the backslashes of a block at a time, as far as the next control character that has no letter.
#[inline(always)]
fn escape_blocks<S: Simd>(simd: S, mut rest: &[u8], out: &mut Vec<u8>) {
    while let Some(&first) = rest.first() {
        let block = Block::load(simd, rest);
        let mut letters = block.0;
        for (control, letter) in LETTERS {
            letters = block.0.simd_eq(control).select(u8x64::splat(simd, letter), letters);
        }
        let length = rest.len().min(Block(letters).within(0, 0x1f).trailing_zeros() as usize);
        if length == 0 {
            let low = b"0123456789abcdef"[usize::from(first & 0xf)];
            out.extend_from_slice(&[b'\\', b'u', b'0', b'0', b'0' + (first >> 4), low]);
            rest = &rest[1..];
            continue;
        }
        // Every byte gets a backslash or a zero before it, and then the zeros are dropped.
        let prefixes = block.stop_mask().select(u8x64::splat(simd, b'\\'), u8x64::splat(simd, 0));
        let (low, high) = prefixes.interleave(letters);
        for (half, count) in [(Block(low), 2 * length), (Block(high), (2 * length).saturating_sub(BLOCK))] {
            half.append(first_bits(count) & !half.equal_to(0), out);
        }
        rest = &rest[length..];
    }
}

/// How many bytes come before the first `"`, `\` or control character. Most strings are short, so
/// testing eight bytes in a register beats choosing and setting up a vector search.
#[inline(always)]
fn plain_prefix(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word & (ONES * 0x80);
    let stops = |word: u64| below(word ^ (ONES * 0x02), 0x21) | below(word ^ (ONES * u64::from(b'\\')), 1);
    let (words, rest) = bytes.as_chunks();
    for (position, &word) in words.iter().enumerate() {
        let stops = stops(u64::from_le_bytes(word));
        if stops != 0 {
            return 8 * position + stops.trailing_zeros() as usize / 8;
        }
    }
    // The last few bytes are tested as one word too, of two halves that may overlap.
    let last = match (bytes.last_chunk::<8>(), rest.first_chunk::<4>().zip(rest.last_chunk::<4>())) {
        (Some(&word), _) => Some(u64::from_le_bytes(word)),
        (_, halves) => halves.map(|(&low, &high)| {
            u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << 32
        }),
    };
    if last.is_some_and(|word| stops(word) == 0) {
        return bytes.len();
    }
    8 * words.len() + rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..0x20)).count()
}

/// Text in which nothing can steer a terminal: control and direction characters are shown escaped.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            _ if steers(character) => shown += &format!("\\u{:04x}", u32::from(character)),
            _ => shown.push(character),
        }
    }
    Cow::Owned(shown)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::json::tests::levels;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn agrees_with_serde_json(text in r#"([\x00-\x23]|\PC|[\\"\n\tbfnrtu/]{0,60}){0,12}"#) {
            let json = quoted(&text);
            prop_assert_eq!(&json, &serde_json::to_string(&text).unwrap());
            prop_assert_eq!(unescape(json.as_bytes()), &*text);
            for level in levels() {
                let (inner, mut escaped, mut unescaped) = (without_quotes(json.as_bytes()), vec![], vec![]);
                dispatch!(level, simd => escape_blocks(simd, text.as_bytes(), &mut escaped));
                dispatch!(level, simd => unescape_blocks(simd, inner, &mut unescaped));
                prop_assert_eq!((&*escaped, &*unescaped), (inner, text.as_bytes()));
            }
            let units: String = text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect();
            let units = format!("\"{units}\"");
            prop_assert_eq!(unescape(units.as_bytes()), text);
        }
    }

    #[test]
    fn half_a_surrogate_pair_costs_only_itself() {
        assert_eq!(unescape(br#""\ud83d\u0041\ude00b\ud83d""#), "\u{fffd}A\u{fffd}b\u{fffd}");
    }
}
