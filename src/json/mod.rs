//! JSON that keeps its bytes: a scanner, an editable document over its spans, and writers.

mod bitmap;
mod block;
mod builder;
mod constants;
mod diff;
mod document;
mod edit;
mod embedded;
mod members;
mod name;
mod node;
mod number;
mod pretty;
mod reach;
mod runs;
mod scan;
mod stops;
mod string;
#[cfg(test)]
mod tests;
mod token;
mod write;

pub use builder::{Builder, StringBuilder};
pub use constants::Constants;
pub use diff::{Change, differences};
pub use document::{Breach, Document, Mark};
pub use embedded::{Encoding, decode_base64};
pub use name::Name;
pub use node::{Kind, NodeId, Value};
pub use number::{Number, round_decimal};
pub use pretty::Style;
pub use scan::Input;
pub use stops::Stops;
pub use string::{printable, quoted, unescape};
pub use token::ScanError;

/// How deep containers may nest in an event, JSON held in strings included.
pub const MAX_DEPTH: usize = 512;

/// One JSON value that belongs to no document, such as a constant from a spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal(String);

impl Literal {
    /// Wraps text that the caller knows to be one valid value with no space between its tokens.
    pub fn from_compact(json: impl Into<String>) -> Self {
        Self(json.into())
    }

    /// The value that the text is, if it is exactly one, less the space between its tokens.
    pub fn parse(json: &str) -> Option<Self> {
        let (mut document, mut compact) = (Document::new(Document::MAX_LIMIT), Vec::new());
        let root = document.parse(json.as_bytes())?;
        document.write(root, &mut compact, usize::MAX).then(|| Self(string::as_str(&compact).to_owned()))
    }

    pub fn string(text: &str) -> Self {
        Self(quoted(text))
    }

    pub fn json(&self) -> &str {
        &self.0
    }

    pub fn kind(&self) -> Kind {
        Kind::of(self.0.as_bytes())
    }

    /// The members of an object with their names, or the elements of an array with empty ones.
    pub fn children(&self) -> Vec<(String, Self)> {
        let mut document = Document::new(Document::MAX_LIMIT);
        let Some(root) = document.parse(self.0.as_bytes()) else { return Vec::new() };
        let child =
            |&id| Some((document.name(id).into(), Self(document.json_text(document.unedited(id)?).into())));
        document.children(root).iter().filter_map(child).collect()
    }

    /// The value converted to text.
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        document::text_of(self.0.as_bytes())
    }
}

/// The JSONPath of the member `name` under `parent`, safe to show on a terminal.
pub fn member_path(parent: &str, name: &str) -> String {
    if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        format!("{parent}.{name}")
    } else {
        format!("{parent}['{}']", printable(&name.replace('\\', "\\\\").replace('\'', "\\'")))
    }
}
