//! Decides whether output is what was expected, and says by event and path how it is not.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::value::RawValue;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::cli::terminal::{contrast, count, cut, fits};
use crate::json::{Change, Kind, Literal, differences, member_path};
use crate::transform::{Form, Output};

const EVENTS_SHOWN: usize = 5;
const CHANGES_SHOWN: usize = 8;

pub fn read(file: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(File::open(file)?)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether the bytes are the same, but for what an editor or git does to a file: a BOM, CRLF, the last newline.
pub fn is_same(expected: &str, actual: &str) -> bool {
    let [expected, actual] =
        [expected, actual].map(|text| text.trim_start_matches('\u{feff}').split_terminator('\n'));
    expected.clone().count() == actual.clone().count()
        && expected
            .zip(actual)
            .all(|(expected, actual)| matches!(expected.strip_prefix(actual), Some("" | "\r")))
}

/// Lines on how two outputs that are not the same differ.
pub fn describe(expected: &str, actual: &str, output: &Output, width: usize) -> String {
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<_>>();
    let (noun, (expected, actual)) = match events(expected, output).zip(events(actual, output)) {
        Some(events) => ("event", events),
        None => ("line", (lines(expected), lines(actual))),
    };
    let (root, pairs) =
        (if output.form == Form::Data { "$.data" } else { "$" }, unequal_pairs(&expected, &actual));
    let mut report = Vec::new();
    if expected.len() != actual.len() {
        report.push(format!("expected {}, got {}", count(expected.len(), noun), actual.len()));
    } else if pairs.is_empty() {
        report.push("the values are the same, but the white space around them differs".to_owned());
    }
    for &(number, expected, actual) in pairs.iter().take(EVENTS_SHOWN) {
        report.push(format!("{noun} {number}"));
        let lines = match expected.zip(actual) {
            Some((expected, actual)) if Literal::parse(expected).and(Literal::parse(actual)).is_some() => {
                by_path(root, expected, actual, width - 2)
            }
            _ => sides(expected, actual, width - 2).into(),
        };
        report.extend(lines.iter().map(|line| format!("  {line}")));
    }
    report.extend(more(pairs.len(), EVENTS_SHOWN, noun));
    report.join("\n") + "\n"
}

/// Each event as compact JSON, unless the text is not a series of them.
fn events(text: &str, output: &Output) -> Option<Vec<String>> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Vec<_> = values.map(|value| Literal::parse(value.ok()?.get())).collect::<Option<_>>()?;
    let events = match &values[..] {
        [batch] if output.form == Form::Batch && batch.kind() == Kind::Array => {
            batch.children().into_iter().map(|(_, event)| event).collect()
        }
        // Raw text may happen to spell numbers or strings.
        _ if output.is_raw && !values.iter().all(|value| value.kind().is_container()) => return None,
        _ => values,
    };
    Some(events.iter().map(|event| event.json().to_owned()).collect())
}

/// Each with its number. They are aligned, so that one that is missing does not make all after it differ.
fn unequal_pairs<'a>(
    expected: &'a [String],
    actual: &'a [String],
) -> Vec<(usize, Option<&'a str>, Option<&'a str>)> {
    let runs = match expected.len() == actual.len() {
        true => vec![(DiffTag::Replace, 0..expected.len(), 0..actual.len())],
        false => capture_diff_slices(Algorithm::Myers, expected, actual)
            .iter()
            .map(|run| run.as_tag_tuple())
            .collect(),
    };
    let pairs = runs.into_iter().flat_map(|(_, old, new)| {
        (0..old.len().max(new.len())).map(move |step| {
            let (old, new) = (old.clone().nth(step), new.clone().nth(step));
            (old.or(new).unwrap_or(0) + 1, old.map(|at| &*expected[at]), new.map(|at| &*actual[at]))
        })
    });
    pairs.filter(|(_, expected, actual)| expected != actual).collect()
}

fn by_path(root: &str, expected: &str, actual: &str, width: usize) -> Vec<String> {
    let changes = differences(root, expected, actual);
    if changes.is_empty() {
        return respelling(root, &Literal::from_compact(expected), &Literal::from_compact(actual), width);
    }
    let shown = changes.iter().take(CHANGES_SHOWN).flat_map(|Change { path, before, after }| {
        let (before, after) = (before.as_deref(), after.as_deref());
        let note = if before.zip(after).is_some_and(is_one_value) {
            " (the same value, spelt another way)"
        } else {
            ""
        };
        difference(&format!("{path}{note}"), before, after, width)
    });
    shown.chain(more(changes.len(), CHANGES_SHOWN, "place")).collect()
}

fn is_one_value((a, b): (&str, &str)) -> bool {
    let (a, b) = (Literal::from_compact(a), Literal::from_compact(b));
    a.kind() == b.kind() && a.text() == b.text()
}

/// Finds the object that makes two values differ when all their members are equal.
fn respelling(path: &str, expected: &Literal, actual: &Literal, width: usize) -> Vec<String> {
    let (old, new) = (expected.children(), actual.children());
    let [old_names, new_names] =
        [&old, &new].map(|members| members.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(","));
    if old_names != new_names {
        let heading = format!("{path} (the same members, in another order)");
        return difference(&heading, Some(&old_names), Some(&new_names), width);
    }
    match old.iter().zip(&new).enumerate().find(|(_, (old, new))| old != new) {
        Some((index, ((name, old), (_, new)))) if old.kind().is_container() => {
            let path = if expected.kind() == Kind::Array {
                format!("{path}[{index}]")
            } else {
                member_path(path, name)
            };
            respelling(&path, old, new, width)
        }
        _ => difference(path, Some(expected.json()), Some(actual.json()), width),
    }
}

fn difference(heading: &str, expected: Option<&str>, actual: Option<&str>, width: usize) -> Vec<String> {
    let [old, new] = [expected, actual].map(|side| cut(side.unwrap_or("nothing"), width));
    let line = format!("{heading}: expected {old}, got {new}");
    if fits(&line, width) {
        return vec![line];
    }
    std::iter::once(heading.to_owned())
        .chain(sides(expected, actual, width - 2).map(|side| format!("  {side}")))
        .collect()
}

fn sides(expected: Option<&str>, actual: Option<&str>, width: usize) -> [String; 2] {
    let [old, new] =
        contrast(expected.unwrap_or("nothing"), actual.unwrap_or("nothing"), width - "expected ".len());
    [format!("expected {old}"), format!("got      {new}")]
}

fn more(total: usize, shown: usize, noun: &str) -> Option<String> {
    (total > shown).then(|| format!("and {}", count(total - shown, &format!("more {noun}"))))
}
