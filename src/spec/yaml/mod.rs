//! YAML text to an [`Item`]: first to a graph in which aliases cost nothing, then to the tree it stands for.

mod graph;

use std::sync::Arc;

use graph::{Node, Shape};

use super::item::Keys;
use super::{Content, Item, Text};
use crate::diagnostic::{Diagnostics, Source};

const QUOTE_IT: &str = "put text in quotes if it starts with `@` or `*`, or holds `: `, a bracket or a brace";

/// Reads the source from the offset `start`.
pub(super) fn parse(source: &Arc<Source>, start: usize, diagnostics: &mut Diagnostics) -> Option<Item> {
    let root = graph::compose(source, start, diagnostics)?;
    Some(expand(&root, diagnostics))
}

fn expand(node: &Node, diagnostics: &mut Diagnostics) -> Item {
    let content = match &node.shape {
        Shape::Scalar { literal: Some(literal), .. } => Content::Scalar(literal.clone()),
        Shape::Scalar { text, .. } => Content::String(text.clone()),
        Shape::Sequence(nodes) => {
            Content::Array(nodes.iter().map(|node| expand(node, diagnostics)).collect())
        }
        Shape::Mapping(entries) => Content::Object(members(entries.as_chunks().0, diagnostics)),
    };
    Item { content, location: node.location.clone() }
}

/// A mapping's own keys win over merged ones, and earlier merges over later ones.
fn members(entries: &[[graph::Shared; 2]], diagnostics: &mut Diagnostics) -> Vec<(Text, Item)> {
    let mut keys = Keys::default();
    let mut declared = Vec::new();
    for [key, value] in entries {
        if let Shape::Scalar { text, is_merge, .. } = &key.shape {
            if keys.declare(text, diagnostics) {
                declared.push((text, *is_merge, expand(value, diagnostics)));
            }
        } else {
            diagnostics.error(&key.location, "a key must be a string").hint(QUOTE_IT);
        }
    }
    let mut members = Vec::new();
    for (key, is_merge, value) in declared {
        if is_merge {
            members.extend(merged(value, diagnostics).into_iter().filter(|(key, _)| keys.insert(key)));
        } else {
            members.push((key.clone(), value));
        }
    }
    members
}

/// The members that the value of a `<<` key brings in.
fn merged(value: Item, diagnostics: &mut Diagnostics) -> Vec<(Text, Item)> {
    match value.content {
        Content::Object(members) => members,
        Content::Array(values) => values.into_iter().flat_map(|value| merged(value, diagnostics)).collect(),
        Content::Scalar(_) | Content::String(_) => {
            diagnostics.error(&value.location, format!("`<<` merges objects, not {}", value.kind()));
            Vec::new()
        }
    }
}
