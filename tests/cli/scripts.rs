//! Scripts on inputs that are too long for a case file.

use serde_json::json;

use crate::sandbox::{Finished, Sandbox};

fn run(source: &str, input: &str) -> Finished {
    let spec = json!({"pipeline": [["script", {"source": source}]]}).to_string();
    Sandbox::new().run(&["--in", "data", "-j", "4", "-t", &spec], input)
}

fn numbered_records(count: usize) -> String {
    (0..count).map(|n| format!("{}\n", json!({"n": n, "padding": "x".repeat(200)}))).collect()
}

#[test]
fn prints_come_once_and_in_input_order_from_many_threads() {
    let run = run("fn apply(event) { print(event.data.n); }", &numbered_records(10_000));
    assert!(run.stderr.lines().eq((0..10_000).map(|n| n.to_string())));
}

#[test]
fn state_sees_every_event_and_outlasts_the_freeing_of_old_values() {
    let source = "fn init() { this.seen = #{}; this.first = parse_json(`20.0`); }
        fn apply(event) { this.last = event.data; this.seen[`${event.data.n % 1000}`] = event.data.n; }
        fn close() { print(to_json([this.first, this.last.n, this.seen.len(), this.seen[`7`]])); }";
    assert_eq!(run(source, &numbered_records(10_000)).stderr, "[20.0,9999,1000,9007]\n");
}

#[test]
fn a_large_event_is_allowed_more_steps() {
    let source = "fn apply(event) {
        let doubled = [];
        for i in 0..event.data.len() { doubled.push(event.data[i] * 2); }
        event.data = doubled;
    }";
    let run = run(source, &json!(vec![1; 150_000]).to_string());
    assert!(run.stdout == format!("{}\n", json!(vec![2; 150_000])), "{}", run.stderr);
}
