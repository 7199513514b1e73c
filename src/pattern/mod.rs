//! Regular expressions in Go's (RE2) syntax, run by the `regex` crate.

mod replacement;
mod syntax;

use std::ops::Range;

use regex::{Match, Regex, RegexBuilder};

use replacement::Piece;
pub use replacement::Replacement;

/// The `regex` crate's default is too small for a pattern as ordinary as `\pL{1,255}`.
const SIZE_LIMIT: usize = 64 << 20;

/// In the `regex` crate's own syntax, where `\w` covers every script.
const EMAIL: &str = r#"(?x)
    (?: [\w%+-] [\w%+.'’-]* | "[^"@\n]{1,64}" )
    @
    (?: (?: [\w-]+ \. )+ \pL (?: [\w-]* \w )? | \[ (?: IPv6: )? [0-9A-Fa-f:.]+ \] )
"#;

/// Why a regular expression was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PatternError(String);

impl From<regex::Error> for PatternError {
    fn from(error: regex::Error) -> Self {
        let regex::Error::Syntax(report) = error else { return Self("the pattern is too large".into()) };
        // The lines above the cause quote the translated pattern, which its author would not recognise.
        let cause = report.lines().last().unwrap_or_default();
        Self(cause.trim_start_matches("error: ").to_lowercase())
    }
}

/// A compiled regular expression.
#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    /// Each named group with its number. Go lets a name repeat or start with a digit; `regex` does not.
    names: Vec<(String, usize)>,
}

impl Pattern {
    /// Compiles a pattern written in Go's syntax.
    pub fn new(pattern: &str) -> Result<Self, PatternError> {
        let (translated, names) = syntax::translate(pattern)?;
        Ok(Self { regex: RegexBuilder::new(&translated).size_limit(SIZE_LIMIT).build()?, names })
    }

    /// The pattern for email addresses in free text, which leaves the punctuation around them alone.
    pub fn email() -> Result<Self, PatternError> {
        Ok(Self { regex: Regex::new(EMAIL)?, names: Vec::new() })
    }

    /// Whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// Where each match lies.
    pub fn matches(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.regex.find_iter(text).map(|found| found.range())
    }

    /// Hands `out` the pieces of `text` with every match replaced, and group references expanded.
    pub fn replace(&self, text: &str, replacement: &Replacement, out: impl FnMut(&str)) {
        if let Some(literal) = replacement.as_literal() {
            return self.replace_literally(text, literal, out);
        }
        let mut groups = None;
        self.splice(text, out, |found, out| {
            let groups = groups.get_or_insert_with(|| self.regex.capture_locations());
            self.regex.captures_read_at(groups, text, found.start());
            let group = |number| groups.get(number).and_then(|(start, end)| text.get(start..end));
            for piece in replacement.pieces() {
                let expanded = match piece {
                    Piece::Literal(literal) => Some(literal.as_str()),
                    Piece::Number(number) => group(*number),
                    Piece::Name(name) => self.groups_named(name).find_map(group),
                };
                out(expanded.unwrap_or_default());
            }
        });
    }

    /// Hands `out` the pieces of `text` with every match replaced by `replacement` as it stands.
    pub fn replace_literally(&self, text: &str, replacement: &str, out: impl FnMut(&str)) {
        self.splice(text, out, |_, out| out(replacement));
    }

    /// Like Go, `find_iter` passes over an empty match that touches the match before it.
    fn splice<Out: FnMut(&str)>(&self, text: &str, mut out: Out, mut fill: impl FnMut(Match, &mut Out)) {
        let mut copied = 0;
        for found in self.regex.find_iter(text) {
            out(&text[copied..found.start()]);
            fill(found, &mut out);
            copied = found.end();
        }
        out(&text[copied..]);
    }

    fn groups_named(&self, wanted: &str) -> impl Iterator<Item = usize> {
        self.names.iter().filter(move |(name, _)| name == wanted).map(|&(_, number)| number)
    }
}

#[cfg(test)]
mod tests;
