//! Takes the JSON values of any number of inputs through workers, and writes the results in input order.
//!
//! The `feed` cuts input into blocks where it guesses that a value starts. Each thread of the `pool` has
//! the `frame` machine split a block into values, and gathers a `harvest` from them. The `ledger` commits
//! a harvest only if the block before ended as was guessed, and otherwise frames the block again. So
//! guesses decide the speed, and never the result.

mod cut;
mod fault;
mod feed;
mod files;
mod frame;
mod harvest;
mod ledger;
mod pool;
mod position;
mod skip;
mod source;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::num::NonZeroUsize;

pub use files::{StagedFile, enlarge_pipe, open_rejects};
pub use source::Origin;

use crate::json::{Document, NodeId};

/// A block and its output stay in the second-level cache, and locks and system calls cost little.
const BLOCK_SIZE: NonZeroUsize = NonZeroUsize::new(256 << 10).unwrap();

/// Handles one value at a time. Each thread makes its own.
///
/// On one thread, each value is processed exactly once and in order. On more, a value or a part of one
/// may also be processed in vain, and what that gave is dropped.
pub trait Worker {
    /// What the worker learned from some values.
    type Notes: Send;

    /// Called on the first worker before any input is read. An error ends the run. Notes are taken after it.
    fn start(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// Lends the document into which the next value is read.
    fn document(&mut self) -> &mut Document;

    /// Handles the value just read, which `offset` identifies to [`Listener::noted`].
    /// An error rejects the value, and takes back what was added to `out`.
    fn process(&mut self, root: NodeId, offset: usize, out: &mut Vec<u8>) -> Result<(), String>;

    /// The notes since the last call.
    fn take_notes(&mut self) -> Self::Notes;

    /// Called once after the last value of the last input, unless the run fails. Notes are taken after it.
    fn finish(&mut self) {}
}

/// Hears of the run in input order, on whichever thread commits.
pub trait Listener<Notes>: Send {
    /// The work of wording `cause` is done only if it is formatted.
    fn rejected(&mut self, place: Place<'_>, cause: &dyn Display);

    /// Receives a worker's notes, after the rejections among the same values.
    /// `locate` finds the value for which [`Worker::process`] was given an offset.
    fn noted<'a>(&mut self, notes: Notes, locate: &dyn Fn(usize) -> Place<'a>);

    /// Tells how many bytes of all inputs have been dealt with so far.
    fn advanced(&mut self, _input_bytes: u64) {}

    /// Whether the run should end here, with [`StreamError::Halted`].
    fn has_heard_enough(&self) -> bool {
        false
    }
}

/// Where a value starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// A file's name, or `stdin`.
    pub input: &'a str,
    pub line: u64,
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: line {}", self.input, self.line)
    }
}

/// How to read.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub threads: NonZeroUsize,
    /// The most bytes that a value may take up in the input.
    pub max_event_size: usize,
    /// Whether an outermost array stands for its elements.
    pub arrays_are_batches: bool,
}

/// What a run came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// All that were met, the rejected included. A stretch of broken input counts as one.
    pub values: u64,
    pub rejected: u64,
    pub bytes_read: u64,
    pub bytes_written: u64,
}

/// What ends a run early. All that came before it has been written.
#[derive(Debug, thiserror::Error)]
pub enum StreamError {
    #[error("{0}")]
    Start(String),
    #[error("cannot read {input}")]
    Read { input: String, source: io::Error },
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    #[error("cannot write the rejects")]
    Rejects(#[source] io::Error),
    #[error("the run was halted")]
    Halted,
}

/// Streams each origin in turn. `output` and `rejects` are written and flushed a block at a time.
pub fn run<W: Worker>(
    origins: &[Origin],
    options: &Options,
    make_worker: impl Fn() -> W + Sync,
    listener: &mut impl Listener<W::Notes>,
    output: &mut (dyn Write + Send),
    rejects: Option<&mut (dyn Write + Send)>,
) -> Result<Totals, StreamError> {
    run_in_blocks(BLOCK_SIZE, origins, options, make_worker, listener, output, rejects)
}

/// [`run`] with a chosen size of block, so that tests reach every seam with little input.
pub fn run_in_blocks<W: Worker>(
    block_size: NonZeroUsize,
    origins: &[Origin],
    options: &Options,
    make_worker: impl Fn() -> W + Sync,
    listener: &mut impl Listener<W::Notes>,
    output: &mut (dyn Write + Send),
    rejects: Option<&mut (dyn Write + Send)>,
) -> Result<Totals, StreamError> {
    let rules = frame::Rules {
        limit: options.max_event_size.min(Document::MAX_LIMIT),
        arrays_are_batches: options.arrays_are_batches,
    };
    let feed = feed::Feed::new(origins, rules.arrays_are_batches, block_size.get());
    let ledger = ledger::Ledger::new(listener, output, rejects.map(|rejects| rejects as _));
    pool::Pool::new(feed, ledger, rules, block_size.get(), options.threads.get()).run(make_worker)
}
