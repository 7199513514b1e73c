//! The three types of value, and the implicit casts between them. A cast that fails gives `None`.

use std::borrow::Cow;

/// The value of an attribute or an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar<'a> {
    /// `TRUE` or `FALSE`.
    Boolean(bool),
    /// A signed 32-bit integer.
    Integer(i32),
    /// Text, which is also how URIs and times are held.
    String(Cow<'a, str>),
}

impl<'a> Scalar<'a> {
    pub(super) fn borrowed(&self) -> Scalar<'_> {
        match self {
            Self::String(text) => Scalar::String(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }

    /// An integer is no boolean here: the conformance kit lets only `BOOL` make it one.
    pub(super) fn to_boolean(&self) -> Option<bool> {
        match self {
            Self::Boolean(value) => Some(*value),
            Self::String(text) if text.eq_ignore_ascii_case("true") => Some(true),
            Self::String(text) if text.eq_ignore_ascii_case("false") => Some(false),
            Self::String(_) | Self::Integer(_) => None,
        }
    }

    pub(super) fn to_integer(&self) -> Option<i32> {
        match self {
            Self::Boolean(value) => Some(i32::from(*value)),
            Self::Integer(value) => Some(*value),
            Self::String(text) => text.parse().ok(),
        }
    }

    pub(super) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Boolean(value) => Cow::Borrowed(if value { "true" } else { "false" }),
            Self::Integer(value) => Cow::Owned(value.to_string()),
            Self::String(text) => text,
        }
    }

    /// Whether this value equals `other` once cast to the type of `other`.
    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        Some(match (self, other) {
            (_, Self::Boolean(other)) => self.to_boolean()? == *other,
            (_, Self::Integer(other)) => self.to_integer()? == *other,
            (Self::Integer(value), Self::String(other)) => itoa::Buffer::new().format(*value) == other,
            (_, Self::String(other)) => self.borrowed().into_text() == *other,
        })
    }
}
