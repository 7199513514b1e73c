//! Copies into `serde_json` trees just as much of a document as a path's filter can look at.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::{Map, Value as Tree};

use crate::json::{Document, Kind, Name, NodeId, Number};

/// The parts of a value that a filter names.
#[derive(Clone, Debug, Default)]
pub(super) struct Projection {
    members: BTreeMap<String, Projection>,
    /// Whether the value itself is used.
    is_needed: bool,
    /// Whether steps other than dotted names go on from it.
    is_explored: bool,
}

impl Projection {
    /// Adds what the query needs that `steps` starts with.
    pub(super) fn include(&mut self, mut steps: &str) {
        let mut projection = self;
        for _ in 0..crate::spec::MAX_NESTING {
            let name = steps.strip_prefix('.').unwrap_or_default();
            let length = name.find(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
            let (name @ [_, ..], rest) = name.as_bytes().split_at(length.unwrap_or(name.len())) else {
                break;
            };
            projection = projection.members.entry(steps[1..=name.len()].to_owned()).or_default();
            steps = &steps[steps.len() - rest.len()..];
        }
        projection.is_needed = true;
        projection.is_explored |= steps.trim_start().starts_with(['.', '[']);
    }
}

/// Whether a number is an integer that a float might not tell from its neighbours.
pub(super) fn is_inexact(number: &[u8]) -> bool {
    let digits = number.strip_prefix(b"-").unwrap_or(number);
    digits.iter().all(u8::is_ascii_digit) && (digits.len(), digits) >= (16, b"9007199254740992")
}

/// Makes the stand-ins for one evaluation of a path.
pub(super) struct StandIns {
    event: NodeId,
    data: Option<NodeId>,
    sees_into_strings: bool,
    /// Whether a filter had to look into a string that starts as JSON does, but holds none.
    pub(super) met_broken_json: bool,
    /// The event as the last filter saw it, known by the address of that filter's projection.
    last_event: Option<(*const Projection, Tree)>,
    /// For each inexact integer, a float that no other shares and that keeps their order.
    distinct_floats: Option<HashMap<Vec<u8>, f64>>,
}

impl StandIns {
    #[inline]
    pub(super) fn new(event: NodeId, data: Option<NodeId>, sees_into_strings: bool) -> Self {
        Self {
            event,
            data,
            sees_into_strings,
            met_broken_json: false,
            last_event: None,
            distinct_floats: None,
        }
    }

    pub(super) fn of(&mut self, document: &mut Document, id: NodeId, projection: &Projection) -> Tree {
        let looks_inside =
            if projection.is_needed { projection.is_explored } else { !projection.members.is_empty() };
        let enters_strings = self.sees_into_strings && looks_inside;
        let id = if enters_strings { self.enter(document, id) } else { id };
        if projection.is_needed {
            return self.whole(document, id, enters_strings);
        }
        let mut members = Map::new();
        for (name, projection) in &projection.members {
            let member = match id == self.event {
                true if name.eq_ignore_ascii_case("data") => self.data,
                true => document.member(id, &Name::ignoring_case(name)),
                false => document.member(id, &Name::new(name)),
            };
            if let Some(member) = member {
                members.insert(name.clone(), self.of(document, member, projection));
            }
        }
        Tree::Object(members)
    }

    fn enter(&mut self, document: &mut Document, id: NodeId) -> NodeId {
        let container = document.embedded(id);
        self.met_broken_json |= container.is_none() && document.starts_as_container(id);
        container.unwrap_or(id)
    }

    pub(super) fn take_event(&mut self, document: &mut Document, projection: &Projection) -> Tree {
        match self.last_event.take() {
            Some((owner, tree)) if std::ptr::eq(owner, projection) => tree,
            _ => self.of(document, self.event, projection),
        }
    }

    pub(super) fn return_event(&mut self, projection: &Projection, tree: Tree) {
        self.last_event = Some((projection, tree));
    }

    fn whole(&mut self, document: &mut Document, id: NodeId, enters_strings: bool) -> Tree {
        let id = if enters_strings { document.embedded(id).unwrap_or(id) } else { id };
        let count = document.open(id).len();
        match document.kind(id) {
            // Filters inside `..` convert a value once for each container around it.
            _ if !document.take_steps(count) => Tree::Null,
            Kind::Array => {
                (0..count).map(|at| self.whole(document, document.children(id)[at], enters_strings)).collect()
            }
            Kind::Object => {
                let member = |position| {
                    let member = document.children(id)[position];
                    let name = document.name(member).into_owned();
                    let member =
                        if id == self.event && name == "data" { self.data.unwrap_or(member) } else { member };
                    (name, self.whole(document, member, enters_strings))
                };
                Tree::Object((0..count).map(member).collect())
            }
            Kind::Null => Tree::Null,
            kind => {
                let value = document.value(id);
                match kind {
                    Kind::String => Tree::String(document.text(value).into_owned()),
                    Kind::Boolean => Tree::Bool(document.json(value) == b"true"),
                    _ if is_inexact(document.json(value)) => {
                        let floats =
                            self.distinct_floats.get_or_insert_with(|| distinct_floats(document, self.data));
                        floats
                            .get(document.json(value))
                            .copied()
                            .unwrap_or_else(|| float(&document.text(value)))
                            .into()
                    }
                    _ => float(&document.text(value)).into(),
                }
            }
        }
    }
}

/// `serde_json` holds no infinity, so the largest float stands for it.
fn float(number: &str) -> f64 {
    number.parse::<f64>().unwrap_or_default().clamp(f64::MIN, f64::MAX)
}

#[cold]
fn distinct_floats(document: &mut Document, data: Option<NodeId>) -> HashMap<Vec<u8>, f64> {
    let (mut unvisited, mut integers) = (Vec::from_iter(data), Vec::new());
    while let Some(id) = unvisited.pop() {
        unvisited.extend_from_slice(document.open(id));
        let value = document.unedited(id).filter(|&value| is_inexact(document.json(value)));
        integers.extend(value.map(|value| document.text(value).into_owned()));
    }
    integers.sort_by(|a, b| Number::compare_texts(a, b).unwrap_or(std::cmp::Ordering::Equal));
    integers.dedup();
    let mut last = f64::MIN;
    let distinct = |integer: String| {
        last = float(&integer).max(last.next_up()).min(f64::MAX);
        (integer.into_bytes(), last)
    };
    integers.into_iter().map(distinct).collect()
}
