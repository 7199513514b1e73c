//! Turns JSON strings into text and back.

use std::borrow::Cow;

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
pub fn unescape(json: &[u8]) -> Cow<'_, str> {
    let inner = without_quotes(json);
    if plain_prefix(inner) == inner.len() {
        return Cow::Borrowed(as_str(inner));
    }
    let mut text = Vec::with_capacity(inner.len() + 16);
    write_unescaped(json, &mut text);
    Cow::Owned(String::from_utf8(text).unwrap_or_default())
}

pub(super) fn write_unescaped(json: &[u8], out: &mut Vec<u8>) {
    let mut rest = without_quotes(json);
    while let [_, letter, tail @ ..] = copy_plain(rest, out) {
        rest = tail;
        match letter {
            b'b' => out.push(0x08),
            b'f' => out.push(0x0c),
            b'n' => out.push(b'\n'),
            b'r' => out.push(b'\r'),
            b't' => out.push(b'\t'),
            b'u' => {
                let (character, length) = unicode_escape(rest);
                out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                rest = rest.get(length..).unwrap_or_default();
            }
            &itself => out.push(itself),
        }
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
pub(super) fn write_escaped(mut text: &[u8], out: &mut Vec<u8>) {
    while let &[byte, ref rest @ ..] = copy_plain(text, out) {
        text = rest;
        let letter = match byte {
            b'"' | b'\\' => byte,
            0x08 => b'b',
            0x0c => b'f',
            b'\n' => b'n',
            b'\r' => b'r',
            b'\t' => b't',
            _ => {
                let low = b"0123456789abcdef"[usize::from(byte & 0xf)];
                out.extend_from_slice(&[b'\\', b'u', b'0', b'0', b'0' + (byte >> 4), low]);
                continue;
            }
        };
        out.extend_from_slice(&[b'\\', letter]);
    }
}

/// Copies the bytes before the first `"`, `\` or control character, and gives the rest.
#[inline(always)]
fn copy_plain<'a>(bytes: &'a [u8], out: &mut Vec<u8>) -> &'a [u8] {
    let length = plain_prefix(bytes);
    super::write::extend(out, bytes, 0..length);
    &bytes[length..]
}

/// Runs between escapes are mostly short, so testing eight bytes in a register beats a vector search.
#[inline(always)]
fn plain_prefix(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word & (ONES * 0x80);
    let (words, rest) = bytes.as_chunks();
    for (position, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        let stops = below(word ^ (ONES * 0x02), 0x21) | below(word ^ (ONES * u64::from(b'\\')), 1);
        if stops != 0 {
            return 8 * position + stops.trailing_zeros() as usize / 8;
        }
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

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn agrees_with_serde_json(text in r#"([\x00-\x23\\a-z]|\PC){0,40}"#) {
            let json = quoted(&text);
            prop_assert_eq!(&json, &serde_json::to_string(&text).unwrap());
            prop_assert_eq!(unescape(json.as_bytes()), &*text);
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
