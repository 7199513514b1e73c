//! Asks the official CloudEvents SDK whether it would read an event.

use serde_json::{Map, Value};

use super::payload::CONTENT_TYPE;
use super::{DATA, Event};
use crate::json::{Kind, printable};

/// Why `cloudevents-sdk` would refuse the event, in words that hold none of its values.
pub fn sdk_objection(event: &mut Event) -> Option<String> {
    let mut json = Vec::new();
    _ = event.document.write(event.root, &mut json, usize::MAX);
    let refusal = serde_json::from_slice::<cloudevents::Event>(&json).err()?;
    if refusal.to_string().starts_with("missing field") {
        return refusal.to_string().split(" at line").next().map(|cause| cause.replace("field", "attribute"));
    }
    // The SDK's other messages quote the value, so find the member at fault by trying each on its own.
    let Ok(members) = serde_json::from_slice::<Map<String, Value>>(&json) else {
        return Some("it is past the SDK's limits on nesting, numbers or Unicode".to_owned());
    };
    let is_refused = |names: &[&str]| {
        let mut trial = serde_json::json!({"specversion": "1.0", "id": "1", "source": "/", "type": "t"});
        for (name, value) in names.iter().filter_map(|&name| members.get_key_value(name)) {
            trial[name] = value.clone();
        }
        serde_json::from_value::<cloudevents::Event>(trial).is_err()
    };
    Some(match members.keys().find(|name| is_refused(&[name])) {
        Some(name) => format!("the value of `{}` is not valid", printable(name)),
        None if event.payload().is_some_and(|id| event.document.kind(id) != Kind::String)
            && is_refused(&[CONTENT_TYPE, DATA]) =>
        {
            "`data` must be a string under its `datacontenttype`".to_owned()
        }
        None => "its attributes and payload do not agree".to_owned(),
    })
}
