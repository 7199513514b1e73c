//! Finds the one transformer inside whatever wraps it: a subscription, a published template, or an array.

use super::transformer::{self, report_kind, report_unknown_key};
use super::{Content, Item, Spec};
use crate::diagnostic::{Diagnostics, closest};
use crate::json::{Kind, printable};

const WRAPPER_KEYS: [&str; 3] = ["filters", "transformer", "processors"];
/// Keys by which a subscription that has no transformer is told from a misspelt spec.
const SUBSCRIPTION_KEYS: [&str; 9] =
    ["id", "name", "description", "sink", "source", "protocol", "config", "eventbus", "eventbus_id"];

pub(super) fn read(root: &Item, spec: &mut Spec, diagnostics: &mut Diagnostics) {
    let mut found = Vec::new();
    if unwrap(root, &mut found, diagnostics).is_none() {
        return;
    }
    match found[..] {
        [only] if is_subscription(only) => read_subscription(only, spec, diagnostics),
        [only] => transformer::read(only, &WRAPPER_KEYS, spec, diagnostics),
        [] => {
            diagnostics.error(&root.location, "this holds no transformer");
        }
        [_, second, ..] => {
            diagnostics
                .error(
                    &second.location,
                    format!("this spec holds {} transformers, and only one can run", found.len()),
                )
                .hint("give each its own file");
        }
    }
}

/// Collects each object that is a transformer or a subscription, unless something else is met.
fn unwrap<'a>(item: &'a Item, found: &mut Vec<&'a Item>, diagnostics: &mut Diagnostics) -> Option<()> {
    match (&item.content, item.field("processors")) {
        (Content::Array(elements), _) if elements.first().is_some_and(starts_pipeline) => {
            diagnostics
                .error(&item.location, "a spec is an object, not a list of commands")
                .hint(r#"write it as `{"pipeline": [["delete", "$.data.x"], ...]}`"#);
            None
        }
        (Content::Array(elements), _) => {
            elements.iter().try_for_each(|element| unwrap(element, found, diagnostics))
        }
        (Content::Object(_), Some(processors)) => {
            warn_of_ignored(item, &["processors"], diagnostics);
            unwrap(processors, found, diagnostics)
        }
        (Content::Object(_), None) => {
            found.push(item);
            Some(())
        }
        _ => {
            report_kind(item, "a spec", "an object", diagnostics);
            None
        }
    }
}

fn starts_pipeline(first: &Item) -> bool {
    let name = first.as_array().and_then(<[Item]>::first).unwrap_or(first);
    name.kind() == Kind::String || first.member("command").is_some()
}

fn is_subscription(object: &Item) -> bool {
    let has = |key: &str| object.member(key).is_some();
    let is_transformer = transformer::KEYS.iter().any(|key| object.field(key).is_some());
    let has_foreign_keys = SUBSCRIPTION_KEYS.into_iter().any(has) && (has("filters") || has("sink"));
    object.field("transformer").is_some() || !is_transformer && (has("transformer") || has_foreign_keys)
}

fn read_subscription(subscription: &Item, spec: &mut Spec, diagnostics: &mut Diagnostics) {
    transformer::read_filters(subscription, spec, diagnostics);
    match subscription.field("transformer") {
        Some(transformer) if transformer.kind() == Kind::Object => {
            warn_of_ignored(subscription, &["filters", "transformer"], diagnostics);
            transformer::read(transformer, &["filters"], spec, diagnostics);
        }
        Some(other) => report_kind(other, "`transformer`", "an object", diagnostics),
        // Ignoring a misspelt key here would let every event through untransformed.
        None => {
            for key in subscription.keys() {
                if closest(&key.value, meaningful_keys()).is_some_and(|meant| meant != key.value) {
                    report_unknown_key(key, &meaningful_keys().collect::<Vec<_>>(), diagnostics);
                }
            }
        }
    }
}

/// A wrapper may have any other keys, but one that looks like part of a spec was probably meant to act.
fn warn_of_ignored(wrapper: &Item, used: &[&str], diagnostics: &mut Diagnostics) {
    for (key, value) in wrapper.as_object().unwrap_or_default() {
        if let Some(meant) = closest(&key.value, meaningful_keys())
            && !used.contains(&&*key.value)
            && value.kind() != Kind::Null
        {
            let warning =
                diagnostics.warning(&key.location, format!("`{}` is ignored here", printable(&key.value)));
            if used.contains(&meant) {
                warning.suggest(&key.value, [meant]);
            } else if let Some(inner) = used.last() {
                warning.hint(format!("`{meant}` belongs inside `{inner}`"));
            }
        }
    }
}

fn meaningful_keys() -> impl Iterator<Item = &'static str> {
    transformer::KEYS.into_iter().chain(WRAPPER_KEYS)
}
