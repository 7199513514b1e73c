//! Promises that hold for any input, tried on random documents. Each run of the binary takes many at once.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cloudevents::AttributesReader;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use serde_json_path::JsonPath;

use crate::sandbox::Sandbox;

const MARKER: &str = "qzmarker";

/// The same values on every run, so that a failure can always be repeated.
fn samples<S: Strategy>(count: usize, strategy: S) -> Vec<S::Value> {
    vec(strategy, count).new_tree(&mut TestRunner::deterministic()).unwrap().current()
}

fn pipeline(commands: &[Value]) -> String {
    json!({"pipeline": commands}).to_string()
}

fn quote(json: &str) -> String {
    Value::from(json).to_string()
}

fn parse(line: &str) -> Value {
    serde_json::from_str(line).unwrap()
}

/// JSON in which the marker occurs only under the key `pin`, however that is spelt, repeated or wrapped.
fn marked_document() -> impl Strategy<Value = String> {
    let secret = select(&[r#""M""#, r#""a M b""#, r#"["M"]"#, r#"{"x":"M"}"#, r#""{\"x\":\"M\"}""#][..]);
    let marked =
        (select(&["pin", r"p\u0069n"][..]), secret, select(&["", r#","pin":null"#, r#","a":1"#][..]))
            .prop_map(|(key, secret, rest)| format!(r#"{{"{key}":{}{rest}}}"#, secret.replace('M', MARKER)));
    let plain = select(&["1", "null", r#""text""#, r#""""#, "[]", "{}"][..]).prop_map_into();
    prop_oneof![2 => marked, 1 => plain].prop_recursive(5, 16, 3, |child| {
        let member = (select(&["a", "a", r"\u0061", "b"][..]), child.clone())
            .prop_map(|(key, value)| format!(r#""{key}": {value}"#));
        prop_oneof![
            3 => vec(member, 1..4).prop_map(|members| format!("{{{}}}", members.join(","))),
            1 => vec(child.clone(), 1..3).prop_map(|elements| format!("[{}]", elements.join(","))),
            2 => child.prop_map(|json| quote(&format!(" {json}"))),
        ]
    })
}

#[test]
fn no_mask_lets_a_marker_through() {
    let events = samples(400, (marked_document(), 0..4)).into_iter().map(|(document, encoding)| {
        let payload = format!(r#"{{"top":{document},"id":1}}"#);
        match encoding {
            0 => format!(r#"{{"data_base64":"{}"}}"#, STANDARD.encode(payload)),
            1 => format!(r#"{{"datacontenttype":"text/plain","data":{}}}"#, quote(&payload)),
            2 => format!(r#"{{"data":{}}}"#, quote(&payload)),
            _ => format!(r#"{{"data":{payload}}}"#),
        }
    });
    let (sandbox, input) = (Sandbox::new(), events.collect::<Vec<_>>().join("\n"));
    sandbox.write("key", "test");
    let run = |mask: &Value| {
        sandbox.run(&["--key-file", "key", "-t", &pipeline(std::slice::from_ref(mask))], &input)
    };
    assert!(run(&json!(["redact", "@.id"])).stdout.matches(MARKER).count() > 400);
    for mask in [
        json!(["redact", "@..pin"]),
        json!(["mask", "@..pin", 1, 1]),
        json!(["hash", "@..pin"]),
        json!(["fake", "@..pin", "email"]),
        json!(["fake", "@..pin", "shape"]),
        json!(["scrub", "@..pin", MARKER]),
        json!(["scrub", "@", MARKER]),
        json!(["keep", "@.id"]),
        json!(["within_json", "@.top", ["redact", "@..pin"]]),
        json!(["array_foreach", "@.top", ["redact", "@..pin"]]),
        json!(["if", ["@.id", "==", 1], ["redact", "@..pin"]]),
    ] {
        let run = run(&mask);
        assert!(run.stdout.lines().count() > 100, "{mask}: {}", run.stderr);
        for line in run.stdout.lines().chain(run.stderr.lines()) {
            assert!(!line.contains(MARKER) && !line.contains("data_base64"), "{mask}: {line}");
        }
    }
}

#[test]
fn each_input_is_written_dropped_or_rejected_once_on_any_threads() {
    let (mut input, mut written, mut rejected) = (String::new(), String::new(), String::new());
    for (id, (fate, padding, cut)) in samples(4000, (0..12, 0..800usize, 1..20usize)).into_iter().enumerate()
    {
        let event = |pin: Value| json!({"id": id, "data": {"pin": pin, "pad": [{"x": "x".repeat(padding)}]}});
        let good = event(json!({"code": 1}));
        let (text, is_rejected) = match fate {
            0 => (event("withheld".into()).to_string(), true),
            1 => (good.to_string()[..cut].to_owned(), true),
            2 => (json!({"no event": id}).to_string(), true),
            3 => (json!({"drop": true, "data": id}).to_string(), false),
            4 => (format!("{good:#}"), false),
            5 => (format!("[\n{good}\n]"), false),
            _ => (good.to_string(), false),
        };
        input += &format!("{text}\n");
        if is_rejected {
            rejected += &format!("{text}\n");
        } else if fate > 3 {
            written += &format!("{}\n", event(json!({"code": "REDACTED"})));
        }
    }
    assert!(input.len() > 1 << 20, "it must fill several blocks");
    let sandbox = Sandbox::new();
    let spec = pipeline(&[json!(["if", ["$.drop", "exists"], ["drop"]]), json!(["redact", "@.pin.code"])]);
    let [alone, together] = ["1", "7"].map(|threads| {
        let run = sandbox.run(&["-t", &spec, "-j", threads, "--rejects", threads], &input);
        assert_eq!(run.status, 1);
        assert!(run.stdout == written, "the output differs on {threads} threads");
        assert!(sandbox.read(threads).unwrap() == rejected, "the rejects differ on {threads} threads");
        run.stderr
    });
    assert_eq!(alone, together);
}

fn document() -> impl Strategy<Value = Value> {
    let scalars = vec![json!(null), json!(true), json!(1), json!(2.5), json!("a"), json!("é\n")];
    select(scalars).prop_recursive(4, 24, 4, |child| {
        prop_oneof![
            vec(child.clone(), 0..4).prop_map(Value::from),
            vec((select(&["a", "b", "c d"][..]), child), 0..4).prop_map(Value::from_iter),
        ]
    })
}

#[test]
fn paths_find_what_serde_json_path_finds() {
    const STEPS: &str = ".a .b ['c\\u0020d'] [0] [-1] [*] .* ..a ..* ..[0] ['b','a',0,0] [1:] [::-1] [?@.a] \
        [?@>1] [?@.a==@.b] [?!@[0]] ..[?@=='a'] [?length(@)==2] [?@==$.data.a] [?@[?@==1]] [?count(@..*)>2]";
    let steps = vec(select(STEPS.split_whitespace().collect::<Vec<_>>()), 1..4);
    let paths = samples(150, steps.prop_map(|steps| format!("$.data{}", steps.concat())));
    let documents = samples(100, document());
    let template =
        format!("[{}]", paths.iter().map(|path| format!("[<{path}>]")).collect::<Vec<_>>().join(","));
    let input: String = documents.iter().map(|document| format!("{document}\n")).collect();
    let run = Sandbox::new().run(&["--in", "data", "-t", &json!({"template": template}).to_string()], input);
    let results: Vec<_> = run.stdout.lines().map(parse).collect();
    assert_eq!(results.len(), documents.len(), "{}", run.stderr);
    for (position, path) in paths.iter().enumerate() {
        let oracle = JsonPath::parse(path).unwrap();
        for (document, result) in documents.iter().zip(&results) {
            let event = json!({"data": document});
            let found = oracle.query(&event).all();
            let expected = if found.len() > 1 { json!([found]) } else { json!(found) };
            assert_eq!(result[position], expected, "{path} in {document}");
        }
    }
}

#[test]
fn the_official_sdk_reads_what_comes_of_valid_events() {
    let events = samples(120, (document(), 0..5)).into_iter().map(|(document, encoding)| {
        let mut event = json!({"specversion": "1.0", "id": "1", "source": "/s", "type": "t"});
        let (content_type, member, payload) = match encoding {
            0 => ("application/octet-stream", "data_base64", STANDARD.encode(document.to_string()).into()),
            1 => ("text/plain", "data", document.to_string().into()),
            2 => ("text/plain", "subject", "no payload".into()),
            _ => ("application/json", "data", document),
        };
        (event["datacontenttype"], event[member]) = (content_type.into(), payload);
        format!("{event}\n")
    });
    let (sandbox, input) = (Sandbox::new(), events.collect::<String>());
    let attributes = ["id", "type", "subject", "time", "dataschema", "specversion", "datacontenttype", "own"];
    for spec in [
        pipeline(&[]),
        pipeline(&attributes.map(|name| json!(["delete", format!("$.{name}")]))),
        pipeline(&["id", "subject", "time", "own"].map(|name| json!(["set", format!("$.{name}"), "@.a"]))),
        pipeline(&[json!(["now", "$.time"]), json!(["set", "@.a.b", 1])]),
        pipeline(&[json!(["set", "@", 1])]),
        pipeline(&[json!(["delete", "@"])]),
        pipeline(&[json!(["parse_json", "@"])]),
        pipeline(&[json!(["redact", "@", {}])]),
        pipeline(&[json!(["explode", "@"])]),
        json!({"template": "<@> as text"}).to_string(),
        json!({"template": "[<@>]"}).to_string(),
    ] {
        let run = sandbox.run(&["-t", &spec], &input);
        assert!(run.status == 0 && run.stdout.lines().count() >= 120, "{spec}: {}", run.stderr);
        for line in run.stdout.lines() {
            let event: cloudevents::Event =
                serde_json::from_str(line).unwrap_or_else(|error| panic!("{spec}: {line}: {error}"));
            assert_eq!(event.source(), "/s");
        }
    }
}
