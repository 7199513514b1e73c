//! The characters that `shape` exchanges for one another, and those that it keeps.
//!
//! Both are fixed tables rather than Unicode properties, which grow with each version. A character in
//! neither is an error, since it may be a letter, and a letter must not survive.

use std::ops::RangeInclusive;

use super::FakeError;

/// Characters that stand in for each other, in order, as runs of `(first, last, step)`.
///
/// A step of 2 picks one letter case from a block in which the cases alternate.
#[derive(Clone, Copy)]
pub(super) struct Alphabet(&'static [(u16, u16, u16)]);

pub(super) const DIGITS: Alphabet = Alphabet(&[(0x30, 0x39, 1)]);
pub(super) const NONZERO_DIGITS: Alphabet = Alphabet(&[(0x31, 0x39, 1)]);

#[rustfmt::skip]
const ALPHABETS: &[Alphabet] = &[
    // ASCII: digits, lower case, upper case.
    DIGITS,
    Alphabet(&[(0x61, 0x7A, 1)]),
    Alphabet(&[(0x41, 0x5A, 1)]),
    // Latin-1, apart so that a text which fits that encoding still does: lower, upper, numerals.
    Alphabet(&[(0xAA, 0xAA, 1), (0xB5, 0xB5, 1), (0xBA, 0xBA, 1), (0xDF, 0xF6, 1), (0xF8, 0xFF, 1)]),
    Alphabet(&[(0xC0, 0xD6, 1), (0xD8, 0xDE, 1)]),
    Alphabet(&[(0xB2, 0xB3, 1), (0xB9, 0xB9, 1), (0xBC, 0xBE, 1)]),
    // Further Latin: lower, upper, combining accents.
    Alphabet(&[
        (0x101, 0x137, 2), (0x138, 0x148, 2), (0x149, 0x177, 2), (0x17A, 0x17E, 2), (0x17F, 0x17F, 1),
        (0x1A1, 0x1A1, 1), (0x1B0, 0x1B0, 1), (0x1CE, 0x1DC, 2), (0x219, 0x21B, 2), (0x259, 0x259, 1),
        (0x1E01, 0x1E95, 2), (0x1EA1, 0x1EF9, 2),
    ]),
    Alphabet(&[
        (0x100, 0x136, 2), (0x139, 0x147, 2), (0x14A, 0x178, 2), (0x179, 0x17D, 2), (0x18F, 0x18F, 1),
        (0x1A0, 0x1A0, 1), (0x1AF, 0x1AF, 1), (0x1CD, 0x1DB, 2), (0x218, 0x21A, 2),
        (0x1E00, 0x1E94, 2), (0x1E9E, 0x1EF8, 2),
    ]),
    Alphabet(&[(0x300, 0x331, 1)]),
    // Greek: lower, upper.
    Alphabet(&[(0x390, 0x390, 1), (0x3AC, 0x3CE, 1)]),
    Alphabet(&[
        (0x386, 0x388, 2), (0x389, 0x38A, 1), (0x38C, 0x38E, 2), (0x38F, 0x391, 2), (0x392, 0x3A1, 1),
        (0x3A3, 0x3AB, 1),
    ]),
    // Cyrillic: lower and upper of the basic letters, then of the rest.
    Alphabet(&[(0x430, 0x44F, 1)]),
    Alphabet(&[(0x410, 0x42F, 1)]),
    Alphabet(&[(0x450, 0x45F, 1), (0x491, 0x4BF, 2), (0x4D1, 0x4F9, 2)]),
    Alphabet(&[(0x400, 0x40F, 1), (0x490, 0x4BE, 2), (0x4D0, 0x4F8, 2)]),
    // Armenian lower and upper, Georgian, Hebrew.
    Alphabet(&[(0x561, 0x587, 1)]),
    Alphabet(&[(0x531, 0x556, 1)]),
    Alphabet(&[(0x10D0, 0x10F0, 1)]),
    Alphabet(&[(0x5D0, 0x5EA, 1)]),
    // Arabic: letters, further letters, vowel signs, digits, Persian digits.
    Alphabet(&[(0x621, 0x63A, 1), (0x641, 0x64A, 1)]),
    Alphabet(&[(0x671, 0x6D3, 1)]),
    Alphabet(&[(0x64B, 0x652, 1)]),
    Alphabet(&[(0x660, 0x669, 1)]),
    Alphabet(&[(0x6F0, 0x6F9, 1)]),
    // Devanagari: letters, signs, digits.
    Alphabet(&[(0x905, 0x939, 1), (0x958, 0x961, 1)]),
    Alphabet(&[(0x901, 0x903, 1), (0x93C, 0x93C, 1), (0x93E, 0x94D, 1)]),
    Alphabet(&[(0x966, 0x96F, 1)]),
    // Bengali: letters, signs, digits.
    Alphabet(&[
        (0x985, 0x98C, 1), (0x98F, 0x990, 1), (0x993, 0x9A8, 1), (0x9AA, 0x9B0, 1), (0x9B2, 0x9B2, 1),
        (0x9B6, 0x9B9, 1), (0x9CE, 0x9CE, 1), (0x9DC, 0x9DD, 1), (0x9DF, 0x9DF, 1),
    ]),
    Alphabet(&[(0x981, 0x983, 1), (0x9BC, 0x9BC, 1), (0x9BE, 0x9C4, 1), (0x9C7, 0x9C8, 1), (0x9CB, 0x9CD, 1)]),
    Alphabet(&[(0x9E6, 0x9EF, 1)]),
    // Thai: consonants, vowels and signs, digits.
    Alphabet(&[(0xE01, 0xE2E, 1)]),
    Alphabet(&[(0xE2F, 0xE3A, 1), (0xE40, 0xE4E, 1)]),
    Alphabet(&[(0xE50, 0xE59, 1)]),
    // Hiragana, katakana, half-width katakana, Han, Hangul.
    Alphabet(&[(0x3041, 0x3096, 1)]),
    Alphabet(&[(0x30A1, 0x30FA, 1), (0x30FC, 0x30FC, 1)]),
    Alphabet(&[(0xFF66, 0xFF9F, 1)]),
    Alphabet(&[(0x3005, 0x3007, 1), (0x4E00, 0x9FA5, 1)]),
    Alphabet(&[(0xAC00, 0xD7A3, 1)]),
    // Full-width: digits, lower, upper.
    Alphabet(&[(0xFF10, 0xFF19, 1)]),
    Alphabet(&[(0xFF41, 0xFF5A, 1)]),
    Alphabet(&[(0xFF21, 0xFF3A, 1)]),
];

/// Spaces, punctuation, symbols and emoji. A character that an alphabet holds is not kept.
#[rustfmt::skip]
const KEPT: &[RangeInclusive<u32>] = &[
    0..=0xFF, 0x5BE..=0x5BE, 0x5F3..=0x5F4, 0x60C..=0x60C, 0x61B..=0x61F, 0x66A..=0x66D, 0x6D4..=0x6D4,
    0x964..=0x965, 0xE3F..=0xE3F, 0x2000..=0x206F, 0x20A0..=0x20C0, 0x2116..=0x2117, 0x2120..=0x2122,
    0x2190..=0x23FF, 0x2500..=0x2775, 0x2794..=0x27FF, 0x2900..=0x2BFF, 0x3000..=0x3004, 0x3008..=0x3020,
    0x30FB..=0x30FB, 0xFE00..=0xFE0F, 0xFEFF..=0xFF65, 0xFFE0..=0xFFE6, 0xFFFD..=0xFFFD, 0x1F1E6..=0x1F1FF,
    0x1F300..=0x1FAFF,
];

/// The alphabet that holds `character` and its position there, or `None` if it is kept.
pub(super) fn place(character: char) -> Result<Option<(Alphabet, u16)>, FakeError> {
    // Spares the commonest kept characters a search of every alphabet.
    if character.is_ascii() && !character.is_ascii_alphanumeric() {
        return Ok(None);
    }
    let place = ALPHABETS.iter().find_map(|&alphabet| Some((alphabet, alphabet.position(character)?)));
    let is_known = place.is_some() || KEPT.iter().any(|kept| kept.contains(&character.into()));
    is_known.then_some(place).ok_or(FakeError::UnknownScript)
}

impl Alphabet {
    pub(super) fn size(self) -> u16 {
        self.0.iter().map(length).sum()
    }

    pub(super) fn position(self, character: char) -> Option<u16> {
        let code = u16::try_from(character).ok()?;
        let mut before = 0;
        for run @ &(first, last, step) in self.0 {
            if (first..=last).contains(&code) && (code - first).is_multiple_of(step) {
                return Some(before + (code - first) / step);
            }
            before += length(run);
        }
        None
    }

    /// The character at a position below [`Self::size`].
    pub(super) fn character(self, mut position: u16) -> char {
        let code =
            self.0.iter().find_map(|run @ &(first, _, step)| match position.checked_sub(length(run)) {
                Some(beyond) => {
                    position = beyond;
                    None
                }
                None => char::from_u32((first + position * step).into()),
            });
        code.unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}

fn length(&(first, last, step): &(u16, u16, u16)) -> u16 {
    (last - first) / step + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alphabets_are_disjoint_and_each_of_one_class() {
        let class = |c: char| (c.is_lowercase(), c.is_uppercase(), c.is_numeric() && !c.is_alphabetic());
        for alphabet in ALPHABETS {
            for position in 0..alphabet.size() {
                let character = alphabet.character(position);
                let (found, found_at) = place(character).unwrap().unwrap();
                assert_eq!((found.0, found_at), (alphabet.0, position), "{character:?}");
                assert_eq!(class(character), class(alphabet.character(0)), "{character:?}");
            }
        }
    }

    #[test]
    fn no_letter_or_digit_is_kept() {
        for character in KEPT.iter().cloned().flatten().filter_map(char::from_u32) {
            assert!(!character.is_alphanumeric() || place(character).unwrap().is_some(), "{character:?}");
        }
    }
}
