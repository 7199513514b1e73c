//! Commits blocks in order: checks each guess, and writes output, rejects and messages.

use std::io::{self, BufWriter, Write};
use std::mem;
use std::sync::Arc;

use super::feed::{Block, Ending};
use super::frame::{Rejected, State};
use super::harvest::{Harvest, Harvester};
use super::position::{Locator, Position};
use super::{Listener, Place, StreamError, Totals, Worker};

/// The most that an output buffer keeps, so that huge events do not leave every buffer huge.
const KEPT_CAPACITY: usize = 16 << 20;

/// The true state of the stream, as of the last block committed.
pub struct Ledger<'a, Notes> {
    listener: &'a mut dyn Listener<Notes>,
    output: &'a mut (dyn Write + Send),
    rejects: Option<Rejects<'a>>,
    input: Arc<str>,
    state: State,
    position: Position,
    /// The bytes from `position` on, which start with a value that is not complete.
    unfinished: Vec<u8>,
    /// The length at which those are framed again. It doubles, so that the cost stays linear.
    retry_length: usize,
    pub totals: Totals,
}

impl<'a, Notes> Ledger<'a, Notes> {
    pub fn new(
        listener: &'a mut dyn Listener<Notes>,
        output: &'a mut (dyn Write + Send),
        rejects: Option<&'a mut (dyn Write + Send)>,
    ) -> Self {
        Self {
            listener,
            output,
            rejects: rejects.map(|file| Rejects { file: BufWriter::new(file), ends_line: true }),
            input: Arc::default(),
            state: State::BETWEEN_VALUES,
            position: Position::START,
            unfinished: Vec::new(),
            retry_length: 0,
            totals: Totals::default(),
        }
    }

    /// Commits the next block. If `is_gathered`, `harvest` is what came of the block's guess.
    pub fn commit<W: Worker<Notes = Notes>>(
        &mut self,
        block: &mut Block,
        harvest: &mut Harvest<Notes>,
        is_gathered: bool,
        harvester: &mut Harvester<W>,
    ) -> Result<(), StreamError> {
        if let Some(name) = block.opens.take() {
            (self.input, self.state, self.position) = (name, State::BETWEEN_VALUES, Position::START);
        }
        let (bytes, ends_input) = (block.bytes(), matches!(block.ending, Ending::EndOfInput));
        if self.unfinished.is_empty() {
            if !(is_gathered && block.guess == Some(self.state)) {
                harvester.gather(bytes, ends_input, self.state, harvest);
            }
            let length = self.record_all(bytes, ends_input, harvest, harvester)?;
            self.unfinished.extend_from_slice(&bytes[length..]);
        } else {
            self.unfinished.extend_from_slice(bytes);
            if self.unfinished.len() >= self.retry_length || !matches!(block.ending, Ending::More) {
                let mut joined = mem::take(&mut self.unfinished);
                harvester.gather(&joined, ends_input, self.state, harvest);
                joined.drain(..self.record_all(&joined, ends_input, harvest, harvester)?);
                self.unfinished = joined;
            }
        }
        self.totals.bytes_read = block.bytes_read;
        self.listener.advanced(block.bytes_read);
        match mem::take(&mut block.ending) {
            Ending::Failure(source) => Err(StreamError::Read { input: self.input.to_string(), source }),
            _ => Ok(()),
        }
    }

    /// Records a harvest of `bytes`, and as many more as they yield. Gives the length dealt with.
    fn record_all<W: Worker<Notes = Notes>>(
        &mut self,
        bytes: &[u8],
        ends_input: bool,
        harvest: &mut Harvest<Notes>,
        harvester: &mut Harvester<W>,
    ) -> Result<usize, StreamError> {
        let mut rest = bytes;
        loop {
            self.record(rest, harvest)?;
            rest = &rest[harvest.length..];
            if !harvest.is_full {
                self.retry_length = (2 * rest.len()).min(harvester.rules.limit + 1);
                return Ok(bytes.len() - rest.len());
            }
            harvester.gather(rest, ends_input, self.state, harvest);
        }
    }

    fn record(&mut self, bytes: &[u8], harvest: &mut Harvest<Notes>) -> Result<(), StreamError> {
        // Rejects go first, so that a closed output does not lose them.
        if let Some(rejects) = &mut self.rejects {
            rejects.save(&harvest.rejected, bytes).map_err(StreamError::Rejects)?;
        }
        let written = self.output.write_all(&harvest.output).and_then(|()| self.output.flush());
        written.map_err(StreamError::Write)?;
        self.totals.bytes_written += harvest.output.len() as u64;
        harvest.output.clear();
        harvest.output.shrink_to(KEPT_CAPACITY);
        let locator = Locator::new(bytes, self.position);
        let locate = |offset| Place { input: &self.input, line: locator.line(offset) };
        for step in &harvest.rejected {
            if let Rejected::Fault(fault) = step {
                self.listener.rejected(locate(fault.range.start), &fault.cause(&locator));
                self.totals.rejected += 1;
                self.totals.values += 1;
            }
        }
        if let Some(notes) = harvest.notes.take() {
            self.listener.noted(notes, &locate);
        }
        self.totals.values += harvest.accepted;
        (self.state, self.position) = (harvest.end_state, self.position.after(harvest.extent));
        if self.listener.has_heard_enough() { Err(StreamError::Halted) } else { Ok(()) }
    }

    /// Passes on the notes that a worker made as it finished.
    pub fn note(&mut self, notes: Notes) {
        self.listener.noted(notes, &|_| Place { input: &self.input, line: self.position.line });
    }
}

/// Keeps rejected input so that it can be fed again: each stretch ends a line.
struct Rejects<'a> {
    file: BufWriter<&'a mut (dyn Write + Send)>,
    ends_line: bool,
}

impl Rejects<'_> {
    fn save(&mut self, steps: &[Rejected], bytes: &[u8]) -> io::Result<()> {
        for step in steps {
            match step {
                Rejected::Fault(fault) if fault.ends_batch => self.write(b"[")?,
                Rejected::Fault(_) => {}
                Rejected::Bytes { range, is_last } => {
                    self.write(&bytes[range.clone()])?;
                    if *is_last && !self.ends_line {
                        self.write(b"\n")?;
                    }
                }
            }
        }
        self.file.flush()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.ends_line = bytes.last().map_or(self.ends_line, |&last| last == b'\n');
        self.file.write_all(bytes)
    }
}
