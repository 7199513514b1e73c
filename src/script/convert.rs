//! Turns JSON into Rhai's values and back, so that a value which was only passed around keeps its bytes.
//!
//! Each Rhai value has a tag that scripts cannot see. A positive one names the spelling of a number. A negative
//! one is the stamp of the place that a value was read from: after any method call, Rhai offers the value back
//! to that place, and the stamp tells this from a write.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use rhai::{Array, Dynamic, ImmutableString, Map};

use super::fault::{Fallible, refusal};
use super::handle::{Handle, Side, Site};
use super::list::List;
use super::world::World;
use crate::json::{Breach, Builder, Kind, MAX_DEPTH, Number, Value};

/// A value of either document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spelling(pub Side, pub Value);

/// The scalars read in this call that would otherwise be written back in other bytes.
#[derive(Default)]
pub(super) struct Spellings {
    numbers: Vec<Spelling>,
    /// Rhai drops a string's tag on assignment, so these go by address. Holding one makes any edit copy it.
    strings: HashMap<*const u8, (ImmutableString, Spelling)>,
}

impl Spellings {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.strings.clear();
    }
}

#[inline]
pub(super) fn stamp(place: impl Hash) -> i32 {
    FixedState::default().hash_one(place) as i32 | i32::MIN
}

/// Marks a value as read from a place, unless its tag is taken.
#[inline]
pub(super) fn stamped(mut value: Dynamic, place: impl Hash) -> Dynamic {
    if value.tag() == 0 {
        value.set_tag(stamp(place));
    }
    value
}

/// The number as one of Rhai's, unless it is an integer past 64 bits or a float past the range.
fn native_number(json: &str) -> Option<Dynamic> {
    if json.contains(['.', 'e', 'E']) {
        json.parse().ok().filter(|float: &f64| float.is_finite()).map(Dynamic::from_float)
    } else {
        json.parse().ok().map(Dynamic::from_int)
    }
}

impl World {
    #[inline]
    pub fn read(&mut self, site: Site) -> Dynamic {
        let tree = self.tree(site.side);
        match tree.document.kind(site.node) {
            kind @ (Kind::Array | Kind::Object) => Handle { site, age: tree.age() }.into_dynamic(kind),
            _ => {
                let value = tree.document.value(site.node);
                stamped(self.read_value(site.side, value), site)
            }
        }
    }

    /// Reads a value that is at no place.
    pub fn read_value(&mut self, side: Side, value: Value) -> Dynamic {
        const COST: usize = 32;
        let document = self.document(side);
        let json = document.json_text(value);
        match value.kind() {
            Kind::Null => return Dynamic::UNIT,
            Kind::Boolean => return (json == "true").into(),
            Kind::String => {
                let text = ImmutableString::from(&*document.text(value));
                if text.len() + 2 != json.len() && (json.contains("\\u") || json.contains("\\/")) {
                    self.event.document.spend(COST + text.len());
                    self.spellings.strings.insert(text.as_ptr(), (text.clone(), Spelling(side, value)));
                }
                return text.into();
            }
            Kind::Number if let Some(mut number) = native_number(json) => {
                if (number.is_float() || json == "-0") && self.event.document.spend(COST / 2) {
                    self.spellings.numbers.push(Spelling(side, value));
                    number.set_tag(self.spellings.numbers.len() as i32);
                }
                return number;
            }
            _ => {}
        }
        let tree = self.tree(side);
        tree.document.spend(COST);
        let site = Site { side, node: tree.document.add(value) };
        Handle { site, age: tree.age() }.into_dynamic(value.kind())
    }

    /// Whether a scalar is what reading the JSON would give.
    fn reads_as(&self, Spelling(side, value): Spelling, scalar: &Dynamic) -> bool {
        let document = self.document(side);
        match value.kind() {
            Kind::Null => scalar.is_unit(),
            Kind::Boolean => scalar.as_bool() == Ok(document.json(value) == b"true"),
            Kind::String => {
                scalar.as_immutable_string_ref().is_ok_and(|text| **text == *document.text(value))
            }
            _ => native_number(document.json_text(value)).is_some_and(|number| {
                number.as_int().ok() == scalar.as_int().ok()
                    && number.as_float().ok() == scalar.as_float().ok()
            }),
        }
    }

    /// The bytes that a value came from, unless the script made or changed it.
    #[inline]
    fn spelling(&mut self, value: &Dynamic) -> Option<Spelling> {
        if let Ok(text) = value.as_immutable_string_ref() {
            return self.spellings.strings.get(&text.as_ptr()).map(|&(_, spelling)| spelling);
        }
        if let Some(Site { side, node }) = self.site(value) {
            return Some(Spelling(side, self.tree(side).document.value(node)));
        }
        let spelling = *self.spellings.numbers.get(usize::try_from(value.tag()).ok()?.checked_sub(1)?)?;
        self.reads_as(spelling, value).then_some(spelling)
    }

    /// Whether a value is the very one that was read from a place which now holds `held`.
    #[inline]
    pub fn is_reading_of(&mut self, value: &Dynamic, place: impl Hash, held: Spelling) -> bool {
        match value.tag() {
            tag @ ..0 => tag == stamp(place) && self.reads_as(held, value),
            _ => self.spelling(value) == Some(held),
        }
    }

    /// Whether writing the value at a node would only put back what was read from there.
    #[inline]
    pub fn is_unchanged(&mut self, value: &Dynamic, site: Site) -> bool {
        if self.kind(site).is_container() {
            return self.site(value) == Some(site);
        }
        if value.tag() == 0 && !value.is_variant() && self.spellings.strings.is_empty() {
            return false;
        }
        let held = self.tree(site.side).document.value(site.node);
        !self.site(value).is_some_and(|source| self.kind(source).is_container())
            && self.is_reading_of(value, site, Spelling(site.side, held))
    }

    /// Stores a copy of a value in a document.
    #[inline]
    pub fn store(&mut self, side: Side, value: &Dynamic) -> Fallible<Value> {
        match (self.spelling(value), value.as_immutable_string_ref()) {
            (Some(Spelling(source, value)), _) if source == side => Ok(value),
            (None, Ok(text)) => Ok(self.tree(side).document.store_string(&text)),
            _ => {
                let mut out = Builder::new(self.document(side).limit());
                self.build(value, side, 0, &mut out)?;
                Ok(self.tree(side).document.store_built(&mut out))
            }
        }
    }

    pub fn json(&mut self, value: &Dynamic) -> Fallible<String> {
        let mut out = Builder::new(self.event.document.limit());
        self.build(value, Side::Event, 0, &mut out)?;
        if out.overflowed() {
            self.event.document.refuse_size();
        }
        Ok(String::from_utf8_lossy(out.json()).into_owned())
    }

    fn build_array(&mut self, array: &Array, side: Side, depth: usize, out: &mut Builder) -> Fallible<()> {
        out.array(|out| array.iter().try_for_each(|element| self.build(element, side, depth + 1, out)))
    }

    fn build(&mut self, value: &Dynamic, side: Side, depth: usize, out: &mut Builder) -> Fallible<()> {
        if depth > MAX_DEPTH {
            return Err(refusal(Breach::Depth));
        } else if let Some(site) = self.site(value) {
            out.node(self.document(site.side), site.node);
        } else if let Some(Spelling(source, value)) = self.spelling(value) {
            out.value(self.document(source), value);
        } else if let Ok(text) = value.as_immutable_string_ref() {
            out.string(&text);
        } else if let Ok(integer) = value.as_int() {
            out.number(Number::Integer(integer.into()));
        } else if let Ok(float) = value.as_float() {
            let number = Number::float(float).ok_or_else(|| refusal("the number is not finite"))?;
            match side {
                Side::Event => out.number(number),
                // A whole float keeps its `.0`, or it would be read back as an integer and divide like one.
                Side::State => out.raw(format!("{float:?}").as_bytes()),
            }
        } else if let Ok(boolean) = value.as_bool() {
            out.raw(if boolean { b"true" } else { b"false" });
        } else if let Ok(character) = value.as_char() {
            out.string(character.encode_utf8(&mut [0; 4]));
        } else if value.is_unit() {
            out.raw(b"null");
        } else if let Some(list) = List::of(value) {
            self.build_array(&list.0, side, depth, out)?;
        } else if let Some(array) = value.read_lock::<Array>() {
            self.build_array(&array, side, depth, out)?;
        } else if let Some(map) = value.read_lock::<Map>() {
            out.object(|out| {
                map.iter().try_for_each(|(name, member)| self.build(member, side, depth + 1, out.key(name)))
            })?;
        } else {
            return Err(refusal("a function or a range cannot be stored as JSON"));
        }
        Ok(())
    }
}
