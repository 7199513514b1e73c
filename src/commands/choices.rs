//! Commands that choose between values.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::argument::{self, Text};
use super::prepared::words;
use super::{Cause, Prepare, Setback};
use crate::json::{Document, Kind, Literal, Number, Value};

commands! {
    "Choices"

    /// Writes `yes` if a comparison holds, and otherwise `no`. `==` and `!=` compare text; `<`, `<=`, `>`
    /// and `>=` compare numbers, as floats unless both are integers.
    #[example(["$.data.size", "$.data.qty", ">=", 10, "bulk", "single"], {"qty": 12} => {"qty": 12, "size": "bulk"})]
    Vanus fn condition_if(cx, #[Target] target: (), #[Test] left: Value, op: &Relation, #[Test] right: Value, yes: Value, no: Value) {
        let text = |value| cx.document.text(value);
        let number = |value, position| argument::number(cx.document, value).map_err(|cause| cause.blaming(position));
        let ordering = match op {
            Relation::Equal | Relation::Unequal => Some(text(left).cmp(&text(right))),
            _ => match (number(left, 1)?, number(right, 3)?) {
                (Number::Integer(left), Number::Integer(right)) => Some(left.cmp(&right)),
                (left, right) => left.as_f64().partial_cmp(&right.as_f64()),
            },
        };
        if ordering.is_some_and(|ordering| op.holds(ordering)) { yes } else { no }
    }

    /// Writes `yes` if the source contains some text, and otherwise `no`.
    #[example(["$.data.log", "ERROR", "$.data.alert", true, false], {"log": "ERROR disk"} => {"log": "ERROR disk", "alert": true})]
    Vanus fn check_custom_values(_, #[Source] source: Text, #[Test] text: Text, #[Target] target: (), yes: Value, no: Value) {
        if source.contains(&*text) { yes } else { no }
    }

    /// Writes `yes` if the source is absent or `""`, and otherwise `no`.
    #[example(["$.data.email", "$.data.is_guest", true, false], {"id": 1} => {"id": 1, "is_guest": true})]
    #[with(alias = Some("extract_missing_action"))]
    Vanus fn extract_missing(_, #[MaybeSource] source: Value, #[Target] target: (), yes: Value, no: Value) {
        if source.is_empty_string() { yes } else { no }
    }

    /// Replaces a value by the table's entry for its text. With no entry and no default, it is skipped.
    #[example(["$.data.codes[*]", {"NO": "Norway"}, "other"], {"codes": ["NO", "XX"]} => {"codes": ["Norway", "other"]})]
    Further fn lookup(cx, #[Edit] path: Text, table: &Table, default: Option<Value>) {
        if let Some(entry) = table.0.get(&*path) {
            cx.out.raw(entry);
            None
        } else {
            Some(default.ok_or(Setback::Skipped("the table has no entry for the value"))?)
        }
    }
}

words! {
    pub enum Relation, "not a known operator" {
        Equal = "==", Unequal = "!=", Less = "<", AtMost = "<=", Greater = ">", AtLeast = ">=",
    }
}

impl Relation {
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// As `if` compares: numbers exactly, and null only with null, and anything else by its text. Only numbers and strings have an order.
    pub fn between(self, document: &Document, left: Value, right: Value) -> Result<bool, Cause> {
        let (kinds, left, right) = ([left.kind(), right.kind()], document.text(left), document.text(right));
        let is_equality = matches!(self, Self::Equal | Self::Unequal);
        let is_numeric = if is_equality { kinds.contains(&Kind::Number) } else { true };
        let ordering = match is_numeric.then(|| Number::compare_texts(&left, &right)).flatten() {
            Some(ordering) => ordering,
            // The string "null" is no null.
            None if is_equality && kinds.contains(&Kind::Null) => (kinds[0] as u8).cmp(&(kinds[1] as u8)),
            None if is_equality || kinds == [Kind::String; 2] => left.cmp(&right),
            None if kinds.contains(&Kind::Number) && kinds.contains(&Kind::String) => {
                return Err(Cause::Value("the string is not a number"));
            }
            None => {
                let found = kinds.into_iter().find(|&kind| kind != Kind::Number).unwrap_or(Kind::Number);
                return Err(Cause::Type { wanted: "two numbers or two strings", found });
            }
        };
        Ok(self.holds(ordering))
    }
}

/// The JSON of each entry.
#[derive(Clone, Debug)]
struct Table(HashMap<String, Vec<u8>>);

impl Prepare for Table {
    const REFUSAL: &'static str = "the table is not an object";
    const IS_VITAL: bool = false;

    fn from_spec(table: &Literal) -> Result<Self, Option<String>> {
        let entries = Some(table).filter(|table| table.kind() == Kind::Object).ok_or(None)?.children();
        Ok(Self(entries.into_iter().map(|(name, entry)| (name, entry.json().into())).collect()))
    }
}
