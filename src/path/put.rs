//! Writes a value at the end of names and indexes, making the way to it as needed.

use super::select::{Obstacle, element};
use super::{Segment, Selector};
use crate::json::{Document, Kind, NodeId, Value};

/// On failure nothing has changed.
pub fn put(document: &mut Document, node: NodeId, steps: &[Segment], value: Value) -> Result<(), Obstacle> {
    let Some((step, rest)) = steps.split_first() else {
        document.set(node, value);
        return Ok(());
    };
    match (step.singular(), document.kind(node)) {
        (Some(Selector::Name(name)), Kind::Object) => match document.member(node, name) {
            Some(last) => {
                put(document, last, rest, value)?;
                for position in 0..document.children(node).len() {
                    let hidden = document.children(node)[position];
                    if hidden != last && document.is_named(hidden, name) {
                        // No reader sees this duplicate, so it need not have room for the value.
                        _ = put(document, hidden, rest, value);
                    }
                }
                Ok(())
            }
            None => append(document, node, Some(name), rest, value),
        },
        (Some(&Selector::Index(index)), Kind::Array) => match element(document, node, index) {
            Some(element) => put(document, element, rest, value),
            None => {
                check_creatable(steps)?;
                for _ in document.children(node).len()..index as usize {
                    document.append(node, None, Value::NULL);
                }
                append(document, node, None, rest, value)
            }
        },
        (selector, Kind::Null) => {
            check_creatable(steps)?;
            let is_index = matches!(selector, Some(Selector::Index(_)));
            document.set(node, if is_index { Value::EMPTY_ARRAY } else { Value::EMPTY_OBJECT });
            // Past a limit the document ignores edits, and the event will be rejected.
            if document.breach().is_some() { Ok(()) } else { put(document, node, steps, value) }
        }
        (Some(Selector::Index(_)), other) => Err(Obstacle::NotAnArray(other)),
        (_, other) => Err(Obstacle::NotAnObject(other)),
    }
}

fn append(
    document: &mut Document,
    container: NodeId,
    name: Option<&str>,
    steps: &[Segment],
    value: Value,
) -> Result<(), Obstacle> {
    check_creatable(steps)?;
    let child = document.append(container, name, if steps.is_empty() { value } else { Value::NULL });
    if steps.is_empty() { Ok(()) } else { put(document, child, steps, value) }
}

fn check_creatable(steps: &[Segment]) -> Result<(), Obstacle> {
    let counts_back = |step: &Segment| matches!(step.singular(), Some(Selector::Index(..0)));
    if steps.iter().any(counts_back) { Err(Obstacle::BeforeStart) } else { Ok(()) }
}
