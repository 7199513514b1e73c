//! Values that every document of a plan starts with, so that using one copies nothing.

use super::Literal;
use super::node::{Span, Value};

#[derive(Clone, Debug)]
pub struct Constants {
    pub(super) text: Vec<u8>,
}

impl Default for Constants {
    fn default() -> Self {
        Self { text: Value::PRELUDE.to_vec() }
    }
}

impl Constants {
    /// A value that is good in each document made with these constants from now on.
    pub fn add(&mut self, literal: &Literal) -> Value {
        let start = self.text.len();
        self.text.extend_from_slice(literal.json().as_bytes());
        Value::new(literal.kind(), Span::new(start, self.text.len()))
    }

    pub fn json(&self, value: Value) -> &str {
        super::string::as_str(&self.text[value.span().range()])
    }
}
