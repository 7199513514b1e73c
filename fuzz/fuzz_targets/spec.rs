//! Any spec on any events gives valid JSON or a refusal.
//!
//! The first byte holds the options. The rest is a spec's text, `%%` and the input; or else it drives the
//! generators, which reach commands far sooner than text does.
#![no_main]

use cetr::Syntax;
use cetr::fuzzing::Setup;
use cetr_fuzz::{EVENT, PLAIN, generate, run};
use libfuzzer_sys::arbitrary::Unstructured;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((options, rest)) = bytes.split_first() else { return };
    let [is_yaml, is_text, reads_records, is_strict, is_tight] =
        std::array::from_fn(|bit| options >> bit & 1 == 1);
    let syntax = if is_yaml { Syntax::Yaml } else { Syntax::Json };
    let max_event_size = if is_tight { 200 } else { PLAIN.max_event_size };
    let setup = Setup { syntax, reads_records, is_strict, max_event_size, ..PLAIN };
    if is_text {
        let text = String::from_utf8_lossy(rest);
        let (spec, input) = text.split_once("%%").unwrap_or((&text, EVENT));
        // A script can name any file to be read.
        if !spec.to_ascii_lowercase().contains("script") {
            run(setup, spec, input.as_bytes());
        }
    } else {
        let source = &mut Unstructured::new(rest);
        if let (Ok(spec), Ok(event)) = (generate::spec(source), generate::event(source)) {
            run(setup, &spec, format!("{event}\n{EVENT}\n{event}").as_bytes());
        }
    }
});
