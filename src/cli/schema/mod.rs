//! `cetr schema`: a JSON Schema of every form of spec, derived from the command table.

#[cfg(test)]
mod tests;

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::Status;
use super::commands::meaning;
use crate::commands::{self, Arity, Command, Parameter, Role};
use crate::plan::Condition;

/// Past this many, as for zones, a list of suggestions is more weight than help.
const MOST_CHOICES: usize = 20;

pub fn run(out: &mut dyn Write) -> Result<Status> {
    writeln!(out, "{:#}", schema())?;
    Ok(Status::Success)
}

/// Draft 7 is the last that editors for both JSON and YAML know in full.
fn schema() -> Value {
    let transformer_keys =
        ["define", "pipeline", "template", "templateJson"].map(|key| json!({"required": [key]}));
    let subscription_keys =
        ["sink", "id", "name", "source", "eventbus", "eventbus_id"].map(|key| json!({"required": [key]}));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "cetr spec",
        "description": "A transformer, alone or inside a subscription, a published template or an array.",
        "type": ["object", "array"],
        "if": {"type": "array"},
        "then": {"items": {"$ref": "#"}, "minItems": 1, "maxItems": 1},
        "else": {
            "if": {"required": ["processors"]},
            "then": {"properties": {"processors": {"$ref": "#"}}},
            "else": {
                "if": {"anyOf": [{"required": ["transformer"]}, {"anyOf": subscription_keys, "not": {"anyOf": transformer_keys}}]},
                "then": {"properties": {"filters": defined("filters"), "transformer": defined("transformer")}},
                "else": defined("transformer"),
            },
        },
        "definitions": {
            "transformer": transformer(),
            "filters": {"description": "An event must pass them all.", "type": ["array", "null"], "items": defined("filter")},
            "filter": filter(),
            "entry": {
                "if": {"type": "object"},
                "then": {"properties": {"command": defined("command")}, "required": ["command"], "additionalProperties": false},
                "else": defined("command"),
            },
            "command": command(),
            "path": {"type": "string", "pattern": r"^\s*(\$[.\[]|@([.\[]|\s*$))"},
            "condition": {
                "type": "array",
                "anyOf": [
                    {"items": [true, {"enum": Condition::operators()}], "minItems": 3, "maxItems": 3},
                    {"items": [{"type": "string"}, {"enum": Condition::TESTS}], "minItems": 2, "maxItems": 2},
                ],
            },
        },
    })
}

fn defined(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn transformer() -> Value {
    let type_names = any_case(["none", "text", "json", "unspecified", "", "0", "1", "2", "3"]);
    json!({
        "type": ["object", "null"],
        "properties": {
            "$schema": true,
            "filters": defined("filters"),
            "define": {"description": "Variables, each a path or a constant, read before the pipeline.", "type": ["object", "null"]},
            "pipeline": {"description": "Commands, run in order.", "type": ["array", "null"], "items": defined("entry")},
            "template": {
                "description": "Replaces the payload. `<name>` is a variable, and `<$.path>` a path.",
                "type": ["string", "object", "array", "null"],
            },
            "template_type": {"anyOf": [{"enum": ["none", "text", "json", 0, 1, 2, 3, null]}, type_names]},
            "templateJson": {"type": ["object", "null"], "properties": {"body": true}, "additionalProperties": false},
        },
        "additionalProperties": false,
    })
}

fn filter() -> Value {
    let texts = json!({
        "description": "From an attribute's name, or `data.a.b`, to text.",
        "type": ["object", "null"],
        "propertyNames": {"minLength": 1},
        "additionalProperties": {"type": ["string", "number", "boolean"], "minLength": 1},
    });
    let sql = json!({"description": "CloudEvents SQL 1.0.", "type": ["string", "null"]});
    let filters = json!({"type": ["array", "null"], "items": defined("filter")});
    json!({
        "type": "object",
        "properties": {
            "exact": texts, "prefix": texts, "suffix": texts,
            "not": {"anyOf": [defined("filter"), {"type": "null"}]}, "all": filters, "any": filters,
            "sql": sql, "ce_sql": sql, "cel": {"type": "null"},
        },
        "additionalProperties": false,
    })
}

fn command() -> Value {
    // Editors offer the constants. The pattern lets the other spellings pass.
    let offered = commands::all().map(|command| {
        json!({"const": command.name, "description": format!("{}\n\n{}", command.usage(), command.description())})
    });
    let names: Vec<_> = offered.chain([any_case(commands::all().flat_map(Command::names))]).collect();
    let shapes = commands::all()
        .map(|command| json!({"if": {"items": [any_case(command.names())]}, "then": shape(command)}));
    json!({"type": "array", "minItems": 1, "items": [{"anyOf": names}], "allOf": shapes.collect::<Value>()})
}

/// The arguments of one command, after its name.
fn shape(command: &Command) -> Value {
    let items: Value = std::iter::once(json!(true)).chain(command.parameters.iter().map(argument)).collect();
    let repeated = command.parameters.last().filter(|last| last.arity == Arity::Many);
    let (fewest, most) = command.argument_range();
    let mut shape = json!({"items": items, "minItems": fewest + 1, "additionalItems": repeated.map_or(json!(false), argument)});
    if let Some(unpaired) = (fewest..most.unwrap_or(0)).find(|&count| !command.takes(count)) {
        shape["not"] = json!({"minItems": unpaired + 1, "maxItems": unpaired + 1});
    }
    shape
}

fn argument(parameter: &Parameter) -> Value {
    let mut argument = json!({"description": format!("{}: {}", parameter.name, meaning(parameter))});
    match parameter.role {
        Role::Command => argument["allOf"] = json!([defined("entry")]),
        Role::Condition => argument["allOf"] = json!([defined("condition")]),
        role if role.takes_path() => argument["allOf"] = json!([defined("path")]),
        _ => {}
    }
    let choices = parameter.preparation.map(|preparation| (preparation.choices)());
    if let Some(choices) = choices.filter(|choices| (1..=MOST_CHOICES).contains(&choices.len())) {
        argument["examples"] = json!(choices);
    }
    argument
}

/// One of these words, in any letter case, for which a schema's patterns have no flag.
fn any_case<'a>(words: impl IntoIterator<Item = &'a str>) -> Value {
    let letter = |c: char| {
        if c.is_ascii_lowercase() { format!("[{c}{}]", c.to_ascii_uppercase()) } else { c.to_string() }
    };
    let words: Vec<String> = words.into_iter().map(|word| word.chars().map(letter).collect()).collect();
    json!({"type": "string", "pattern": format!("^({})$", words.join("|"))})
}
