//! Runs a spec on bytes in memory, for programs that embed cetr.

use std::fmt::Display;
use std::io;
use std::num::NonZeroUsize;

use crate::commands::Ambient;
use crate::diagnostic::{Diagnostics, Severity, Source};
use crate::plan::{Plan, Settings};
use crate::pseudonym::Key;
use crate::spec::{Spec, Syntax};
use crate::stream::{self, Listener, Options, Origin, Place};
use crate::transform::{Form, Output, Tally, Transformer as Worker};

/// What each JSON value of the input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// A CloudEvent, or an array of them. The output is events.
    Events,
    /// A bare payload, which the spec addresses as `$.data`. The output is payloads.
    Records,
}

/// The errors in a spec, each on a line that starts `spec:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(String);

/// A compiled spec. Threads may share it.
#[derive(Debug)]
pub struct Transformer {
    plan: Plan,
}

/// What came of some input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Compact JSON, one value a line, in the order of the input.
    pub output: Vec<u8>,
    /// Each input that was rejected, each mask that never matched, and a script's failed `close`. They hold no
    /// values from the input, but for what a script throws.
    pub faults: Vec<String>,
    /// What scripts printed, in the order of the input.
    pub printed: String,
}

impl Transformer {
    /// Compiles a spec that needs no key.
    pub fn compile(spec: &str, syntax: Syntax, input: Input) -> Result<Self, SpecError> {
        Self::compile_with_key(spec, syntax, input, &[])
    }

    /// Compiles a spec, with the key for `hash` and `fake`. An empty key is none.
    pub fn compile_with_key(spec: &str, syntax: Syntax, input: Input, key: &[u8]) -> Result<Self, SpecError> {
        let mut diagnostics = Diagnostics::default();
        let spec = Spec::parse(&Source::new("spec", spec), syntax, &mut diagnostics);
        let ambient = Ambient::new((!key.is_empty()).then(|| Key::new(key)), None, None);
        let settings = Settings { reads_records: input == Input::Records, ambient, ..Settings::default() };
        Plan::compile(&spec, settings, &mut diagnostics).map(|plan| Self { plan }).ok_or_else(|| {
            let errors = diagnostics.into_sorted(Severity::Error);
            let lines: Vec<_> =
                errors.iter().map(|error| format!("{}: {}", error.location, error.message)).collect();
            SpecError(lines.join("\n"))
        })
    }

    /// Transforms a sequence of JSON values, on the calling thread. It fails only on input that cannot be
    /// read at all, such as a compressed file, and on a script's `init`, which runs anew on each call.
    pub fn transform(&self, input: &[u8]) -> io::Result<Report> {
        let (plan, mut output) = (&self.plan, Vec::new());
        let Settings { reads_records, max_event_size, .. } = plan.settings;
        let format =
            Output { form: if reads_records { Form::Data } else { Form::Event }, ..Output::default() };
        let options =
            Options { threads: NonZeroUsize::MIN, max_event_size, arrays_are_batches: !reads_records };
        let origins = [Origin::Memory { name: "input".to_owned(), pieces: vec![input.to_vec()] }];
        let mut faults = Faults { messages: Vec::new(), printed: String::new(), tally: Tally::new(plan) };
        stream::run(&origins, &options, || Worker::new(plan, &format), &mut faults, &mut output, None)
            .map_err(io::Error::other)?;
        let unmatched = faults.tally.never_found(plan).filter(|(probe, _)| probe.is_required());
        faults.messages.extend(
            unmatched.map(|(probe, _)| format!("{}: {} was never found", probe.location, probe.path)),
        );
        Ok(Report { output, faults: faults.messages, printed: faults.printed })
    }
}

struct Faults {
    messages: Vec<String>,
    printed: String,
    tally: Tally,
}

impl Listener<Tally> for Faults {
    fn rejected(&mut self, place: Place<'_>, cause: &dyn Display) {
        self.messages.push(format!("{place}: {cause}"));
    }

    fn noted<'a>(&mut self, block: Tally, _: &dyn Fn(usize) -> Place<'a>) {
        self.printed.push_str(&block.prints.text);
        self.messages.extend(block.closing_failure.clone());
        self.tally.merge(block);
    }
}
