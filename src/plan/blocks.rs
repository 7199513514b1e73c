//! Runs the commands that hold other commands.

use super::run::Stop;
use super::{Condition, Observer, Runner, Step};
use crate::commands::{Cause, Setback};
use crate::json::{Kind, NodeId};
use crate::path::Obstacle;

impl<'plan> Runner<'plan> {
    pub(super) fn for_each(&mut self, step: &'plan Step, observer: &mut impl Observer) -> Result<(), Stop> {
        self.at_each_place(step, observer, |runner, node, observer| {
            let is_payload = runner.scope.event.payload() == Some(node);
            let document = runner.document();
            let held = if step.masks { document.embedded(node) } else { None };
            let list = held.filter(|&held| document.kind(held) == Kind::Array).unwrap_or(node);
            let cause = match document.kind(list) {
                Kind::Array => return runner.each_element(step, list, observer),
                Kind::Object => Cause::Type { wanted: "an array", found: Kind::Object },
                _ if step.masks && is_payload && held.is_none() => Obstacle::OpaquePayload.into(),
                _ => return runner.lone_element(step, node, observer),
            };
            runner.conclude(step, Err(cause.blaming(0)), observer)
        })
    }

    fn each_element(
        &mut self,
        step: &'plan Step,
        array: NodeId,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        self.conclude(step, Ok(()), observer)?;
        let base = self.scope.matches.len();
        self.scope.matches.extend_from_slice(self.scope.event.document.open(array));
        for position in base..self.scope.matches.len() {
            observer.entered(step, position - base, &mut self.scope);
            self.inside(Some(self.scope.matches[position]), step, observer)?;
        }
        self.scope.matches.truncate(base);
        Ok(())
    }

    /// As in Vanus, a value that is read as a list of one is stored as that list, if all went well.
    fn lone_element(
        &mut self,
        step: &'plan Step,
        node: NodeId,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        self.conclude(step, Ok(()), observer)?;
        let setbacks = self.setbacks;
        self.inside(Some(node), step, observer)?;
        if self.setbacks == setbacks {
            let list = self.document().build(|document, out| out.array(|out| out.node(document, node)));
            self.document().set(node, list);
        }
        Ok(())
    }

    pub(super) fn within_json(
        &mut self,
        step: &'plan Step,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        if step.place(0).is_some_and(|place| self.scope.names_opaque_payload(&place.path)) {
            return self.conclude(step, Err(Cause::from(Obstacle::OpaquePayload).blaming(0)), observer);
        }
        self.at_each_place(step, observer, |runner, node, observer| {
            let document = runner.document();
            let setback = match (document.embedded(node), document.kind(node)) {
                (Some(json), _) => {
                    return runner
                        .conclude(step, Ok(()), observer)
                        .and_then(|()| runner.inside(Some(json), step, observer));
                }
                (None, Kind::String) if document.value(node).is_empty_string() => {
                    Setback::Skipped("the string is empty")
                }
                (None, Kind::String) => {
                    Cause::Value("the string holds no valid JSON object or array").blaming(0)
                }
                (None, found) => Cause::Type { wanted: "a string that holds JSON", found }.blaming(0),
            };
            runner.conclude(step, Err(setback), observer)
        })
    }

    pub(super) fn conditionally(
        &mut self,
        step: &'plan Step,
        condition: &Condition,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        match condition.holds(&mut self.scope) {
            Ok(true) => self
                .conclude(step, Ok(()), observer)
                .and_then(|()| self.inside(self.scope.frame, step, observer)),
            Ok(false) => self.conclude(step, Err(Setback::Needless("the condition does not hold")), observer),
            Err(cause) => self.conclude(step, Err(cause.blaming(0)), observer),
        }
    }

    #[inline]
    fn inside(
        &mut self,
        frame: Option<NodeId>,
        block: &'plan Step,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        let outer = std::mem::replace(&mut self.scope.frame, frame);
        let result = block.body.iter().try_for_each(|step| self.step(step, observer));
        self.scope.frame = outer;
        result
    }
}
