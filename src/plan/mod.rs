//! Compiles a [`Spec`](crate::spec::Spec) into a plan once, and runs that plan on each event.

mod blocks;
mod call;
mod compile;
mod condition;
mod explode;
mod leaks;
mod lint;
mod observer;
mod operand;
pub mod portability;
mod run;
mod scripts;
mod step;

pub use condition::Condition;
pub use observer::Observer;
pub use run::{Rejection, Runner};
pub use step::{Action, Effect, Step};

use crate::binding::Bindings;
use crate::commands::Ambient;
use crate::diagnostic::Location;
use crate::filter::Filter;
use crate::json::Literal;
use crate::template::Template;

/// The size past which an event is rejected, unless the settings give another.
pub const DEFAULT_MAX_EVENT_SIZE: usize = 64 << 20;

/// All that a plan depends on beside its spec.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether each input value is a bare payload, not an event.
    pub reads_records: bool,
    /// Whether a skip, a failure or an absent value rejects its event.
    pub is_strict: bool,
    /// Variables from the command line, which override the spec's. The last of a name counts.
    pub variables: Vec<(String, Literal)>,
    pub ambient: Ambient,
    pub max_event_size: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            reads_records: false,
            is_strict: false,
            variables: Vec::new(),
            ambient: Ambient::default(),
            max_event_size: DEFAULT_MAX_EVENT_SIZE,
        }
    }
}

/// A spec with every path, regex, zone, format and constant resolved. Any number of threads can run it.
#[derive(Debug)]
pub struct Plan {
    pub settings: Settings,
    pub bindings: Bindings,
    pub filters: Vec<(Filter, Location)>,
    pub steps: Vec<Step>,
    pub template: Option<Template>,
}

impl Plan {
    /// Every step, each before those inside it, which is the order of their numbers.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> {
        let mut unvisited: Vec<_> = self.steps.iter().rev().collect();
        std::iter::from_fn(move || {
            let step = unvisited.pop()?;
            unvisited.extend(step.body.iter().rev());
            Some(step)
        })
    }

    /// The first step that must see every event in order, and so keeps the plan to one thread.
    pub fn sequential_step(&self) -> Option<&Step> {
        let is_seeded = self.settings.ambient.seed.is_some();
        self.all_steps().find(|step| step.is_stateful() || step.command.is_random && is_seeded)
    }
}
