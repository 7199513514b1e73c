//! Any text is refused as CloudEvents SQL or decides on an event, and never passes along with its negation.
#![no_main]

use cetr_fuzz::{EVENT, PLAIN, run};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let passes = |text: &str| {
        let spec = json!({"filters": [{"sql": text}]}).to_string();
        run(PLAIN, &spec, EVENT.as_bytes()).is_some_and(|run| !run.output.is_empty())
    };
    assert!(!(passes(text) && passes(&format!("NOT ({text})"))));
});
