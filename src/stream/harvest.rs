//! Runs a worker over the values in some bytes, and holds what comes of it until its turn to be written.

use super::Worker;
use super::fault::{Fault, Problem};
use super::frame::{Framer, Piece, Rejected, Rules, State};
use super::position::{Extent, Ruler};
use crate::json::Stops;

/// About what a step of rejecting takes up in memory, with its message.
const REJECTED_WEIGHT: usize = 128;

/// What came of the first `length` of some bytes. Its buffers are used again.
pub struct Harvest<Notes> {
    pub output: Vec<u8>,
    pub rejected: Vec<Rejected>,
    pub notes: Option<Notes>,
    pub accepted: u64,
    pub length: usize,
    pub extent: Extent,
    pub end_state: State,
    /// Whether it stopped for want of room, and not of input.
    pub is_full: bool,
}

impl<Notes> Harvest<Notes> {
    pub fn new() -> Self {
        Self {
            output: Vec::new(),
            rejected: Vec::new(),
            notes: None,
            accepted: 0,
            length: 0,
            extent: Extent::default(),
            end_state: State::default(),
            is_full: false,
        }
    }

    /// About how much memory it holds.
    pub fn weight(&self) -> usize {
        self.output.len() + self.rejected.len() * REJECTED_WEIGHT
    }
}

/// A worker, with what its thread needs to frame values for it.
pub struct Harvester<W> {
    pub worker: W,
    pub rules: Rules,
    /// The weight at which a harvest is full.
    capacity: usize,
    stops: [Stops; 2],
}

impl<W: Worker> Harvester<W> {
    pub fn new(worker: W, rules: Rules, capacity: usize) -> Self {
        Self { worker, rules, capacity, stops: Default::default() }
    }

    /// Replaces `harvest` by that of `bytes`, framed from `state`.
    pub fn gather(&mut self, bytes: &[u8], ends_input: bool, state: State, harvest: &mut Harvest<W::Notes>) {
        harvest.output.clear();
        harvest.rejected.clear();
        (harvest.accepted, harvest.is_full) = (0, false);
        let mut framer = Framer::new(bytes, ends_input, state, self.rules, &mut self.stops);
        let mut ruler = Ruler::new(bytes);
        while !harvest.is_full
            && let Some(piece) = framer.next(self.worker.document())
        {
            match piece {
                Piece::Value(root, range) => {
                    // A value that lost no space in being read has no line end in it.
                    if self.worker.document().unedited(root).is_some_and(|value| value.size() == range.len())
                    {
                        ruler.pass_within_line(range.clone());
                    }
                    let written = harvest.output.len();
                    match self.worker.process(root, range.start, &mut harvest.output) {
                        Ok(()) => harvest.accepted += 1,
                        Err(reason) => {
                            harvest.output.truncate(written);
                            let problem = Problem::Refused(reason);
                            let fault = Fault { problem, range: range.clone(), ends_batch: false };
                            harvest
                                .rejected
                                .extend([Rejected::Fault(fault), Rejected::Bytes { range, is_last: true }]);
                        }
                    }
                }
                Piece::Rejected(step) => harvest.rejected.push(step),
            }
            harvest.is_full = harvest.weight() >= self.capacity;
        }
        (harvest.length, harvest.end_state) = (framer.at, framer.state);
        harvest.extent = ruler.extent(framer.at);
        harvest.notes = Some(self.worker.take_notes());
    }
}
