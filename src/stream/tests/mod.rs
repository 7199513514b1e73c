//! A worker that echoes values and a listener that keeps a log, for the tests of the stream.

mod forms;
mod processes;
mod properties;

use std::fmt::Display;
use std::io::Write;
use std::num::NonZeroUsize;

use super::{Listener, Options, Origin, Place, StreamError, Totals, Worker, run_in_blocks};
use crate::json::Name;
use crate::json::{Document, NodeId};

/// Writes each value on a line. It refuses one with a member `refuse`, notes one with a member `note`,
/// and writes one with a member `expand` many times.
struct Echo {
    document: Document,
    notes: Vec<usize>,
}

impl Echo {
    fn new() -> Self {
        Self { document: Document::new(Document::MAX_LIMIT), notes: Vec::new() }
    }
}

impl Worker for Echo {
    type Notes = Vec<usize>;

    fn document(&mut self) -> &mut Document {
        &mut self.document
    }

    fn process(&mut self, root: NodeId, offset: usize, out: &mut Vec<u8>) -> Result<(), String> {
        for _ in 0..self.document.member(root, &Name::new("expand")).map_or(1, |_| 50) {
            assert!(self.document.write(root, out, usize::MAX));
            out.push(b'\n');
        }
        self.notes.extend(self.document.member(root, &Name::new("note")).map(|_| offset));
        self.document.member(root, &Name::new("refuse")).map_or(Ok(()), |_| Err("refused".into()))
    }

    fn take_notes(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.notes)
    }
}

#[derive(Debug, Default, PartialEq)]
struct Log {
    messages: Vec<String>,
    notes: Vec<String>,
}

impl Listener<Vec<usize>> for Log {
    fn rejected(&mut self, place: Place<'_>, cause: &dyn Display) {
        self.messages.push(format!("{place}: {cause}"));
    }

    fn noted<'a>(&mut self, notes: Vec<usize>, locate: &dyn Fn(usize) -> Place<'a>) {
        self.notes.extend(notes.into_iter().map(|offset| locate(offset).to_string()));
    }
}

#[derive(Clone, Copy, Debug)]
struct Setup {
    threads: usize,
    block_size: usize,
    limit: usize,
    batches: bool,
}

const EVENTS: Setup = Setup { threads: 1, block_size: 1 << 16, limit: 1 << 20, batches: true };
const RECORDS: Setup = Setup { batches: false, ..EVENTS };

#[derive(Debug, PartialEq)]
struct Outcome {
    output: String,
    rejects: Vec<u8>,
    log: Log,
    totals: Result<Totals, String>,
}

impl Setup {
    fn stream<W: Worker<Notes = Vec<usize>>>(
        self,
        origins: &[Origin],
        make_worker: impl Fn() -> W + Sync,
        log: &mut Log,
        output: &mut (dyn Write + Send),
        rejects: &mut (dyn Write + Send),
    ) -> Result<Totals, StreamError> {
        let [threads, block_size] = [self.threads, self.block_size].map(|n| NonZeroUsize::new(n).unwrap());
        let options = Options { threads, max_event_size: self.limit, arrays_are_batches: self.batches };
        run_in_blocks(block_size, origins, &options, make_worker, log, output, Some(rejects))
    }

    fn run_all(self, origins: &[Origin]) -> Outcome {
        let (mut output, mut rejects, mut log) = (Vec::new(), Vec::new(), Log::default());
        let totals = self.stream(origins, Echo::new, &mut log, &mut output, &mut rejects);
        let totals = totals.map_err(|error| format!("{:#}", anyhow::Error::from(error)));
        Outcome { output: String::from_utf8(output).unwrap(), rejects, log, totals }
    }

    fn run(self, input: impl AsRef<[u8]>) -> Outcome {
        self.run_all(&[memory("in", input.as_ref(), &[usize::MAX])])
    }
}

/// An input whose reads take turns at having the given sizes.
fn memory(name: &str, mut bytes: &[u8], read_sizes: &[usize]) -> Origin {
    let pieces = read_sizes.iter().cycle().map_while(|&size| {
        bytes.split_off(..size.min(bytes.len())).filter(|piece| !piece.is_empty()).map(<[u8]>::to_vec)
    });
    Origin::Memory { name: name.into(), pieces: pieces.collect() }
}
