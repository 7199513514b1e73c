//! The paths that Vanus takes otherwise. It has one parser for reading, one for writing and one for templates.

use crate::commands::Role;
use crate::json::printable;
use crate::path::{Path, Root, Segment, Selector};

const LONGEST_ATTRIBUTE: usize = 20;

/// The first difference that an argument or a definition meets.
pub fn in_argument(path: &Path, role: Role) -> Option<String> {
    let difference = spelling(path, role).or_else(|| match &path.root {
        Root::Attribute(attribute) => on_attribute(attribute.name(), attribute.is_optional(), role),
        _ => on_payload(path, role),
    });
    difference.map(|difference| difference.replace("PATH", &format!("`{path}`")))
}

fn spelling(path: &Path, role: Role) -> Option<&'static str> {
    let text = path.to_string();
    let is_path_to_vanus = text.starts_with("$.") || text.starts_with("@.");
    let is_payload = text == "$.data" || text.starts_with("$.data.") || text.starts_with("@.");
    let is_attribute =
        |name: &str| name.len() <= LONGEST_ATTRIBUTE && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    Some(match text.strip_prefix("$.") {
        _ if !is_path_to_vanus && role.takes_path() => {
            "Vanus refuses PATH, since its paths start with `$.` or `@.`"
        }
        _ if !is_path_to_vanus => "Vanus takes PATH for a constant, since its paths start with `$.` or `@.`",
        Some(name) if !is_payload && !is_attribute(name) => {
            "Vanus refuses PATH, which is neither under `$.data.` nor a name of up to 20 letters and digits"
        }
        _ if path.is_optional => "Vanus takes the `?` in PATH for a part of the path",
        _ if !is_payload && path.root == Root::Data => "Vanus takes PATH for an attribute, not for `$.data`",
        _ => return None,
    })
}

fn on_attribute(name: &str, is_always_there: bool, role: Role) -> Option<&'static str> {
    Some(match role {
        Role::New | Role::Destination if is_always_there => {
            "Vanus cannot create PATH, and skips the command; `replace` sets it in both"
        }
        Role::Remove | Role::Take if is_always_there => "Vanus cannot remove PATH, and leaves it",
        _ if name == "time" && reads(role) && role != Role::Replace => {
            "Vanus reads PATH without its fraction of a second, and an absent one as year 1"
        }
        _ => return None,
    })
}

fn on_payload(path: &Path, role: Role) -> Option<&'static str> {
    let index = |segment: &Segment| match segment.singular() {
        Some(&Selector::Index(index)) => Some(index),
        _ => None,
    };
    let (segments, text) = (&path.segments, path.to_string());
    // Its JSONPath ends a name at any other character.
    let is_readable = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || "_#%:;?^{|}~".contains(c);
    Some(match role {
        _ if reads(role) && dotted_names(path).any(|name| !name.chars().all(is_readable)) => {
            "Vanus cannot read PATH, whose name has a hyphen, a space or another sign"
        }
        _ if !role.writes() => return None,
        _ if !path.is_singular() => "Vanus cannot change PATH, which can match many places",
        Role::Remove | Role::Take if segments.iter().any(|segment| index(segment).is_some()) => {
            "Vanus removes nothing through an index, as in PATH"
        }
        _ if text.contains("['") || text.contains("[\"") => {
            "Vanus cannot change PATH, which has a name in brackets"
        }
        _ if segments.iter().filter_map(index).any(i64::is_negative) => {
            "Vanus cannot write through a negative index, as in PATH"
        }
        _ if segments.windows(2).any(|pair| pair.iter().all(|segment| index(segment).is_some())) => {
            "Vanus ignores the second index of PATH when it writes"
        }
        _ => return None,
    })
}

/// The first difference that a placeholder meets.
pub fn in_template(path: &Path, is_text: bool) -> Option<String> {
    let text = path.to_string();
    let is_odd = |name: &str| name.contains('-') || name.starts_with(|c: char| c.is_ascii_digit());
    let refusal = match path.attribute().map(|attribute| attribute.name().as_str()) {
        _ if text.starts_with('@') => "starts with `@`",
        _ if path.is_optional => "ends in `?`",
        _ if path.descends() => "has `..`",
        _ if text.contains("[?") => "has a filter",
        _ if text.contains(".[") => "has a dot before a bracket",
        _ if dotted_names(path).any(is_odd) => {
            "has a hyphen or a first digit in a name that is not in brackets"
        }
        Some(name) if !text.contains(name) => {
            return Some(format!("in a template, Vanus finds `{path}` only in lower case"));
        }
        Some("time") if is_text => {
            return Some(format!("Vanus writes `{path}` without its fraction of a second"));
        }
        _ => return None,
    };
    Some(format!("Vanus refuses `{path}` in a template, since it {refusal}"))
}

fn reads(role: Role) -> bool {
    !role.creates() && role != Role::Remove
}

/// The names that are written after a dot, not in brackets.
fn dotted_names(path: &Path) -> impl Iterator<Item = &str> {
    let text = path.to_string();
    path.segments.iter().flat_map(|segment| &segment.selectors).filter_map(move |selector| match selector {
        Selector::Name(name) if text.contains(&format!(".{}", printable(name))) => Some(name.as_str()),
        _ => None,
    })
}
