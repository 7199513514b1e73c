//! Checks the spelling of numbers, words and strings that hold escapes.

use fearless_simd::{Level, Simd, dispatch};

use super::block::{BLOCK, Block, escaped};
use super::node::Kind;

/// Why bytes were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanError {
    /// They end too soon; more bytes may complete them.
    Incomplete,
    Invalid,
    TooDeep,
}

/// The offset just past what was scanned.
pub(super) type End = Result<usize, ScanError>;

#[inline(always)]
pub(super) fn byte(input: &[u8], at: usize) -> Result<u8, ScanError> {
    input.get(at).copied().ok_or(ScanError::Incomplete)
}

/// The kind and the end of a number or a word.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn scalar(input: &[u8], at: usize) -> Result<(Kind, usize), ScanError> {
    Ok(match byte(input, at)? {
        ..=b'9' => (Kind::Number, number(input, at)?),
        b'f' => (Kind::Boolean, word(input, at, b"false")?),
        b't' => (Kind::Boolean, word(input, at, b"true")?),
        _ => (Kind::Null, word(input, at, b"null")?),
    })
}

#[inline(always)]
fn word<const N: usize>(input: &[u8], at: usize, word: &[u8; N]) -> End {
    let rest = &input[at..];
    match rest.first_chunk() {
        Some(found) if found == word => Ok(at + N),
        None if word.starts_with(rest) => Err(ScanError::Incomplete),
        _ => Err(ScanError::Invalid),
    }
}

#[inline(always)]
fn number(input: &[u8], start: usize) -> End {
    let whole = start + usize::from(byte(input, start)? == b'-');
    let mut at = if byte(input, whole)? == b'0' { whole + 1 } else { digits(input, whole)? };
    if input.get(at) == Some(&b'.') {
        at = digits(input, at + 1)?;
    }
    if let Some(b'e' | b'E') = input.get(at) {
        at = digits(input, at + 1 + usize::from(matches!(byte(input, at + 1)?, b'+' | b'-')))?;
    }
    Ok(at)
}

/// One digit or more. Eight are tested at once, since a loop would mispredict at each number's end.
#[inline(always)]
fn digits(input: &[u8], start: usize) -> End {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    if !byte(input, start)?.is_ascii_digit() {
        return Err(ScanError::Invalid);
    }
    let mut at = start + 1;
    while let Some(&chunk) = input[at..].first_chunk() {
        let values = u64::from_le_bytes(chunk) ^ (ONES * u64::from(b'0'));
        let over_nine = (values.wrapping_add(ONES * (0x80 - 10)) | values) & (ONES * 0x80);
        if over_nine != 0 {
            return Ok(at + over_nine.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    Ok(at + input[at..].iter().take_while(|byte| byte.is_ascii_digit()).count())
}

/// The end of a string, from a place in it that is not in the middle of an escape.
#[inline(never)]
pub(super) fn rest_of_string(level: Level, input: &[u8], at: usize) -> End {
    dispatch!(level, simd => rest_of_string_with(simd, input, at))
}

#[inline(always)]
fn rest_of_string_with<S: Simd>(simd: S, input: &[u8], start: usize) -> End {
    let (mut starts_escaped, mut hex_due) = (false, 0);
    for at in (start..input.len()).step_by(BLOCK) {
        let block = Block::load(simd, &input[at..]);
        let (quotes, backslashes) = (block.equal_to(b'"'), block.equal_to(b'\\'));
        let letters;
        (letters, starts_escaped) = escaped(backslashes, starts_escaped);
        let mut faults = block.within(0, 0x1f);
        let rare_letters = letters & !(quotes | backslashes);
        if rare_letters | hex_due != 0 {
            faults |= rare_letters & !block.any_of(b"/bfnrtu");
            let units = u128::from(letters & block.equal_to(b'u'));
            let due = units << 1 | units << 2 | units << 3 | units << 4 | u128::from(hex_due);
            faults |= due as u64 & !(block.within(b'0', b'9') | Block(block.0 | 0x20).within(b'a', b'f'));
            hex_due = (due >> BLOCK) as u64;
        }
        let stops = faults | (quotes & !letters);
        if stops != 0 {
            let offset = stops.trailing_zeros() as usize;
            byte(input, at + offset)?;
            return if faults >> offset & 1 == 0 { Ok(at + offset + 1) } else { Err(ScanError::Invalid) };
        }
    }
    Err(ScanError::Incomplete)
}
