//! A value in a spec, whether it was written as JSON or as YAML, with its place in the source.

use foldhash::HashSet;

use super::Text;
use crate::diagnostic::{Diagnostics, Location};
use crate::json::{Kind, Literal, printable, quoted};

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

impl Item {
    pub fn kind(&self) -> Kind {
        match &self.content {
            Content::Scalar(literal) => literal.kind(),
            Content::String(_) => Kind::String,
            Content::Array(_) => Kind::Array,
            Content::Object(_) => Kind::Object,
        }
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Content::String(text) = &self.content { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Item]> {
        if let Content::Array(elements) = &self.content { Some(elements) } else { None }
    }

    pub fn as_object(&self) -> Option<&[(Text, Item)]> {
        if let Content::Object(members) = &self.content { Some(members) } else { None }
    }

    /// The member of an object that has this name, even if it is null.
    pub(super) fn member(&self, name: &str) -> Option<&Item> {
        self.as_object()?.iter().find(|(key, _)| key.value == name).map(|(_, value)| value)
    }

    /// Like [`Self::member`], but null is absent, which is how Vanus prints a field that is not set.
    pub(super) fn field(&self, name: &str) -> Option<&Item> {
        self.member(name).filter(|value| value.kind() != Kind::Null)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Text> {
        self.as_object().unwrap_or_default().iter().map(|(key, _)| key)
    }

    /// The item as compact JSON, with its digits and the order of its members.
    pub fn to_literal(&self) -> Literal {
        let mut json = String::new();
        self.write(&mut json);
        Literal::from_compact(json)
    }

    fn write(&self, json: &mut String) {
        match &self.content {
            Content::Scalar(literal) => json.push_str(literal.json()),
            Content::String(text) => json.push_str(&quoted(&text.value)),
            Content::Array(elements) => {
                json.push('[');
                for (index, element) in elements.iter().enumerate() {
                    json.extend((index > 0).then_some(','));
                    element.write(json);
                }
                json.push(']');
            }
            Content::Object(members) => {
                json.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    json.extend((index > 0).then_some(','));
                    json.push_str(&quoted(&key.value));
                    json.push(':');
                    value.write(json);
                }
                json.push('}');
            }
        }
    }
}

/// The keys that one object has had so far.
#[derive(Default)]
pub(super) struct Keys(HashSet<String>);

impl Keys {
    /// Whether the key is new.
    pub fn insert(&mut self, key: &Text) -> bool {
        self.0.insert(key.value.clone())
    }

    /// Adds a key that has to be new, and says whether it was.
    pub fn declare(&mut self, key: &Text, diagnostics: &mut Diagnostics) -> bool {
        let is_new = self.insert(key);
        if !is_new {
            diagnostics
                .error(&key.location, format!("duplicate key `{}`", printable(&key.value)))
                .hint("merge the two, or remove one");
        }
        is_new
    }
}
