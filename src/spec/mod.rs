//! Spec text, in any of its forms, to a [`Spec`] that remembers where each part was written.

mod item;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use item::{Content, Item, Text};

use crate::diagnostic::{Diagnostics, Source};

/// How many bytes a spec may hold, with its YAML aliases expanded.
pub const MAX_SIZE: usize = 4 << 20;
/// How deep a spec, or a path or template in it, may nest.
pub const MAX_NESTING: usize = 64;

/// A transformer and its filters, with the differences between spec forms ironed out.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    /// Each is one filter, not yet checked.
    pub filters: Vec<Item>,
    pub define: Vec<(Text, Item)>,
    /// Each is an array that starts with a command's name, not yet checked. See [`command`].
    pub pipeline: Vec<Item>,
    pub template: Option<TemplateSpec>,
    /// The folder to which a script's file name is relative.
    pub folder: PathBuf,
}

#[derive(Clone, Debug)]
pub enum TemplateSpec {
    /// Template text that is not empty, and its `template_type` if the spec gave `text` or `json`.
    Written(Text, Option<TemplateType>),
    /// An object or array whose strings hold placeholders.
    Structured(Item),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateType {
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
}

impl Spec {
    /// Reads all of a spec that can be read, so that later stages can report their faults in the same pass.
    pub fn parse(source: &Arc<Source>, syntax: Syntax, diagnostics: &mut Diagnostics) -> Self {
        todo!()
    }

    /// Reads a spec file, whose name settles its syntax.
    pub fn load(file: &Path, diagnostics: &mut Diagnostics) -> std::io::Result<Self> {
        todo!()
    }

    /// Adds the filters of a JSON array, or one filter.
    pub fn add_filters(&mut self, source: &Arc<Source>, diagnostics: &mut Diagnostics) {
        todo!()
    }
}

/// The name and arguments of a command, written as `[name, ...]` or `{"command": [name, ...]}`.
pub fn command<'a>(entry: &'a Item, diagnostics: &mut Diagnostics) -> Option<(&'a Text, &'a [Item])> {
    todo!()
}

/// Reads a text file of at most [`MAX_SIZE`] bytes, such as a spec or a script.
pub fn read_source(file: &Path) -> std::io::Result<Arc<Source>> {
    todo!()
}

/// Reads one value.
pub fn parse_item(source: &Arc<Source>, syntax: Syntax, diagnostics: &mut Diagnostics) -> Option<Item> {
    todo!()
}
