//! Typed arguments. A parameter's type owns its arity and its conversion, so a body holds only logic.

use std::borrow::Cow;
use std::marker::PhantomData;

use super::operand::{Slot, Source};
use super::outcome::{Cause, Setback};
use super::prepared::{Preparation, Prepare};
use super::{Parameter, Role};
use crate::binding::Place;
use crate::json::{Document, Kind, NodeId, Number, Value};
use crate::template::Template;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    /// One or more.
    Many,
}

/// What is known of a parameter's type before any event is read.
pub trait Shape {
    const ARITY: Arity = Arity::One;
    const PREPARATION: Option<Preparation> = None;

    fn check(_: &Document, _: Value) -> Result<(), Cause> {
        Ok(())
    }

    /// Does to the next slots whatever needs to change the document, before conversions borrow it.
    #[inline]
    fn open(_: &mut Document, slots: &mut &mut [Slot<'_>]) {
        slots.split_off_first_mut();
    }
}

pub const fn parameter<T: Shape>(name: &'static str, role: Role) -> Parameter {
    Parameter { name, role, arity: T::ARITY, default: None, preparation: T::PREPARATION, check: T::check }
}

/// The slots that are yet to be converted.
#[derive(Clone)]
pub struct Arguments<'a> {
    slots: &'a [Slot<'a>],
    position: usize,
}

impl<'a> Arguments<'a> {
    #[inline]
    pub fn new(slots: &'a [Slot<'a>]) -> Self {
        Self { slots, position: 0 }
    }

    #[inline]
    fn convert<T>(&mut self, convert: impl FnOnce(&'a Slot<'a>) -> Result<T, Cause>) -> Result<T, Setback> {
        self.position += 1;
        let converted = self.slots.get(self.position - 1).ok_or(Cause::Absent).and_then(convert);
        converted.map_err(|cause| cause.blaming(self.position - 1))
    }
}

/// A type that an argument converts to. `D` is `&Document`, or `()` for a body that will edit the document.
pub trait Argument<'a, D>: Shape + Sized {
    fn take(arguments: &mut Arguments<'a>, document: D) -> Result<Self, Setback>;
}

/// Declares types that are converted from one value, and so can also be checked in a constant.
macro_rules! conversions {
    ($($type:ty: |$document:ident, $value:ident| $conversion:expr;)+) => {$(
        impl Shape for $type {
            fn check($document: &Document, $value: Value) -> Result<(), Cause> {
                $conversion.map(drop)
            }
        }

        impl<'a> Argument<'a, &'a Document> for $type {
            #[inline]
            fn take(arguments: &mut Arguments<'a>, $document: &'a Document) -> Result<Self, Setback> {
                arguments.convert(|&Slot { value: $value, .. }| $conversion)
            }
        }
    )+};
}

/// A number that is not zero.
pub struct Divisor(pub Number);

conversions! {
    Number: |document, value| number(document, value);
    i64: |document, value| integer(document, value);
    usize: |document, value| {
        integer(document, value).and_then(|n| usize::try_from(n).map_err(|_| Cause::Arguments("it must not be negative")))
    };
    Divisor: |document, value| {
        number(document, value).and_then(|n| if n.as_f64() == 0.0 { Err(Cause::Arguments("division by zero")) } else { Ok(Divisor(n)) })
    };
}

#[inline]
pub(super) fn number(document: &Document, value: Value) -> Result<Number, Cause> {
    match value.kind() {
        Kind::Number => {
            Number::from_json(document.json(value)).ok_or(Cause::Value("the number is too large"))
        }
        Kind::String => {
            Number::parse(&document.text(value)).ok_or(Cause::Value("the string is not a number"))
        }
        found => Err(Cause::Type { wanted: "a number", found }),
    }
}

/// A number loses its fraction, and a string must have none. No position or time comes near the ends of `i64`.
#[inline]
fn integer(document: &Document, value: Value) -> Result<i64, Cause> {
    match number(document, value)? {
        Number::Integer(integer) => Ok(integer.clamp(i64::MIN.into(), i64::MAX.into()) as i64),
        Number::Float(float) if value.kind() == Kind::Number => Ok(float as i64),
        Number::Float(_) => Err(Cause::Value("the string is not an integer")),
    }
}

/// Any value, converted to text.
pub type Text<'a> = Cow<'a, str>;

impl Shape for Text<'_> {}

impl<'a> Argument<'a, &'a Document> for Text<'a> {
    #[inline]
    fn take(arguments: &mut Arguments<'a>, document: &'a Document) -> Result<Self, Setback> {
        arguments.convert(|slot| Ok(document.text(slot.value)))
    }
}

/// Declares types that are found in a slot as they are.
macro_rules! parts {
    ($($type:ty: |$slot:pat_param| $part:expr;)+) => {$(
        impl<'a, D> Argument<'a, D> for $type {
            #[inline]
            fn take(arguments: &mut Arguments<'a>, _: D) -> Result<Self, Setback> {
                arguments.convert(|$slot| $part.ok_or(Cause::Absent))
            }
        }
    )+};
}

/// A path, and the value that was read from it.
pub struct Found<'a>(pub &'a Place, pub Value);

/// A path that the body follows for itself.
pub struct At<'a>(pub &'a Place);

/// A template that the body renders for itself.
pub struct Unrendered<'a>(pub &'a Template);

/// A value as a node, with every container under it open.
#[derive(Clone, Copy)]
pub struct Tree(pub NodeId);

/// A value as a node that the body opens for itself. It may edit it only if it cannot then fail.
#[derive(Clone, Copy)]
pub struct Lent(pub NodeId);

/// A value as a node that is open, though its children may not be.
#[derive(Clone, Copy)]
pub struct Opened(pub NodeId);

parts! {
    (): |_| Some(());
    Value: |slot| Some(slot.value);
    Tree: |slot| slot.node.map(Tree);
    Lent: |slot| slot.node.map(Lent);
    Opened: |slot| slot.node.map(Opened);
    At<'a>: |slot| slot.operand.place().map(At);
    Found<'a>: |slot| slot.operand.place().map(|place| Found(place, slot.value));
    Unrendered<'a>: |slot| if let Source::Template(template) = &slot.operand.source { Some(Unrendered(template)) } else { None };
}

impl Shape for () {}
impl Shape for Value {}
impl Shape for At<'_> {}
impl Shape for Found<'_> {}
impl Shape for Unrendered<'_> {}

impl Shape for Lent {
    #[inline]
    fn open(document: &mut Document, slots: &mut &mut [Slot<'_>]) {
        next_node(document, slots);
    }
}

impl Shape for Tree {
    #[inline]
    fn open(document: &mut Document, slots: &mut &mut [Slot<'_>]) {
        if let Some(node) = next_node(document, slots) {
            document.open_all(node);
        }
    }
}

impl Shape for Opened {
    #[inline]
    fn open(document: &mut Document, slots: &mut &mut [Slot<'_>]) {
        if let Some(node) = next_node(document, slots) {
            document.open_one_level(node);
        }
    }
}

/// Gives the next slot a node: that of the place to be edited, if it is as it was read, or else a copy.
#[inline]
fn next_node(document: &mut Document, slots: &mut &mut [Slot<'_>]) -> Option<NodeId> {
    let slot = slots.split_off_first_mut()?;
    let lent = slot
        .node
        .filter(|&node| slot.operand.parameter.role == Role::Edit && document.unedited(node).is_some());
    Some(*slot.node.insert(lent.unwrap_or_else(|| document.add(slot.value))))
}

impl<T: Prepare> Shape for &T {
    const PREPARATION: Option<Preparation> = Some(Preparation::of::<T>());

    #[inline]
    fn open(document: &mut Document, slots: &mut &mut [Slot<'_>]) {
        if let Some(slot) = slots.split_off_first_mut().filter(|slot| slot.operand.prepared.is_none()) {
            slot.prepare::<T>(document);
        }
    }
}

impl<'a, D, T: Prepare> Argument<'a, D> for &'a T {
    #[inline]
    fn take(arguments: &mut Arguments<'a>, _: D) -> Result<Self, Setback> {
        arguments.convert(|slot| slot.prepared().ok_or(Cause::Arguments(T::REFUSAL)))
    }
}

impl<T: Shape> Shape for Option<T> {
    const ARITY: Arity = Arity::Optional;
    const PREPARATION: Option<Preparation> = T::PREPARATION;

    fn check(document: &Document, value: Value) -> Result<(), Cause> {
        T::check(document, value)
    }

    #[inline]
    fn open(document: &mut Document, slots: &mut &mut [Slot<'_>]) {
        T::open(document, slots);
    }
}

impl<'a, D, T: Argument<'a, D>> Argument<'a, D> for Option<T> {
    #[inline]
    fn take(arguments: &mut Arguments<'a>, document: D) -> Result<Self, Setback> {
        (arguments.position < arguments.slots.len()).then(|| T::take(arguments, document)).transpose()
    }
}

/// All the remaining arguments, each converted as it is reached.
pub struct Rest<'a, T>(Arguments<'a>, PhantomData<T>);

impl<'a, T> Rest<'a, T> {
    #[inline]
    pub fn each<D: Copy>(&self, document: D) -> impl Iterator<Item = Result<T, Setback>> + use<'a, T, D>
    where
        T: Argument<'a, D>,
    {
        let mut arguments = self.0.clone();
        std::iter::from_fn(move || <Option<T> as Argument<'a, D>>::take(&mut arguments, document).transpose())
    }
}

impl<T: Shape> Shape for Rest<'_, T> {
    const ARITY: Arity = Arity::Many;

    fn check(document: &Document, value: Value) -> Result<(), Cause> {
        T::check(document, value)
    }

    #[inline]
    fn open(document: &mut Document, slots: &mut &mut [Slot<'_>]) {
        while !slots.is_empty() {
            T::open(document, slots);
        }
    }
}

impl<'a, D, T: Shape> Argument<'a, D> for Rest<'a, T> {
    #[inline]
    fn take(arguments: &mut Arguments<'a>, _: D) -> Result<Self, Setback> {
        Ok(Self(arguments.clone(), PhantomData))
    }
}
