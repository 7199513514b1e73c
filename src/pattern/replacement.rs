//! Replacement text, whose `$` references are read by the rules of Go's `Regexp.Expand`.

/// Replacement text, split once into literals and references to groups.
///
/// A reference is `$name` or `${name}`, and `$$` is a dollar sign. The name is as long as it can be, so
/// `$1x` means `${1x}`. A group that does not exist, or took no part in the match, expands to nothing.
#[derive(Clone, Debug)]
pub struct Replacement(Vec<Piece>);

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Literal(String),
    Number(usize),
    Name(String),
}

impl Replacement {
    /// Reads a replacement. A `$` that starts no reference stands for itself.
    pub fn new(mut text: &str) -> Self {
        let mut replacement = Self(Vec::new());
        while let Some((literal, rest)) = text.split_once('$') {
            replacement.push_literal(literal);
            if let Some((piece, rest)) = reference(rest) {
                replacement.0.push(piece);
                text = rest;
            } else {
                replacement.push_literal("$");
                text = rest.strip_prefix('$').unwrap_or(rest);
            }
        }
        replacement.push_literal(text);
        replacement
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.0
    }

    /// The whole text, if it refers to no group.
    pub(super) fn as_literal(&self) -> Option<&str> {
        match self.pieces() {
            [Piece::Literal(literal)] => Some(literal),
            _ => None,
        }
    }

    fn push_literal(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Piece::Literal(literal)) => literal.push_str(text),
            _ => self.0.push(Piece::Literal(text.into())),
        }
    }
}

/// Splits a reference off the text that follows a `$`.
fn reference(text: &str) -> Option<(Piece, &str)> {
    let (text, close) = text.strip_prefix('{').map_or((text, ""), |inside| (inside, "}"));
    let length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (name, rest) = text.split_at(length);
    let piece = match name.parse::<u32>() {
        _ if name.is_empty() => return None,
        Ok(number) if name == "0" || !name.starts_with('0') => Piece::Number(number as usize),
        _ => Piece::Name(name.into()),
    };
    Some((piece, rest.strip_prefix(close)?))
}
