//! Commands that change a value's type or encoding.

use std::cmp::Ordering;
use std::fmt::Write;

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::argument::Text;
use super::prepared::words;
use super::{Ambient, Cause};
use crate::json::{Builder, Encoding, Kind, Number, Value, decode_base64, round_decimal};

commands! {
    "Types and encodings"

    /// Converts a value to `string`, `int`, `float` or `bool`. A conversion that would lose information
    /// fails. The booleans are `true` and `false`, or 1 and 0.
    #[example(["$.data.*", "int"], {"a": "42", "b": 20.0, "c": true} => {"a": 42, "b": 20, "c": 1})]
    Further fn cast(cx, #[Edit] path: Value, to: &Type) {
        match (to, path.kind()) {
            (Type::String, Kind::String) | (Type::Float, Kind::Number) if cast_keeps(&cx.document.text(path), *to) => Some(path),
            (Type::Int | Type::Float | Type::Bool, found @ (Kind::Null | Kind::Array | Kind::Object)) => {
                Err(Cause::Type { wanted: "a string, a number or a boolean", found }.blaming(0))?
            }
            (_, kind) => cast(&cx.document.text(path), kind, *to, cx.out).map(|()| None).map_err(|cause| cause.blaming(0))?,
        }
    }

    /// Replaces a string by the JSON that it holds.
    #[example(["$.data.body"], {"body": "{\"price\": 2.50}"} => {"body": {"price": 2.50}})]
    Further act parse_json(scope, #[Edit] path: Value) {
        if path.kind() != Kind::String {
            Err(Cause::Type { wanted: "a string", found: path.kind() }.blaming(0))?;
        }
        let document = scope.document();
        let string = document.add(path);
        let parsed = document.decode(string, Encoding::Text).ok_or(Cause::Value("the string holds no valid JSON").blaming(0))?;
        document.value(parsed)
    }

    /// Replaces a value by a string that holds its JSON.
    #[example(["$.data.body"], {"body": {"price": 2.50}} => {"body": "{\"price\":2.50}"})]
    Further fn to_json(cx, #[Edit] path: Value) { cx.document.json_text(path) }

    /// Encodes text as base64.
    #[example(["$.data.note"], {"note": "café"} => {"note": "Y2Fmw6k="})]
    Further fn base64_encode(cx, #[Edit] path: Text) {
        _ = cx.out.text(|out| write!(out, "{}", Base64Display::new(path.as_bytes(), &STANDARD)));
    }

    /// Decodes base64 that holds UTF-8 text. It takes both alphabets, with or without padding.
    #[example(["$.data.note"], {"note": "Y2Fmw6k="} => {"note": "café"})]
    Further fn base64_decode(cx, #[Edit] path: Value) {
        let mut bytes = Vec::new();
        if path.kind() != Kind::String || !decode_base64(&cx.document.text(path), &mut bytes) {
            Err(Cause::Value("the value is not a base64 string").blaming(0))?;
        }
        cx.out.string(str::from_utf8(&bytes).map_err(|_| Cause::Value("the decoded bytes are not UTF-8 text").blaming(0))?)
    }

    /// Writes a random UUID, a new one at each place. `--seed` pins the sequence.
    #[example(["$.data.id"], {} => {"id": "374708ff-f771-4dd5-979e-c875d56cd228"})]
    #[with(is_random = true)]
    Further fn uuid(cx, #[Target] target: ()) { cx.out.string(next_uuid(cx.ambient).hyphenated().encode_lower(&mut Uuid::encode_buffer())) }
}

words! {
    enum Type, "not a known type" { String = "string", Int = "int", Float = "float", Bool = "bool" }
}

/// Whether a value that already has the right JSON type can stay as it is written.
fn cast_keeps(text: &str, to: Type) -> bool {
    to == Type::String || exact_float(text).is_some()
}

fn exact_float(text: &str) -> Option<Number> {
    let float = Number::float(Number::parse(text)?.as_f64())?;
    let reads_back = |spelt: String| Number::compare_texts(&spelt, text) == Some(Ordering::Equal);
    (text.len() <= 15 && !text.contains(['e', 'E']) || reads_back(float.to_string())).then_some(float)
}

fn cast(text: &str, kind: Kind, to: Type, out: &mut Builder) -> Result<(), Cause> {
    const LOSSY: Cause = Cause::Value("the cast would lose information");
    let is_word = |word: &str| text.eq_ignore_ascii_case(word) && (kind == Kind::Boolean || to == Type::Bool);
    let digits = if is_word("true") {
        "1"
    } else if is_word("false") {
        "0"
    } else {
        text
    };
    let equals = |other: &str| Number::compare_texts(digits, other) == Some(Ordering::Equal);
    match (to, Number::parse(digits)) {
        (Type::String, _) => out.string(text),
        (Type::Bool, _) if equals("1") => out.raw(b"true"),
        (Type::Bool, _) if equals("0") => out.raw(b"false"),
        (Type::Bool, _) => return Err(Cause::Value("the value is none of true, false, 1 and 0")),
        (_, None) => return Err(Cause::Value("the value is not a number")),
        (Type::Int, Some(integer @ Number::Integer(_))) => out.number(integer),
        (Type::Int, _) => {
            out.raw(round_decimal(digits, 0).filter(|rounded| equals(rounded)).ok_or(LOSSY)?.as_bytes())
        }
        (Type::Float, _) => out.number(exact_float(digits).ok_or(LOSSY)?),
    }
    Ok(())
}

/// Fixtures store seeded UUIDs, so their method is fixed: the start of SHA-256 of the seed and a count.
fn next_uuid(ambient: &mut Ambient) -> Uuid {
    let Some(seed) = ambient.seed else { return Uuid::new_v4() };
    let digest = Sha256::new()
        .chain_update(seed.to_be_bytes())
        .chain_update(ambient.uuids_made.to_be_bytes())
        .finalize();
    ambient.uuids_made += 1;
    uuid::Builder::from_random_bytes(std::array::from_fn(|at| digest[at])).into_uuid()
}
