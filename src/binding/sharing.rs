//! Finds the objects once for a series of edits to their members, as most masks are.

use super::{Scope, Spot};
use crate::json::NodeId;
use crate::path::{Obstacle, Purpose, Search, Segment};

/// A path's part in such a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    None,
    First,
    Later,
}

/// Where the way of the last series led.
#[derive(Default)]
pub(super) struct SharedWay {
    ends: Vec<NodeId>,
    /// The document's generation at the time, since nodes do not outlast a collection of garbage.
    generation: Option<u64>,
}

impl Scope<'_> {
    pub(super) fn search_shared(
        &mut self,
        data: NodeId,
        segments: &[Segment],
        purpose: Purpose,
        sharing: Sharing,
    ) -> Result<Spot, Obstacle> {
        let (base, event, shared) = (self.matches.len(), self.event.root(), &mut self.shared);
        let (document, way) = (&mut self.event.document, &segments[..segments.len().saturating_sub(1)]);
        let is_stale = shared.generation.replace(document.generation()) != Some(document.generation());
        if is_stale || sharing == Sharing::First {
            shared.ends.clear();
            Search { document, purpose, found: &mut shared.ends, event, data: Some(data) }.run(data, way)?;
        }
        let search = Search { document, purpose, found: &mut self.matches, event, data: Some(data) };
        search.resume(&shared.ends, segments, way.len())?;
        Ok(base..self.matches.len())
    }
}
