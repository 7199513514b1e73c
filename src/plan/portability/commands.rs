//! What Vanus does otherwise with the commands that it has.

use super::paths;
use crate::commands::{Operand, Role, Source};
use crate::diagnostic::Diagnostics;
use crate::json::{Constants, Kind, Literal};
use crate::path::Root;
use crate::plan::Step;

/// The names in its manual that the broker lacks, each with the one that it has.
const NAMES: [(&str, &str); 2] =
    [("extract_missing", "extract_missing_action"), ("split_with_interval", "split_with_intervals")];

/// The parameters for which it takes only a constant.
const CONSTANTS: [(&str, &[&str]); 4] = [
    ("check_custom_values", &["text", "yes", "no"]),
    ("extract_missing", &["yes", "no"]),
    ("split_from_start", &["position"]),
    ("split_with_delimiter", &["separator"]),
];

/// The parameters for which it takes no attribute.
const IN_PAYLOAD: [(&str, &[&str]); 5] = [
    ("render_array", &["source"]),
    ("split_between_positions", &["target"]),
    ("split_from_start", &["target"]),
    ("split_with_delimiter", &["target"]),
    ("unfold_array", &["source", "prefix"]),
];

/// What stands for a field in a Go layout, into which it pastes a date format.
const GO_FIELDS: [&str; 13] = ["1", "2", "3", "4", "5", "06", "07", ".0", ".9", "Jan", "Mon", "MST", "PM"];

pub fn check(step: &Step, is_in_loop: bool, constants: &Constants, diagnostics: &mut Diagnostics) {
    let name = step.location.source.text[step.location.range.clone()].trim_matches(['"', '\'']);
    if let Some((name, known)) = NAMES.iter().find(|(unknown, _)| unknown.eq_ignore_ascii_case(name)) {
        diagnostics
            .portability(&step.location, format!("Vanus refuses the name `{name}`"))
            .hint(format!("write `{known}`, which both know"));
    }
    for (operand, written) in step.operands.iter().zip(&step.written) {
        let constant = operand.constant().map(|value| Literal::from_compact(constants.json(value)));
        // A variable of a constant has been compiled to that constant.
        let is_variable = written.starts_with('<') && matches!(operand.source, Source::Reference(_));
        let differences = [
            refusal(step, operand, is_variable),
            operand.place().and_then(|place| paths::in_argument(&place.path, operand.parameter.role)),
            is_in_loop.then(|| in_loop(operand, is_variable)).flatten().map(str::to_owned),
            on_argument(step, operand, constant.as_ref()).map(str::to_owned),
        ];
        if let Some(message) = differences.into_iter().flatten().next() {
            diagnostics.portability(&operand.location, message);
        }
    }
}

fn refusal(step: &Step, operand: &Operand, is_variable: bool) -> Option<String> {
    let (command, parameter) = (step.command.name, operand.parameter.name);
    let is_listed = |list: &[(&str, &[&str])]| {
        list.iter().any(|(name, parameters)| *name == command && parameters.contains(&parameter))
    };
    let refused = match operand.place() {
        Some(_) if is_listed(&CONSTANTS) => "a path",
        None if is_listed(&CONSTANTS) && is_variable => "a variable",
        Some(place) if is_listed(&IN_PAYLOAD) && place.path.attribute().is_some() => "an attribute",
        _ => return None,
    };
    Some(format!("Vanus refuses {refused} as the `{parameter}` of `{command}`"))
}

fn in_loop(operand: &Operand, is_variable: bool) -> Option<&'static str> {
    Some(match operand.place().map(|place| &place.path) {
        None if is_variable => "Vanus has no variables inside `array_foreach`, so the whole loop fails",
        Some(path) if path.root != Root::Data => {
            "Vanus has no attributes inside `array_foreach`, so the whole loop fails"
        }
        Some(path) if path.is_whole_payload() && operand.parameter.role.writes() => {
            "inside `array_foreach`, Vanus loses what is written to the element as a whole"
        }
        _ => return None,
    })
}

fn on_argument(step: &Step, operand: &Operand, constant: Option<&Literal>) -> Option<&'static str> {
    let path = |position| step.place(position).map(|place| &place.path);
    let (text, attribute) = (constant.map(Literal::text), path(0).and_then(|path| path.attribute()));
    let is_number = constant.is_some_and(|constant| constant.kind() == Kind::Number);
    let written = &operand.location.source.text[operand.location.range.clone()];
    Some(match (step.command.name, operand.parameter.name, text.as_deref()) {
        ("condition_if", "op", Some("!=")) => {
            "Vanus has no `!=`, and skips the command; use `==`, with `yes` and `no` swapped"
        }
        ("date_format" | "unix_time_format", "format", Some(format))
            if GO_FIELDS.iter().any(|field| format.contains(field)) =>
        {
            "Vanus reads digits, and words such as `Jan` and `PM`, as fields of the date"
        }
        ("render_array", "text", _) if written.contains('%') => {
            "Vanus garbles `%` in the text of `render_array`"
        }
        ("render_array", "text", _) if matches!(&operand.source, Source::Template(text) if text.references().is_empty()) => {
            "for a text with no `<@>`, Vanus writes one item, not one for each element"
        }
        ("extract_missing", "source", _)
            if operand.place()?.vanus_default().is_none() && attribute.is_none() =>
        {
            "Vanus writes `yes` only for `\"\"`, and skips the command where this is absent"
        }
        _ if operand.parameter.role == Role::Destination
            && path(1)?.lies_within(path(0)?)
            && path(1)?.segments.len() > path(0)?.segments.len() =>
        {
            "Vanus loses a value that is moved into its own child"
        }
        ("create" | "replace", _, Some(""))
            if attribute.is_some_and(|attribute| attribute.name().as_str() == "type") =>
        {
            "Vanus accepts an empty `type`"
        }
        ("create" | "replace", _, Some(number))
            if is_number && attribute.is_some() && number.contains('.') =>
        {
            "Vanus cuts the fraction off a number in an attribute"
        }
        (_, _, Some(number))
            if is_number && number.parse::<i128>().is_ok_and(|integer| integer.unsigned_abs() > 1 << 53) =>
        {
            "Vanus rounds an integer past 2^53"
        }
        _ => return None,
    })
}
