//! Any text is refused as a template, or renders valid JSON, in each place where a template can stand.
#![no_main]

use cetr_fuzz::{EVENT, PLAIN, run};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for mut spec in [
        json!({"template": text}),
        json!({"template": text, "template_type": "json"}),
        json!({"template": {text: [text]}}),
        json!({"pipeline": [["render_array", "$.data.list", "$.data.b", text]]}),
    ] {
        spec["define"] = json!({"a": "$.data.a", "n": "$.data.none"});
        run(PLAIN, &spec.to_string(), EVENT.as_bytes());
    }
});
