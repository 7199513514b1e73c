//! The scanner accepts what `serde_json` accepts, and drops nothing but the space between tokens.
#![no_main]

use cetr::fuzzing::scan;
use cetr_fuzz::is_json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scanned = scan(text.as_bytes(), false);
    assert_eq!(scanned, scan(text.as_bytes(), true));
    let is_space = |byte: &u8| b" \t\r\n".contains(byte);
    let Some((compact, _)) = scanned.filter(|&(_, end)| text.as_bytes()[end..].iter().all(is_space)) else {
        let may_be_too_deep = text.matches(['[', '{']).count() > 512;
        return assert!(may_be_too_deep || !is_json(text.as_bytes()));
    };
    assert!(is_json(text.as_bytes()));
    let (mut is_in_string, mut is_escaped) = (false, false);
    let tokens = text.bytes().filter(|byte| {
        is_in_string ^= *byte == b'"' && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        is_in_string || !is_space(byte)
    });
    assert_eq!(compact, tokens.collect::<Vec<_>>());
});
