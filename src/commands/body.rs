//! What the body of a command gets beside its arguments, and what it may end with.

use crate::calendar::Timestamp;
use crate::json::{Builder, Document, Number, Value};
use crate::pseudonym::Key;

/// What commands draw on beside their arguments.
#[derive(Clone, Debug, Default)]
pub struct Ambient {
    pub key: Option<Key>,
    /// The time that `now` gives, if it is pinned.
    pub now: Option<Timestamp>,
    /// The seed of `uuid`, if it is pinned.
    pub seed: Option<u64>,
    pub(super) uuids_made: u64,
}

impl Ambient {
    pub fn new(key: Option<Key>, now: Option<Timestamp>, seed: Option<u64>) -> Self {
        Self { key, now, seed, uuids_made: 0 }
    }
}

/// What the body of a pure command has to work with.
pub struct Context<'a, 'document> {
    pub document: &'document Document,
    pub out: &'a mut Builder,
    pub ambient: &'a mut Ambient,
}

impl Context<'_, '_> {
    /// Gives the pieces as one string.
    #[inline]
    pub fn concatenate<const N: usize>(self, pieces: [&str; N]) {
        self.out.text(|out| pieces.into_iter().for_each(|piece| out.push(piece)));
    }
}

/// What the body of a pure command may end with.
pub trait Product {
    /// Writes itself to `out`, unless it is a value that the document already holds.
    fn deliver(self, out: &mut Builder) -> Option<Value>;
}

/// The body has written to `out` for itself.
impl Product for () {
    fn deliver(self, _: &mut Builder) -> Option<Value> {
        None
    }
}

impl Product for Value {
    fn deliver(self, _: &mut Builder) -> Option<Value> {
        Some(self)
    }
}

/// `None` if the body has written to `out` for itself.
impl Product for Option<Value> {
    fn deliver(self, _: &mut Builder) -> Option<Value> {
        self
    }
}

impl Product for Number {
    fn deliver(self, out: &mut Builder) -> Option<Value> {
        out.number(self);
        None
    }
}

impl Product for &str {
    fn deliver(self, out: &mut Builder) -> Option<Value> {
        out.string(self);
        None
    }
}

/// What the body of an act may end with: the value for its target, or nothing if it has none.
pub trait Proceeds {
    fn into_value(self) -> Value;
}

impl Proceeds for () {
    fn into_value(self) -> Value {
        Value::NULL
    }
}

impl Proceeds for Value {
    fn into_value(self) -> Value {
        self
    }
}
