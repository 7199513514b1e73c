//! Reads, writes and removes what lies under a handle: a member, an element, an attribute or the payload.

use rhai::Dynamic;

use super::convert::{Spelling, stamp, stamped};
use super::fault::{Fallible, refusal};
use super::handle::{Side, Site};
use super::world::World;
use crate::event::Attribute;
use crate::json::{Kind, Name, NodeId, Value};

/// What stands after a dot or in brackets.
#[derive(Clone, Copy, Hash)]
pub(super) enum Selector<'a> {
    Name(&'a Name<'a>),
    /// A negative one counts from the end.
    Index(i64),
}

/// What a selector means under some handle.
enum Place<'a> {
    Member(&'a Name<'a>),
    /// Its position, if there is such an element.
    Element(Option<usize>),
    Attribute(Attribute),
    Payload,
}

/// The element that an index names, if an array of this length has it.
pub(super) fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + length as i64 } else { index })
        .ok()
        .filter(|&position| position < length)
}

impl World {
    #[inline]
    fn place<'a>(&mut self, holder: Site, selector: Selector<'a>) -> Fallible<Place<'a>> {
        match (selector, self.kind(holder)) {
            (Selector::Name(name), _) if holder == self.root(Side::Event) => {
                let is_payload = name.eq_ignore_ascii_case("data");
                Ok(if is_payload { Place::Payload } else { Place::Attribute(Attribute::new(name)) })
            }
            (Selector::Name(name), Kind::Object) => Ok(Place::Member(name)),
            (Selector::Index(index), Kind::Array) => {
                Ok(Place::Element(position(index, self.elements(holder).len())))
            }
            (Selector::Name(_), _) => Err(refusal("an array has no named members; loop over it with `for`")),
            (Selector::Index(_), _) => Err(refusal("an object takes a name in brackets, and not a number")),
        }
    }

    pub fn elements(&mut self, array: Site) -> &[NodeId] {
        self.tree(array.side).document.open(array.node)
    }

    fn payload(&self) -> Option<NodeId> {
        self.frame.or_else(|| self.event.payload())
    }

    pub fn has(&mut self, holder: Site, name: &Name<'_>) -> Fallible<bool> {
        Ok(match self.place(holder, Selector::Name(name))? {
            Place::Attribute(attribute) => self.event.attribute(attribute.name()).is_some(),
            Place::Payload => self.payload().is_some(),
            _ => self.tree(holder.side).find(holder.node, name).last.is_some(),
        })
    }

    /// What is absent reads as null.
    #[inline]
    pub fn get(&mut self, holder: Site, selector: Selector<'_>) -> Fallible {
        let node = match self.place(holder, selector)? {
            Place::Member(name) => self.tree(holder.side).member(holder.node, name),
            Place::Element(position) => position.map(|position| self.elements(holder)[position]),
            Place::Attribute(attribute) => {
                let value = self.event.attribute(attribute.name()).unwrap_or(Value::NULL);
                return Ok(stamped(self.read_value(Side::Event, value), selector));
            }
            Place::Payload => match self.payload() {
                // As null it would pass for a tombstone, and slip past the script unmasked.
                None if self.event.binary_payload().is_some() => {
                    return Err(refusal("the payload is binary, and holds no JSON object or array"));
                }
                payload => payload,
            },
        };
        Ok(match node {
            Some(node) => self.read(Site { node, ..holder }),
            None => stamped(Dynamic::UNIT, (holder, selector)),
        })
    }

    #[inline]
    pub fn set(&mut self, holder: Site, selector: Selector<'_>, value: &Dynamic) -> Fallible<()> {
        let (side, place) = (holder.side, self.place(holder, selector)?);
        let (node, hidden) = match &place {
            Place::Member(name) => {
                let found = self.tree(side).find(holder.node, name);
                (found.last, found.hidden)
            }
            Place::Element(position) => {
                (position.map(|position| self.elements(holder)[position]), Vec::new())
            }
            Place::Payload => (self.payload(), Vec::new()),
            Place::Attribute(attribute) => return self.set_attribute(attribute, selector, value),
        };
        let is_unchanged = match node {
            Some(node) => self.is_unchanged(value, Site { side, node }),
            None => value.is_unit() && value.tag() == stamp((holder, selector)),
        };
        if is_unchanged {
            return Ok(());
        }
        let value = self.store(side, value)?;
        let mut tree = self.tree(side);
        hidden.into_iter().for_each(|member| tree.document.set(member, value));
        match (node, place) {
            (Some(node), _) => tree.replace(node, value),
            (None, Place::Member(name)) => tree.add_member(holder.node, name, value),
            (None, Place::Payload) => self.event.set_payload(value),
            (None, _) => return Err(refusal("the index is out of range; `push` adds an element")),
        }
        Ok(())
    }

    fn set_attribute(
        &mut self,
        attribute: &Attribute,
        selector: Selector<'_>,
        value: &Dynamic,
    ) -> Fallible<()> {
        let held = self.event.attribute(attribute.name()).unwrap_or(Value::NULL);
        if self.is_reading_of(value, selector, Spelling(Side::Event, held)) {
            Ok(())
        } else if value.is_unit() {
            self.event.remove_attribute(attribute).map(drop).map_err(refusal)
        } else {
            let value = self.store(Side::Event, value)?;
            self.event.set_attribute(attribute, value).map_err(refusal)
        }
    }

    /// Gives what was removed. As with `delete`, a payload is emptied instead.
    pub fn remove(&mut self, holder: Site, selector: Selector<'_>) -> Fallible {
        let removed = self.get(holder, selector)?;
        match self.place(holder, selector)? {
            Place::Member(name) => self.tree(holder.side).remove_members(holder.node, name),
            Place::Element(Some(position)) => {
                self.tree(holder.side).document.remove_at(holder.node, position)
            }
            Place::Element(None) => {}
            Place::Attribute(attribute) => _ = self.event.remove_attribute(&attribute).map_err(refusal)?,
            Place::Payload => self.set(holder, selector, &rhai::Map::new().into())?,
        }
        Ok(removed)
    }

    pub fn push(&mut self, array: Site, value: &Dynamic) -> Fallible<()> {
        let value = self.store(array.side, value)?;
        self.tree(array.side).document.append(array.node, None, value);
        Ok(())
    }

    /// The names of an object's members, in order and each once.
    pub fn names(&mut self, object: Site) -> Vec<rhai::ImmutableString> {
        let document = self.tree(object.side).document;
        document.open(object.node);
        document
            .visible_children(object.node)
            .iter()
            .map(|&member| (&*document.name(member)).into())
            .collect()
    }
}
