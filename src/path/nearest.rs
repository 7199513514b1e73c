//! Finds the path that an author most likely meant, when the one written matches nothing.

use super::{Path, Root, Selector};
use crate::diagnostic::slips;
use crate::json::{Document, Kind, NodeId, member_path};

/// A path that exists. The least is the nearest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Nearest {
    distance: usize,
    pub path: String,
}

/// The distance of a path that only starts like the one written.
const PREFIX_DISTANCE: usize = 1 << 16;

impl Path {
    /// Looks under `start`, whose own path is `label`, for a member named like this path's last name.
    /// Failing that, gives the part of the path that exists. `data` is where [`Root::Data`] points.
    pub fn nearest(
        &self,
        document: &mut Document,
        start: NodeId,
        label: &str,
        data: Option<NodeId>,
    ) -> Option<Nearest> {
        let mut names = self.segments.iter().rev().flat_map(|segment| &segment.selectors);
        let name = names
            .find_map(|selector| if let Selector::Name(name) = selector { Some(name.as_str()) } else { None })
            .or(self.attribute().map(|attribute| attribute.name().as_str()));
        let payload = if label == "$" { "$.data" } else { label };
        let text = self.text.trim_end_matches('?');
        let steps =
            text.strip_prefix('@').or(text.strip_prefix("$.data")).filter(|_| self.root == Root::Data);
        let written = steps.map_or(text.to_owned(), |steps| format!("{payload}{steps}"));
        let mut hunt = Hunt { wanted: self, written, name: name.unwrap_or_default(), best: None };
        hunt.visit(document, start, &mut label.to_owned());
        hunt.best
            .or_else(|| self.existing_prefix(document, data.filter(|_| self.root == Root::Data)?, payload))
    }

    fn existing_prefix(&self, document: &mut Document, mut node: NodeId, label: &str) -> Option<Nearest> {
        let (mut path, mut length) = (label.to_owned(), 0);
        for segment in &self.segments {
            let Some(child) = super::get(document, node, std::slice::from_ref(segment)) else { break };
            path = match segment.singular() {
                Some(Selector::Name(name)) => member_path(&path, name),
                Some(Selector::Index(index)) => format!("{path}[{index}]"),
                _ => break,
            };
            (node, length) = (child, length + 1);
        }
        (length > 0).then_some(Nearest { distance: PREFIX_DISTANCE - length, path })
    }
}

struct Hunt<'a> {
    wanted: &'a Path,
    /// The wanted path, with its start spelt as that of the paths to compare it with.
    written: String,
    name: &'a str,
    best: Option<Nearest>,
}

impl Hunt<'_> {
    fn visit(&mut self, document: &mut Document, node: NodeId, path: &mut String) {
        let length = path.len();
        for position in 0..document.open(node).len() {
            let child = document.children(node)[position];
            let name = (document.kind(node) == Kind::Object).then(|| document.name(child));
            match name {
                None if self.wanted.is_singular() => path.push_str(&format!("[{position}]")),
                None => path.push_str("[*]"),
                Some(name) if slips(self.name, &name).is_some() => {
                    path.push_str(&member_path("", &name));
                    self.consider(path);
                }
                Some(name) if is_field_name(&name) => path.extend([".", &name]),
                Some(_) => path.push_str(".*"),
            }
            if let Some(container) = document.embedded(child) {
                self.visit(document, container, path);
            }
            path.truncate(length);
        }
    }

    fn consider(&mut self, path: &str) {
        const LONGEST_PATH: usize = 256;
        let written = &self.written;
        if path.len().max(written.len()) > LONGEST_PATH {
            return;
        }
        let distance = strsim::osa_distance(written, path);
        if distance > 0 && self.best.as_ref().is_none_or(|best| distance < best.distance) {
            self.best = Some(Nearest { distance, path: path.to_owned() });
        }
    }
}

/// Other names, such as addresses and numbers, are likely to be data, which messages must not show.
fn is_field_name(name: &str) -> bool {
    name.len() <= 40
        && name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        && name.bytes().filter(u8::is_ascii_digit).count() <= 3
}
