//! What `cetr test` does that a case file cannot spell: the bytes of files, and its report.

use crate::sandbox::Sandbox;

fn with_one_fixture() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("spec.json", "{}");
    sandbox.write("args", "\u{feff}# Records\r\n--in data\r\n-S\r\n");
    sandbox.write("deep/input.ndjson", "{\"b\":1,\"a\":\"é\"}\n2\n");
    sandbox
}

#[test]
fn expected_files_that_an_editor_respelt_pass_and_are_left_alone() {
    let sandbox = with_one_fixture();
    for saved in
        ["\u{feff}{\"a\":\"é\",\"b\":1}\n2\n", "{\"a\":\"é\",\"b\":1}\r\n2\r\n", "{\"a\":\"é\",\"b\":1}\r\n2"]
    {
        sandbox.write("deep/expected.ndjson", saved);
        assert_eq!(sandbox.run(&["test", "--update"], "").stdout, "1 passed, 0 failed\n");
        assert_eq!(sandbox.read("deep/expected.ndjson").unwrap(), saved);
    }
}

#[test]
fn a_spec_is_found_above_the_working_folder() {
    let sandbox = with_one_fixture();
    let run =
        sandbox.command().current_dir(sandbox.path().join("deep")).args(["test", "-u"]).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&run.stdout),
        "updated expected.ndjson\n1 updated; 1 passed, 0 failed\n"
    );
}

#[test]
fn the_junit_report_has_each_fixture() {
    let sandbox = with_one_fixture();
    sandbox.write("deep/expected.ndjson", "{\"a\":\"<&>\",\"b\":1}\n2\n");
    sandbox.write("bad.input.ndjson", "{");
    sandbox.write("good.input.ndjson", "1");
    sandbox.write("good.expected.ndjson", "1");
    assert_eq!(sandbox.run(&["test", "--junit", "report.xml"], "").status, 1);
    insta::with_settings!({filters => vec![(r#" time="[\d.]+""#, "")]}, {
        insta::assert_snapshot!(sandbox.read("report.xml").unwrap());
    });
}

#[test]
fn the_examples_pass() {
    let run = Sandbox::new().run(&["test", concat!(env!("CARGO_MANIFEST_DIR"), "/examples")], "");
    assert_eq!((run.status, &*run.stderr), (0, ""), "{}", run.stdout);
}
