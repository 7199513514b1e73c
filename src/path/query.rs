//! Slices and filters, which `serde_json_path` runs on stand-ins for the children of one container.

use std::cell::RefCell;

use foldhash::HashMap;
use regex::Regex;
use serde_json::Value as Tree;
use serde_json_path::JsonPath;
use serde_json_path::functions::{LogicalType, ValueType};

use super::effort::{GUARD, Reach};
use super::parse::{PathError, unquoted};
use super::stand_in::{Projection, StandIns, is_inexact};
use crate::json::{Document, Kind, NodeId};

/// The library's parser backtracks, so each level of brackets can double the time that it takes.
const MAX_QUERY_NESTING: usize = 8;

#[derive(Clone, Debug)]
pub struct Query {
    /// Runs on `[candidates, event]`, so that `$` can see the event and nothing else sees the candidates.
    path: JsonPath,
    is_slice: bool,
    of_candidate: Projection,
    of_event: Projection,
    reach: Reach,
}

impl Query {
    pub(super) fn parse(written: &str) -> Result<Self, PathError> {
        const PREFIX: &str = "$[";
        check_limits(written)?;
        let text = &bracket_odd_names(written);
        JsonPath::parse(&format!("{PREFIX}{text}]")).map_err(|error| {
            let at = written.floor_char_boundary(error.position().saturating_sub(PREFIX.len()));
            PathError::new(at..at, format!("not a valid slice or filter: {}", error.message()))
                .hint("paths are RFC 9535 JSONPath, as in `[?@.kind == 'a']` or `[?search(@.name, '^a')]`")
        })?;
        let (mut of_candidate, mut of_event) = (Projection::default(), Projection::default());
        let mut reach = Reach::default();
        for (at, character) in unquoted(text) {
            let (projection, reach) = match character {
                '@' => (&mut of_candidate, &mut reach.of_candidate),
                '$' => (&mut of_event, &mut reach.of_event),
                _ => continue,
            };
            projection.include(&text[at + 1..]);
            *reach = Reach::of(&text[at + 1..]).max(*reach);
        }
        let (mut rebased, mut copied) = (String::from("$[0]["), 0);
        for (at, character) in unquoted(text) {
            let insertion = match character {
                '$' => "[1]",
                '?' if reach.is_counted() => GUARD,
                _ => continue,
            };
            rebased.extend([&text[copied..=at], insertion]);
            copied = at + 1;
        }
        let path = JsonPath::parse(&format!("{rebased}{}]", &text[copied..]))
            .map_err(|error| PathError::new(0..written.len(), error.message()))?;
        Ok(Self { path, is_slice: !text.starts_with('?'), of_candidate, of_event, reach })
    }

    /// Replaces `found[first..]`, the children of `container`, by those that the query selects.
    pub(super) fn narrow(
        &self,
        document: &mut Document,
        stand_ins: &mut StandIns,
        container: NodeId,
        found: &mut Vec<NodeId>,
        first: usize,
    ) {
        if found.len() == first
            || document.breach().is_some()
            || self.is_slice && document.kind(container) != Kind::Array
        {
            return found.truncate(first);
        }
        let end = found.len();
        let candidates =
            found[first..].iter().map(|&id| stand_ins.of(document, id, &self.of_candidate)).collect();
        let root = Tree::Array(vec![Tree::Array(candidates), stand_ins.take_event(document, &self.of_event)]);
        if let Tree::Array(candidates) = &root[0] {
            let steps = self.reach.count(&root[1], document.steps_left(), || {
                for selected in self.path.query(&root) {
                    found.extend(candidates.element_offset(selected).map(|position| found[first + position]));
                }
            });
            document.take_steps(steps);
        }
        found.drain(first..end);
        if let Tree::Array(mut pair) = root {
            stand_ins.return_event(&self.of_event, pair.pop().unwrap_or_default());
        }
    }
}

/// Spells the dotted names that the RFC lacks, such as `.X-Id` and `.['a b']`, as it has them.
fn bracket_odd_names(text: &str) -> String {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || !c.is_ascii() || matches!(c, '_' | '-');
    let (mut spelt, mut copied) = (String::new(), 0);
    for (at, _) in unquoted(text).filter(|&(_, character)| character == '.') {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let is_step =
            before.ends_with(['@', '$', ']', '*']) || before.trim_end_matches(is_in_name).ends_with('.');
        let name = &after[..after.len() - after.trim_start_matches(is_in_name).len()];
        let is_odd = name.contains('-') || name.starts_with(|c: char| c.is_ascii_digit());
        if is_step && (is_odd || after.starts_with('[')) {
            spelt.push_str(&text[copied..at + usize::from(before.ends_with('.'))]);
            spelt.extend(is_odd.then_some(["['", name, "']"]).into_iter().flatten());
            copied = at + 1 + name.len();
        }
    }
    spelt + &text[copied..]
}

fn check_limits(text: &str) -> Result<(), PathError> {
    let (mut depth, mut token_end) = (0_usize, 0);
    for (at, character) in unquoted(text) {
        match character {
            '(' | '[' if depth == MAX_QUERY_NESTING => {
                let message = format!("the filter nests deeper than the limit of {MAX_QUERY_NESTING}");
                return Err(PathError::new(at..at + 1, message));
            }
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if at >= token_end && character.is_alphanumeric() && text.starts_with('?') => {
                let is_in_token =
                    |c: char| c.is_alphanumeric() || c == '_' || c == '.' && character.is_ascii_digit();
                token_end = text[at..].find(|c| !is_in_token(c)).map_or(text.len(), |length| at + length);
                if is_inexact(&text.as_bytes()[at..token_end]) {
                    return Err(PathError::new(
                        at..token_end,
                        "a path's filter cannot compare an integer past 2^53 exactly",
                    )
                    .hint("use the `if` command, inside `array_foreach` if need be"));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[serde_json_path::function(name = "match")]
fn matches_whole(text: ValueType, regex: ValueType) -> LogicalType {
    test(&text, &regex, true).into()
}

#[serde_json_path::function(name = "search")]
fn matches_part(text: ValueType, regex: ValueType) -> LogicalType {
    test(&text, &regex, false).into()
}

/// The library's own `match` and `search` compile their regex again for every value.
fn test(text: &ValueType<'_>, regex: &ValueType<'_>, is_whole: bool) -> bool {
    const CACHED_REGEXES: usize = 64;
    thread_local! {
        static COMPILED: RefCell<[HashMap<String, Option<Regex>>; 2]> = RefCell::default();
    }
    let (Some(Tree::String(text)), Some(Tree::String(regex))) = (text.as_value(), regex.as_value()) else {
        return false;
    };
    COMPILED.with_borrow_mut(|compiled| {
        let compiled = &mut compiled[usize::from(is_whole)];
        if !compiled.contains_key(regex) {
            if compiled.len() == CACHED_REGEXES {
                compiled.clear();
            }
            let pattern = if is_whole { format!("(?R)^(?:{regex})$") } else { format!("(?R){regex}") };
            compiled.insert(regex.clone(), Regex::new(&pattern).ok());
        }
        matches!(compiled.get(regex), Some(Some(regex)) if regex.is_match(text))
    })
}
