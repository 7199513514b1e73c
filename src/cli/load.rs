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

/// The plan, unless the spec has errors. They are drawn on `messages`, with any warnings unless `is_quiet`.
pub fn plan(
    spec: &SpecArguments,
    arguments: &PlanArguments,
    is_quiet: bool,
    messages: &mut dyn Write,
) -> Result<Option<Plan>> {
    let mut found = Diagnostics::default();
    let (spec, settings) = (read_spec(spec, arguments, &mut found)?, settings(arguments, &mut found)?);
    let plan = Plan::compile(&spec, settings, &mut found);
    let mut found = graded(found, Severity::Warning, arguments);
    let has_errors = found.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    found.retain(|diagnostic| !is_quiet || diagnostic.severity == Severity::Error);
    _ = diagnostics::draw(&found, messages);
    Ok(plan.filter(|_| !has_errors))
}

/// The diagnostics that are at least as severe as `least`, with `--strict` applied.
pub fn graded(found: Diagnostics, least: Severity, arguments: &PlanArguments) -> Vec<Diagnostic> {
    let mut found = found.into_sorted(least);
    if arguments.strict {
        found.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    found
}

pub fn read_spec(source: &SpecArguments, arguments: &PlanArguments, found: &mut Diagnostics) -> Result<Spec> {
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

pub fn settings(arguments: &PlanArguments, found: &mut Diagnostics) -> Result<Settings> {
    let strings =
        arguments.arg.as_chunks().0.iter().map(|[name, text]| (name.clone(), Literal::string(text)));
    let values = arguments.argjson.as_chunks().0.iter().map(|[name, json]| {
        let item = spec::parse_item(&Source::new(format!("--argjson {name}"), json), Syntax::Json, found);
        (name.clone(), item.map_or(Literal::from_compact("null"), |item| item.to_literal()))
    });
    Ok(Settings {
        reads_records: arguments.input == InputForm::Data,
        is_strict: arguments.strict,
        variables: strings.chain(values).collect(),
        ambient: Ambient::new(key(arguments)?, arguments.now, arguments.seed),
        max_event_size: arguments.max_event_size,
    })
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
