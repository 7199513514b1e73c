//! Compares values as JSON, whether they are handles or Rhai's own.

use std::cmp::Ordering;

use rhai::{Dynamic, Map};

use super::access::Selector;
use super::fault::Fallible;
use super::handle::Site;
use super::list::List;
use super::world::World;
use crate::json::{Kind, Number};

impl World {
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
        let mut is_container = |value: &Dynamic| {
            value.is_array() || value.is_map() || value.is::<List>() || self.container(value).is_some()
        };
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
