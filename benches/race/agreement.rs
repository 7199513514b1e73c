//! Checks that two tools give the same JSON values, so that the race is over the same job.

use anyhow::{Context, Result, ensure};
use serde_json::{Deserializer, Value};

use crate::job::Job;
use crate::workload::Workload;

/// What `job` gives on the workload's sample, with all that may fairly differ taken out.
pub fn values(job: &Job, workload: &Workload) -> Result<Vec<Value>> {
    let output = job.output(&workload.sample()?)?;
    let mut values = Deserializer::from_slice(&output).into_iter().collect::<Result<Vec<Value>, _>>()?;
    ensure!(!values.is_empty(), "it writes nothing");
    for value in &mut values {
        respell_numbers(value);
        if let Some(pointer) = &workload.varies {
            let fresh = value.pointer_mut(pointer).filter(|fresh| fresh.is_string());
            fresh.with_context(|| format!("it writes no string at {pointer}"))?.take();
        }
    }
    Ok(values)
}

pub fn check(job: &Job, workload: &Workload, expected: &[Value]) -> Result<()> {
    let actual = values(job, workload)?;
    ensure!(actual.len() == expected.len(), "it writes {} values, not {}", actual.len(), expected.len());
    let first = actual.iter().zip(expected).position(|(actual, expected)| actual != expected);
    first.map_or(Ok(()), |index| Err(anyhow::anyhow!("its value {} differs from cetr's", index + 1)))
}

/// `20` and `20.0` are the same number.
fn respell_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.as_f64().into(),
        Value::Array(elements) => elements.iter_mut().for_each(respell_numbers),
        Value::Object(members) => members.values_mut().for_each(respell_numbers),
        _ => {}
    }
}
