//! The subcommands as processes: a closed stdout, a live stdin, and `trace --watch`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;

use crate::sandbox::Sandbox;

#[test]
fn a_closed_stdout_is_quiet_and_changes_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.json", "{}");
    sandbox.write("warned.json", r#"{"template": "<a>"}"#);
    sandbox.write("input.ndjson", r#"{"data": 1}"#);
    for (line, status) in [
        ("check spec.json", 0),
        ("check warned.json", 1),
        ("explain spec.json", 0),
        ("trace -f spec.json input.ndjson", 0),
        ("trace -f spec.json input.ndjson --watch", 0),
        ("test", 1),
        ("test --update", 0),
        ("commands", 0),
        ("schema", 0),
        ("completions bash", 0),
        ("man", 0),
        ("--help", 0),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let run = sandbox.command().args(line.split(' ')).stdout(closed).output().unwrap();
        assert_eq!((run.status.code(), &*String::from_utf8_lossy(&run.stderr)), (Some(status), ""), "{line}");
    }
}

#[test]
fn a_trace_of_one_event_does_not_wait_for_more() {
    let mut child =
        Sandbox::new().command().current_dir(".").args(["trace", "-t", "{}", "-n", "1"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"{\"data\": 1}\n").unwrap();
    assert!(child.wait_with_output().unwrap().stdout.ends_with(b"1 input, 1 written\n"));
}

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts a watch, and gives a function that reads on until a run has shown some text and ended.
fn watch(sandbox: &Sandbox, files: &[&str], stdin: &str) -> (Watching, impl FnMut(&str) + use<>) {
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = sandbox.command();
    command.args(["trace", "--watch", "--in", "data", "-f", "spec.json"]).args(files);
    let mut child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let mut reader = BufReader::new(reader);
    let expect = move |text: &str| {
        let mut lines = reader.by_ref().lines().map(Result::unwrap);
        assert!(
            lines.any(|line| line.contains(text)) && lines.any(|line| line.starts_with("Waiting")),
            "{text}"
        );
    };
    (Watching(child), expect)
}

#[test]
fn a_watch_outlives_a_broken_spec_and_keeps_stdin() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.json", r#"{"template": "one <$.data>"}"#);
    let (_child, mut expect) = watch(&sandbox, &[], "7");
    expect("one 7");
    sandbox.write("spec.json", r#"{"templat": 1}"#);
    expect("unknown key");
    std::fs::remove_file(sandbox.path().join("spec.json")).unwrap();
    expect("cannot read the spec");
    for word in ["two", "three"] {
        sandbox.write("swap", format!(r#"{{"template": "{word} <$.data>"}}"#));
        std::fs::rename(sandbox.path().join("swap"), sandbox.path().join("spec.json")).unwrap();
        expect(&format!("{word} 7"));
    }
}

#[test]
fn a_watch_sees_an_input_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.json", r#"{"template": "got <$.data>"}"#);
    sandbox.write("deep/input.json", "1");
    let (_child, mut expect) = watch(&sandbox, &["deep/input.json"], "");
    expect("got 1");
    sandbox.write("deep/input.json", "2");
    expect("got 2");
}

#[test]
fn a_watch_sees_a_script_mended() {
    let sandbox = Sandbox::new();
    sandbox.write("spec.json", r#"{"pipeline": [["if", ["$.data", "exists"], ["script", "lib/a.rhai"]]]}"#);
    sandbox.write("lib/a.rhai", "fn apply(event) {");
    let (_child, mut expect) = watch(&sandbox, &[], "{}");
    expect("error");
    sandbox.write("lib/a.rhai", "fn apply(event) { event.data.n = 6 * 7; }");
    expect("$.data.n: 42");
}
