//! Words a script's errors. Rhai's own words may quote a value from the event, so few of them are passed on.

use rhai::{Dynamic, EvalAltResult, LexError, ParseError, ParseErrorType, Position};

use super::{Script, meter};
use crate::diagnostic::Location;
use crate::json::printable;

/// What a function that a script calls comes to.
pub(super) type Fallible<T = Dynamic> = Result<T, Box<EvalAltResult>>;

/// Why a script stopped, and where. It holds a value from the event only if the script threw one.
#[derive(Debug, thiserror::Error)]
#[error("{location}: {cause}")]
pub struct Fault {
    pub(super) location: Location,
    pub(super) cause: String,
}

/// Tags the errors that were worded here, and so are safe to show.
const OUR_WORDS: i32 = i32::MAX;
const UNFIT: &str = "the function cannot work on these values";
/// How much of what a script throws is shown.
const LONGEST_THROWN: usize = 1000;

/// An error that a script can catch.
pub(super) fn refusal(cause: impl ToString) -> Box<EvalAltResult> {
    let mut cause = Dynamic::from(cause.to_string());
    cause.set_tag(OUR_WORDS);
    EvalAltResult::ErrorRuntime(cause, Position::NONE).into()
}

/// An error that no script can catch.
pub(super) fn halt(cause: impl ToString) -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(cause.to_string().into(), Position::NONE).into()
}

/// The type of a value, as messages name it.
pub(super) fn type_in_words(name: &str) -> &str {
    match name {
        "()" => "null or missing",
        "string" | "char" => "a string",
        "i64" | "f64" | "number" => "a number",
        "bool" => "a boolean",
        "array" => "an array",
        "map" => "an object",
        other => other,
    }
}

impl Fault {
    pub(super) fn of_syntax(script: &Script, error: &ParseError) -> Self {
        let cause = match error.err_type() {
            ParseErrorType::VariableUndefined(name) => format!("unknown variable `{name}`"),
            ParseErrorType::Reserved(word) | ParseErrorType::BadInput(LexError::ImproperSymbol(word, _))
                if matches!(word.as_str(), "import" | "export" | "eval" | "Fn") =>
            {
                format!("scripts have no `{word}`")
            }
            ParseErrorType::Reserved(word) => {
                format!(r#"Rhai reserves the word `{word}`; for a member of that name, write `["{word}"]`"#)
            }
            ParseErrorType::PropertyExpected => {
                r#"expected a name; write one that Rhai reserves in brackets, as in `["default"]`"#.to_owned()
            }
            ParseErrorType::ExprTooDeep => "this is nested too deep".to_owned(),
            other => format!("syntax error: {other}"),
        };
        Self { location: script.locate(error.position()), cause: printable(&cause).into_owned() }
    }

    /// `thrown` gives the text of a value, if a `throw` stands at the position.
    pub(super) fn of_run(
        script: &Script,
        mut error: &EvalAltResult,
        start: Position,
        thrown: impl FnOnce(&Dynamic, Position) -> Option<String>,
    ) -> Self {
        let mut position = error.position().or_else(start);
        while let EvalAltResult::ErrorInFunctionCall(.., inner, _) = error {
            (error, position) = (inner, inner.position().or_else(position));
        }
        let cause = match error {
            EvalAltResult::ErrorRuntime(cause, _) if cause.tag() == OUR_WORDS => cause.to_string(),
            EvalAltResult::ErrorRuntime(value, _) => match thrown(value, position) {
                Some(text) if text.len() > LONGEST_THROWN => {
                    format!("threw: {}…", &text[..text.floor_char_boundary(LONGEST_THROWN)])
                }
                Some(text) => format!("threw: {text}"),
                None => UNFIT.to_owned(),
            },
            other => reword(other, &script.text.value),
        };
        Self { location: script.locate(position), cause: printable(&cause).into_owned() }
    }
}

fn reword(error: &EvalAltResult, source: &str) -> String {
    use EvalAltResult::*;
    match error {
        ErrorTerminated(cause, _) => cause.to_string(),
        // A function can be named by a string, which may come from the event.
        ErrorFunctionNotFound(signature, _) => match signature.split_once(" (") {
            Some((name, types)) if source.contains(name) => {
                format!(
                    "`{name}` does not take ({}",
                    types.replace("&str | ImmutableString | String", "string")
                )
            }
            _ => UNFIT.to_owned(),
        },
        ErrorDotExpr(message, _) => match message.split('\'').collect::<Vec<_>>()[..] {
            [_, name, _, "string", ..] => {
                format!("a string has no member `{name}`; if it holds JSON, use parse_json and to_json")
            }
            [_, name, _, holder, ..] => format!("the value before `.{name}` is {}", type_in_words(holder)),
            _ => "the value has no such member".to_owned(),
        },
        ErrorIndexingType(types, _) => {
            format!("the value before `[` is {}", type_in_words(types.split(' ').next().unwrap_or_default()))
        }
        ErrorMismatchDataType(wanted, found, _) | ErrorMismatchOutputType(wanted, found, _) => {
            format!("expected {}, found {}", type_in_words(wanted), type_in_words(found))
        }
        ErrorArithmetic(message, _) if message.starts_with("Error parsing") => {
            "the text does not spell a number".to_owned()
        }
        ErrorArithmetic(message, _) if message.contains("by zero") => "division by zero".to_owned(),
        ErrorArithmetic(..) => "a number is out of range".to_owned(),
        ErrorArrayBounds(..) | ErrorStringBounds(..) | ErrorBitFieldBounds(..) | ErrorIndexNotFound(..) => {
            "the index is out of range".to_owned()
        }
        ErrorFor(_) => "`for` takes an array, an object, a string or a range".to_owned(),
        ErrorUnboundThis(_) => {
            "there is no `this` here; state needs `fn init()`, and reaches a helper called as `this.helper()`"
                .to_owned()
        }
        ErrorVariableNotFound(name, _) => format!("unknown variable `{name}`"),
        ErrorAssignmentToConstant(..) | ErrorNonPureMethodCallOnConstant(..) => {
            "a constant cannot be changed".to_owned()
        }
        ErrorDataRace(..) => {
            "a closure uses the variable that it is called on; put the array in a variable of its own"
                .to_owned()
        }
        ErrorStackOverflow(_) => meter::TOO_DEEP.to_owned(),
        ErrorTooManyVariables(_) => "there are too many variables".to_owned(),
        ErrorDataTooLarge(..) => "a value is larger than the limit; see --max-event-size".to_owned(),
        _ => "the script cannot go on".to_owned(),
    }
}
