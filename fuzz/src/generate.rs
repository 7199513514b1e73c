//! Makes specs from the command table, and events that their paths can reach into.

use cetr::fuzzing::{Arity, Role, commands};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value, json};

const STEPS: &[&str] =
    &[".a", ".a", ".b", ".c", "[0]", "[-1]", "[3]", "[*]", "..a", "..*", "[1:]", "[?@.a]", "['a','b']"];
const ATTRIBUTES: &[&str] = &["$.id", "$.subject", "$.time", "$.n", "$.datacontenttype", "$['X-Y']", "$..a"];
const SCALARS: &str = r#"null true 0 1 2 -1 20.0 1.005 1e999 -1e-400 9007199254740993 1714559400
    170141183460469231731687303715884105727 "" "a" "a.b" "é😀\n" "\ud800" "12" "{" "YQ==" "a@b.test"
    "2024-05-01T10:30:00Z" "c" "u" "d""#;
const OPERATORS: &[&str] = &["==", "!=", "<", ">=", "contains", "matches"];

pub fn spec(source: &mut Unstructured<'_>) -> Result<String> {
    let mut spec = json!({"define": {"v": path(source)?}, "pipeline": pipeline(source, 0)?});
    if source.ratio(1, 5)? {
        spec["template"] = template(source)?;
    }
    Ok(spec.to_string())
}

pub fn event(source: &mut Unstructured<'_>) -> Result<String> {
    let attributes = source.choose(&[
        r#""id":"1","n":1,"X-Y":2"#,
        r#""datacontenttype":"text/plain","iodebeziumop":"u""#,
        r#""data_base64":null,"ID":"1","id":2,"subject":null"#,
    ])?;
    Ok(match source.int_in_range(0..=9)? {
        8 => format!(r#"{{{attributes},"data_base64":"{}"}}"#, source.choose(&["eyJhIjpbMV19", "/w=="])?),
        9 => r#"{"id":"1","source":"/s","type":"t"}"#.to_owned(),
        _ => format!(r#"{{{attributes},"data":{}}}"#, value(source, 0)?),
    })
}

fn several<'a, T>(
    source: &mut Unstructured<'a>,
    counts: std::ops::RangeInclusive<usize>,
    mut make: impl FnMut(&mut Unstructured<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    (0..source.int_in_range(counts)?).map(|_| make(source)).collect()
}

fn scalar(source: &mut Unstructured<'_>) -> Result<&'static str> {
    source.choose(&SCALARS.split_whitespace().collect::<Vec<_>>()).copied()
}

fn value(source: &mut Unstructured<'_>, depth: usize) -> Result<String> {
    let child = |source: &mut Unstructured<'_>| value(source, depth + 1);
    let member = |source: &mut Unstructured<'_>| {
        Ok(format!(r#""{}":{}"#, source.choose(&["a", "b", "c", r"\u0061", "a.b"])?, child(source)?))
    };
    Ok(match if depth < 5 { source.int_in_range(0..=5)? } else { 5 } {
        0 | 1 => format!("{{{}}}", several(source, 0..=4, member)?.join(",")),
        2 => format!("[{}]", several(source, 0..=4, child)?.join(",")),
        3 => Value::from(child(source)?).to_string(),
        _ => scalar(source)?.to_owned(),
    })
}

fn path(source: &mut Unstructured<'_>) -> Result<String> {
    if source.ratio(1, 8)? {
        return Ok(source.choose(ATTRIBUTES)?.to_string());
    }
    Ok(format!("$.data{}", several(source, 0..=3, |source| source.choose(STEPS).copied())?.concat()))
}

fn template(source: &mut Unstructured<'_>) -> Result<Value> {
    let form = source.choose(&["<P>-<v>", r#"{"a":<P>,"b":"<P>"}"#, "[<P>,<P>]", "<@.a><@>"])?;
    Ok(form.replace('P', &path(source)?).into())
}

fn operand(source: &mut Unstructured<'_>) -> Result<Value> {
    Ok(match source.int_in_range(0..=4)? {
        0 | 1 => serde_json::from_str(scalar(source)?).unwrap_or_default(),
        2 => "<v>".into(),
        _ => path(source)?.into(),
    })
}

fn pipeline(source: &mut Unstructured<'_>, depth: usize) -> Result<Vec<Value>> {
    several(source, 1..=if depth == 0 { 6 } else { 2 }, |source| command(source, depth))
}

/// A constant is often taken from an example, so that formats, zones and kinds are valid.
fn command(source: &mut Unstructured<'_>, depth: usize) -> Result<Value> {
    let command = *source.choose(&commands().collect::<Vec<_>>())?;
    let example: Vec<Value> =
        serde_json::from_str(&format!("[{}]", source.choose(command.examples)?.arguments)).unwrap();
    let mut entry = vec![command.name.into()];
    for (position, parameter) in command.parameter_sequence().enumerate().take(8) {
        if command.takes(position) && parameter.arity != Arity::One && source.ratio(1, 2)? {
            break;
        }
        entry.push(match parameter.role {
            role if role.takes_path() => path(source)?.into(),
            Role::Template | Role::ElementTemplate => template(source)?,
            Role::Condition if source.ratio(1, 3)? => json!([path(source)?, "exists"]),
            Role::Condition => json!([operand(source)?, source.choose(OPERATORS)?, operand(source)?]),
            Role::Command if depth > 2 => json!(["drop"]),
            Role::Command => {
                entry.extend(pipeline(source, depth + 1)?);
                break;
            }
            _ if position < example.len() && source.ratio(1, 2)? => example[position].clone(),
            _ => operand(source)?,
        });
    }
    Ok(entry.into())
}
