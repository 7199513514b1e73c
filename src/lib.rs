//! Streams CloudEvents through a compiled transformer spec.
#![allow(missing_docs)]

pub mod calendar;
pub mod diagnostic;
pub mod filter;
pub mod json;
pub mod pattern;
pub mod pseudonym;
pub mod spec;
pub mod stream;

/// Property tests try the same cases on every run, so that a failure can always be repeated.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
