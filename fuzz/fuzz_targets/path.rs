//! Any text is safe to read, write, delete and mask by, and a path of RFC 9535 reads what the library finds.
#![no_main]

use cetr::fuzzing::Setup;
use cetr_fuzz::{EVENT, PLAIN, run};
use serde_json::{Value, json};
use serde_json_path::JsonPath;

/// It has no number that the library would compare inexactly.
const RECORD: &str = r#"{"a":{"a":"é\n","b":null},"b":[1,2.5,"x",[2,[]],{"a":3,"c":true}],"c":"","d":{}}"#;

libfuzzer_sys::fuzz_target!(|steps: &str| {
    let path = format!("$.data{steps}");
    let records = Setup { reads_records: true, max_event_size: 1 << 16, ..PLAIN };
    let read = json!({"define": {"found": path}, "pipeline": [["set", "@", "<found>"]]});
    let Some(read) = run(records, &read.to_string(), RECORD.as_bytes()) else { return };
    let edits = json!({"pipeline": [["set", path, [1]], ["redact", path], ["delete", path]]});
    run(PLAIN, &edits.to_string(), EVENT.as_bytes());

    // A dotted name may hold space, which the RFC would skip, and a name after `$` ignores letter case.
    if let Ok(oracle) = JsonPath::parse(&path)
        && steps.starts_with(['.', '['])
        && !steps.contains(char::is_whitespace)
        && !(steps.contains('$') && steps.contains(char::is_uppercase))
        && read.messages.is_empty()
    {
        let event = json!({"data": serde_json::from_str::<Value>(RECORD).unwrap()});
        let found = oracle.query(&event).all();
        let expected = if found.len() > 1 { json!(found) } else { json!(found.first()) };
        assert_eq!(serde_json::from_slice::<Value>(&read.output).unwrap(), expected);
    }
});
