//! Lets handles stand in for Rhai's own arrays and maps: in comparisons, and in every method that Rhai has.

use std::cell::RefCell;
use std::cmp::Ordering;

use rhai::{Array, Dynamic, EvalAltResult, EvalContext, Map};

use super::access::Selector;
use super::fault::Fallible;
use super::handle::Site;
use super::world::World;
use crate::json::{Kind, Number};

/// Calls a function that knows no handles on one level of Rhai's own values, and writes back what it changed.
/// The containers in that level are still handles, so that `for x in list.filter(..) { x.a = 1 }` edits the event.
pub(super) fn call_on_natives(
    world: &RefCell<World>,
    name: &str,
    arguments: &mut [&mut Dynamic],
    mut context: EvalContext,
) -> Fallible<Option<Dynamic>> {
    let containers: Vec<_> =
        arguments.iter().map(|argument| world.borrow_mut().container(argument)).collect();
    if containers.iter().all(Option::is_none) {
        return Ok(None);
    }
    let natives = containers.iter().map(|site| site.map(|site| world.borrow_mut().native(site)).transpose());
    let mut natives = natives.collect::<Fallible<Vec<_>>>()?;
    let mut arguments: Vec<_> =
        natives.iter_mut().zip(arguments).map(|(native, given)| native.as_mut().unwrap_or(given)).collect();
    let result = match context.call_native_fn_raw(name, true, &mut arguments) {
        Err(error) if matches!(*error, EvalAltResult::ErrorFunctionNotFound(..)) => return Ok(None),
        result => result?,
    };
    let mut world = world.borrow_mut();
    if let Some(site) = containers[0] {
        world.write_back(site, arguments[0])?;
    }
    world.check_limits().map(|()| Some(result))
}

impl World {
    fn container(&mut self, value: &Dynamic) -> Option<Site> {
        self.site(value).filter(|&site| self.kind(site).is_container())
    }

    /// The elements of an array, or the values of an object's members.
    pub fn values(&mut self, site: Site) -> Fallible<Array> {
        if self.kind(site) == Kind::Object {
            return self.names(site).iter().map(|name| self.get(site, Selector::Name(name))).collect();
        }
        let elements = self.elements(site).to_vec();
        Ok(elements.into_iter().map(|node| self.read(Site { node, ..site })).collect())
    }

    fn native(&mut self, site: Site) -> Fallible {
        let values = self.values(site)?;
        Ok(match self.kind(site) {
            Kind::Array => values.into(),
            _ => self.names(site).iter().map(|name| name.as_str().into()).zip(values).collect::<Map>().into(),
        })
    }

    /// The value, with a handle to a container turned into one level of Rhai's own.
    pub fn unwrapped(&mut self, value: &Dynamic) -> Fallible {
        self.container(value).map_or_else(|| Ok(value.flatten_clone()), |site| self.native(site))
    }

    /// Makes a container hold what an array or map does, and leaves alone what it holds already.
    pub fn write_back(&mut self, site: Site, native: &Dynamic) -> Fallible<()> {
        if let Some(map) = native.read_lock::<Map>() {
            for name in self.names(site).iter().filter(|name| !map.contains_key(name.as_str())) {
                _ = self.remove(site, Selector::Name(name))?;
            }
            map.iter().try_for_each(|(name, value)| self.set(site, Selector::Name(name), value))?;
        } else if let Some(array) = native.read_lock::<Array>() {
            self.rearrange(site, &array)?;
        }
        Ok(())
    }

    /// Elements that only move keep their nodes, so that handles to them stay live.
    fn rearrange(&mut self, site: Site, new: &Array) -> Fallible<()> {
        let old = self.elements(site).to_vec();
        let is_unchanged = |(&node, value)| self.is_unchanged(value, Site { node, ..site });
        if old.len() == new.len() && old.iter().zip(new).all(is_unchanged) {
            return Ok(());
        }
        let mut unplaced: foldhash::HashSet<_> = old.iter().map(|&node| Site { node, ..site }).collect();
        let mut nodes = Vec::with_capacity(new.len());
        for value in new {
            nodes.push(match self.site(value).filter(|element| unplaced.remove(element)) {
                Some(element) => element.node,
                None => {
                    let value = self.store(site.side, value)?;
                    self.tree(site.side).document.append(site.node, None, value)
                }
            });
        }
        let document = self.tree(site.side).document;
        old.iter().chain(&nodes).for_each(|&node| document.remove(node));
        nodes.into_iter().for_each(|node| document.adopt(site.node, node));
        Ok(())
    }

    /// Orders two numbers by their digits, so that those past 64 bits compare exactly.
    pub fn order(&mut self, left: &Dynamic, right: &Dynamic) -> Option<Ordering> {
        let mut digits = |value: &Dynamic| {
            let is_long = self.site(value).is_some_and(|site| self.kind(site) == Kind::Number);
            (is_long || value.is_int() || value.is_float()).then(|| self.json(value).ok()).flatten()
        };
        Number::compare_texts(&digits(left)?, &digits(right)?)
    }

    /// Compares as JSON values, in which neither spelling nor the order of members counts.
    pub fn are_equal(&mut self, left: &Dynamic, right: &Dynamic) -> Fallible<bool> {
        let mut is_container =
            |value: &Dynamic| value.is_array() || value.is_map() || self.container(value).is_some();
        match (is_container(left), is_container(right)) {
            (true, true) => {}
            (false, false) => {
                let text =
                    |value: &Dynamic| (value.is_string() || value.is_char()).then(|| value.to_string());
                return Ok(match (text(left), text(right)) {
                    (None, None) if left.is_unit() => right.is_unit(),
                    (None, None) if left.is_bool() => left.as_bool() == right.as_bool(),
                    (None, None) => self.order(left, right) == Some(Ordering::Equal),
                    (left, right) => left == right,
                });
            }
            _ => return Ok(false),
        }
        let (left, right) = (self.unwrapped(left)?, self.unwrapped(right)?);
        let pairs: Vec<_> = match (left.try_cast_result::<Map>(), right.try_cast_result::<Map>()) {
            (Ok(left), Ok(right)) if left.keys().eq(right.keys()) => {
                left.into_values().zip(right.into_values()).collect()
            }
            (Err(left), Err(right)) => match (left.into_array(), right.into_array()) {
                (Ok(left), Ok(right)) if left.len() == right.len() => left.into_iter().zip(right).collect(),
                _ => return Ok(false),
            },
            _ => return Ok(false),
        };
        for (left, right) in pairs {
            if !self.are_equal(&left, &right)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an array has an element equal to the value.
    pub fn holds(&mut self, array: Site, value: &Dynamic) -> Fallible<bool> {
        for position in 0..self.elements(array).len() {
            let element = self.get(array, Selector::Index(position as i64))?;
            if self.are_equal(&element, value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
