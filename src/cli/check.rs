//! `cetr check`: every fault that a spec shows with no input.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::{Notation, PlanArguments, SpecArguments};
use super::load::{Compiled, Purpose};
use super::terminal::count;
use super::{Status, complain, diagnostics};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::plan::portability;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Spec files
    #[arg(value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// Also report what Vanus refuses or does otherwise
    #[arg(long)]
    vanus: bool,
    /// For people, or as one JSON array
    #[arg(
        long,
        value_name = "text|json",
        value_enum,
        default_value_t,
        hide_default_value = true,
        hide_possible_values = true
    )]
    format: Notation,
    #[command(flatten)]
    spec: SpecArguments,
    #[command(flatten)]
    plan: PlanArguments,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let files =
        arguments.specs.iter().map(|file| SpecArguments { file: Some(file.clone()), transformer: None });
    let named = Some(arguments.spec.clone()).filter(|spec| spec.file.is_some() || spec.transformer.is_some());
    let sources: Vec<_> = named.into_iter().chain(files).collect();
    ensure!(!sources.is_empty(), "no spec was given; write `cetr check SPEC...`");
    let (mut found, mut unread) = (Vec::new(), 0);
    for source in &sources {
        match check(source, arguments) {
            Ok(faults) => found.extend(faults),
            Err(error) => {
                complain(&error);
                unread += 1;
            }
        }
    }
    let status = match found.iter().map(|diagnostic| diagnostic.severity).max() {
        _ if unread > 0 => Status::Trouble,
        Some(Severity::Error) => Status::Trouble,
        Some(_) => Status::Findings,
        None => Status::Success,
    };
    let printed = match arguments.format {
        Notation::Json => writeln!(out, "{}", found.iter().map(to_json).collect::<serde_json::Value>()),
        Notation::Text => {
            diagnostics::draw(&found, out).and_then(|()| conclude(sources.len() - unread, &found, out))
        }
    };
    super::verdict(status, printed)
}

fn check(source: &SpecArguments, arguments: &Arguments) -> Result<Vec<Diagnostic>> {
    let mut compiled = Compiled::new(source, &arguments.plan, Purpose::Inspection)?;
    if let Some(plan) = compiled.plan.as_ref().filter(|_| arguments.vanus) {
        portability::check(&compiled.spec, plan, &mut compiled.found);
    }
    Ok(compiled.take_graded(if arguments.vanus { Severity::Portability } else { Severity::Warning }))
}

fn conclude(specs: usize, found: &[Diagnostic], out: &mut dyn Write) -> io::Result<()> {
    let kinds = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Portability, "Vanus difference"),
    ];
    let counts =
        kinds.map(|(severity, noun)| (found.iter().filter(|found| found.severity == severity).count(), noun));
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|&(number, _)| number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    match specs {
        0 => Ok(()),
        _ if found.is_empty() => writeln!(out, "no faults in {}", count(specs, "spec")),
        _ => writeln!(out, "{} in {}", counts.join(", "), count(specs, "spec")),
    }
}

fn to_json(Diagnostic { severity, message, location, hint, .. }: &Diagnostic) -> serde_json::Value {
    let Location { source, range } = location;
    let end = source.locate(range.end..range.end);
    json!({
        "file": source.name,
        "line": location.line(),
        "column": location.column(),
        "end_line": end.line(),
        "end_column": end.column(),
        "severity": match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Portability => "vanus",
        },
        "message": message,
        "hint": hint,
    })
}
