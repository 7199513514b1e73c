//! Each form of input, and what each kind of broken input costs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

/// Checks the outcome, both when the input is read at once and when it comes a byte at a time.
#[track_caller]
fn check(setup: Setup, input: impl AsRef<[u8]>, output: &str, rejects: impl AsRef<[u8]>, messages: &[&str]) {
    let outcome = setup.run(&input);
    assert_eq!(outcome.log.messages, messages);
    assert_eq!(outcome.output, output);
    assert_eq!(outcome.rejects.escape_ascii().to_string(), rejects.as_ref().escape_ascii().to_string());
    let trickled =
        Setup { block_size: 1, threads: 3, ..setup }.run_all(&[memory("in", input.as_ref(), &[1])]);
    assert_eq!(trickled, outcome);
}

#[test]
fn any_spacing_gives_the_same_values() {
    let text = "\u{feff}{\"a\":\"é\"}\r\n{}\r\n";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let inputs = [
        text,
        "{\"a\":\"é\"}{}",
        "\n\n\n{\"a\":\"é\"}{}",
        "\n \n{\n  \"a\": \"é\"\n}\r{\r}\r\x1a",
        "[{\"a\":\"é\"},{}]",
        "[]\n[\n  {\"a\":\"é\"}\n]\n[ {} ]",
        "\x1e{\"a\":\"é\"}\n\x1e{}\n",
        "{\"a\":\"é\"}\0\u{feff}{}\0\0",
    ];
    for input in inputs.map(str::as_bytes).into_iter().chain([&little[..], &big[..]]) {
        check(EVENTS, input, "{\"a\":\"é\"}\n{}\n", "", &[]);
    }
    check(EVENTS, "", "", "", &[]);
    check(RECORDS, "1\n[1, 2]\nnull \"a\"12", "1\n[1,2]\nnull\n\"a\"\n12\n", "", &[]);
}

#[test]
fn bad_utf8_is_found_wherever_it_lies() {
    for (start, length) in ["", "\\n"]
        .into_iter()
        .flat_map(|start| (4060..4200).step_by(7).chain([9000]).map(move |n| (start, n)))
    {
        let filler = "x".repeat(length);
        let event =
            [br#"{"a":[{"b":""#, start.as_bytes(), filler.as_bytes(), b"\xE9", filler.as_bytes(), b"\"}]}\n"]
                .concat();
        let outcome = EVENTS.run([b"{}\n", &*event, b"{}\n"].concat());
        assert_eq!((&*outcome.output, outcome.rejects), ("{}\n{}\n", event));
    }
}

#[test]
fn the_lines_of_a_broken_record_are_not_records() {
    let part = |line| format!("in: line {line}: this is a part of the broken record before it");
    let broken = "{\"a\":NaN,\"b\":[\n{\"c\":1},\n{\"c\":2}\n]}\n";
    let message = "in: line 1: invalid JSON: expected value at line 1 column 6";
    check(RECORDS, format!("{broken}{{}}"), "{}\n", broken, &[message, &part(2), &part(3)]);
    let message = "in: line 1: invalid JSON: cut short in a value at line 1 column 6";
    check(RECORDS, "{\"a\":\n{}\n{}\n", "{}\n{}\n", "{\"a\":\n", &[message]);
}

#[test]
fn a_broken_value_costs_only_itself() {
    let cut = "in: line 2: invalid JSON: cut short in a value at line 2 column 6";
    check(EVENTS, "{}\n{\"a\":\n{}\n{}\n", "{}\n{}\n{}\n", "{\"a\":\n", &[cut]);
    check(EVENTS, "{}\n{\"a\":", "{}\n", "{\"a\":\n", &[cut]);
    for line_end in ["\n", "\r\n"] {
        let cut = "in: line 1: invalid JSON: cut short in a string at line 1 column 8";
        check(EVENTS, format!("{{\"a\":\"b{line_end}{{}}"), "{}\n", format!("{{\"a\":\"b{line_end}"), &[cut]);
    }
    let pretty = "{\n  \"a\": {}\n  \"b\": {}\n}\n";
    let message = "in: line 1: invalid JSON: expected `,` or `}` at line 3 column 3";
    check(EVENTS, format!("{pretty}{{}}"), "{}\n", pretty, &[message]);
    let message = "in: line 1: invalid JSON: key must be a string at line 1 column 5";
    check(EVENTS, "{} {x}\r{}\r", "{}\n{}\n", "{x}\r\n", &[message]);
    let message = "in: line 1: invalid UTF-8 at line 1 column 8";
    check(EVENTS, b"[{\"a\":\"\xE9\"},{}]", "{}\n", b"{\"a\":\"\xE9\"}\n", &[message]);
    check(EVENTS, "[{},\n {\"refuse\": 1}]", "{}\n", "{\"refuse\": 1}\n", &["in: line 2: refused"]);
}

#[test]
fn a_line_of_a_log_is_not_taken_for_records() {
    let message = "in: line 1: invalid JSON: trailing characters at line 1 column 5";
    check(RECORDS, "2024-01-31 start\n7\n", "7\n", "2024-01-31 start\n", &[message]);
}

#[test]
fn a_syntax_error_costs_the_rest_of_its_batch() {
    let message = |cause| format!("in: line 1: invalid JSON: {cause}; the rest of the batch is rejected");
    let bad_key = message("key must be a string at line 1 column 6");
    check(EVENTS, "[{},{x},{}]\n{}", "{}\n{}\n", "[{x},{}]\n", &[&bad_key]);
    check(EVENTS, "[{} {}]\n{}", "{}\n{}\n", "[{}]\n", &[&message("expected `,` or `]` at line 1 column 5")]);
    let unclosed = "in: line 2: invalid JSON: the batch ends without its `]`";
    check(EVENTS, "[{}\n{}", "{}\n{}\n", "", &[unclosed]);
    check(EVENTS, "[\n{},", "{}\n", "", &[unclosed]);
}

#[test]
fn a_value_past_a_limit_costs_only_itself() {
    let small = Setup { limit: 9, ..EVENTS };
    let message = "in: line 1: the event is larger than the limit of 9 bytes; see --max-event-size";
    for large in [r#"{"a":["]}\"\\",{}]}"#, r#""a, b, \"c\"""#, "1234567890"] {
        let input = format!("[{large},{{\"a\":123}}]");
        check(small, input, "{\"a\":123}\n", format!("{large}\n"), &[message]);
    }
    for cut in ["{\"a\":[1,2,3,\n", "{\"a\":\"bcdefg\n"] {
        check(small, format!("{cut}{{}}"), "{}\n", cut, &[message]);
    }
    let deep = format!("{}{}", "[".repeat(513), "]".repeat(513));
    let message = "in: line 1: the event nests deeper than the limit of 512";
    check(RECORDS, format!("{deep} 1"), "1\n", format!("{deep}\n"), &[message]);
}

#[test]
fn lines_that_swallow_the_next_are_each_rejected() {
    for line in ["{\"a\":\n", "[[[[\n", "{\"a\":[1,\n"] {
        let outcome = RECORDS.run(line.repeat(2000) + "{}");
        assert_eq!((outcome.output.as_str(), outcome.log.messages.len()), ("{}\n", 2000));
        assert_eq!(outcome.rejects, line.repeat(2000).as_bytes());
    }
}

#[test]
fn each_input_is_framed_on_its_own() {
    let outcome = EVENTS.run_all(&[memory("a", b"\n{\"a\":", &[9]), memory("b", b"{\"note\":1}", &[9])]);
    assert_eq!(outcome.log.messages, ["a: line 2: invalid JSON: cut short in a value at line 2 column 6"]);
    assert_eq!(outcome.log.notes, ["b: line 1"]);
    assert_eq!(outcome.totals, Ok(Totals { values: 2, rejected: 1, bytes_read: 16, bytes_written: 11 }));
}

#[test]
fn an_unreadable_input_ends_the_run_after_those_before_it() {
    let inputs = [
        (memory("x", b"\x1F\x8B\x08\0\n{}\n", &[1]), "x: it is compressed with gzip; pipe it through `zcat`"),
        (memory("x", b"{\0}\0", &[1]), "x: it is UTF-16 with no byte order mark"),
        (Origin::File("no such file".into()), "no such file: "),
    ];
    for (input, cause) in inputs {
        let outcome = EVENTS.run_all(&[memory("a", b"{}", &[9]), input, memory("b", b"{}", &[9])]);
        assert_eq!((outcome.output.as_str(), outcome.log.messages.len()), ("{}\n", 0));
        assert!(outcome.totals.unwrap_err().starts_with(&format!("cannot read {cause}")));
    }
}

/// Counts what is asked of it.
struct Counting<'a>(Echo, &'a [AtomicUsize; 2]);

impl Worker for Counting<'_> {
    type Notes = Vec<usize>;

    fn document(&mut self) -> &mut Document {
        self.0.document()
    }

    fn process(&mut self, root: NodeId, offset: usize, out: &mut Vec<u8>) -> Result<(), String> {
        self.1[0].fetch_add(1, Relaxed);
        self.0.process(root, offset, out)
    }

    fn take_notes(&mut self) -> Vec<usize> {
        self.0.take_notes()
    }

    fn finish(&mut self) {
        self.1[1].fetch_add(1, Relaxed);
    }
}

/// How many values were processed, and how many workers finished.
fn count(threads: usize, input: &str) -> [usize; 2] {
    let counts = [0, 0].map(AtomicUsize::new);
    let origins = [memory("in", input.as_bytes(), &[usize::MAX])];
    let make_worker = || Counting(Echo::new(), &counts);
    let setup = Setup { threads, block_size: 100, ..EVENTS };
    setup.stream(&origins, make_worker, &mut Log::default(), &mut Vec::new(), &mut Vec::new()).unwrap();
    counts.map(AtomicUsize::into_inner)
}

#[test]
fn one_thread_processes_each_value_once_though_guesses_are_wrong() {
    assert_eq!(count(1, &format!("[{}{{}}]", r#"{"a":[{"a":1},{"a":2},{"a":3}]},"#.repeat(99))), [100, 1]);
}

#[test]
fn threads_start_only_for_long_input() {
    assert_eq!(count(3, "{}\n{}\n"), [2, 1]);
    assert_eq!(count(3, &"{\"a\":1}\n".repeat(100)), [100, 3]);
}

#[test]
fn utf16_that_is_cut_in_a_character_is_rejected_whole_in_the_smallest_blocks() {
    let outcome = Setup { block_size: 1, ..EVENTS }.run(b"\xFE\xFF\0x\0");
    assert_eq!(outcome.rejects, "x\u{fffd}\n".as_bytes());
}
