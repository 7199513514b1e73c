//! The keys of a transformer object, and the ways to write its commands and its template.

use super::{Content, Item, Spec, TemplateSpec, TemplateType, Text};
use crate::diagnostic::Diagnostics;
use crate::json::{Kind, printable};

pub(super) const KEYS: [&str; 5] = ["define", "pipeline", "template", "template_type", "templateJson"];

/// Reads a transformer object, in which `other_keys` are known too.
pub(super) fn read(transformer: &Item, other_keys: &[&str], spec: &mut Spec, diagnostics: &mut Diagnostics) {
    check_keys(transformer, &[&KEYS, other_keys, &["$schema"]].concat(), diagnostics);
    read_filters(transformer, spec, diagnostics);
    spec.define = field_as(transformer, "define", Kind::Object, Item::as_object, diagnostics).to_vec();
    for (_, value) in spec.define.iter().filter(|(_, value)| value.kind() != Kind::String) {
        let message = format!("Vanus takes only strings in `define`, not {}", value.kind());
        diagnostics.portability(&value.location, message);
    }
    spec.pipeline = field_as(transformer, "pipeline", Kind::Array, Item::as_array, diagnostics).to_vec();
    for entry in spec.pipeline.iter().filter(|entry| entry.kind() == Kind::Array) {
        diagnostics
            .portability(&entry.location, "Vanus does not take a command as a bare array")
            .hint(r#"write it as `{"command": [...]}`"#);
    }
    spec.template = template(transformer, diagnostics);
}

pub(super) fn read_filters(object: &Item, spec: &mut Spec, diagnostics: &mut Diagnostics) {
    spec.filters.extend_from_slice(field_as(object, "filters", Kind::Array, Item::as_array, diagnostics));
}

/// The name and arguments of a command, written as `[name, ...]` or `{"command": [name, ...]}`.
pub fn command<'a>(entry: &'a Item, diagnostics: &mut Diagnostics) -> Option<(&'a Text, &'a [Item])> {
    const EXAMPLE: &str = r#"a command looks like `["delete", "$.data.x"]`"#;
    let words = entry.member("command").unwrap_or(entry);
    let keys_are_known = check_keys(entry, &["command"], diagnostics);
    match words.as_array() {
        Some([Item { content: Content::String(name), .. }, arguments @ ..]) => {
            return Some((name, arguments));
        }
        Some([name, ..]) => report_kind(name, "a command's name", "a string", diagnostics),
        Some([]) => {
            diagnostics.error(&words.location, "this command is empty").hint(EXAMPLE);
        }
        None if keys_are_known => {
            let message = format!("a command must be an array, not {}", words.kind());
            diagnostics.error(&words.location, message).hint(EXAMPLE);
        }
        None => {}
    }
    None
}

/// What `template_type` asks for.
#[derive(Clone, Copy)]
enum Declared {
    Nothing,
    NoTemplate,
    Type(TemplateType),
}

fn template(transformer: &Item, diagnostics: &mut Diagnostics) -> Option<TemplateSpec> {
    let mut declared = declared_type(transformer, diagnostics);
    let mut written = transformer.field("template");
    if let Some(wrapper) = written.filter(|template| is_vsctl_wrapper(template)) {
        written = wrapper.field("template");
        match declared_type(wrapper, diagnostics) {
            Declared::Nothing => {}
            inner => declared = inner,
        }
    }
    let written = written.filter(|template| !template.as_text().is_some_and(|text| text.value.is_empty()));
    if let Some(template) = written.filter(|template| template.kind().is_container()) {
        let message = format!("Vanus takes `template` only as a string, not {}", template.kind());
        diagnostics.portability(&template.location, message);
    }
    let body = published_body(transformer, diagnostics);
    if let (Some(_), Some(body)) = (written, body)
        && body.as_object().is_none_or(|members| !members.is_empty())
    {
        diagnostics.error(&body.location, "`template` and `templateJson` are both given").hint("remove one");
    }
    let template = written.or(body)?;
    match (&template.content, declared) {
        (_, Declared::NoTemplate) => {
            diagnostics
                .warning(&template.location, "this template is not used, since `template_type` is `none`");
        }
        (Content::String(text), Declared::Nothing) => return Some(TemplateSpec::Written(text.clone(), None)),
        (Content::String(text), Declared::Type(kind)) => {
            return Some(TemplateSpec::Written(text.clone(), Some(kind)));
        }
        (Content::Scalar(_), _) => {
            report_kind(template, "a template", "a string, an object or an array", diagnostics)
        }
        (_, Declared::Type(TemplateType::Text)) => {
            report_kind(template, "a `text` template", "a string", diagnostics)
        }
        _ => return Some(TemplateSpec::Structured(template.clone())),
    }
    None
}

fn is_vsctl_wrapper(template: &Item) -> bool {
    template.member("template").is_some()
        && template.member("template_type").is_some()
        && template.keys().count() == 2
}

fn published_body<'a>(transformer: &'a Item, diagnostics: &mut Diagnostics) -> Option<&'a Item> {
    let wrapper = transformer.field("templateJson")?;
    if wrapper.kind() != Kind::Object {
        report_kind(wrapper, "`templateJson`", "an object", diagnostics);
    }
    check_keys(wrapper, &["body"], diagnostics);
    wrapper.field("body").filter(|body| !body.as_text().is_some_and(|text| text.value.is_empty()))
}

fn declared_type(object: &Item, diagnostics: &mut Diagnostics) -> Declared {
    let Some(item) = object.field("template_type") else { return Declared::Nothing };
    match &*item.to_literal().text().to_ascii_lowercase() {
        "" | "unspecified" | "0" => Declared::Nothing,
        "none" | "1" => Declared::NoTemplate,
        "text" | "2" => Declared::Type(TemplateType::Text),
        "json" | "3" => Declared::Type(TemplateType::Json),
        other => {
            diagnostics
                .error(&item.location, "`template_type` must be `none`, `text` or `json`, or 1, 2 or 3")
                .suggest(other, ["none", "text", "json"]);
            Declared::Nothing
        }
    }
}

/// The parts of a field that holds a container, or none if it is absent or of another kind.
fn field_as<'a, T>(
    object: &'a Item,
    name: &str,
    kind: Kind,
    parts: fn(&Item) -> Option<&[T]>,
    diagnostics: &mut Diagnostics,
) -> &'a [T] {
    let Some(field) = object.field(name) else { return &[] };
    parts(field).unwrap_or_else(|| {
        report_kind(field, &format!("`{name}`"), &kind.to_string(), diagnostics);
        &[]
    })
}

/// Reports each key that is not known, and says whether all were.
fn check_keys(object: &Item, known: &[&str], diagnostics: &mut Diagnostics) -> bool {
    let mut all_known = true;
    for key in object.keys().filter(|key| !known.contains(&&*key.value)) {
        report_unknown_key(key, known, diagnostics);
        all_known = false;
    }
    all_known
}

pub(super) fn report_unknown_key(key: &Text, known: &[&str], diagnostics: &mut Diagnostics) {
    diagnostics
        .error(&key.location, format!("unknown key `{}`", printable(&key.value)))
        .hint(format!("expected `{}`", known.join("`, `")))
        .suggest(&key.value, known.iter().copied());
}

pub(super) fn report_kind(item: &Item, what: &str, wanted: &str, diagnostics: &mut Diagnostics) {
    diagnostics.error(&item.location, format!("{what} must be {wanted}, not {}", item.kind()));
}
