//! A subscription's filters, which decide whether an event is transformed at all.

mod compile;
mod sql;

use std::borrow::Cow;

use crate::binding::Scope;
use crate::event::Event;
use crate::json::{Kind, Name, Value};
use crate::path::Path;

#[derive(Clone, Debug)]
pub enum Filter {
    Text { subject: Subject, comparison: Comparison, text: String },
    Not(Box<Filter>),
    All(Vec<Filter>),
    Any(Vec<Filter>),
    Sql(sql::Expression),
}

/// What a text filter looks at.
#[derive(Clone, Debug)]
pub enum Subject {
    Attribute(Name<'static>),
    Payload(Path),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Exact,
    Prefix,
    Suffix,
}

impl Filter {
    /// Whether an event that has not yet been edited passes.
    pub fn passes(&self, scope: &mut Scope<'_>) -> bool {
        match self {
            Self::Text { subject, comparison, text } => subject.read(scope).is_some_and(|value| {
                let found = scope.event.document.text(value);
                match comparison {
                    Comparison::Exact => found == *text,
                    Comparison::Prefix => found.starts_with(text),
                    Comparison::Suffix => found.ends_with(text),
                }
            }),
            Self::Not(filter) => !filter.passes(scope),
            Self::All(filters) => filters.iter().all(|filter| filter.passes(scope)),
            Self::Any(filters) => filters.iter().any(|filter| filter.passes(scope)),
            Self::Sql(expression) => expression.passes(&|name| sql_attribute(&scope.event, name)),
        }
    }
}

impl Subject {
    fn read(&self, scope: &mut Scope<'_>) -> Option<Value> {
        match self {
            Self::Attribute(name) => scope.event.attribute(name),
            Self::Payload(path) => {
                let payload = scope.event.decoded_payload()?;
                scope.read_many(payload, &path.segments).filter(|value| value.kind() != Kind::Null)
            }
        }
    }
}

fn sql_attribute<'a>(event: &'a Event, name: &str) -> Option<sql::Scalar<'a>> {
    let value = event.attribute(&Name::ignoring_case(name)).filter(|_| name != "data")?;
    let text: Cow<'a, str> = event.document.text(value);
    Some(match (value.kind(), text.parse()) {
        (Kind::Boolean, _) => sql::Scalar::Boolean(text == "true"),
        (Kind::Number, Ok(integer)) => sql::Scalar::Integer(integer),
        _ => sql::Scalar::String(text),
    })
}
