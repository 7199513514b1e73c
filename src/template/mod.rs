//! Templates: text or JSON with placeholders, compiled once and rendered for each event.

mod json;
mod placeholder;
mod text;

use crate::binding::{Binder, Reference, Scope};
use crate::json::{Builder, Value};
use crate::spec::{TemplateSpec, TemplateType, Text};

#[derive(Clone, Debug)]
pub struct Template {
    root: Node,
    pub template_type: TemplateType,
}

#[derive(Clone, Debug)]
enum Node {
    /// Compact JSON with no placeholder in it.
    Fixed(String),
    Placeholder(Reference),
    String(Vec<Piece>),
    Array(Vec<Node>),
    /// Each name is a JSON string.
    Object(Vec<(String, Node)>),
}

#[derive(Clone, Debug)]
enum Piece {
    Fixed(String),
    Placeholder(Reference),
}

impl Template {
    pub fn compile(spec: &TemplateSpec, binder: &mut Binder<'_>) -> Option<Self> {
        let (root, template_type) = match spec {
            TemplateSpec::Structured(item) => (json::from_item(item, binder)?, TemplateType::Json),
            TemplateSpec::Written(text, template_type) => {
                placeholder::warn_of_old_syntax(text, binder);
                match template_type.unwrap_or_else(|| infer_type(text, binder)) {
                    TemplateType::Json => (json::parse(text, binder)?, TemplateType::Json),
                    TemplateType::Text => (Node::String(text::parse(text, binder)?), TemplateType::Text),
                }
            }
        };
        Some(Self { root, template_type })
    }

    /// Compiles the text of `render_array`, in which only `<@...>` is special.
    pub fn compile_for_elements(text: &Text, binder: &mut Binder<'_>) -> Option<Self> {
        Some(Self {
            root: Node::String(text::parse_for_elements(text, binder)?),
            template_type: TemplateType::Text,
        })
    }

    pub fn render(&self, scope: &mut Scope<'_>) -> Value {
        scope.build(|scope, out| self.render_into(scope, out, &mut Scope::read))
    }

    /// Renders with `read` to say what each placeholder holds.
    pub fn render_into<'plan>(
        &self,
        scope: &mut Scope<'plan>,
        out: &mut Builder,
        read: &mut impl FnMut(&mut Scope<'plan>, &Reference) -> Option<Value>,
    ) {
        if !self.root.render(None, scope, out, read) {
            out.raw(b"null");
        }
    }

    /// What its placeholders refer to, in order.
    pub fn references(&self) -> Vec<&Reference> {
        let (mut references, mut unvisited) = (Vec::new(), vec![&self.root]);
        while let Some(node) = unvisited.pop() {
            match node {
                Node::Fixed(_) => {}
                Node::Placeholder(reference) => references.push(reference),
                Node::String(pieces) => references.extend(pieces.iter().filter_map(|piece| match piece {
                    Piece::Placeholder(reference) => Some(reference),
                    Piece::Fixed(_) => None,
                })),
                Node::Array(elements) => unvisited.extend(elements.iter().rev()),
                Node::Object(members) => unvisited.extend(members.iter().rev().map(|(_, node)| node)),
            }
        }
        references
    }
}

fn infer_type(text: &Text, binder: &mut Binder<'_>) -> TemplateType {
    if text.value.starts_with(['{', '[', '"']) {
        return TemplateType::Json;
    }
    let trimmed = text.value.trim_start();
    if trimmed.starts_with(['{', '[']) {
        let location = text.locate(0..text.value.len() - trimmed.len());
        let warning =
            binder.diagnostics.warning(&location, "white space before the JSON makes this a text template");
        warning.hint("remove the white space, or set `template_type`");
    }
    TemplateType::Text
}

impl Node {
    /// Adds the node, as the member `name` if one is given. An absent path adds nothing, and gives false.
    fn render<'plan>(
        &self,
        name: Option<&str>,
        scope: &mut Scope<'plan>,
        out: &mut Builder,
        read: &mut impl FnMut(&mut Scope<'plan>, &Reference) -> Option<Value>,
    ) -> bool {
        let value = match self {
            Self::Placeholder(Reference::Undefined) => Value::NULL,
            Self::Placeholder(reference) => match read(scope, reference) {
                Some(value) => value,
                None => return false,
            },
            _ => Value::NULL,
        };
        if let Some(name) = name {
            out.raw_key(name.as_bytes());
        }
        match self {
            Self::Fixed(json) => out.raw(json.as_bytes()),
            Self::Placeholder(_) => out.value(scope.document(), value),
            Self::String(pieces) => out.text(|out| {
                for piece in pieces {
                    match piece {
                        Piece::Fixed(text) => out.push(text),
                        Piece::Placeholder(reference) => {
                            if let Some(value) = read(scope, reference) {
                                out.push_value(scope.document(), value);
                            }
                        }
                    }
                }
            }),
            Self::Array(elements) => {
                out.array(|out| elements.iter().for_each(|node| _ = node.render(None, scope, out, read)))
            }
            Self::Object(members) => {
                out.object(|out| {
                    members.iter().for_each(|(name, node)| _ = node.render(Some(name), scope, out, read))
                });
            }
        }
        true
    }
}
