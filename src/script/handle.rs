//! A script's reference to a place in a document, and the Rhai types that carry one.

use std::any::TypeId;

use rhai::{Dynamic, Engine};

use crate::json::{Kind, NodeId};

/// Which document holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    /// The event's, which also holds what a call parses or computes.
    Event,
    /// That of `this`.
    State,
}

/// A node of either document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub side: Side,
    pub node: NodeId,
}

/// An array, an object, or a number that no Rhai type holds exactly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    pub site: Site,
    /// How many containers had been replaced when it was made. It follows its own through later replacements.
    pub age: usize,
}

/// A type for each kind, so that `type_of` names a handle as it does Rhai's own values.
#[derive(Clone)]
struct Map(Handle);
#[derive(Clone)]
struct Array(Handle);
#[derive(Clone)]
struct Number(Handle);

pub(super) const MAP: TypeId = TypeId::of::<Map>();
pub(super) const ARRAY: TypeId = TypeId::of::<Array>();
pub(super) const NUMBER: TypeId = TypeId::of::<Number>();

impl Handle {
    pub fn name_types(engine: &mut Engine) {
        engine.register_type_with_name::<Map>("map");
        engine.register_type_with_name::<Array>("array");
        engine.register_type_with_name::<super::list::List>("array");
        engine.register_type_with_name::<Number>("number");
    }

    #[inline]
    pub fn of(value: &Dynamic) -> Option<Self> {
        if value.is_variant() || value.is_shared() { Self::of_custom(value) } else { None }
    }

    fn of_custom(value: &Dynamic) -> Option<Self> {
        (value.read_lock::<Map>().map(|map| map.0))
            .or_else(|| value.read_lock::<Array>().map(|array| array.0))
            .or_else(|| value.read_lock::<Number>().map(|number| number.0))
    }

    #[inline]
    pub fn into_dynamic(self, kind: Kind) -> Dynamic {
        match kind {
            Kind::Object => Dynamic::from(Map(self)),
            Kind::Array => Dynamic::from(Array(self)),
            _ => Dynamic::from(Number(self)),
        }
    }
}
