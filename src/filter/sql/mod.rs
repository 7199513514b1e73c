//! CloudEvents SQL 1.0, as a test that an event passes or not.
//!
//! Any error keeps an event from passing, so evaluation stops at the first and does not say which it was.

mod evaluate;
mod functions;
mod parse;
mod scalar;
mod tokens;
mod tree;

use std::ops::Range;

pub use scalar::Scalar;

/// A fault in the text of an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SqlError {
    /// The bytes of the expression that are at fault. It is empty where the expression ends too soon.
    pub range: Range<usize>,
    /// The cause, on one line.
    pub message: String,
}

/// A compiled expression.
#[derive(Clone, Debug)]
pub struct Expression {
    root: tree::Node,
    attributes: Vec<String>,
}

impl Expression {
    /// Compiles an expression, checking its syntax and its calls.
    pub fn parse(text: &str) -> Result<Self, SqlError> {
        parse::parse(text)
    }

    /// Whether the expression is true, with no error. `attribute` is asked for names in lower case.
    pub fn passes<'a>(&'a self, attribute: &impl Fn(&str) -> Option<Scalar<'a>>) -> bool {
        matches!(self.root.evaluate(attribute), Some(Scalar::Boolean(true)))
    }

    /// The attributes that the expression names: in lower case, sorted, and each once.
    pub fn attributes(&self) -> &[String] {
        &self.attributes
    }
}

#[cfg(test)]
mod tests;
