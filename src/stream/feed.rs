//! Reads the inputs, one after another, into blocks that probably hold whole values.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::cut::{HEAD_LENGTH, Layout};
use super::frame::State;
use super::source::{Origin, Source, check_format};

/// How many times its usual size a block may grow while it holds no cut.
const GROWTH: usize = 6;
/// How long an input may be silent before all that it has sent is framed.
const PATIENCE: Duration = Duration::from_millis(2);
/// The wait added for each byte since the last cut. It outlasts framing them, which keeps that linear.
const PATIENCE_PER_BYTE: Duration = Duration::from_nanos(4);

/// A part of one input. Its buffer is used again.
#[derive(Default)]
pub struct Block {
    buffer: Vec<u8>,
    length: usize,
    /// The name of the input, if this is its first block.
    pub opens: Option<Arc<str>>,
    /// The likely state of framing at its start.
    pub guess: Option<State>,
    pub ending: Ending,
    /// How much of all inputs had been read when it was cut.
    pub bytes_read: u64,
}

/// What follows a block.
#[derive(Debug, Default)]
pub enum Ending {
    #[default]
    More,
    /// Nothing for now, so what can be written should be.
    Silence,
    EndOfInput,
    Failure(io::Error),
}

impl Block {
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// Room for `count` more bytes.
    fn room(&mut self, count: usize) -> &mut [u8] {
        let end = self.length + count;
        if self.buffer.len() < end {
            // Memory that is allocated as zeros is not touched, so a short input pays for only its own pages.
            let mut larger = vec![0; end + end / 2];
            larger[..self.length].copy_from_slice(self.bytes());
            self.buffer = larger;
        }
        &mut self.buffer[self.length..end]
    }
}

/// The inputs that are left.
pub struct Feed<'a> {
    origins: &'a [Origin],
    current: Option<Reading<'a>>,
    arrays_are_batches: bool,
    block_size: usize,
    bytes_read: Arc<AtomicU64>,
}

impl<'a> Feed<'a> {
    pub fn new(origins: &'a [Origin], arrays_are_batches: bool, block_size: usize) -> Self {
        Self { origins, current: None, arrays_are_batches, block_size, bytes_read: Arc::default() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.current.is_none() && self.origins.is_empty()
    }

    /// Whether the next block could be any time in coming.
    pub fn may_block(&self) -> bool {
        match &self.current {
            Some(reading) => reading.is_silent,
            None => self.origins.first().is_some_and(Origin::may_block),
        }
    }

    /// Makes `block` the next one, reading `read_size` bytes at a time.
    pub fn fill(&mut self, block: &mut Block, read_size: usize) {
        block.length = 0;
        block.ending = self.read(block, read_size).unwrap_or_else(Ending::Failure);
        block.bytes_read = self.bytes_read.load(Ordering::Relaxed);
        match block.ending {
            Ending::More | Ending::Silence => {}
            Ending::EndOfInput => self.current = None,
            Ending::Failure(_) => (self.current, self.origins) = (None, &[]),
        }
    }

    fn read(&mut self, block: &mut Block, read_size: usize) -> io::Result<Ending> {
        if self.current.is_none()
            && let Some(origin) = self.origins.split_off_first()
        {
            block.opens = Some(origin.name().into());
            let source = Source::open(origin, Arc::clone(&self.bytes_read))?;
            self.current = Some(Reading::new(source, self.arrays_are_batches));
        }
        match &mut self.current {
            Some(reading) => reading.read(block, read_size, GROWTH * self.block_size),
            None => Ok(Ending::EndOfInput),
        }
    }
}

/// Progress through one input.
struct Reading<'a> {
    source: Source<'a>,
    arrays_are_batches: bool,
    head: Vec<u8>,
    layout: Layout,
    /// What was read past the last cut, and the likely state at its start.
    tail: Vec<u8>,
    guess: Option<State>,
    /// How many bytes have been read since the last cut.
    uncut: u32,
    /// Whether all that was read has been sent to be framed, so that a read may now block.
    is_silent: bool,
}

impl<'a> Reading<'a> {
    fn new(source: Source<'a>, arrays_are_batches: bool) -> Self {
        Self {
            source,
            arrays_are_batches,
            head: Vec::new(),
            layout: Layout::default(),
            tail: Vec::new(),
            guess: Some(State::BETWEEN_VALUES),
            uncut: 0,
            is_silent: true,
        }
    }

    fn read(&mut self, block: &mut Block, read_size: usize, max_length: usize) -> io::Result<Ending> {
        block.guess = self.guess;
        block.room(self.tail.len()).copy_from_slice(&self.tail);
        block.length = self.tail.len();
        self.tail.clear();
        while block.length < max_length {
            let patience = (PATIENCE + PATIENCE_PER_BYTE * self.uncut).min(Duration::from_millis(500));
            self.is_silent = !self.is_silent && !self.source.is_ready(patience);
            if self.is_silent {
                self.guess = self.guess.filter(|_| block.length == 0);
                return Ok(Ending::Silence);
            }
            let searched = block.length;
            // With less room than a character may need, the decoder can lose the end of its last one.
            let count = self.source.read(block.room(read_size.max(char::MAX_LEN_UTF8)))?;
            if count == 0 {
                return Ok(Ending::EndOfInput);
            }
            block.length += count;
            self.study(&block.bytes()[searched..]).inspect_err(|_| block.length = 0)?;
            self.uncut = self.uncut.saturating_add(count as u32);
            if let Some((cut, state)) = self.layout.last_cut(block.bytes(), searched) {
                self.tail.extend_from_slice(&block.bytes()[cut..]);
                (block.length, self.guess, self.uncut) = (cut, Some(state), self.tail.len() as u32);
                return Ok(Ending::More);
            }
        }
        self.guess = None;
        Ok(Ending::More)
    }

    /// Learns what the first bytes of the input have to tell.
    fn study(&mut self, fresh: &[u8]) -> io::Result<()> {
        if self.head.len() < HEAD_LENGTH {
            self.head.extend(fresh.iter().take(HEAD_LENGTH - self.head.len()));
            check_format(&self.head)?;
            self.layout = Layout::of(&self.head, self.arrays_are_batches);
        }
        Ok(())
    }
}
