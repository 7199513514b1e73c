//! Streams CloudEvents and bare JSON records through a transformer spec, in the language of the Vanus broker.
//!
//! This is the library behind the `cetr` command, which [`main`] runs. To use a spec from Rust, compile it
//! into a [`Transformer`]:
//!
//! ```
//! use cetr::{Input, Syntax, Transformer};
//!
//! let spec = r#"{"pipeline": [["redact", "$.data.email"]]}"#;
//! let transformer = Transformer::compile(spec, Syntax::Json, Input::Records)?;
//! let report = transformer.transform(br#"{"email": "ada@corp.test", "hours": 20.0}"#)?;
//! assert_eq!(report.output, b"{\"email\":\"REDACTED\",\"hours\":20.0}\n");
//! assert!(report.faults.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binding;
mod calendar;
mod cli;
#[cfg_attr(fuzzing, allow(missing_docs))]
mod commands;
mod diagnostic;
mod embed;
mod event;
mod filter;
#[cfg(fuzzing)]
pub mod fuzzing;
mod json;
mod path;
mod pattern;
mod plan;
mod pseudonym;
mod script;
mod spec;
mod stream;
mod template;
mod transform;

pub use cli::main;
pub use embed::{Input, Report, SpecError, Transformer};
pub use spec::Syntax;

/// Property tests try the same cases on every run, so that a failure can always be repeated.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
