//! Runs `explode`, which makes several events of one.

use std::fmt::Write;

use super::run::Stop;
use super::{Observer, Runner, Step};
use crate::commands::{Cause, Setback};
use crate::event::Attribute;
use crate::json::{Kind, NodeId, Value};

impl<'plan> Runner<'plan> {
    /// Runs the `later` steps on each new event, after which the event itself is dropped. If there is nothing to
    /// explode, it goes on as it is.
    pub(super) fn explode(
        &mut self,
        step: &'plan Step,
        later: &'plan [Step],
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        let mut last = None;
        self.at_each_place(step, observer, |_, node, _| {
            last = Some(node);
            Ok(())
        })?;
        let Some((array, place)) = last.zip(step.place(0)) else { return Ok(()) };
        let elements = match self.document().kind(array) {
            Kind::Array => self.elements(array),
            found => {
                return self.conclude(
                    step,
                    Err(Cause::Type { wanted: "an array", found }.blaming(0)),
                    observer,
                );
            }
        };
        if elements.is_empty() {
            return self.conclude(step, Err(Setback::Skipped("the array is empty")), observer);
        }
        self.conclude(step, Ok(()), observer)?;
        _ = self.scope.write_data(&place.path.segments, false, Value::NULL);
        let (id_attribute, root) = (Attribute::new("id"), self.scope.event.root());
        let (rest, id) = (self.document().value(root), self.scope.event.attribute(id_attribute.name()));
        self.charge(elements.len().saturating_mul(rest.size()))?;
        let mark = self.document().mark();
        for (position, element) in elements.into_iter().enumerate() {
            self.document().rewind(mark);
            self.scope.matches.clear();
            let root = self.document().add(rest);
            self.scope.event.set_root(root);
            _ = self.scope.write_data(&place.path.segments, false, element);
            if let Some(id) = id {
                let numbered = self.document().build(|document, out| {
                    out.text(|out| {
                        out.push_value(document, id);
                        _ = write!(out, "-{position}");
                    });
                });
                _ = self.scope.event.set_attribute(&id_attribute, numbered);
            }
            observer.entered(step, position, &mut self.scope);
            self.finish(later, rest.size() + element.size(), observer)?;
        }
        Err(Stop::Dropped)
    }

    fn elements(&mut self, array: NodeId) -> Vec<Value> {
        let document = self.document();
        (0..document.open(array).len())
            .map(|position| document.value(document.children(array)[position]))
            .collect()
    }

    /// Refuses an explosion before its time is spent. One inside another repeats what is already counted, hence
    /// the slack on the total.
    fn charge(&mut self, bytes: usize) -> Result<(), Stop> {
        self.exploded = self.exploded.saturating_add(bytes);
        if bytes.max(self.exploded / 4) > self.document().limit() {
            self.document().refuse_size();
        }
        Ok(self.check_limits()?)
    }
}
