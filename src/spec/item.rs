//! A value in a spec, whether it was written as JSON or as YAML, with its place in the source.

use std::ops::Range;

use crate::diagnostic::Location;
use crate::json::{Kind, Literal};

#[derive(Clone, Debug)]
pub struct Item {
    pub content: Content,
    pub location: Location,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// Null, a boolean, or a number with the digits that it was written with.
    Scalar(Literal),
    String(Text),
    Array(Vec<Item>),
    Object(Vec<(Text, Item)>),
}

/// A decoded string.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: String,
    pub location: Location,
}

impl Text {
    /// Where some bytes of the value were written, whatever quotes, escapes or folding lie between.
    pub fn locate(&self, bytes: Range<usize>) -> Location {
        todo!()
    }
}

impl Item {
    pub fn kind(&self) -> Kind {
        todo!()
    }

    pub fn as_text(&self) -> Option<&Text> {
        todo!()
    }

    pub fn as_array(&self) -> Option<&[Item]> {
        todo!()
    }

    pub fn as_object(&self) -> Option<&[(Text, Item)]> {
        todo!()
    }

    /// The item as compact JSON, with its digits and the order of its members.
    pub fn to_literal(&self) -> Literal {
        todo!()
    }
}
