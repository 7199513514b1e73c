//! From arguments to a plan.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::arguments::{InputForm, PlanArguments, SpecArguments};
use super::diagnostics;
use crate::commands::Ambient;
use crate::diagnostic::{Diagnostic, Diagnostics, Severity, Source};
use crate::json::Literal;
use crate::plan::{Plan, Settings};
use crate::pseudonym::Key;
use crate::spec::{self, Spec, Syntax};

const KEY_VARIABLE: &str = "CETR_KEY";
/// Far more than any key, and little enough that naming a device or a data file by mistake is refused at once.
const MAX_KEY_SIZE: u64 = 1 << 16;

/// What a plan is compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    /// It will only be looked at, so it needs no key.
    Inspection,
}

/// A spec, all that was found in it, and its plan unless it has errors.
pub struct Compiled {
    pub spec: Spec,
    pub plan: Option<Plan>,
    pub found: Diagnostics,
    is_strict: bool,
}

/// The plan, unless the spec has errors. They are drawn on `messages`, with any warnings unless `is_quiet`.
pub fn plan(
    spec: &SpecArguments,
    arguments: &PlanArguments,
    is_quiet: bool,
    messages: &mut dyn Write,
) -> Result<Option<Plan>> {
    Ok(Compiled::new(spec, arguments, Purpose::Run)?.announce(is_quiet, messages).map(|(_, plan)| plan))
}

impl Compiled {
    pub fn new(source: &SpecArguments, arguments: &PlanArguments, purpose: Purpose) -> Result<Self> {
        let mut found = Diagnostics::default();
        let spec = read_spec(source, arguments, &mut found)?;
        let key = if purpose == Purpose::Run { key(arguments)? } else { Some(Key::new(b"never used")) };
        let plan = Plan::compile(&spec, settings(arguments, key, &mut found), &mut found);
        Ok(Self { spec, plan, found, is_strict: arguments.strict })
    }

    /// Takes the diagnostics that are at least as severe as `least`, with `--strict` applied.
    pub fn take_graded(&mut self, least: Severity) -> Vec<Diagnostic> {
        let mut found = std::mem::take(&mut self.found).into_sorted(least);
        for diagnostic in &mut found {
            if self.is_strict && diagnostic.severity == Severity::Warning {
                diagnostic.severity = Severity::Error;
            }
        }
        found
    }

    /// Draws the errors, and the warnings unless `is_quiet`. Gives the spec and its plan if there is no error.
    pub fn announce(mut self, is_quiet: bool, messages: &mut dyn Write) -> Option<(Spec, Plan)> {
        let mut found = self.take_graded(Severity::Warning);
        let has_errors = found.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        found.retain(|diagnostic| !is_quiet || diagnostic.severity == Severity::Error);
        _ = diagnostics::draw(&found, messages);
        Some((self.spec, self.plan.filter(|_| !has_errors)?))
    }
}

fn read_spec(source: &SpecArguments, arguments: &PlanArguments, found: &mut Diagnostics) -> Result<Spec> {
    let mut spec = match (&source.file, &source.transformer) {
        (Some(file), _) => Spec::load(file, found).with_context(|| {
            match file.to_string_lossy().trim_start().starts_with('{') {
                true => "-f takes the name of a file; to give the spec itself, use -t".to_owned(),
                false => format!("cannot read the spec {}", file.display()),
            }
        })?,
        (_, Some(text)) if !text.contains(['{', '[']) && Path::new(text).is_file() => {
            bail!("-t takes the spec itself; to read it from {text}, use -f")
        }
        (_, Some(text)) => Spec::parse(&Source::new("--transformer", text), Syntax::Json, found),
        _ if arguments.filters.is_empty() => {
            bail!("no spec was given; pass -f SPEC or -t JSON, or see `cetr --help`")
        }
        _ => Spec::default(),
    };
    for filters in &arguments.filters {
        spec.add_filters(&Source::new("--filters", filters), found);
    }
    Ok(spec)
}

fn settings(arguments: &PlanArguments, key: Option<Key>, found: &mut Diagnostics) -> Settings {
    let strings =
        arguments.arg.as_chunks().0.iter().map(|[name, text]| (name.clone(), Literal::string(text)));
    let values = arguments.argjson.as_chunks().0.iter().map(|[name, json]| {
        let item = spec::parse_item(&Source::new(format!("--argjson {name}"), json), Syntax::Json, found);
        (name.clone(), item.map_or(Literal::from_compact("null"), |item| item.to_literal()))
    });
    Settings {
        reads_records: arguments.input == InputForm::Data,
        is_strict: arguments.strict,
        variables: strings.chain(values).collect(),
        ambient: Ambient::new(key, arguments.now, arguments.seed),
        max_event_size: arguments.max_event_size,
    }
}

fn key(arguments: &PlanArguments) -> Result<Option<Key>> {
    let Some(file) = &arguments.key_file else {
        let secret = std::env::var_os(KEY_VARIABLE).filter(|secret| !secret.is_empty());
        return Ok(secret.map(|secret| Key::new(secret.as_encoded_bytes())));
    };
    let mut saved = Vec::new();
    let decoder = |file| DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let read = File::open(file).and_then(|file| decoder(file).take(MAX_KEY_SIZE + 1).read_to_end(&mut saved));
    let size = read.with_context(|| format!("cannot read the key file {}", file.display()))?;
    let secret = saved.strip_suffix(b"\r\n").or(saved.strip_suffix(b"\n")).unwrap_or(&saved);
    ensure!(!secret.is_empty(), "the key file {} is empty", file.display());
    ensure!(
        size as u64 <= MAX_KEY_SIZE,
        "the key file {} is larger than {MAX_KEY_SIZE} bytes",
        file.display()
    );
    Ok(Some(Key::new(secret)))
}
