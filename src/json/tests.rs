//! Holds the scanner, the edits and the writers equal to `serde_json`.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::sample::{Index as Pick, select};
use serde::de::IgnoredAny;
use serde_json::Value as Model;

use super::*;

const LIMIT: usize = 1 << 20;
/// Runs are found only in whole blocks, so this follows input that should be leapt over.
const BLANK_BLOCK: &str = "                                                                ";

/// Every instruction set that this processor can run, and the portable code.
pub(super) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)));
    levels.push(best);
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Valid JSON, with and without space between its tokens.
#[derive(Clone, Debug)]
struct Sample {
    spaced: String,
    compact: String,
}

fn string_token() -> impl Strategy<Value = String> {
    let pieces = &[
        "a",
        "key",
        " ",
        "é",
        "😀",
        "{",
        "}",
        "[",
        "]",
        ":",
        ",",
        "1",
        r#"\""#,
        r"\\",
        r"\/",
        r"\n",
        r"\u00e9",
        r"\ud83d\ude00",
        r"\\\\\\\\",
        "a run of text that is longer than one block of sixty-four bytes is",
    ];
    prop::collection::vec(select(pieces), 0..4).prop_map(|pieces| format!("\"{}\"", pieces.concat()))
}

fn container(open: &str, children: Vec<Vec<String>>, close: &str) -> Vec<String> {
    [vec![open.into()], children.join(&",".to_owned()), vec![close.into()]].concat()
}

fn sample() -> impl Strategy<Value = Sample> {
    let numbers =
        &["0", "-0", "7", "-12", "100", "0.05", "20.0", "1e5", "-1.5E-07", "0e+0", "12345678901234567890"];
    let words = &["true", "false", "null"];
    let leaf = prop_oneof![string_token(), prop_oneof![select(numbers), select(words)].prop_map_into()];
    let tokens = leaf.prop_map(|token| vec![token]).prop_recursive(5, 96, 5, |value| {
        let member =
            (string_token(), value.clone()).prop_map(|(key, value)| [vec![key, ":".into()], value].concat());
        prop_oneof![
            prop::collection::vec(value, 0..7).prop_map(|elements| container("[", elements, "]")),
            prop::collection::vec(member, 0..7).prop_map(|members| container("{", members, "}")),
        ]
    });
    let gap = (select(&["", "", "", " ", "\n    ", "\t\r\n"]), select(&[1, 1, 1, 1, 30]));
    (tokens, prop::collection::vec(gap, 0..8)).prop_map(|(tokens, gaps)| {
        let mut gaps = gaps.iter().cycle().map(|(space, times)| space.repeat(*times));
        let spaced = tokens.iter().map(|token| gaps.next().unwrap_or_default() + token.as_str()).collect();
        Sample { spaced, compact: tokens.concat() }
    })
}

fn model() -> impl Strategy<Value = Model> {
    sample().prop_map(|sample| serde_json::from_str(&sample.compact).unwrap())
}

fn written(document: &mut Document, id: NodeId, style: Style) -> String {
    let mut out = Vec::new();
    assert!(document.write_styled(id, style, 0, &mut out, LIMIT));
    String::from_utf8(out).unwrap()
}

/// The node's JSON, put together from the index alone.
fn rebuilt(document: &mut Document, id: NodeId) -> Vec<u8> {
    let children =
        document.open(id).to_vec().into_iter().map(|child| match document.key_json(child).to_vec() {
            key if key.is_empty() => rebuilt(document, child),
            key => {
                let is_plain = key.len() - 2 < usize::from(u8::MAX) && !key.contains(&b'\\');
                assert_eq!(document.node(child).has_plain_name(), is_plain);
                [key, rebuilt(document, child)].join(&b':')
            }
        });
    let (children, value) = (children.collect::<Vec<_>>().join(&b','), document.value(id));
    let json = match value.kind() {
        Kind::Object => [b"{", &*children, b"}"].concat(),
        Kind::Array => [b"[", &*children, b"]"].concat(),
        _ => document.json(value).to_vec(),
    };
    assert_eq!((document.json(value), value.kind()), (&*json, Kind::of(&json)));
    json
}

/// A document that has learnt to index that many levels at once.
fn reaching(levels: usize) -> Document {
    let mut document = Document::new(LIMIT);
    document.reach = super::reach::Reach::levels(levels);
    document
}

/// The compact text of the value that `bytes` start with and its end, which every level must agree on.
fn read(bytes: &[u8], reach: usize) -> Result<(Vec<u8>, usize), ScanError> {
    let mut results = levels().into_iter().map(|level| {
        let mut document = reaching(reach);
        let (root, end) = document.read(&mut Input::new(bytes, &mut Stops::with_level(level)), 0)?;
        Ok((rebuilt(&mut document, root), end))
    });
    let portable = results.next().unwrap();
    results.for_each(|result| assert_eq!(result, portable));
    portable
}

fn assert_verdict_is_serdes(bytes: &[u8], reach: usize) {
    let is_accepted =
        read(bytes, reach).is_ok_and(|(_, end)| bytes[end..].iter().all(|b| b" \t\r\n".contains(b)));
    let is_valid = serde_json::from_slice::<IgnoredAny>(bytes).is_ok();
    assert_eq!(is_accepted, is_valid, "{}", bytes.escape_ascii());
}

#[derive(Clone, Debug)]
enum Edit {
    Set(Model),
    Append(String, Model),
    Remove(Pick),
    Rename(Pick, String),
}

fn edit() -> impl Strategy<Value = Edit> {
    let name = r#"new["\\\né]?[a-z]{12}"#;
    prop_oneof![
        model().prop_map(Edit::Set),
        model().prop_map(|model| Edit::Set(model.to_string().into())),
        (name, model()).prop_map(|(name, model)| Edit::Append(name, model)),
        any::<Pick>().prop_map(Edit::Remove),
        (any::<Pick>(), name).prop_map(|(pick, name)| Edit::Rename(pick, name)),
    ]
}

/// Follows the path as far as it goes, through strings that hold JSON too, and edits both trees there.
fn apply(document: &mut Document, id: NodeId, model: &mut Model, path: &[Pick], edit: &Edit) {
    if let (Model::String(text), [_, path @ ..]) = (&mut *model, path)
        && let Ok(mut inner @ (Model::Array(_) | Model::Object(_))) = serde_json::from_str(text)
        && inner.to_string().as_bytes() == text.as_bytes()
    {
        let root = document.embedded(id).unwrap();
        apply(document, root, &mut inner, path, edit);
        *text = inner.to_string();
        return;
    }
    let children = document.open(id).to_vec();
    let store = |document: &mut Document, model: &Model| document.store(model.to_string().as_bytes());
    let remove = |document: &mut Document, pick: &Pick| match pick.index(1000).is_multiple_of(2) {
        true => document.remove_at(id, pick.index(children.len())),
        false => document.remove(*pick.get(&children)),
    };
    match (model, path, edit) {
        (Model::Array(elements), [step, path @ ..], _) if !children.is_empty() => {
            apply(document, *step.get(&children), &mut elements[step.index(children.len())], path, edit);
        }
        (Model::Object(members), [step, path @ ..], _) if !children.is_empty() => {
            let (name, member) = members.iter_mut().nth(step.index(children.len())).unwrap();
            let child = document.member(id, &Name::new(name)).unwrap();
            apply(document, child, member, path, edit);
        }
        (model, _, Edit::Set(new)) => {
            let value = store(document, new);
            document.set(id, value);
            *model = new.clone();
        }
        (Model::Array(elements), _, Edit::Append(_, new)) => {
            let value = store(document, new);
            document.append(id, None, value);
            elements.push(new.clone());
        }
        (Model::Object(members), _, Edit::Append(name, new)) => {
            let value = store(document, new);
            document.append(id, Some(&Name::new(name)), value);
            members.insert(name.clone(), new.clone());
        }
        (Model::Array(elements), _, Edit::Remove(pick)) if !children.is_empty() => {
            remove(document, pick);
            elements.remove(pick.index(children.len()));
        }
        (Model::Object(members), _, Edit::Remove(pick)) if !children.is_empty() => {
            members.shift_remove(&*document.name(*pick.get(&children)));
            remove(document, pick);
        }
        (Model::Object(members), _, Edit::Rename(pick, name)) if !children.is_empty() => {
            let member = members.shift_remove(&*document.name(*pick.get(&children))).unwrap();
            members.shift_insert(pick.index(children.len()), name.clone(), member);
            document.rename(*pick.get(&children), &Name::new(name));
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(crate::seeded(96))]

    #[test]
    fn valid_input_loses_only_its_space(sample in sample(), reach in 1..6usize) {
        let expected = (sample.compact.into_bytes(), sample.spaced.len());
        prop_assert_eq!(read(sample.spaced.as_bytes(), reach), Ok(expected.clone()));
        prop_assert_eq!(read((sample.spaced + "\n}\"\\x" + BLANK_BLOCK).as_bytes(), reach), Ok(expected));
    }

    #[test]
    fn input_of_many_windows_loses_only_its_space(sample in sample(), reach in 1..4usize) {
        let copies = 1 + 9000 / (sample.spaced.len() + 1);
        let [spaced, compact] = [sample.spaced, sample.compact].map(|json| format!("[[{}]]", vec![json; copies].join(",")));
        let (mut document, mut stops) = (reaching(reach), Stops::default());
        let (root, end) = document.read(&mut Input::new(spaced.as_bytes(), &mut stops), 0).unwrap();
        prop_assert_eq!((written(&mut document, root, Style::default()), end), (compact, spaced.len()));
    }

    #[test]
    fn a_cut_container_is_incomplete(sample in sample(), reach in 1..4usize) {
        let (json, mut document, mut stops) = (format!("[{}]", sample.spaced), reaching(reach), Stops::default());
        for cut in 0..json.len().min(600) {
            let read = document.read(&mut Input::new(&json.as_bytes()[..cut], &mut stops), 0);
            prop_assert_eq!(read, Err(ScanError::Incomplete), "cut at {}", cut);
        }
    }

    #[test]
    fn damaged_input_gets_the_verdict_of_serde_json(
        sample in sample(),
        reach in 1..4usize,
        damage in prop::collection::vec(
            (any::<Pick>(), 0..3usize, prop::option::of(select(b"\"\\{}[]:, \n\t\0\x0c\x1a01-+.eEtnux\x7f"))),
            24,
        ),
    ) {
        for (place, removed, inserted) in damage {
            let mut bytes = format!("[[{0},{0}]]{BLANK_BLOCK}", sample.spaced).into_bytes();
            let at = place.index(bytes.len() - BLANK_BLOCK.len());
            bytes.splice(at..bytes.len().min(at + removed), inserted);
            assert_verdict_is_serdes(&bytes, reach);
        }
    }

    #[test]
    fn an_input_can_be_read_in_any_order(lines in prop::collection::vec((sample(), any::<Pick>(), any::<bool>()), 1..6)) {
        let (mut text, mut starts) = (Vec::new(), Vec::new());
        for (sample, cut, is_cut) in &lines {
            starts.push(text.len());
            let line = sample.spaced.as_bytes();
            text.extend(if *is_cut { &line[..cut.index(line.len())] } else { line });
            text.push(b'\n');
        }
        let (mut document, mut stops) = (Document::new(LIMIT), Stops::default());
        let mut input = Input::new(&text, &mut stops);
        for &start in starts.iter().chain(starts.iter().rev()) {
            let found = document.read(&mut input, start).map(|(root, end)| (rebuilt(&mut document, root), end - start));
            prop_assert_eq!(found, read(&text[start..], 1));
        }
    }

    #[test]
    fn edits_agree_with_serde_json(
        mut model in model(),
        edits in prop::collection::vec((prop::collection::vec(any::<Pick>(), 0..5), edit()), 0..10),
    ) {
        let mut document = Document::new(LIMIT);
        let json = model.to_string();
        let (root, _) = document.read(&mut Input::new(json.as_bytes(), &mut Stops::default()), 0).unwrap();
        for (path, edit) in &edits {
            apply(&mut document, root, &mut model, path, edit);
            prop_assert_eq!(written(&mut document, root, Style::default()), model.to_string());
        }
        let pretty = Style { pretty: true, ..Style::default() };
        prop_assert_eq!(written(&mut document, root, pretty), format!("{model:#}"));
    }

    #[test]
    fn styles_agree_with_serde_json(mut model in model(), pretty: bool, sort_keys: bool, color: bool) {
        let mut document = Document::new(LIMIT);
        let root = document.parse(model.to_string().as_bytes()).unwrap();
        if sort_keys {
            model.sort_all_objects();
        }
        let found = written(&mut document, root, Style { pretty, sort_keys, color });
        prop_assert_eq!(found.contains('\x1b'), color);
        let expected = if pretty { format!("{model:#}") } else { model.to_string() };
        prop_assert_eq!(anstream::adapter::strip_str(&found).to_string(), expected);
    }
}

/// Every short run of the pieces, in a folded container and across the edge of a block.
fn assert_every_run_gets_serdes_verdict(before: &str, pieces: &[&str], longest: u32, after: &str) {
    let mut document = Document::new(LIMIT);
    for length in 0..=longest {
        for number in 0..pieces.len().pow(length) {
            let piece = |place| pieces[number / pieces.len().pow(place) % pieces.len()];
            let run: String = (0..length).map(piece).collect();
            let json = format!("[\"{}\",{before}{run}{after}]", "x".repeat(number % 67));
            let is_valid = serde_json::from_str::<IgnoredAny>(&json).is_ok();
            let padded = json.clone() + BLANK_BLOCK;
            let read = document.read(&mut Input::new(padded.as_bytes(), &mut Stops::default()), 0);
            assert_eq!(read.is_ok_and(|(_, end)| end == json.len()), is_valid, "{json}");
        }
    }
}

const TOKENS: &[&str] = &["{", "}", "[", "]", ":", ",", "\"\"", "1", " ", "\"\":"];

#[test]
fn short_arrays_get_the_verdict_of_serde_json() {
    assert_every_run_gets_serdes_verdict("[", TOKENS, 3, "]");
    assert_every_run_gets_serdes_verdict("[0,", TOKENS, 3, ",0]");
}

#[test]
fn short_objects_get_the_verdict_of_serde_json() {
    assert_every_run_gets_serdes_verdict("{", TOKENS, 3, "}");
    assert_every_run_gets_serdes_verdict("{\"\":0,", TOKENS, 3, ",\"\":0}");
}

#[test]
fn short_tokens_get_the_verdict_of_serde_json() {
    assert_every_run_gets_serdes_verdict("[", &["0", "1", "-", "+", ".", "e", "E"], 4, "]");
    assert_every_run_gets_serdes_verdict("[", &["true", "fals", "e", "nul", "l", "1", " "], 3, "]");
    assert_every_run_gets_serdes_verdict("[\"", &["\\", "\"", "\\u", "0a", "F", "n", "\n"], 4, "\"]");
}

#[test]
fn a_number_among_many_gets_the_verdict_of_serde_json() {
    let many = format!("[{}", "1,".repeat(200));
    assert_every_run_gets_serdes_verdict(&many, &["0", "1", "1.", "-", ".", "e", " ", "\"\""], 4, ",0]");
}

#[test]
fn nesting_stops_at_the_limit() {
    let nest = |depth| "[".repeat(depth) + "]".repeat(depth).as_str();
    assert!(read(nest(MAX_DEPTH).as_bytes(), 1).is_ok());
    assert_eq!(read(nest(MAX_DEPTH + 1).as_bytes(), 1), Err(ScanError::TooDeep));

    let mut document = Document::new(LIMIT);
    let root = document.parse(b"[]").unwrap();
    for (depth, breach) in [(MAX_DEPTH - 1, None), (MAX_DEPTH, Some(Breach::Depth))] {
        let value = document.store(nest(depth).as_bytes());
        document.append(root, None, value);
        assert_eq!(document.breach(), breach);
    }
}

#[test]
fn only_the_space_of_json_may_follow_a_parsed_value() {
    let mut document = Document::new(LIMIT);
    assert!(document.parse(b" {} \t\r\n").is_some());
    assert!(document.parse(b"{}\x0c").is_none());
}
