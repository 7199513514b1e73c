//! Resolves each argument and placeholder of a spec, and notes what the spec as a whole reads and writes.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Need, Place, Probe, ProbeId, Reference};
use crate::diagnostic::{Diagnostics, Location};
use crate::json::{Constants, Literal, printable};
use crate::path::{Path, PathError, Root, Segment};
use crate::spec::{Item, Text};

/// What a plan needs at run time from all that was bound.
#[derive(Debug, Default)]
pub struct Bindings {
    pub constants: Constants,
    pub variables: Vec<Variable>,
    pub probes: Vec<Probe>,
    pub masks: Vec<Mask>,
    /// Whether any path may reach the payload, which must then be decoded.
    pub uses_payload: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// A path or a constant.
    pub source: Reference,
}

/// What a mask reaches, as seen from the event.
#[derive(Clone, Debug)]
pub struct Mask {
    pub path: Path,
    pub location: Location,
    /// The places under `path` that `keep` leaves as they are.
    pub spared: Vec<Path>,
}

impl Mask {
    pub fn may_reach(&self, path: &Path) -> bool {
        self.path.may_overlap(path) && !self.spared.iter().any(|spared| path.lies_within(spared))
    }
}

/// What a bound value is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// It, or something made from it, may reach the output.
    Output,
    /// It only steers, as in a condition.
    Test,
}

pub struct Binder<'a> {
    pub diagnostics: &'a mut Diagnostics,
    pub bindings: Bindings,
    /// Who is binding, as the closing report names it: a command, a variable or the template.
    pub owner: String,
    /// The way from the payload to the place that the enclosing blocks work on.
    pub frame: Vec<Segment>,
    /// Each use of a variable whose value may reach the output.
    pub outputs: Vec<(usize, Location)>,
    /// For bare records, the attributes that exist so far. `None` where any may exist.
    pub known_attributes: Option<HashSet<String>>,
    positions: HashMap<String, usize>,
}

impl<'a> Binder<'a> {
    pub fn new(diagnostics: &'a mut Diagnostics, reads_records: bool) -> Self {
        Self {
            diagnostics,
            bindings: Bindings::default(),
            owner: String::new(),
            frame: Vec::new(),
            outputs: Vec::new(),
            known_attributes: reads_records.then(HashSet::default),
            positions: HashMap::default(),
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }

    pub fn define(&mut self, name: &str, source: Reference) {
        self.positions.insert(name.to_owned(), self.bindings.variables.len());
        self.bindings.variables.push(Variable { name: name.to_owned(), source });
    }

    pub fn constant(&mut self, literal: &Literal) -> Reference {
        Reference::Constant(self.bindings.constants.add(literal))
    }

    /// Classifies an argument as a path, a variable or a constant. `need` is `None` if it may well be absent.
    pub fn reference(&mut self, item: &Item, usage: Usage, need: Option<Need>) -> Option<Reference> {
        let Some(text) = item.as_text() else { return Some(self.constant(&item.to_literal())) };
        let trimmed = text.value.trim();
        if Path::is_meant(trimmed) {
            let path = self.path(item)?;
            return self.place(path, &item.location, need).map(Reference::Path);
        }
        match trimmed.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            Some(name) if !name.is_empty() && !name.starts_with('@') => {
                Some(self.variable(name, &item.location, usage))
            }
            _ => {
                self.warn_if_miswritten(text);
                Some(self.constant(&item.to_literal()))
            }
        }
    }

    pub fn variable(&mut self, name: &str, location: &Location, usage: Usage) -> Reference {
        let Some(&position) = self.positions.get(name) else {
            let warning = self
                .diagnostics
                .warning(location, format!("the variable `{}` is not defined", printable(name)));
            if Path::is_meant(name) {
                warning.hint(format!("outside a template, a path needs no brackets: `{}`", printable(name)));
            } else if let Some(path) = intended_path(name) {
                warning.hint(format!("did you mean the path `{}`?", printable(&path)));
            } else {
                warning.hint("define it under `define`, or pass it with --arg");
                // The search is over every variable, so a huge spec does without it.
                warning.suggest(
                    name,
                    self.bindings.variables.iter().take(256).map(|variable| variable.name.as_str()),
                );
            }
            return Reference::Undefined;
        };
        if usage == Usage::Output {
            self.outputs.push((position, location.clone()));
        }
        match self.bindings.variables[position].source {
            Reference::Constant(value) => Reference::Constant(value),
            _ => Reference::Variable(position),
        }
    }

    /// Reads an argument that must be a path.
    pub fn path(&mut self, item: &Item) -> Option<Path> {
        let Some(text) =
            item.as_text().filter(|text| Path::is_meant(text.value.trim()) || text.value.trim() == "@")
        else {
            let written = item.as_text().map_or("", |text| text.value.trim());
            let hint = intended_path(written).map_or_else(
                || "a path looks like `$.data.name` or `$.subject`".to_owned(),
                |path| format!("did you mean `{}`?", printable(&path)),
            );
            self.diagnostics.error(&item.location, format!("{} needs a path here", self.owner)).hint(hint);
            return None;
        };
        let start = text.value.len() - text.value.trim_start().len();
        let path = Path::parse(text.value.trim()).map_err(|error| self.report(text, start, error)).ok()?;
        if path.attribute().is_some() && !path.segments.is_empty() {
            self.diagnostics
                .error(&item.location, format!("`{path}` goes into an attribute, which has no parts"))
                .hint(path.payload_hint());
            return None;
        }
        Some(path)
    }

    /// Reads the path that starts at byte `start` of a template, and gives the bytes that it takes up.
    pub fn path_in_template(&mut self, text: &Text, start: usize) -> Option<(Path, Range<usize>)> {
        let parsed = Path::parse_prefix(&text.value[start..]);
        let (path, length) = parsed.map_err(|error| self.report(text, start, error)).ok()?;
        if path.attribute().is_some() && !path.segments.is_empty() {
            let message = format!("`{path}` goes into an attribute, so it is always absent");
            self.diagnostics.warning(&text.locate(start..start + length), message).hint(path.payload_hint());
        }
        Some((path, start..start + length))
    }

    fn report(&mut self, text: &Text, start: usize, PathError { range, message, hint }: PathError) {
        self.diagnostics.error(&text.locate(start + range.start..start + range.end), message).hint = hint;
    }

    /// Binds a path that is to be read.
    pub fn place(&mut self, path: Path, location: &Location, need: Option<Need>) -> Option<Place> {
        if let Some(attribute) = path.attribute() {
            self.check_known(attribute.name(), location)?;
        }
        self.bindings.uses_payload |= path.attribute().is_none();
        let probe = need.map(|need| {
            let need = match need {
                _ if path.is_optional => Need::Optional,
                Need::Required if path.descends() => Need::Expected,
                need => need,
            };
            let probe =
                Probe { path: path.clone(), owner: self.owner.clone(), location: location.clone(), need };
            self.bindings.probes.push(probe);
            ProbeId(self.bindings.probes.len() - 1)
        });
        Some(Place { path, probe })
    }

    /// Binds a path that a command may create.
    pub fn target(&mut self, path: Path) -> Place {
        self.bindings.uses_payload |= path.root == Root::Data;
        if let Some((known, attribute)) = self.known_attributes.as_mut().zip(path.attribute()) {
            known.insert(attribute.name().to_string());
        }
        Place { path, probe: None }
    }

    /// Refuses an attribute that a bare record cannot have.
    pub fn check_known(&mut self, name: &str, location: &Location) -> Option<()> {
        if self.known_attributes.as_ref().is_none_or(|known| known.contains(name)) {
            return Some(());
        }
        let message = format!(
            "with --in data there is no attribute `{}`, unless an earlier command creates it",
            printable(name)
        );
        let hint =
            format!("for a member of the record, write `{}`", crate::json::member_path("$.data", name));
        self.diagnostics.error(location, message).hint(hint);
        None
    }

    fn warn_if_miswritten(&mut self, text: &Text) {
        let written = text.value.trim();
        let old_variable = written.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
        let (meant, kind) = match old_variable.filter(|&name| self.is_defined(name)) {
            Some(name) => (Some(format!("<{name}>")), "variable"),
            None => (intended_path(written), "path"),
        };
        if let Some(meant) = meant {
            let message = format!("`{}` is a constant, not a {kind}", printable(written));
            self.diagnostics
                .warning(&text.location, message)
                .hint(format!("did you mean `{}`?", printable(&meant)));
        }
    }
}

/// The path that text was probably meant to be, where it lacks its `$` or its first dot.
pub fn intended_path(text: &str) -> Option<String> {
    const FILE_ENDINGS: &[&str] = &["json", "csv", "txt", "xml", "yaml", "yml", "gov", "com", "org", "zip"];
    let rest = text.strip_prefix(['$', '.']).unwrap_or(text);
    let is_in_payload = match rest.strip_prefix("data").map(str::as_bytes) {
        Some([]) => text.starts_with('$'),
        Some([b'[', _, ..]) => true,
        Some([b'.', _, ..]) => {
            text.starts_with('$') || !FILE_ENDINGS.contains(&&rest[5..]) && !rest.contains([' ', '/'])
        }
        _ => text.starts_with('$') && matches!(rest, "id" | "source" | "type" | "subject" | "time"),
    };
    is_in_payload.then(|| format!("$.{rest}"))
}
