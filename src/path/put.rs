//! Writes a value at the end of names and indexes, making the way to it as needed.

use super::select::{Obstacle, element};
use super::{Segment, Selector};
use crate::json::{Document, Kind, Name, NodeId, Value};

/// Says whether it wrote, which it does not if the place `must_be_new` and holds a value. On failure nothing
/// has changed.
pub fn put(
    document: &mut Document,
    node: NodeId,
    steps: &[Segment],
    must_be_new: bool,
    value: Value,
) -> Result<bool, Obstacle> {
    let Some((step, rest)) = steps.split_first() else {
        let is_free = !must_be_new || document.kind(node) == Kind::Null;
        if is_free {
            document.set(node, value);
        }
        return Ok(is_free);
    };
    match (step.singular(), document.kind(node)) {
        (Some(Selector::Name(name)), Kind::Object) => {
            document.unfold_object(node);
            let Some((last, is_only)) = document.last_member(node, name) else {
                return append(document, node, Some(name), rest, value);
            };
            let is_written = put(document, last, rest, must_be_new, value)?;
            if is_written && !is_only {
                put_in_hidden(document, node, name, rest, value);
            }
            Ok(is_written)
        }
        (Some(&Selector::Index(index)), Kind::Array) => match element(document, node, index) {
            Some(element) => put(document, element, rest, must_be_new, value),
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
            if document.breach().is_some() { Ok(true) } else { put(document, node, steps, false, value) }
        }
        (Some(Selector::Index(_)), other) => Err(Obstacle::NotAnArray(other)),
        (_, other) => Err(Obstacle::NotAnObject(other)),
    }
}

/// Writes under each member that a later one of its name hides. No reader sees them, so they need not have room.
#[cold]
fn put_in_hidden(document: &mut Document, object: NodeId, name: &Name<'_>, steps: &[Segment], value: Value) {
    for hidden in document.hidden_members(object, name) {
        _ = put(document, hidden, steps, false, value);
    }
}

fn append(
    document: &mut Document,
    container: NodeId,
    name: Option<&Name<'_>>,
    steps: &[Segment],
    value: Value,
) -> Result<bool, Obstacle> {
    check_creatable(steps)?;
    let child = document.append(container, name, if steps.is_empty() { value } else { Value::NULL });
    if steps.is_empty() { Ok(true) } else { put(document, child, steps, false, value) }
}

fn check_creatable(steps: &[Segment]) -> Result<(), Obstacle> {
    let counts_back = |step: &Segment| matches!(step.singular(), Some(Selector::Index(..0)));
    if steps.iter().any(counts_back) { Err(Obstacle::BeforeStart) } else { Ok(()) }
}
