//! Scripts, in Rhai, that edit the event at hand through live handles.
//!
//! A [`Script`] is checked text that threads share, and each thread runs it in its own [`Interpreter`].
//! Scalars cross into Rhai as its own values. Arrays and objects stay in a document, and cross as handles.
//! `this` is a handle too, into a document of its own. So no Rhai value outlives the call that made it, and
//! a handle can never reach a later event.

mod access;
mod check;
mod closures;
mod convert;
mod equality;
mod fault;
mod handle;
mod interpreter;
mod library;
mod list;
mod lost_writes;
mod masks;
mod meter;
mod methods;
mod survey;
mod tree;
mod world;

use std::path::Path;

use rhai::Position;

pub use fault::Fault;
pub use interpreter::{Fate, Interpreter};
pub use meter::MOST_PRINTED;

use crate::diagnostic::{Diagnostics, Location};
use crate::json::printable;
use crate::pseudonym::Key;
use crate::spec::{self, Item, Text};

/// Called once before the first event.
const INIT: &str = "init";
const APPLY: &str = "apply";
/// Called once after the last event.
const CLOSE: &str = "close";

#[derive(Debug)]
pub struct Script {
    text: Text,
    key: Option<Key>,
    max_event_size: usize,
    is_stateful: bool,
}

impl Script {
    /// Reads and checks the argument of `script`: a file's name, or `{"source": text}`.
    pub fn compile(
        argument: &Item,
        folder: &Path,
        key: Option<&Key>,
        max_event_size: usize,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let text = read(argument, folder, diagnostics)?;
        let script = Self { text, key: key.cloned(), max_event_size, is_stateful: false };
        let is_stateful = check::check(&script, diagnostics)?;
        Some(Self { is_stateful, ..script })
    }

    /// Whether it has `init` or `close`, and so must see every event in order.
    pub fn is_stateful(&self) -> bool {
        self.is_stateful
    }

    /// Where the word or sign at a position was written. With no position, that is the script's start.
    fn locate(&self, position: Position) -> Location {
        let text = self.text.value.as_str();
        let (line, column) = (position.line().unwrap_or(1), position.position().unwrap_or(1));
        let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let start =
            text[line_start..].char_indices().nth(column - 1).map_or(text.len(), |(at, _)| line_start + at);
        let word = text[start..].bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.text.locate(start..start + word.count().max(1))
    }
}

fn read(argument: &Item, folder: &Path, diagnostics: &mut Diagnostics) -> Option<Text> {
    const INLINE: &str = r#"to write the script in the spec, use {"source": "fn apply(event) { ... }"}"#;
    if let Some([(key, source)]) = argument.as_object()
        && let Some(text) = source.as_text().filter(|_| key.value == "source")
    {
        return Some(text.clone());
    }
    let Some(name) = argument.as_text().filter(|name| !name.value.contains("fn apply")) else {
        diagnostics.error(&argument.location, "expected the name of a script's file").hint(INLINE);
        return None;
    };
    let file = folder.join(&name.value);
    match spec::read_source(&file) {
        Ok(source) => Some(Text::new(source.text.clone(), source.locate(0..source.text.len()))),
        Err(error) => {
            let message = format!("cannot read {}: {error}", printable(&file.to_string_lossy()));
            diagnostics.error(&name.location, message).hint("a script's file is relative to the spec");
            None
        }
    }
}
