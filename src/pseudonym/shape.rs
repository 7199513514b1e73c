//! A keyed permutation of the texts that share a shape, built as a Feistel network over mixed radixes.
//!
//! 1. Each character is kept, or belongs to an alphabet (see `alphabets.rs`). Each of the latter becomes a
//!    *cell*, whose value is its position in the alphabet and whose radix is the alphabet's size.
//! 2. A JSON number, and any text of ASCII digits after an optional `-`, has more rules. Its exponent is
//!    kept, and so are a first digit of 0 and the zeros that end a fraction. A first digit that is not 0,
//!    and the last such digit of a fraction, use the alphabet `1` to `9`. So `"42"` and `42` agree.
//! 3. The *outline* is the text with each cell's character replaced by the first of its alphabet, and
//!    `context = digest("shape", by || 0xFF || outline)`, where an absent `by` is empty.
//! 4. Of `n` cells, the first `n / 2`, rounded down, are the left half. Rounds 0 to 9 change the left half
//!    when even and the right when odd. A round's first block is `digest("round", context || round || other)`,
//!    where `round` is one byte and `other` is the other half's values, in 16 bits each. Each further block
//!    is the SHA-256 of the one before. Each cell adds the next 32-bit word of the blocks, modulo its radix.
//! 5. A lone cell gets a second, of value 0 and radix 4, and step 4 is repeated until that is 0 again.
//!    With an empty half, the network would only rotate the alphabet.

use std::fmt::Write;
use std::ops::Range;

use hmac::Mac;
use sha2::{Digest, Sha256};

use super::alphabets::{self, Alphabet, NONZERO_DIGITS};
use super::{FakeError, Key, finish};

const ROUNDS: u8 = 10;
/// Texts shorter than this need no allocation.
const CELLS_ON_STACK: usize = 128;

#[derive(Clone, Copy, Default)]
struct Cell {
    value: u16,
    radix: u16,
}

pub(super) fn write(
    key: &Key,
    text: &str,
    by: &str,
    is_number: bool,
    out: &mut impl Write,
) -> Result<(), FakeError> {
    let number = (is_number || is_integer(text)).then(|| Number::new(text));
    let place = |offset, character| match &number {
        Some(number) => Ok(number.place(offset, character)),
        None => alphabets::place(character),
    };

    let cells: &mut [Cell] = if text.len() < CELLS_ON_STACK {
        &mut [Cell::default(); CELLS_ON_STACK]
    } else {
        &mut vec![Cell::default(); text.len()]
    };
    let mut count = 0;
    let mut context = key.labelled("shape").chain_update(by).chain_update([0xFF]);
    for (offset, mut character) in text.char_indices() {
        if let Some((alphabet, value)) = place(offset, character)? {
            cells[count] = Cell { value, radix: alphabet.size() };
            count += 1;
            character = alphabet.character(0);
        }
        context.update(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
    let cells = &mut cells[..count];
    permute(key, &finish(context), cells);

    let mut values = cells.iter().map(|cell| cell.value);
    for (offset, character) in text.char_indices() {
        let replaced =
            place(offset, character)?.and_then(|(alphabet, _)| Some(alphabet.character(values.next()?)));
        let _ = out.write_char(replaced.unwrap_or(character));
    }
    Ok(())
}

fn permute(key: &Key, context: &[u8; 32], cells: &mut [Cell]) {
    let [lone] = cells else { return run_rounds(key, context, cells) };
    let mut pair = [*lone, Cell { value: 0, radix: 4 }];
    // This ends, since a permutation's cycle leads back to its start.
    run_rounds(key, context, &mut pair);
    while pair[1].value != 0 {
        run_rounds(key, context, &mut pair);
    }
    *lone = pair[0];
}

fn run_rounds(key: &Key, context: &[u8; 32], cells: &mut [Cell]) {
    let start = key.labelled("round").chain_update(context);
    let (mut changed, mut other) = cells.split_at_mut(cells.len() / 2);
    for round in 0..ROUNDS {
        let mut state = start.clone().chain_update([round]);
        other.iter().for_each(|cell| state.update(&cell.value.to_be_bytes()));
        let mut block = finish(state);
        for (index, cells) in changed.chunks_mut(block.len() / 4).enumerate() {
            if index > 0 {
                block = Sha256::digest(block).into();
            }
            for (cell, &word) in cells.iter_mut().zip(block.as_chunks().0) {
                let sum = u64::from(cell.value) + u64::from(u32::from_be_bytes(word));
                cell.value = (sum % u64::from(cell.radix)) as u16;
            }
        }
        std::mem::swap(&mut changed, &mut other);
    }
}

fn is_integer(text: &str) -> bool {
    text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit())
}

/// Which digits of a number may change, so that the result is a number of the same form.
struct Number {
    /// From the first digit to the last that may change.
    digits: Range<usize>,
    has_fraction: bool,
}

impl Number {
    fn new(text: &str) -> Self {
        let mantissa = text.split(['e', 'E']).next().unwrap_or(text);
        let has_fraction = mantissa.contains('.');
        let significant = if has_fraction { mantissa.trim_end_matches('0') } else { mantissa };
        Self { digits: usize::from(text.starts_with('-'))..significant.len(), has_fraction }
    }

    fn place(&self, offset: usize, character: char) -> Option<(Alphabet, u16)> {
        let is_edge = offset == self.digits.start || (self.has_fraction && offset + 1 == self.digits.end);
        let alphabet = if is_edge { NONZERO_DIGITS } else { alphabets::DIGITS };
        self.digits.contains(&offset).then_some((alphabet, alphabet.position(character)?))
    }
}
