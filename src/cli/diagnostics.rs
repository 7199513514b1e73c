//! Draws the faults of a spec, each with its line of source.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::terminal::{self, fitted};
use crate::diagnostic::{Diagnostic, Location, Severity};

/// Past this many, a spec is better mended a screen at a time.
const MOST_DRAWN: usize = 100;
const WIDTH_IN_LOGS: usize = 100;

pub fn draw(diagnostics: &[Diagnostic], out: &mut dyn Write) -> io::Result<()> {
    let renderer = Renderer::styled().term_width(terminal::columns().unwrap_or(WIDTH_IN_LOGS));
    // Warnings must not crowd out the errors that stop the run.
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let mut room_for_warnings = 0..MOST_DRAWN.saturating_sub(errors);
    let drawn = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error || room_for_warnings.next().is_some());
    for Diagnostic { severity, message, location, hint, .. } in drawn.take(MOST_DRAWN) {
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Portability => Level::WARNING.with_name("vanus"),
        };
        let report = level.primary_title(fitted(message)).element(snippet(location));
        let report = report.elements(hint.iter().map(|hint| Level::HELP.message(fitted(hint))));
        writeln!(out, "{}\n", renderer.render(&[report]))?;
    }
    match diagnostics.len().saturating_sub(MOST_DRAWN) {
        0 => Ok(()),
        more => writeln!(out, "and {more} more"),
    }
}

/// Only the first line of a location is shown, since that is where the eye should go.
fn snippet(location: &Location) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
    let (source, number) = (&location.source, location.line());
    let start = source.line_start(number);
    let line = source.text[start..source.line_start(number + 1)].trim_end_matches(['\r', '\n']);
    let within = |offset: usize| (offset - start).min(line.len());
    let span = within(location.range.start)..within(location.range.end);
    Snippet::source(line).line_start(number).path(&source.name).annotation(AnnotationKind::Primary.span(span))
}
