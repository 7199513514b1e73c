//! Each form of spec, each fault and each limit.

use std::fmt::Write;

use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::Value;

use super::Syntax::{Json, Yaml};
use super::*;
use crate::diagnostic::Severity;

fn faults(diagnostics: Diagnostics) -> String {
    let mut shown = String::new();
    for fault in diagnostics.into_sorted(Severity::Portability) {
        let hint = fault.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        writeln!(shown, "{:?} {} {}{hint}", fault.severity, fault.location, fault.message).unwrap();
    }
    shown
}

/// What a spec comes to, then its faults.
fn read(text: &str, syntax: Syntax) -> String {
    let mut diagnostics = Diagnostics::default();
    let spec = Spec::parse(&Source::new("s", text), syntax, &mut diagnostics);
    let json = |item: &Item| item.to_literal().json().to_owned();
    let mut shown = String::new();
    shown.extend(spec.filters.iter().map(|filter| format!("filter {}\n", json(filter))));
    shown.extend(spec.define.iter().map(|(name, value)| format!("define {} {}\n", name.value, json(value))));
    for (name, arguments) in spec.pipeline.iter().filter_map(|entry| command(entry, &mut diagnostics)) {
        writeln!(shown, "{} {}", name.value, arguments.iter().map(json).collect::<Vec<_>>().join(" "))
            .unwrap();
    }
    shown.extend(spec.template.map(|template| match template {
        TemplateSpec::Written(text, kind) => format!("template {:?} {kind:?}\n", text.value),
        TemplateSpec::Structured(item) => format!("template {}\n", json(&item)),
    }));
    shown + faults(diagnostics).as_str()
}

fn read_each(syntax: Syntax, texts: &[&str]) -> String {
    texts.iter().map(|text| format!("> {}\n{}", crate::json::printable(text), read(text, syntax))).collect()
}

fn item(text: &str, syntax: Syntax) -> Result<Item, String> {
    let mut diagnostics = Diagnostics::default();
    let item = parse_item(&Source::new("s", text), syntax, &mut diagnostics);
    item.filter(|_| !diagnostics.has_errors()).ok_or_else(|| faults(diagnostics))
}

#[test]
fn reads_every_form() {
    assert_snapshot!(read_each(
        Json,
        &[
            r#"{"$schema":"x","define":{"a":"$.id","n":1e999},"pipeline":[{"command":["a",20.0]},["b","\ud83d"]]}"#,
            r#"{"define":null,"pipeline":null,"filters":null,"transformer":null,"template":""}"#,
            r#"{"template":{"template":"<a>"}}"#,
            r#"{"template":{"template_type":"JSON","template":"<a>"}}"#,
            r#"{"template":"{","template_type":2,"templateJson":{"body":{}}}"#,
            r#"{"template":"x","template_type":"none"}"#,
            r#"{"sink":"s","filters":[1],"transformer":{"filters":[2],"template":"x","template_type":0}}"#,
            r#"{"name":"n","sink":"s","filters":[1]}"#,
            r#"[{"id":"1","processors":[{"transformer":{"templateJson":{"body":{"a":"<a>"}}}}]}]"#,
        ]
    ));
}

#[test]
fn refuses_what_is_no_form() {
    assert_snapshot!(read_each(
        Json,
        &[
            r#"{"pipline":[],"define":[],"template":1,"template_type":"jsn","define":{}}"#,
            r#"{"filters":[],"pipline":[],"steps":[]}"#,
            r#"{"name":"n","filters":[],"transfomer":{}}"#,
            r#"{"transformer":{},"filter":[],"pipeline":[]}"#,
            r#"{"transformer":"x"}"#,
            r#"{"template":"x","templateJson":{"body":{"a":1},"head":1}}"#,
            r#"{"template":[],"template_type":"text"}"#,
            r#"{"pipeline":[[],[1],"a",{},{"comand":["a"]},{"command":["a"],"if":1}]}"#,
            r#"[{"processors":[{},{}]},{}]"#,
            r#"[["delete","$.data.a"]]"#,
            "[]",
            "1",
        ]
    ));
}

#[test]
fn explains_bad_json() {
    assert_snapshot!(read_each(
        Json,
        &[
            " \n",
            "{\"é\": 1\n \"b\": 2}",
            "{\"é\": [1,]}",
            "{\"a\": 1,}",
            "{ // note\n}",
            "{'a': 1}",
            "{“a”: 1}",
            "{a: 1}",
            "{\"a\": \"b\n}",
            r#"{"a": "\d"}"#,
            "{\"a\": [\n",
            "template: x",
        ]
    ));
}

#[test]
fn reads_yaml() {
    assert_snapshot!(read_each(
        Yaml,
        &[
            "pipeline: [command: [a, no, on, True, ~, 20.0, -1e999, 007, 0x1F, 1_000, .inf, '1', !!str 2, !!int '3']]",
            "define: {a: &a {x: 1, y: 1}, b: {<<: [*a, {x: 3, 4: 3}], y: 2}, c: *a}",
            "---\ntemplate: |\n  a\n  b\n---\n",
            "pipeline:\ntemplate:\n",
        ]
    ));
}

#[test]
fn explains_bad_yaml() {
    assert_snapshot!(read_each(
        Yaml,
        &[
            "# only a comment\n",
            "{}\n---\n{}",
            "pipeline: [[delete, @.a]]",
            "pipeline:\n  - [delete, $.data.a[*]]",
            "pipeline:\n  - [delete, $.data.a[0]]",
            "pipeline:\n  - [create, $.data.a, x{y}]",
            "pipeline:\n\t- [a]",
            "template: \"\\d\"",
            "template: {{a}}",
            "template: !secret a\ntemplate: b\ndefine: {<<: 1}",
            "define: &a {b: *a}",
        ]
    ));
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let yaml = "define:\n  a: >\n    b\n    c\n  d: \"e\n    f\"\ntemplate: |\n  a\n\n  b\nbad: 1\n";
    for (text, syntax) in [(yaml, Yaml), ("{\n\"template\": \"a\",\n\"bad\": 1\n}", Json), ("{\n  1", Json)] {
        assert_eq!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n")), syntax), read(text, syntax));
    }
}

#[test]
fn holds_to_the_limits() {
    let nested = |depth: usize, inner: &str| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    for syntax in [Json, Yaml] {
        assert!(item(&nested(MAX_NESTING, r#""\"[[""#), syntax).is_ok());
        assert!(item(&nested(MAX_NESTING + 1, ""), syntax).unwrap_err().contains("1:65 this is nested more"));
        assert!(item(&nested(100_000, ""), syntax).unwrap_err().contains("this is nested more"));
        assert!(item(&" ".repeat(MAX_SIZE + 1), syntax).unwrap_err().contains("4 MiB"));
    }
    let deep_alias = format!("- &a {}\n- {}", nested(40, ""), nested(40, "*a"));
    assert!(item(&deep_alias, Yaml).unwrap_err().contains("this is nested more"));
    let laughs = (0..30).map(|level| format!("- &a{} [{}]\n", level + 1, format!("*a{level},").repeat(9)));
    assert!(
        item(&format!("- &a0\n{}", laughs.collect::<String>()), Yaml)
            .unwrap_err()
            .contains("aliases expanded")
    );
}

#[test]
fn locates_bytes_through_escapes_and_folding() {
    for (written, syntax) in [
        (r#""<a>""#, Json),
        (r#""é\n\\\u00e9\ud83d\ude00\ud83d<a>\t""#, Json),
        ("\"\\x41\\U0001F600 b\\\n  c\n  \\t<a>\"", Yaml),
        ("'it''s\n\n  <a>'", Yaml),
        ("|\r\n  \"b\r\n    c <a>\r\n", Yaml),
        ("> # <a> in a comment\n  <\n\n  c\n  <a>", Yaml),
        ("b\n  <a>", Yaml),
    ] {
        let item = item(written, syntax).unwrap();
        let text = item.as_text().unwrap();
        let (decoded, start) = (text.value.find("<a>").unwrap(), written.rfind("<a>").unwrap());
        assert_eq!(text.locate(decoded..decoded + 2).range, start..start + 2, "{written}");
        if written.ends_with(['"', '\'']) {
            assert_eq!(text.locate(text.value.len()..text.value.len()).range.start, written.len() - 1);
        }
    }
}

#[test]
fn loads_files_in_any_unicode_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let load = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        Spec::load(&folder.path().join(name), &mut Diagnostics::default()).map_err(|error| error.to_string())
    };
    let utf16: Vec<u8> = "\u{feff}define: {é: b}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spec = load("s.YML", &utf16).unwrap();
    assert_eq!((&*spec.define[0].0.value, &*spec.folder), ("é", folder.path()));
    assert_eq!(load("s.json", b"\xef\xbb\xbf{\n\xe9}").unwrap_err(), "line 2 is not valid UTF-8");
    assert_eq!(
        load("s.json", &vec![0; MAX_SIZE + 1]).unwrap_err(),
        "the file is larger than the limit of 4 MiB"
    );
}

#[test]
fn adds_one_filter_or_several() {
    let mut spec = Spec::default();
    for (filters, total) in [("[{}, {}]", 2), ("{}", 3)] {
        spec.add_filters(&Source::new("--filters", filters), &mut Diagnostics::default());
        assert_eq!(spec.filters.len(), total);
    }
}

fn values() -> impl Strategy<Value = Value> {
    let leaves = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        r"[\x00-\x7eé😀]{0,8}".prop_map(Value::from),
    ];
    leaves.prop_recursive(4, 32, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("[ -~]{0,4}", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn block_yaml(value: &Value, indent: &str) -> String {
    let line =
        |lead: String, inner| format!("\n{indent}{lead} {}", block_yaml(inner, &format!("{indent}  ")));
    match value {
        Value::Array(all) if !all.is_empty() => all.iter().map(|inner| line("-".into(), inner)).collect(),
        Value::Object(all) if !all.is_empty() => {
            all.iter().map(|(key, inner)| line(format!("'{}':", key.replace('\'', "''")), inner)).collect()
        }
        _ => value.to_string(),
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn json_and_yaml_give_the_same_value(value in values()) {
        let pretty = format!("{value:#}");
        for (text, syntax) in [(&pretty, Json), (&pretty, Yaml), (&block_yaml(&value, ""), Yaml)] {
            let literal = item(text, syntax).unwrap().to_literal();
            prop_assert_eq!(literal.json(), value.to_string());
        }
    }

    #[test]
    fn a_refusal_always_has_a_cause(text in r#"([\[\]{}"':,\\ \n\t|>é1-]|&a |\*a|<<: |!!str ){0,16}"#) {
        for syntax in [Json, Yaml] {
            prop_assert_ne!(item(&text, syntax).err(), Some(String::new()));
        }
    }
}
