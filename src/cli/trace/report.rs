//! What a trace knows of one input. `--format json` prints it as it is.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::plan::Step;

/// JSON that keeps its bytes.
pub type Json = Box<RawValue>;

#[derive(Default, Serialize)]
pub struct Report<'a> {
    /// Counts from 1 over all inputs. Bad input has none.
    pub event: Option<u64>,
    pub input: String,
    pub line: u64,
    /// Identifies it to the stream, which knows the line.
    #[serde(skip)]
    pub offset: usize,
    pub id: Option<String>,
    pub r#type: Option<String>,
    pub filters: Vec<Filtering>,
    pub variables: Vec<Definition>,
    pub steps: Vec<Activity<'a>>,
    pub template: Option<Rendering>,
    pub fate: Fate,
    pub rejection: Option<String>,
    pub results: Vec<Product>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Written,
    Filtered,
    Dropped,
    #[default]
    Rejected,
}

#[derive(Serialize)]
pub struct Filtering {
    pub filter: Json,
    pub passed: bool,
}

#[derive(Serialize)]
pub struct Definition {
    pub name: String,
    pub value: Json,
    pub absent: Vec<Absence>,
}

/// A path that found nothing, at least once.
#[derive(Serialize)]
pub struct Absence {
    pub path: String,
    pub nearest: Option<String>,
}

/// All that one step did to the input, however often it ran.
#[derive(Serialize)]
pub struct Activity<'a> {
    #[serde(flatten, serialize_with = "identify")]
    pub step: &'a Step,
    /// How many blocks it stands in.
    pub depth: usize,
    pub outcomes: Vec<Tallied>,
    pub absent: Vec<Absence>,
    pub changes: Vec<Edit>,
    /// The lines that a script printed.
    pub prints: Vec<String>,
    /// The runs on later elements, for which no changes were looked for.
    pub unexamined_runs: u64,
}

impl<'a> Activity<'a> {
    pub fn new(step: &'a Step, depth: usize) -> Self {
        let (outcomes, absent, changes, prints) = Default::default();
        Self { step, depth, outcomes, absent, changes, prints, unexamined_runs: 0 }
    }
}

/// One outcome and reason, and at how many places it came about.
#[derive(Serialize)]
pub struct Tallied {
    pub outcome: &'static str,
    pub reason: Option<String>,
    pub count: u64,
    /// The first element at which it did, inside `array_foreach` or after `explode`.
    pub element: Option<usize>,
}

/// A side is left out where the place does not exist.
#[derive(Serialize)]
pub struct Edit {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Json>,
}

#[derive(Serialize)]
pub struct Rendering {
    /// The first, if `explode` made several events.
    pub payload: Json,
    pub absent: Vec<Absence>,
}

#[derive(Serialize)]
pub struct Product {
    #[serde(serialize_with = "embed")]
    pub output: String,
    /// Why the official SDK would not read it.
    pub sdk_objection: Option<String>,
}

/// What is no JSON, as when a value is past the size limit, becomes null.
pub fn json(text: impl Into<String>) -> Json {
    RawValue::from_string(text.into()).unwrap_or_default()
}

fn embed<S: Serializer>(output: &str, serializer: S) -> Result<S::Ok, S::Error> {
    json(output).serialize(serializer)
}

fn identify<S: Serializer>(step: &Step, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::json!({"command": step.command.name, "arguments": step.written, "location": step.location.to_string()}).serialize(serializer)
}
