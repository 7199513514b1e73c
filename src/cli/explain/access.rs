//! What steps read and write, as seen from the event.

use std::collections::{BTreeMap, HashSet};

use crate::binding::Reference;
use crate::commands::{Body, Class, Flow, Operand, Role};
use crate::path::{Path, Root};
use crate::plan::Step;

/// Paths and variables by what is done to them, each once and in the order of first use.
#[derive(Default)]
pub struct Accesses {
    by_verb: BTreeMap<Verb, Vec<String>>,
    seen: HashSet<(Verb, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verb {
    Reads,
    Creates,
    Writes,
    Edits,
    Masks,
    Keeps,
    Removes,
}

impl Accesses {
    pub fn add(&mut self, verb: Verb, what: String) {
        if self.seen.insert((verb, what.clone())) {
            self.by_verb.entry(verb).or_default().push(what);
        }
    }

    pub fn lists(&self) -> impl Iterator<Item = (String, String)> {
        self.by_verb.iter().map(|(verb, list)| (format!("{verb:?}").to_lowercase(), list.join(", ")))
    }
}

pub fn verbs(step: &Step, role: Role, reference: &Reference) -> &'static [Verb] {
    let attribute = reference.path().and_then(Path::attribute);
    match role {
        Role::Take if attribute.is_some_and(|attribute| attribute.check_removable().is_err()) => {
            &[Verb::Reads]
        }
        // The places are named after it: see `unnamed_edit`.
        Role::Prefix => &[],
        Role::Select if step.command.class == Class::Mask => &[Verb::Keeps],
        Role::Select if !step.body.is_empty() => &[Verb::Reads],
        Role::Edit if step.command.class == Class::Mask => &[Verb::Masks],
        Role::Edit | Role::Select => &[Verb::Edits],
        Role::Replace | Role::Target => &[Verb::Writes],
        Role::New | Role::Destination => &[Verb::Creates],
        Role::Take => &[Verb::Reads, Verb::Removes],
        Role::Remove => &[Verb::Removes],
        _ => &[Verb::Reads],
    }
}

/// What a step edits that none of its arguments names.
pub fn unnamed_edit(step: &Step, frame: &str) -> Option<String> {
    let names_a_target = step.operands.iter().any(|operand| operand.parameter.role.writes());
    let prefix =
        step.operands.iter().find(|operand| operand.parameter.role == Role::Prefix).and_then(Operand::place);
    match step.command.body {
        Body::Flow(Flow::Explode) => Some("$.id".to_owned()),
        Body::Flow(Flow::Script) => Some(format!("anything in {frame} and the attributes")),
        Body::Act(_) if !names_a_target => Some(frame.to_owned()),
        _ => prefix.map(|prefix| format!("{}-0 and so on", from_event(&prefix.path, frame))),
    }
}

/// The path as seen from the event, where `frame` is what `@` and `$.data` stand for.
pub fn from_event(path: &Path, frame: &str) -> String {
    let text = path.to_string();
    let rest = text.strip_prefix('@').or(text.strip_prefix("$.data")).filter(|_| path.root == Root::Data);
    rest.map_or(text.clone(), |rest| format!("{}{rest}", frame.trim_end_matches('?')))
}
