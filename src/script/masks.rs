//! `hash` and `fake` as functions. They work on their arguments as JSON, and so agree with the commands.

use rhai::Dynamic;

use super::fault::{Fallible, refusal};
use super::handle::Side;
use super::world::World;
use crate::json::{Builder, Document, Kind, Value};
use crate::pseudonym::{self, Key};

pub(super) fn hash(world: &mut World, arguments: &mut [&mut Dynamic]) -> Fallible {
    mask(world, arguments, |key, document, values| {
        let digest = key.hash(&document.text(values[0]));
        Ok(document.store_string(&String::from_utf8_lossy(&digest)))
    })
}

pub(super) fn fake(world: &mut World, arguments: &mut [&mut Dynamic]) -> Fallible {
    mask(world, arguments, |key, document, values| {
        let (value, kind, by) = (values[0], values[1], values.get(2).copied());
        let list = document.add(kind);
        if kind.kind() == Kind::Array && !document.open(list).is_empty() {
            let choices = document.children(list);
            let chosen = choices[key.choose(&document.text(by.unwrap_or(value)), choices.len())];
            return Ok(document.value(chosen));
        }
        let kind = pseudonym::Kind::from_name(&document.text(kind));
        let kind = kind.ok_or_else(|| refusal("not a known kind, or an array of values"))?;
        let (by, mut out) = (by.map(|by| document.text(by)), Builder::new(document.limit()));
        key.fake_value(kind, document, value, by.as_deref(), &mut out).map_err(refusal)?;
        Ok(document.store_built(&mut out))
    })
}

/// A null stays null.
fn mask(
    world: &mut World,
    arguments: &[&mut Dynamic],
    make: impl FnOnce(&Key, &mut Document, &[Value]) -> Fallible<Value>,
) -> Fallible {
    if arguments[0].is_unit() {
        return Ok(Dynamic::UNIT);
    }
    let values =
        arguments.iter().map(|value| world.store(Side::Event, value)).collect::<Fallible<Vec<_>>>()?;
    let key = world.key.as_ref().ok_or_else(|| refusal("there is no key"))?;
    let value = make(key, &mut world.event.document, &values)?;
    Ok(world.read_value(Side::Event, value))
}
