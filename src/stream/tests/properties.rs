//! Nothing is lost or repeated, and nothing depends on threads, blocks or reads.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::*;

const LIMIT: usize = 120;

/// A way to run, and the sizes of its reads.
fn schedule() -> impl Strategy<Value = (usize, usize, Vec<usize>)> {
    (select(&[1, 7][..]), prop_oneof![1..8usize, 8..200usize], prop::collection::vec(1..90usize, 1..5))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    None,
    Refused,
    Large,
    NotUtf8,
    Cut(usize),
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Compact,
    Pretty,
    Batch,
}

fn flaw() -> impl Strategy<Value = Flaw> {
    let whole = select(&[Flaw::Refused, Flaw::Large, Flaw::NotUtf8][..]);
    prop_oneof![3 => Just(Flaw::None), 1 => whole, 1 => (0..100usize).prop_map(Flaw::Cut)]
}

fn spell(value: &Value, flaw: Flaw, form: Form) -> Vec<u8> {
    let mut value = value.clone();
    match flaw {
        Flaw::Refused => value["refuse"] = 1.into(),
        Flaw::Large => value["pad"] = "]}\"".repeat(LIMIT).into(),
        _ => {}
    }
    let mut text =
        if let Form::Pretty = form { format!("{value:#}") } else { value.to_string() }.into_bytes();
    match flaw {
        Flaw::NotUtf8 => text.iter_mut().filter(|byte| **byte == b'~').for_each(|byte| *byte = 0xFF),
        Flaw::Cut(length) => text.truncate(1 + length % (text.len() - 1)),
        _ => {}
    }
    text
}

fn token() -> impl Strategy<Value = Vec<u8>> {
    const TOKENS: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        "\n",
        "\n",
        "\n",
        "\r",
        " ",
        "\"",
        "\\",
        "\\u",
        "1",
        "-",
        "true",
        "é",
        "\x1e",
        "\u{feff}",
        "{}",
        "{}\n",
        "{\"a\":",
        "\n{\"a\":",
        "{\"a\":1}",
        ",{\"a\":1}",
        "{\"note\":1}",
        "{\"refuse\":1}",
        "{\"expand\":1}",
        "\"some longer text\"",
    ];
    prop_oneof![
        200 => select(TOKENS).prop_map(Vec::from),
        2 => Just(b"\"\xFF\"".to_vec()),
        1 => Just(b"[".repeat(520)),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn each_value_is_written_or_rejected_exactly_once(
        values in prop::collection::vec((
            flaw(),
            select(&[Form::Compact, Form::Pretty, Form::Batch][..]),
            select(&["", " ", "\n", "\r\n", "\n\n\x1e"][..]),
        ), 0..30),
        (threads, block_size, read_sizes) in schedule(),
    ) {
        let (mut input, mut output, mut rejects, mut lines) = (Vec::new(), String::new(), Vec::new(), Vec::new());
        for (id, (flaw, form, space)) in values.into_iter().enumerate() {
            let value = json!({"id": id, "data": [{"id": "~é"}, {"id": null}]});
            let mut text = spell(&value, flaw, form);
            let line = 1 + input.iter().filter(|&&byte| byte == b'\n').count();
            match (flaw, form) {
                (Flaw::Cut(_), _) => input.extend([&text[..], b"\n"].concat()),
                (_, Form::Batch) => input.extend([b"[", &text[..], b",{}]", space.as_bytes()].concat()),
                _ => input.extend([&text[..], space.as_bytes()].concat()),
            }
            if flaw == Flaw::None {
                output += &format!("{value}\n");
            } else {
                text.push(b'\n');
                rejects.extend(text);
                lines.push(format!(" line {line}"));
            }
            if matches!(form, Form::Batch) && !matches!(flaw, Flaw::Cut(_)) {
                output += "{}\n";
            }
        }
        let outcome = Setup { threads, block_size, limit: LIMIT, ..EVENTS }.run_all(&[memory("in", &input, &read_sizes)]);
        prop_assert_eq!(outcome.output, output);
        prop_assert_eq!(outcome.rejects.escape_ascii().to_string(), rejects.escape_ascii().to_string());
        let reported: Vec<_> = outcome.log.messages.iter().filter_map(|message| message.split(':').nth(1)).collect();
        prop_assert_eq!(reported, lines);
    }

    #[test]
    fn threads_blocks_and_reads_change_nothing(
        inputs in prop::collection::vec(prop::collection::vec(token(), 0..150), 1..3),
        (threads, block_size, read_sizes) in schedule(),
        limit in select(&[1, 12, 40, 1 << 20][..]),
        batches in any::<bool>(),
    ) {
        let origins = |sizes| inputs.iter().map(|tokens| memory("in", &tokens.concat(), sizes)).collect::<Vec<_>>();
        let plain = Setup { limit, batches, ..EVENTS };
        let outcome = Setup { threads, block_size, ..plain }.run_all(&origins(&read_sizes));
        prop_assert_eq!(outcome, plain.run_all(&origins(&[usize::MAX])));
    }
}
