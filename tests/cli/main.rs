//! Tests of the `cetr` binary. They are one program, so that they link once.

mod cases;
#[cfg(unix)]
mod docs;
mod fixtures;
mod limits;
mod processes;
mod properties;
mod reference;
mod sandbox;
mod scripts;
mod tools;
