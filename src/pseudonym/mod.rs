//! Keyed stand-ins for personal data: hashes, and fakes that look real.
//!
//! **The results are a stored format.** Data masked today must join with data masked by any later release,
//! so no method, list or table in this module may change.
//!
//! Text is UTF-8, and numbers are big-endian. A hash is `HMAC-SHA-256(key, text)`. All else starts from
//!
//! ```text
//! digest(label, message) = HMAC-SHA-256(key, 0xFF || label || 0x00 || message)
//! ```
//!
//! No text holds the byte `0xFF`, so no hash reveals a digest. The *seed* is `by`, or else the text.
//! `a`, `b` and `c` are the first three 64-bit words of `digest(label, seed)`, and a list is indexed
//! modulo its length.
//!
//! | Kind | Label | Result |
//! |---|---|---|
//! | `first_name` | `person` | line `a` of `first_names.txt`, counting from 0 |
//! | `last_name` | `person` | line `b` of `last_names.txt` |
//! | `name` | `person` | those two, with a space between |
//! | `email` | `person` | `first.last.c@example.com` in lower case, with `c` as 16 hexadecimal digits |
//! | `phone` | `phone` | `+1-AAA-555-01NN`: `AAA` is `AREA_CODES[a]`, and `NN` is `b` modulo 100 |
//! | a choice | `choice` | the index `a` modulo the number of choices |
//! | `date` | `date` | the date moved by an amount that `a` selects: see `date.rs` |
//! | `shape` | `shape`, `round` | a permutation of the text: see `shape.rs` |
//!
//! The first four share a label so that one seed gives one person. They draw on separate words of it.

mod alphabets;
mod date;
mod person;
mod shape;

use std::fmt::{self, Write};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use person::Person;

use crate::json::{self, Builder, Document, Value};

/// Why a value could not be faked. It never holds the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FakeError {
    /// The text is in none of the known date formats, or names no real day.
    #[error("not a valid date as YYYY-MM-DD, YYYY/MM/DD, YYYYMMDD, DD.MM.YYYY or NN/NN/YYYY")]
    NotADate,
    /// The text holds a character that can be neither replaced nor safely kept.
    #[error("the text has a character from a script that `shape` does not cover")]
    UnknownScript,
    #[error("expected a string or a number, found {0}")]
    Shapeless(json::Kind),
}

/// What a fake looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A given name.
    FirstName,
    /// A family name.
    LastName,
    /// A given name and a family name.
    Name,
    /// A North American number in the range reserved for fiction.
    Phone,
    /// A date within a year of the real one, in the same format.
    Date,
    /// An address at `example.com`.
    Email,
    /// Digits for digits and letters for letters, one-to-one.
    Shape,
}

impl Kind {
    /// The name of each kind in a spec.
    pub const NAMES: &[&str] = &["first_name", "last_name", "name", "phone", "date", "email", "shape"];

    /// The kind that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "first_name" => Self::FirstName,
            "last_name" => Self::LastName,
            "name" => Self::Name,
            "phone" => Self::Phone,
            "date" => Self::Date,
            "email" => Self::Email,
            "shape" => Self::Shape,
            _ => return None,
        })
    }
}

/// The secret that all stand-ins depend on.
#[derive(Clone)]
pub struct Key(Hmac<Sha256>);

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Key").finish_non_exhaustive()
    }
}

impl Key {
    /// Prepares a secret of any length.
    pub fn new(secret: &[u8]) -> Self {
        let Ok(keyed) = Hmac::new_from_slice(secret) else { unreachable!("HMAC takes a key of any length") };
        Self(keyed)
    }

    /// The HMAC-SHA-256 of `text`, in lower-case hexadecimal.
    pub fn hash(&self, text: &str) -> [u8; 64] {
        let digest = finish(self.0.clone().chain_update(text));
        let mut hexadecimal = [0; 64];
        for (pair, byte) in hexadecimal.as_chunks_mut().0.iter_mut().zip(digest) {
            *pair = [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
        }
        hexadecimal
    }

    /// Adds a fake for a value. The `shape` or `date` of a number is a number, and any other fake is a string.
    pub fn fake_value(
        &self,
        kind: Kind,
        document: &Document,
        value: Value,
        by: Option<&str>,
        out: &mut Builder,
    ) -> Result<(), FakeError> {
        let is_number = match (kind, value.kind()) {
            (Kind::Shape | Kind::Date, json::Kind::Number) => true,
            (Kind::Shape, found) if found != json::Kind::String => return Err(FakeError::Shapeless(found)),
            _ => false,
        };
        out.token(!is_number, |out| self.fake(kind, &document.text(value), by, is_number, out))
    }

    /// Writes a fake for `text`, or nothing if it fails. Errors from `out` are ignored.
    fn fake(
        &self,
        kind: Kind,
        text: &str,
        by: Option<&str>,
        is_number: bool,
        out: &mut impl Write,
    ) -> Result<(), FakeError> {
        let draw = |label| self.draw(label, by.unwrap_or(text));
        let person = || Person::new(draw("person"));
        let _ = match kind {
            Kind::FirstName => out.write_str(person().first_name),
            Kind::LastName => out.write_str(person().last_name),
            Kind::Name => person().write_name(out),
            Kind::Email => person().write_email(out),
            Kind::Phone => person::write_phone(draw("phone"), out),
            Kind::Date => return date::write(text, draw("date")[0], is_number, out),
            Kind::Shape => return shape::write(self, text, by.unwrap_or_default(), is_number, out),
        };
        Ok(())
    }

    /// An index below `count` that depends only on the key and `text`. It is 0 if `count` is.
    pub fn choose(&self, text: &str, count: usize) -> usize {
        index(self.draw("choice", text)[0], count)
    }

    /// Starts a digest, ready for its message.
    fn labelled(&self, label: &str) -> Hmac<Sha256> {
        self.0.clone().chain_update([0xFF]).chain_update(label).chain_update([0])
    }

    fn draw(&self, label: &str, seed: &str) -> [u64; 3] {
        let digest = finish(self.labelled(label).chain_update(seed));
        let (words, _) = digest.as_chunks();
        std::array::from_fn(|word| u64::from_be_bytes(words[word]))
    }
}

fn finish(state: Hmac<Sha256>) -> [u8; 32] {
    state.finalize().into_bytes().into()
}

/// Reduces in 64 bits, so that the width of `usize` plays no part.
fn index(word: u64, count: usize) -> usize {
    word.checked_rem(count as u64).unwrap_or(0) as usize
}

#[cfg(test)]
mod tests;
