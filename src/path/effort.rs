//! Counts the work of filters that search again for each value that they test.
//!
//! `serde_json_path` cannot be interrupted, so each filter of such a query first calls a function of ours. Once
//! the allowance is spent that call is true, and the rest of the filter is never evaluated.

use std::cell::Cell;

use serde_json::Value as Tree;
use serde_json_path::functions::{LogicalType, ValueType};

use super::parse::unquoted;

/// What follows the `?` of each filter in a query that is counted.
pub(super) const GUARD: &str = "is_exhausted(@)||";

/// A visit in the library takes about as long as this many on the document's index.
const STEPS_PER_VISIT: usize = 4;

/// How far the paths in a filter can range. Each figure is one more than the most `..` that a path has, or
/// 0 if every path names a single place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    pub of_candidate: u32,
    pub of_event: u32,
}

impl Reach {
    /// The figure for the path whose steps `text` starts with.
    pub(super) fn of(text: &str) -> u32 {
        let (mut depth, mut descents, mut branches) = (0_usize, 0, false);
        for (at, character) in unquoted(text) {
            match character {
                '&' | '|' | '=' | '!' | '<' | '>' | ',' | ')' | ']' if depth == 0 => break,
                '[' => depth += 1,
                ']' => depth -= 1,
                '*' | '?' | ':' | ',' => branches = true,
                '.' if text[at + 1..].starts_with('.') => descents += 1,
                _ => {}
            }
        }
        descents + u32::from(branches || descents > 0)
    }

    pub(super) fn is_counted(self) -> bool {
        self.of_candidate > 0 || self.of_event > 0
    }

    /// Runs a query, and gives the steps that it took. Past `allowance` its result is worthless.
    pub(super) fn count(self, event: &Tree, allowance: usize, query: impl FnOnce()) -> usize {
        METER.set(Meter {
            steps: 0,
            allowance,
            reach: self.of_candidate,
            of_event: visits(event, self.of_event, 1),
        });
        query();
        METER.get().steps
    }
}

#[derive(Clone, Copy, Default)]
struct Meter {
    steps: usize,
    allowance: usize,
    reach: u32,
    of_event: usize,
}

thread_local! {
    static METER: Cell<Meter> = Cell::default();
}

#[serde_json_path::function]
fn is_exhausted(candidate: ValueType) -> LogicalType {
    let mut meter = METER.get();
    if meter.steps <= meter.allowance {
        let own = candidate.as_value().map_or(0, |candidate| visits(candidate, meter.reach, 1));
        let steps = own.saturating_add(meter.of_event).saturating_mul(STEPS_PER_VISIT);
        meter.steps = meter.steps.saturating_add(steps).saturating_add(1);
        METER.set(meter);
    }
    (meter.steps > meter.allowance).into()
}

/// The most visits that a path of this reach pays. Each `..` past the first returns once from every level above.
fn visits(tree: &Tree, reach: u32, level: usize) -> usize {
    let add = |sum: usize, child| sum.saturating_add(visits(child, reach, level + 1));
    let own = level.saturating_pow(reach.saturating_sub(2));
    match tree {
        _ if reach == 0 => 0,
        Tree::Array(elements) => elements.iter().fold(own, add),
        Tree::Object(members) => members.values().fold(own, add),
        _ => own,
    }
}
