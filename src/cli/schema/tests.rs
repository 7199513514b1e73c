//! Holds the schema to the compiler: it takes what cetr takes, and refuses the common slips.

use std::path::Path;

use crate::cli::commands::entry;
use crate::commands::{self, Ambient};
use crate::diagnostic::{Diagnostics, Source};
use crate::plan::{Plan, Settings};
use crate::pseudonym::Key;
use crate::spec::{self, Spec, Syntax};

fn validator() -> impl Fn(&str) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:cetr", super::schema()).unwrap();
    let schema = compiler.compile("urn:cetr", &mut schemas).unwrap();
    move |spec| {
        schemas
            .validate(&serde_json::from_str(spec).unwrap(), schema)
            .map_err(|error| format!("{spec}: {error:#}"))
    }
}

fn compiles(spec: &str) -> bool {
    let mut found = Diagnostics::default();
    let spec = Spec::parse(&Source::new("spec", spec), Syntax::Json, &mut found);
    let ambient = Ambient::new(Some(Key::new(b"key")), None, None);
    Plan::compile(&spec, Settings { ambient, ..Settings::default() }, &mut found).is_some()
}

#[test]
fn takes_every_example() {
    let validate = validator();
    for command in commands::all() {
        for example in command.examples {
            validate(&format!(r#"{{"pipeline": [{}]}}"#, entry(command, example))).unwrap();
        }
    }
    let files =
        walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).into_iter().flatten();
    let specs: Vec<_> =
        files.filter(|file| file.path().file_stem().is_some_and(|stem| stem == "spec")).collect();
    assert!(!specs.is_empty());
    for file in specs {
        let source = spec::read_source(file.path()).unwrap();
        let item = spec::parse_item(&source, Syntax::of(file.path()), &mut Diagnostics::default()).unwrap();
        validate(item.to_literal().json()).unwrap();
    }
}

#[test]
fn takes_every_form() {
    let validate = validator();
    for spec in [
        r#"{}"#,
        r#"{"$schema": "cetr.json", "define": {"a": "$.id", "b": 1}, "pipeline": null, "template": "<a>"}"#,
        r#"{"pipeline": [{"command": ["UPPER_Case", " $.data.a"]}, ["split_with_interval", "@", 1, 2, "@.b"]]}"#,
        r#"{"pipeline": [["if", ["$.id", "exists"], {"command": ["mask", "$.data.a"]}, ["drop"]]]}"#,
        r#"{"template": {"a": ["<$.id>"]}, "template_type": "JSON"}"#,
        r#"{"template": {"template_type": "text", "template": "x"}}"#,
        r#"{"templateJson": {"body": {"a": 1}}, "template_type": 3}"#,
        r#"{"filters": [{"exact": {"type": "t"}, "cel": null}, {"not": {"any": [{"sql": "id = 'a'"}]}}]}"#,
        r#"{"id": 1, "sink": "s", "filters": null, "transformer": {"template": "x"}}"#,
        r#"{"sink": "s", "filters": []}"#,
        r#"{"name": "n", "processors": [{"transformer": {"pipeline": []}}]}"#,
        r#"[{"transformer": null, "sink": "s"}]"#,
    ] {
        assert!(compiles(spec), "{spec}");
        validate(spec).unwrap();
    }
}

#[test]
fn refuses_what_cetr_refuses() {
    let validate = validator();
    for spec in [
        r#"{"pipline": []}"#,
        r#"{"pipeline": [["uper_case", "$.data.a"]]}"#,
        r#"{"pipeline": [["create", "$.data.a"]]}"#,
        r#"{"pipeline": [["delete", "$.data.a", "$.data.b"]]}"#,
        r#"{"pipeline": [["delete", "data.a"]]}"#,
        r#"{"pipeline": [["mask", "$.data.a", 1]]}"#,
        r#"{"pipeline": [["if", ["$.id", "=", 1], ["drop"]]]}"#,
        r#"{"pipeline": [["array_foreach", "$.data.a", ["nothing"]]]}"#,
        r#"{"transformer": {"pipeline": [{"comand": ["drop"]}]}}"#,
        r#"{"filters": [{"cel": "true"}]}"#,
        r#"{"template": 1}"#,
        r#"[{}, {}]"#,
    ] {
        assert!(!compiles(spec) && validate(spec).is_err(), "{spec}");
    }
}
