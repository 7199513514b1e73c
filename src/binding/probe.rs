//! Watches which paths find a value, so that a run can end by naming those that never did.

use crate::diagnostic::Location;
use crate::event::{DATA, Event};
use crate::json::{Document, NodeId};
use crate::path::{Nearest, Path};

/// A path in the spec that is watched.
#[derive(Clone, Debug)]
pub struct Probe {
    pub path: Path,
    /// The command, variable or template that it belongs to.
    pub owner: String,
    pub location: Location,
    pub need: Need,
}

impl Probe {
    pub fn is_required(&self) -> bool {
        self.need == Need::Required
    }
}

/// A position among a plan's probes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbeId(pub usize);

/// What it means if a path never matches in a whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Nothing: its author marked it with `?`.
    Optional,
    /// It is probably misspelt.
    Expected,
    /// The data that it should have masked may have gone out.
    Required,
}

/// How a probe has fared.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub was_found: bool,
    pub was_missed: bool,
    pub nearest: Option<Nearest>,
}

impl Finding {
    pub fn merge(&mut self, other: Self) {
        self.was_found |= other.was_found;
        self.was_missed |= other.was_missed;
        self.nearest = self.nearest.take().into_iter().chain(other.nearest).min();
    }
}

/// Events past this size are not searched for a nearest path.
const LARGEST_SEARCHED: usize = 1 << 20;
/// Nor are those with more values, since the index of the copy is many times the size of dense text.
const MOST_VALUES_SEARCHED: usize = 1 << 16;
/// How many bytes of events one worker searches in a run.
const SEARCH_BUDGET: usize = 4 << 20;
/// After this many searches for one path, only every second, fourth, eighth miss gets one.
const EAGER_SEARCHES: u64 = 8;

/// One worker's findings.
#[derive(Debug)]
pub struct Findings {
    recent: Vec<Finding>,
    /// How often each probe has missed, or `None` once it has matched and so needs no more searches.
    misses: Vec<Option<u64>>,
    /// `None` to search at the first miss after each `take`, whatever it costs.
    budget: Option<usize>,
    /// The last probe to miss that was expected to match.
    pub last_missed: Option<ProbeId>,
}

impl Findings {
    pub(super) fn new(probes: usize) -> Self {
        let recent = vec![Finding::default(); probes];
        Self { recent, misses: vec![Some(0); probes], budget: Some(SEARCH_BUDGET), last_missed: None }
    }

    /// Has every finding of a miss come with its nearest path.
    pub fn search_always(&mut self) {
        self.budget = None;
    }

    /// What each probe has met since the last call, in the order of the probes.
    pub fn take(&mut self) -> impl Iterator<Item = Finding> {
        self.recent.iter_mut().zip(&mut self.misses).map(|(finding, misses)| {
            *misses = misses.filter(|_| !finding.was_found);
            std::mem::take(finding)
        })
    }

    #[inline]
    pub(super) fn found(&mut self, id: ProbeId) {
        self.recent[id.0].was_found = true;
    }

    #[inline(never)]
    pub(super) fn missed(&mut self, id: ProbeId, probe: &Probe, event: &Event, frame: Option<NodeId>) {
        let finding = &mut self.recent[id.0];
        let is_first = !std::mem::replace(&mut finding.was_missed, true);
        if !probe.path.may_miss() {
            self.last_missed = Some(id);
        }
        let is_due = self.misses[id.0].as_mut().is_some_and(|misses| {
            *misses += 1;
            !finding.was_found
                && probe.need != Need::Optional
                && (*misses <= EAGER_SEARCHES || misses.is_power_of_two())
        });
        if self.budget.map_or(is_first, |budget| is_due && budget > 0) {
            let (nearest, cost) = search(&probe.path, event, frame);
            finding.merge(Finding { nearest, ..Finding::default() });
            self.budget = self.budget.map(|budget| budget.saturating_sub(cost));
        }
    }
}

/// Searches a copy, since opening all of the event itself would have every later one indexed in full.
#[cold]
fn search(path: &Path, event: &Event, frame: Option<NodeId>) -> (Option<Nearest>, usize) {
    let frame = frame.filter(|_| path.attribute().is_none());
    let (mut json, mut copy) = (Vec::new(), Document::new(Document::MAX_LIMIT));
    let is_copied = event.document.write(frame.unwrap_or(event.root()), &mut json, LARGEST_SEARCHED);
    if !is_copied || memchr::memchr2_iter(b',', b'[', &json).count() > MOST_VALUES_SEARCHED {
        return (None, json.len());
    }
    let nearest = copy.parse(&json).and_then(|start| match frame {
        Some(_) => {
            let start = copy.embedded(start)?;
            path.nearest(&mut copy, start, "@", Some(start))
        }
        None => {
            let data = copy.member(start, DATA);
            path.nearest(&mut copy, start, "$", data)
        }
    });
    (nearest, json.len())
}
