//! Compiles one argument of a command, as its parameter's role demands.

use super::leaks::Move;
use crate::binding::{Binder, Mask, Need, Place, Reference, Usage};
use crate::commands::{Body, Class, Command, Flow, Operand, Parameter, Preparation, Prepared, Role, Source};
use crate::diagnostic::Location;
use crate::json::{Literal, Value, printable};
use crate::path::{MAX_PADDED_INDEX, Path, Root, Segment, Selector};
use crate::spec::{Content, Item, TemplateSpec};
use crate::template::Template;

/// How many characters of an argument a message shows.
const SHOWN_LENGTH: usize = 72;

pub(super) fn compile_operand(
    command: &Command,
    parameter: &'static Parameter,
    item: &Item,
    masks: bool,
    binder: &mut Binder<'_>,
) -> Option<Operand> {
    let source = match parameter.role {
        role if role.takes_path() => {
            Source::Reference(Reference::Path(place(command, role, item, masks, binder)?))
        }
        role @ (Role::Template | Role::ElementTemplate) => Source::Template(template(role, item, binder)?),
        role => {
            let usage = if role == Role::Test { Usage::Test } else { Usage::Output };
            Source::Reference(binder.reference(item, usage, Some(Need::Expected))?)
        }
    };
    Some(operand(parameter, source, &item.location, binder))
}

/// The operand for an argument that was left out, if the parameter has a default.
pub(super) fn default_operand(
    parameter: &'static Parameter,
    location: &Location,
    binder: &mut Binder<'_>,
) -> Option<Operand> {
    let constant = binder.constant(&Literal::from_compact(parameter.default?));
    Some(operand(parameter, Source::Reference(constant), location, binder))
}

fn operand(
    parameter: &'static Parameter,
    source: Source,
    location: &Location,
    binder: &mut Binder<'_>,
) -> Operand {
    let mut operand = Operand { parameter, source, location: location.clone(), prepared: None };
    if let Some((preparation, constant)) = parameter.preparation.zip(operand.constant()) {
        operand.prepared = prepare(preparation, constant, location, binder);
    }
    operand
}

pub(super) fn prepare(
    preparation: Preparation,
    constant: Value,
    location: &Location,
    binder: &mut Binder<'_>,
) -> Option<Box<dyn Prepared>> {
    let constant = Literal::from_compact(binder.bindings.constants.json(constant));
    let detail = match (preparation.from_spec)(&constant) {
        Ok(prepared) => return Some(prepared),
        Err(_) if !preparation.is_vital => return None,
        Err(detail) => detail.map(|detail| format!(": {}", printable(&detail))).unwrap_or_default(),
    };
    let (text, choices) = (constant.text(), (preparation.choices)());
    let message = format!(
        "{} cannot take `{}`, which is {}{detail}",
        binder.owner,
        shortened(&text),
        preparation.refusal
    );
    let error = binder.diagnostics.error(location, message);
    if (1..=12).contains(&choices.len()) {
        error.hint(format!(
            "it takes {}",
            choices.iter().map(|choice| format!("`{choice}`")).collect::<Vec<_>>().join(", ")
        ));
    }
    if text.contains(char::is_alphabetic) {
        error.suggest(&text, choices.iter().map(String::as_str));
    }
    None
}

fn template(role: Role, item: &Item, binder: &mut Binder<'_>) -> Option<Template> {
    match (&item.content, role) {
        (Content::String(text), Role::ElementTemplate) => Template::compile_for_elements(text, binder),
        (Content::String(text), _) => Template::compile(&TemplateSpec::Written(text.clone(), None), binder),
        (_, Role::Template) => Template::compile(&TemplateSpec::Structured(item.clone()), binder),
        _ => Template::compile_for_elements(
            &crate::spec::Text::new(item.to_literal().text().into(), item.location.clone()),
            binder,
        ),
    }
}

fn place(command: &Command, role: Role, item: &Item, masks: bool, binder: &mut Binder<'_>) -> Option<Place> {
    let path = binder.path(item)?;
    if let Some((message, hint)) = role.writes().then(|| refusal(command, role, &path)).flatten() {
        binder.diagnostics.error(&item.location, message).hint(hint);
        return None;
    }
    let need = match role {
        _ if role.creates() => return Some(binder.target(path)),
        Role::MaybeSource => None,
        Role::Replace if path.attribute().is_some_and(|attribute| attribute.is_optional()) => None,
        // What `keep` fails to find is removed, not leaked.
        Role::Select if command.class == Class::Mask => Some(Need::Expected),
        _ if masks => Some(Need::Required),
        _ => Some(Need::Expected),
    };
    binder.place(path, &item.location, need)
}

/// What a mask with these operands reaches, inside blocks that work on `frame`.
pub(super) fn mask(operands: &[Operand], frame: &[Segment]) -> Option<Mask> {
    let mut paths = operands.iter().filter_map(Operand::place).map(|place| place.path.within(frame));
    let (first, location) = operands.first().map(|first| (first.parameter, first.location.clone()))?;
    Some(match first.role {
        Role::Select => Mask { path: Path::payload().within(frame), location, spared: paths.collect() },
        _ => Mask { path: paths.next()?, location, spared: Vec::new() },
    })
}

/// What a command with these operands moves.
pub(super) fn movement(command: &Command, operands: &[Operand], binder: &Binder<'_>) -> Option<Move> {
    let path = |position: usize| Some(operands.get(position)?.place()?.path.within(&binder.frame));
    let (from, to) = match (command.body, operands.first()?.parameter.role) {
        (_, Role::Take) => (path(0)?, path(1)?),
        (Body::Flow(Flow::Explode), _) => (path(0)?.elements(), path(0)?),
        _ => return None,
    };
    Some(Move { from, to, earlier_masks: binder.bindings.masks.len() })
}

/// Why a command cannot write where a path points, and what to do about it.
fn refusal(command: &Command, role: Role, path: &Path) -> Option<(String, String)> {
    let pads_too_far =
        |step: &Segment| matches!(step.singular(), Some(&Selector::Index(index)) if index > MAX_PADDED_INDEX);
    let is_one_place = role == Role::Prefix || matches!(command.body, Body::Flow(Flow::Explode));
    let (problem, hint) = match &path.root {
        Root::Event => {
            ("is neither one attribute nor under `$.data`, so it cannot be written", path.payload_hint())
        }
        Root::Attribute(attribute)
            if attribute.is_irregular() && !matches!(role, Role::Remove | Role::Take) =>
        {
            (
                "is an irregularly named attribute, which can only be read or deleted",
                "use a name of a-z and 0-9".to_owned(),
            )
        }
        Root::Attribute(_) if role == Role::Select && command.class != Class::Vanus => {
            ("is an attribute, and this command works on the payload", path.payload_hint())
        }
        _ if is_one_place && !path.is_singular() => {
            ("can match many places, and this command takes one", "use names and indexes only".to_owned())
        }
        _ if role.creates() && path.is_optional => (
            "is a target, so it cannot be optional",
            "remove the `?`, or put the name in brackets".to_owned(),
        ),
        _ if role.creates() && path.split_for_writing().1.iter().any(pads_too_far) => (
            "would pad an array past the limit",
            format!("the last index that can be written is {MAX_PADDED_INDEX}"),
        ),
        _ => return None,
    };
    Some((format!("`{path}` {problem}"), hint))
}

/// A path or variable as it is, and a constant as JSON.
pub(super) fn display_argument(item: &Item) -> String {
    let bare = item.as_text().map(|text| text.value.trim());
    match bare
        .filter(|text| Path::is_meant(text) || *text == "@" || text.starts_with('<') && text.ends_with('>'))
    {
        Some(text) => shortened(text),
        None => shortened(item.to_literal().json()),
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(SHOWN_LENGTH) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}
