//! What the targets under `fuzz/` need beyond the public API: small limits, small blocks and the command table.

use std::fmt::Display;
use std::num::NonZeroUsize;

use crate::commands::Ambient;
pub use crate::commands::{Arity, Command, Role, all as commands};
use crate::diagnostic::{Diagnostics, Source};
use crate::json::{Document, Input, Stops};
use crate::plan::{Plan, Settings};
use crate::pseudonym::Key;
use crate::spec::{Spec, Syntax};
use crate::stream::{self, Listener, Options, Origin, Place};
use crate::transform::{Form, Output, Tally, Transformer};

/// The compact text of the value that `bytes` start with, and the offset past it.
pub fn scan(bytes: &[u8], opens_all: bool) -> Option<(Vec<u8>, usize)> {
    let (mut document, mut compact) = (Document::new(Document::MAX_LIMIT), Vec::new());
    let (root, end) = document.read(&mut Input::new(bytes, &mut Stops::default()), 0).ok()?;
    if opens_all {
        document.open_all(root);
    }
    assert!(document.write(root, &mut compact, usize::MAX));
    Some((compact, end))
}

/// How to run a spec.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each field is the option of that name")]
pub struct Setup {
    pub syntax: Syntax,
    pub reads_records: bool,
    pub is_strict: bool,
    pub max_event_size: usize,
    pub threads: NonZeroUsize,
    pub block_size: NonZeroUsize,
    pub read_size: usize,
}

/// All that a run puts out.
#[derive(Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each field is the stream of that name")]
pub struct Run {
    pub output: Vec<u8>,
    pub rejects: Vec<u8>,
    pub messages: Vec<String>,
}

impl Setup {
    /// Gives nothing if the spec or the whole input is refused.
    pub fn run(self, spec: &str, input: &[u8]) -> Option<Run> {
        let Self { reads_records, is_strict, max_event_size, threads, .. } = self;
        let mut diagnostics = Diagnostics::default();
        let spec = Spec::parse(&Source::new("spec", spec), self.syntax, &mut diagnostics);
        let ambient = Ambient::new(Some(Key::new(b"fuzz")), None, Some(0));
        let settings = Settings { reads_records, is_strict, max_event_size, ambient, ..Settings::default() };
        let plan = Plan::compile(&spec, settings, &mut diagnostics)?;
        let format =
            Output { form: if reads_records { Form::Data } else { Form::Event }, ..Output::default() };
        let pieces = input.chunks(self.read_size).map(<[u8]>::to_vec).collect();
        let Run { mut output, mut rejects, mut messages } = Run::default();
        stream::run_in_blocks(
            self.block_size,
            &[Origin::Memory { name: "input".to_owned(), pieces }],
            &Options { threads, max_event_size, arrays_are_batches: !reads_records },
            || Transformer::new(&plan, &format),
            &mut messages,
            &mut output,
            Some(&mut rejects),
        )
        .ok()?;
        Some(Run { output, rejects, messages })
    }
}

impl Listener<Tally> for Vec<String> {
    fn rejected(&mut self, place: Place<'_>, cause: &dyn Display) {
        self.push(format!("{place}: {cause}"));
    }

    fn noted<'a>(&mut self, _: Tally, _: &dyn Fn(usize) -> Place<'a>) {}
}
