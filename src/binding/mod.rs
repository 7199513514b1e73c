//! Ties the paths, variables and constants of a spec to the event at hand.
//!
//! A [`Binder`] resolves them once, as the spec is compiled. A [`Scope`] reads and writes through them
//! for each event, and keeps [`Findings`] on which of them ever found a value.

mod binder;
mod probe;
mod scope;
mod sharing;
mod write;

pub use binder::{Binder, Bindings, Mask, Usage, Variable};
pub use probe::{Finding, Findings, Need, Probe, ProbeId};
pub use scope::{Scope, Spot};
pub use sharing::Sharing;
pub use write::WriteError;

use crate::json::Value;
use crate::path::Path;

/// A path whose matches are watched.
#[derive(Clone, Debug)]
pub struct Place {
    pub path: Path,
    /// `None` where finding nothing is an answer, as for a target.
    pub probe: Option<ProbeId>,
}

impl Place {
    /// What Vanus reads where the path is absent: `""`, for the attributes that it always has a place for.
    pub fn vanus_default(&self) -> Option<Value> {
        self.path.attribute().filter(|attribute| attribute.defaults_to_empty()).map(|_| Value::EMPTY_STRING)
    }
}

/// Where a value comes from.
#[derive(Clone, Debug)]
pub enum Reference {
    Constant(Value),
    Path(Place),
    /// A position among the plan's variables.
    Variable(usize),
    /// A variable that nothing defines.
    Undefined,
}

impl Reference {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(place) => Some(&place.path),
            _ => None,
        }
    }
}
