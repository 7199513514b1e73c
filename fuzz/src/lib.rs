//! The setup and the checks that the targets share.

pub mod generate;

use std::num::NonZeroUsize;

use cetr::Syntax;
use cetr::fuzzing::{Run, Setup};
use serde::de::IgnoredAny;

/// The size limit is small, so that short inputs reach it.
pub const PLAIN: Setup = Setup {
    syntax: Syntax::Json,
    reads_records: false,
    is_strict: false,
    max_event_size: 4096,
    threads: NonZeroUsize::MIN,
    block_size: NonZeroUsize::new(4096).unwrap(),
    read_size: usize::MAX,
};

/// An event with a value of every sort.
pub const EVENT: &str = concat!(
    r#"{"specversion":"1.0","id":"1","source":"/s","type":"t","time":"2024-05-01T10:30:00Z","n":7,"b":true,"#,
    r#""data":{"a":{"a":"é\n","b":null},"b":[1,20.0,"x",[2],{"a":9007199254740993}],"c":"{\"a\":[\"{}\"]}","d":""}}"#
);

pub fn is_json(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok())
}

/// Runs a spec, and asserts that each line that comes out is JSON within the size limit.
pub fn run(setup: Setup, spec: &str, input: &[u8]) -> Option<Run> {
    let run = setup.run(spec, input)?;
    for line in run.output.split_inclusive(|&byte| byte == b'\n') {
        assert!(is_json(line) && line.len() <= setup.max_event_size + 1, "{spec}\n{}", line.escape_ascii());
    }
    assert!(run.rejects.is_empty() || !run.messages.is_empty(), "input was rejected in silence");
    Some(run)
}
