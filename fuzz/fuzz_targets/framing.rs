//! Threads, block sizes and the way that input is cut into reads change no output, reject or message.
#![no_main]

use std::num::NonZeroUsize;

use cetr::fuzzing::Setup;
use cetr_fuzz::{PLAIN, run};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let &[mode, limit, block, read, ref input @ ..] = bytes else { return };
    let above_zero = |byte| NonZeroUsize::MIN.saturating_add(usize::from(byte));
    let plain = Setup { reads_records: mode & 1 == 1, max_event_size: above_zero(limit).get(), ..PLAIN };
    let cut = Setup {
        threads: above_zero(mode >> 6),
        block_size: above_zero(block % 64),
        read_size: above_zero(read % 64).get(),
        ..plain
    };
    assert_eq!(run(plain, "{}", input), run(cut, "{}", input));
});
