//! A long array that a script builds for itself.
//!
//! Rhai measures an array anew after each method call, which makes a loop of `push` quadratic. So `push` turns
//! an array that has grown long into a type that Rhai cannot look into, and what goes into it is charged here.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Array, Dynamic};

use super::fault::{Fallible, refusal};
use super::library::{ANY, INTEGER, Library, NATIVE_ARRAY};
use super::world::World;

pub(super) const LIST: TypeId = TypeId::of::<List>();
const LONG: usize = 128;

/// Copies share their elements until one is changed.
#[derive(Clone)]
pub(super) struct List(pub Rc<Array>);

impl List {
    pub fn of(value: &Dynamic) -> Option<Self> {
        value.read_lock::<Self>().map(|list| list.clone())
    }

    /// Turns a list back into an array, and leaves any other value as it is.
    pub fn dissolve(value: &mut Dynamic) {
        if let Some(list) = Self::of(value) {
            *value = Rc::unwrap_or_clone(list.0).into();
        }
    }
}

pub(super) fn register(library: &mut Library<'_>) {
    for kind in [NATIVE_ARRAY, LIST] {
        library.mutator("push", &[kind, ANY], |world, arguments| {
            let element = arguments[1].take();
            push(world, arguments[0], element);
            Ok(())
        });
    }
    library.mutator("pop", &[LIST], |_, arguments| {
        Ok(edit(arguments[0], Array::pop).flatten().unwrap_or_default())
    });
    for name in ["len", "get$len"] {
        library.function(name, &[LIST], |_, arguments| Ok(elements(arguments[0]).len() as i64));
    }
    for name in ["is_empty", "get$is_empty"] {
        library.function(name, &[LIST], |_, arguments| Ok(elements(arguments[0]).is_empty()));
    }
    library.function("index$get$", &[LIST, INTEGER], |_, arguments| {
        Ok(elements(arguments[0])[position(arguments[0], arguments[1])?].clone())
    });
    library.mutator("index$set$", &[LIST, INTEGER, ANY], |world, arguments| {
        let (position, mut element) = (position(arguments[0], arguments[1])?, arguments[2].take());
        charge(world, &mut element);
        edit(arguments[0], |array| array[position] = element);
        Ok(())
    });
    library.module.set_iter(LIST, |list| Box::new(Rc::unwrap_or_clone(elements(&list)).into_iter()));
}

/// Adds to an array or a list.
pub(super) fn push(world: &mut World, array: &mut Dynamic, mut element: Dynamic) {
    charge(world, &mut element);
    edit(array, |array| array.push(element));
    if array.as_array_ref().is_ok_and(|array| array.len() >= LONG)
        && let Some(mut array) = array.write_lock::<Dynamic>()
    {
        *array = Dynamic::from(List(Rc::new(array.take().into_array().unwrap_or_default())));
    }
}

fn elements(list: &Dynamic) -> Rc<Array> {
    List::of(list).map(|list| list.0).unwrap_or_default()
}

/// Changes an array or a list.
fn edit<T>(array: &mut Dynamic, change: impl FnOnce(&mut Array) -> T) -> Option<T> {
    if array.is_array() {
        array.write_lock::<Array>().map(|mut array| change(&mut array))
    } else {
        array.write_lock::<List>().map(|mut list| change(Rc::make_mut(&mut list.0)))
    }
}

fn position(list: &Dynamic, index: &Dynamic) -> Fallible<usize> {
    super::access::position(index.as_int().unwrap_or_default(), elements(list).len())
        .ok_or_else(|| refusal("the index is out of range"))
}

/// No list goes into a list, where it could nest without end at no cost.
fn charge(world: &mut World, element: &mut Dynamic) {
    element.deep_scan(|part| {
        List::dissolve(part);
        let text = part.as_immutable_string_ref().map_or(0, |text| text.len());
        world.event.document.spend(size_of::<Dynamic>() + text);
    });
}
