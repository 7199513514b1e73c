//! The limits on nesting and size whose inputs are too long for a case file.

use serde_json::json;

use crate::sandbox::{Finished, Sandbox};

fn nested(depth: usize) -> String {
    "[".repeat(depth) + "]".repeat(depth).as_str()
}

fn run_records(spec: &str, input: &str) -> Finished {
    let sandbox = Sandbox::new();
    sandbox.write("spec.json", spec);
    sandbox.run(&["--in", "data", "-f", "spec.json"], input)
}

#[test]
fn an_event_nests_512_deep_however_it_gets_there() {
    let in_string = |depth: usize| json!([nested(depth - 1)]).to_string();
    let as_key = |depth: usize| json!({vec!["a"; depth].join("."): 1}).to_string();
    let cases: [(_, &dyn Fn(usize) -> String); 5] = [
        (json!(["set", "$.n", 1]), &nested),
        (json!(["redact", "@..a"]), &in_string),
        (json!(["parse_json", "@[0]"]), &in_string),
        (json!(["set", "@[0]", "$.data"]), &|depth| nested(depth - 1)),
        (json!(["unflatten", "@"]), &as_key),
    ];
    for (command, record) in cases {
        let run =
            run_records(&json!({"pipeline": [command]}).to_string(), &[record(513), record(512)].join("\n"));
        assert_eq!((run.status, run.stdout.lines().count()), (1, 1), "{command}: {}", run.stderr);
        assert!(
            run.stderr.contains("line 1: the event nests deeper than the limit of 512"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_spec_past_a_limit_is_refused() {
    let delete = |steps: &str| json!({"pipeline": [["delete", format!("@{}", steps.repeat(5000))]]});
    let sql = |text: &str| json!({"filters": [{"sql": text.repeat(5000)}]});
    for (spec, limit) in [
        (nested(5000), "64"),
        (json!({"template": nested(5000)}).to_string(), "64"),
        (delete(".a").to_string(), "64"),
        (delete("[?@").to_string(), "64"),
        (sql("(").to_string(), "64"),
        (sql("NOT ").to_string(), "64"),
        (" ".repeat(4 << 20) + "{}", "4 MiB"),
    ] {
        let run = run_records(&spec, "");
        assert_eq!(run.status, 2);
        assert!(run.stderr.lines().next().unwrap().contains(limit), "{}", run.stderr);
    }
}

#[test]
fn a_search_that_multiplies_is_cut_short() {
    let (deep, wide) = (nested(400), json!(vec![0; 2000]).to_string());
    for (path, record) in [
        ("@..*..*..*..*", &deep),
        ("@[?@..[?@..[?@..[?@..[?@.a]]]]]", &deep),
        ("@[?@..*..*..*..*..a]", &deep),
        ("@[?count($.data[*]) == 1]", &wide),
    ] {
        let spec = json!({"template": format!("<{path}>")}).to_string();
        let arguments = ["--in", "data", "--max-event-size", "100000", "-q", "-t", &spec];
        let run = Sandbox::new().run(&arguments, format!("{record}\n[[]]"));
        assert_eq!((run.status, run.stdout.lines().count()), (1, 1), "{path}: {}", run.stderr);
        assert!(run.stderr.contains("line 1: a path searches the event too many times"), "{}", run.stderr);
    }
}

#[test]
fn a_column_counts_characters_on_a_long_line() {
    let run = run_records(&json!({"$schema": "é".repeat(3000), "wrong": 1}).to_string(), "");
    assert!(run.stderr.contains("spec.json:1:3015"), "{}", run.stderr);
}
