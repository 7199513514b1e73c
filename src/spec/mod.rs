//! Spec text, in any of its forms, to a [`Spec`] that remembers where each part was written.

mod forms;
mod item;
mod json;
#[cfg(test)]
mod tests;
mod text;
mod transformer;
mod yaml;

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
pub use item::{Content, Item};
pub use text::Text;
pub use transformer::command;

use crate::diagnostic::{Diagnostics, Location, Source};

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

/// The notation that a spec is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// JSON, as the broker takes it.
    Json,
    /// YAML 1.2.
    Yaml,
}

impl Syntax {
    pub(crate) fn of(file: &Path) -> Self {
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "yaml" || extension == "yml" { Self::Yaml } else { Self::Json }
    }
}

impl Spec {
    /// Reads all of a spec that can be read, so that later stages can report their faults in the same pass.
    pub fn parse(source: &Arc<Source>, syntax: Syntax, diagnostics: &mut Diagnostics) -> Self {
        let mut spec = Self::default();
        if let Some(root) = parse_item(source, syntax, diagnostics) {
            forms::read(&root, &mut spec, diagnostics);
        }
        spec
    }

    /// Reads a spec file, whose name settles its syntax.
    pub fn load(file: &Path, diagnostics: &mut Diagnostics) -> io::Result<Self> {
        let spec = Self::parse(&read_source(file)?, Syntax::of(file), diagnostics);
        Ok(Self { folder: file.parent().map(Path::to_owned).unwrap_or_default(), ..spec })
    }

    /// Adds the filters of a JSON array, or one filter.
    pub fn add_filters(&mut self, source: &Arc<Source>, diagnostics: &mut Diagnostics) {
        match parse_item(source, Syntax::Json, diagnostics) {
            Some(Item { content: Content::Array(filters), .. }) => self.filters.extend(filters),
            filter => self.filters.extend(filter),
        }
    }
}

/// Reads a text file of at most [`MAX_SIZE`] bytes, such as a spec or a script.
pub fn read_source(file: &Path) -> io::Result<Arc<Source>> {
    let decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(File::open(file)?);
    let mut bytes = Vec::new();
    decoder.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_SIZE {
        return Err(io::Error::new(ErrorKind::FileTooLarge, too_large("the file")));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        io::Error::new(ErrorKind::InvalidData, format!("line {line} is not valid UTF-8"))
    })?;
    Ok(Source::new(file.display().to_string(), text))
}

/// Reads one value.
pub fn parse_item(source: &Arc<Source>, syntax: Syntax, diagnostics: &mut Diagnostics) -> Option<Item> {
    if source.text.len() > MAX_SIZE {
        diagnostics.error(&source.locate(0..0), too_large("the text"));
        return None;
    }
    let start = source.text.len() - source.text.trim_start_matches('\u{feff}').len();
    match syntax {
        Syntax::Json => json::parse(source, start, diagnostics),
        Syntax::Yaml => yaml::parse(source, start, diagnostics),
    }
}

fn too_large(what: &str) -> String {
    format!("{what} is larger than the limit of {} MiB", MAX_SIZE >> 20)
}

fn report_too_deep(location: &Location, diagnostics: &mut Diagnostics) {
    diagnostics.error(location, format!("this is nested more than {MAX_NESTING} deep"));
}

fn report_empty(source: &Arc<Source>, diagnostics: &mut Diagnostics) {
    diagnostics.error(&source.locate(0..0), "this is empty").hint("`{}` is the spec that changes nothing");
}
