//! YAML events to a graph of nodes, refusing one whose expansion would pass a limit.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, Tag};
use serde_json::value::RawValue;

use super::QUOTE_IT;
use crate::diagnostic::{Diagnostics, Location, Source};
use crate::json::{Kind, Literal, printable};
use crate::spec::text::Quotes;
use crate::spec::{MAX_NESTING, MAX_SIZE, Text, report_empty, report_too_deep, too_large};

/// A node, held by its parent and by each alias of it.
pub(super) type Shared = Rc<Node>;

pub(super) struct Node {
    pub shape: Shape,
    pub location: Location,
    /// How many containers nest here, this one included.
    height: usize,
}

pub(super) enum Shape {
    /// A key is always its text; a value is its literal if it has one.
    Scalar {
        text: Text,
        literal: Option<Literal>,
        is_merge: bool,
    },
    Sequence(Vec<Shared>),
    /// Keys and values in turn.
    Mapping(Vec<Shared>),
}

/// The root of the one document in the source.
pub(super) fn compose(source: &Arc<Source>, start: usize, diagnostics: &mut Diagnostics) -> Option<Shared> {
    let parser = Parser::new_from_str(&source.text[start..]);
    let (size, anchors) = (source.text.len(), HashMap::default());
    Composer { source, start, parser, anchors, size, diagnostics }.document()
}

struct Composer<'a> {
    source: &'a Arc<Source>,
    /// The offset in the source from which the parser counts.
    start: usize,
    parser: Parser<'a, StrInput<'a>>,
    /// Each finished node that has an anchor, and its size when expanded.
    anchors: HashMap<usize, (Shared, usize)>,
    /// The size of the source with the aliases met so far written out.
    size: usize,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Composer<'a> {
    fn document(&mut self) -> Option<Shared> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => break,
                // A stray `---` at the end of a file opens a document with nothing in it.
                (Event::Scalar { style: ScalarStyle::Plain { implicit: true, .. }, .. }, _) => {}
                (event, _) if !event.is_node() => {}
                (event, location) if root.is_none() => root = Some(self.node(event, location, 0)?),
                (_, location) => {
                    self.diagnostics
                        .error(&location, "a second YAML document starts here")
                        .hint("give each spec its own file");
                    return None;
                }
            }
        }
        if root.is_none() {
            report_empty(self.source, self.diagnostics);
        }
        root
    }

    fn next(&mut self) -> Option<(Event<'a>, Location)> {
        let (event, span) = self.parser.next()?.map_err(|error| self.report(&error)).ok()?;
        let bytes = span.byte_range().unwrap_or_default();
        Some((event, self.source.locate(self.start + bytes.start..self.start + bytes.end)))
    }

    /// The node that starts with `event`, inside `depth` containers.
    fn node(&mut self, event: Event<'a>, location: Location, depth: usize) -> Option<Shared> {
        let (anchor, size_before) = (event.anchor_id(), self.size);
        let node = Rc::new(match event {
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, &location, depth),
            Event::Scalar { value, style, tag, .. } => {
                self.scalar(value.into_owned(), style, tag.as_deref(), location)
            }
            Event::MappingStart { tag, .. } => {
                self.check_tag(tag.as_deref(), &["map"], &location);
                self.container(Shape::Mapping, location, depth)?
            }
            sequence => {
                self.check_tag(sequence.tag(), &["seq"], &location);
                self.container(Shape::Sequence, location, depth)?
            }
        });
        if let Some(anchor) = anchor {
            let size = node.location.range.len() + (self.size - size_before);
            self.anchors.insert(anchor, (Rc::clone(&node), size));
        }
        Some(node)
    }

    fn alias(&mut self, anchor: usize, location: &Location, depth: usize) -> Option<Shared> {
        let Some((node, size)) = self.anchors.get(&anchor) else {
            self.diagnostics.error(location, "this alias lies inside its own anchor");
            return None;
        };
        self.size += size;
        if self.size > MAX_SIZE {
            self.diagnostics.error(location, too_large("with its aliases expanded, the spec"));
            return None;
        }
        if depth + node.height > MAX_NESTING {
            report_too_deep(location, self.diagnostics);
            return None;
        }
        Some(Rc::clone(node))
    }

    fn container(
        &mut self,
        shape: fn(Vec<Shared>) -> Shape,
        mut location: Location,
        depth: usize,
    ) -> Option<Node> {
        if depth == MAX_NESTING {
            report_too_deep(&location, self.diagnostics);
            return None;
        }
        let mut children = Vec::new();
        loop {
            let (event, place) = self.next()?;
            if !event.is_node() {
                // Without a closing bracket, the end is only noticed at whatever comes next.
                if matches!(&self.source.text[place.range.clone()], "]" | "}") {
                    location.range.end = location.range.end.max(place.range.end);
                }
                break;
            }
            let end = place.range.end;
            let child = children.push_mut(self.node(event, place, depth + 1)?);
            location.range.end = location.range.end.max(end).max(child.location.range.end);
        }
        let height = 1 + children.iter().map(|child| child.height).max().unwrap_or(0);
        Some(Node { shape: shape(children), location, height })
    }

    fn scalar(&mut self, value: String, style: ScalarStyle, tag: Option<&Tag>, location: Location) -> Node {
        let is_untagged_plain = tag.is_none() && matches!(style, ScalarStyle::Plain { .. });
        let is_typed = tag.and_then(Tag::core_suffix).is_some_and(|name| name != "str");
        let literal = if is_untagged_plain || is_typed { core_literal(&value) } else { None };
        let fitting_tags: &[&str] = match literal.as_ref().map(Literal::kind) {
            None => &["str"],
            Some(Kind::Null) => &["null"],
            Some(Kind::Boolean) => &["bool"],
            Some(_) => &["int", "float"],
        };
        self.check_tag(tag, fitting_tags, &location);
        let quotes = match style {
            ScalarStyle::SingleQuoted { .. } => Quotes::Single,
            ScalarStyle::DoubleQuoted { .. } => Quotes::Double,
            _ => Quotes::None,
        };
        let is_merge = is_untagged_plain && value == "<<";
        let text = Text::decoded(value, location.clone(), quotes);
        Node { shape: Shape::Scalar { text, literal, is_merge }, location, height: 0 }
    }

    fn check_tag(&mut self, tag: Option<&Tag>, fitting: &[&str], location: &Location) {
        if let Some(tag) = tag.filter(|tag| !tag.core_suffix().is_some_and(|name| fitting.contains(&name))) {
            let message =
                format!("the YAML tag `{}` cannot be used on this value", printable(&tag.original()));
            self.diagnostics
                .error(location, message)
                .hint("remove it, or put text that starts with `!` in quotes");
        }
    }

    fn report(&mut self, error: &ScanError) {
        let offset = self.start + error.marker().byte_offset().unwrap_or(0);
        let location = self.source.locate(offset..offset + 1);
        // The parser looks ahead, so it may meet its own, looser limit first.
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return report_too_deep(&location, self.diagnostics);
        }
        let line =
            self.source.text[self.source.line_start(location.line())..].lines().next().unwrap_or_default();
        let cause = error.info();
        let hint = if line.trim_start_matches(' ').starts_with('\t') {
            Some("indent with spaces, not tabs")
        } else if cause.contains("escape") {
            Some("in single quotes, a backslash is just a backslash")
        } else {
            (line.contains(['@', '$', '*', '{']) || line.matches(": ").count() > 1).then_some(QUOTE_IT)
        };
        self.diagnostics.error(&location, format!("invalid YAML: {}", printable(&cause))).hint =
            hint.map(str::to_owned);
    }
}

/// YAML 1.2's core schema, except that a number JSON cannot spell, such as `007`, stays the string it looks like.
fn core_literal(plain: &str) -> Option<Literal> {
    let is_number = || {
        Kind::of(plain.as_bytes()) == Kind::Number
            && serde_json::from_str::<&RawValue>(plain).is_ok_and(|number| number.get() == plain)
    };
    Some(Literal::from_compact(match plain {
        "" | "~" | "null" | "Null" | "NULL" => "null",
        "true" | "True" | "TRUE" => "true",
        "false" | "False" | "FALSE" => "false",
        _ if is_number() => plain,
        _ => return None,
    }))
}
