//! Attributes: how they are named, and which values each takes.

use super::Event;
use crate::calendar;
use crate::json::{Document, Kind, Name, NodeId, Number, Value};

/// Why an attribute was left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AttributeError {
    #[error("the attribute is read-only")]
    ReadOnly,
    #[error("an event cannot do without the attribute")]
    Required,
    #[error("the attribute takes {0}")]
    Takes(&'static str),
}

/// The name of an attribute, and the rules that come with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    name: Name<'static>,
    class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Required,
    Optional,
    Time,
    Version,
    ContentType,
    Extension,
    /// A name that CloudEvents forbids, but that producers send all the same. Its letter case matters.
    Irregular,
}

impl Attribute {
    pub fn new(name: &str) -> Self {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Self { name: Name::new(name).into_owned(), class: Class::Irregular };
        }
        let name = name.to_ascii_lowercase();
        let class = match name.as_str() {
            "id" | "source" | "type" => Class::Required,
            "subject" | "dataschema" => Class::Optional,
            "time" => Class::Time,
            "specversion" => Class::Version,
            "datacontenttype" => Class::ContentType,
            _ => Class::Extension,
        };
        Self { name: Name::ignoring_case(&name).into_owned(), class }
    }

    #[inline]
    pub fn name(&self) -> &Name<'static> {
        &self.name
    }

    pub fn is_irregular(&self) -> bool {
        self.class == Class::Irregular
    }

    /// Whether it is `data_base64`, which a path can name as if it were an attribute.
    pub fn is_binary_payload(&self) -> bool {
        self.name == *super::DATA_BASE64
    }

    /// Whether Vanus reads it as `""` when it is absent.
    pub fn defaults_to_empty(&self) -> bool {
        matches!(self.class, Class::Optional | Class::ContentType)
    }

    /// Whether it is `subject`, `dataschema` or `time`, for which Vanus always has a place.
    pub fn is_optional(&self) -> bool {
        matches!(self.class, Class::Optional | Class::Time)
    }

    pub fn check_writable(&self) -> Result<(), AttributeError> {
        match self.class {
            Class::Version | Class::ContentType | Class::Irregular => Err(AttributeError::ReadOnly),
            _ => Ok(()),
        }
    }

    pub fn check_removable(&self) -> Result<(), AttributeError> {
        match self.class {
            Class::Required | Class::Version => Err(AttributeError::Required),
            Class::ContentType => Err(AttributeError::ReadOnly),
            _ => Ok(()),
        }
    }

    /// The value as the attribute would hold it, or `None` if writing it removes the attribute.
    pub fn accept(&self, document: &mut Document, value: Value) -> Result<Option<Value>, AttributeError> {
        self.check_writable()?;
        let is_string = value.kind() == Kind::String;
        let (is_valid, wanted) = match self.class {
            Class::Optional if value.is_empty_string() => return Ok(None),
            Class::Optional => (is_string, "a string"),
            Class::Required => (is_string && !value.is_empty_string(), "a string that is not empty"),
            Class::Time => {
                (is_string && calendar::parse_rfc3339(&document.text(value)).is_ok(), "an RFC 3339 time")
            }
            _ if value.kind() == Kind::Number => {
                let integer =
                    document.text(value).parse::<i32>().map_err(|_| AttributeError::Takes(EXTENSION))?;
                return Ok(Some(document.build(|_, out| out.number(Number::Integer(integer.into())))));
            }
            _ => (is_string || value.kind() == Kind::Boolean, EXTENSION),
        };
        if is_valid { Ok(Some(value)) } else { Err(AttributeError::Takes(wanted)) }
    }
}

const EXTENSION: &str = "a string, a boolean or a 32-bit integer";

impl Event {
    /// The attribute's value, unless it is missing or null.
    #[inline]
    pub fn attribute(&self, name: &Name<'_>) -> Option<Value> {
        self.document.unedited(self.find_attribute(name)?).filter(|value| value.kind() != Kind::Null)
    }

    #[inline]
    pub fn find_attribute(&self, name: &Name<'_>) -> Option<NodeId> {
        self.document.peek_member(self.root, name)
    }

    pub fn set_attribute(&mut self, attribute: &Attribute, value: Value) -> Result<(), AttributeError> {
        let accepted = attribute.accept(&mut self.document, value)?;
        self.assign(&attribute.name, accepted);
        Ok(())
    }

    /// Sets an attribute that no member is known to spell.
    pub fn add_attribute(&mut self, attribute: &Attribute, value: Value) -> Result<(), AttributeError> {
        if let Some(value) = attribute.accept(&mut self.document, value)? {
            self.document.append(self.root, Some(&attribute.name), value);
        }
        Ok(())
    }

    /// Says whether there was one to remove.
    pub fn remove_attribute(&mut self, attribute: &Attribute) -> Result<bool, AttributeError> {
        attribute.check_removable()?;
        Ok(self.assign(&attribute.name, None))
    }

    /// Where an attribute is null, makes null of each earlier member that spells its name too.
    pub fn clear_hidden_values(&mut self, attribute: &Attribute) {
        if self.attribute(&attribute.name).is_none() && self.find_attribute(&attribute.name).is_some() {
            self.assign(&attribute.name, Some(Value::NULL));
        }
    }

    /// Sets or removes each member that spells the name, and says whether there was one.
    pub(super) fn assign(&mut self, name: &Name<'_>, value: Option<Value>) -> bool {
        let (document, root) = (&mut self.document, self.root);
        let Some((last, is_only)) = document.last_member(root, name) else {
            if let Some(value) = value {
                document.append(root, Some(name), value);
            }
            return false;
        };
        let assign = |document: &mut Document, member| match value {
            Some(value) => document.set(member, value),
            None => document.remove(member),
        };
        if !is_only {
            document.hidden_members(root, name).into_iter().for_each(|hidden| assign(document, hidden));
        }
        assign(document, last);
        true
    }
}
