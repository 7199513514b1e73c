//! Runs a command from the table: reads its arguments, calls its body, and puts the result where it belongs.

use std::cmp::Reverse;

use super::run::Stop;
use super::{Effect, Observer, Runner, Step};
use crate::binding::{Place, Reference};
use crate::commands::{Body, Cause, Class, Function, Outcome, Role, Setback, Source};
use crate::event::Attribute;
use crate::json::{Kind, NodeId, Value};
use crate::path::{Purpose, Root};

impl<'plan> Runner<'plan> {
    /// Each effect has a function of its own, since one for all would keep little in registers.
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        step: &'plan Step,
        function: Function,
        effect: Effect,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        match effect {
            Effect::Edit => self.edit(step, function, observer),
            Effect::Write { position, must_be_new } => {
                self.write(step, function, position, must_be_new, observer)
            }
            Effect::Own => self.act(step, function, observer),
        }
    }

    #[inline(never)]
    fn act(&mut self, step: &Step, function: Function, observer: &mut impl Observer) -> Result<(), Stop> {
        match self.read_arguments(step).and_then(|()| self.invoke(step, function)) {
            Ok(_) => self.conclude(step, Ok(()), observer),
            Err(setback) => self.conclude(step, Err(setback), observer),
        }
    }

    #[inline(never)]
    fn edit(
        &mut self,
        step: &'plan Step,
        function: Function,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        let Some(place) = step.place(0) else { return Ok(()) };
        let Some(attribute) = place.path.attribute() else {
            return self.edit_payload(step, function, place, observer);
        };
        let outcome = self.edit_attribute(step, function, place, attribute);
        self.conclude(step, outcome, observer)
    }

    #[inline]
    fn invoke(&mut self, step: &Step, function: Function) -> Result<Value, Setback> {
        function(&mut self.scope, &mut self.ambient, &mut self.slots[step.number])
    }

    #[inline(always)]
    fn read_arguments(&mut self, step: &Step) -> Outcome {
        if step.reads.is_empty() { Ok(()) } else { self.read_from_event(step) }
    }

    /// Reads all, even past one that is absent, so that the closing report knows of each.
    #[inline(never)]
    fn read_from_event(&mut self, step: &Step) -> Outcome {
        let (slots, mut absent) = (&mut self.slots[step.number], None);
        for &position in &step.reads {
            let slot = &mut slots[position];
            let value = match &slot.operand.source {
                Source::Reference(Reference::Path(place)) if step.command.class == Class::Vanus => {
                    self.scope.read_as_vanus(place)
                }
                Source::Reference(Reference::Path(place)) if step.masks && place.path.root == Root::Data => {
                    self.scope
                        .read_as_mask(place)
                        .map_err(|obstacle| Cause::from(obstacle).blaming(position))?
                }
                Source::Reference(reference) => self.scope.read(reference),
                Source::Template(template) => Some(template.render(&mut self.scope)),
            };
            match value {
                Some(value) => slot.value = value,
                None if slot.operand.parameter.role == Role::MaybeSource => {
                    let is_there = slot
                        .operand
                        .place()
                        .is_some_and(|place| self.scope.names_opaque_payload(&place.path));
                    slot.value = if is_there { Value::EMPTY_OBJECT } else { Value::EMPTY_STRING };
                }
                None => absent = absent.filter(|&first| !step.may_miss(first)).or(Some(position)),
            }
        }
        absent.map_or(Ok(()), |position| {
            Err(if step.is_guarded { Cause::Absent.blaming(position) } else { Setback::Absent(position) })
        })
    }

    #[inline(never)]
    fn write(
        &mut self,
        step: &'plan Step,
        function: Function,
        position: usize,
        must_be_new: bool,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        let Some(target) = step.place(position) else { return Ok(()) };
        self.scope.findings.last_missed = None;
        let mut value = match self.read_arguments(step).and_then(|()| self.invoke(step, function)) {
            Ok(value) => value,
            Err(setback) => return self.conclude(step, Err(setback), observer),
        };
        let mut targets = self.scope.targets(&target.path);
        let mut is_first = true;
        while let Some(place) = targets.next(&mut self.scope) {
            if step.command.is_random && !std::mem::take(&mut is_first) {
                value = self.invoke(step, function).unwrap_or(value);
            }
            let outcome = place.and_then(|place| self.scope.write(place, must_be_new, value));
            self.conclude(step, outcome.map_err(|error| Setback::of_write(error, position)), observer)?;
        }
        let renders = || step.operands.iter().any(|operand| matches!(operand.source, Source::Template(_)));
        Ok(self.refuse_if_strict(self.scope.findings.last_missed.filter(|_| renders()))?)
    }

    #[inline]
    fn edited(
        &mut self,
        step: &Step,
        function: Function,
        value: Value,
        node: Option<NodeId>,
    ) -> Result<Value, Setback> {
        if let Some(subject) = self.slots[step.number].first_mut() {
            (subject.value, subject.node) = (value, node);
        }
        self.invoke(step, function)
    }

    #[inline(never)]
    fn edit_attribute(
        &mut self,
        step: &Step,
        function: Function,
        place: &Place,
        attribute: &Attribute,
    ) -> Outcome {
        let old = match step.command.class {
            Class::Vanus => self.scope.read_as_vanus(place),
            _ => self.scope.read_place(place),
        };
        if step.masks && old.is_none() {
            self.scope.event.clear_hidden_values(attribute);
        }
        let may_be_absent = attribute.is_optional()
            && step.command.parameters.iter().any(|parameter| parameter.role == Role::Replace);
        let old = old.or(may_be_absent.then_some(Value::NULL)).ok_or(Setback::Absent(0))?;
        self.read_arguments(step)?;
        let new = self.edited(step, function, old, None)?;
        self.scope.event.set_attribute(attribute, new).map_err(|error| Cause::from(error).blaming(0))
    }

    #[inline]
    fn edit_payload(
        &mut self,
        step: &'plan Step,
        function: Function,
        place: &Place,
        observer: &mut impl Observer,
    ) -> Result<(), Stop> {
        if step.masks
            && place.path.is_whole_payload()
            && matches!(step.command.body, Body::Pure(_))
            && let Some(binary) = self.scope.opaque_payload()
        {
            // A mask of the whole payload need not look inside it, so it works on the base64.
            self.scope.record(place, true);
            let old = self.document().value(binary);
            let new = self.read_arguments(step).and_then(|()| self.edited(step, function, old, None));
            let outcome = new.map(|new| self.scope.event.set_payload(new));
            return self.conclude(step, outcome, observer);
        }
        let mut arguments = None;
        self.at_each_place(step, observer, |runner, node, observer| {
            let outcome =
                arguments.get_or_insert_with(|| runner.read_arguments(step)).clone().and_then(|()| {
                    let old = runner.document().value(node);
                    let new = runner.edited(step, function, old, Some(node))?;
                    if new != old {
                        runner.document().set(node, new);
                    }
                    Ok(())
                });
            runner.conclude(step, outcome, observer)
        })
    }

    /// Visits each match of a step's first argument, and concludes for itself where there is nothing to visit.
    #[inline]
    pub(super) fn at_each_place<O: Observer>(
        &mut self,
        step: &'plan Step,
        observer: &mut O,
        mut visit: impl FnMut(&mut Self, NodeId, &mut O) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Some(place) = step.place(0).filter(|place| place.path.attribute().is_none()) else {
            return self.conclude(step, Err(Cause::NOT_IN_PAYLOAD.blaming(0)), observer);
        };
        let purpose = if step.masks { Purpose::Mask } else { Purpose::Write };
        let spot = match self.scope.select_sharing(place, purpose, step.sharing) {
            Ok(spot) if !spot.is_empty() => spot,
            Ok(_) if step.is_guarded && self.scope.meets_tombstone(&place.path) => {
                return self.conclude(step, Err(Setback::TOMBSTONE), observer);
            }
            Ok(_) => return self.conclude(step, Err(Setback::Absent(0)), observer),
            Err(obstacle) => return self.conclude(step, Err(Cause::from(obstacle).blaming(0)), observer),
        };
        if !step.body.is_empty() && place.path.descends() {
            // A block may move or rebuild what it works on, which would hide the matches inside that from it.
            let document = &self.scope.event.document;
            self.scope.matches[spot.clone()]
                .sort_by_cached_key(|&node| Reverse(document.lineage(node).count()));
        }
        for position in spot.clone() {
            let Some(node) = self.scope.live_match(position, &place.path) else { continue };
            match (self.document().kind(node), step.command.class) {
                (Kind::Null, _) if step.is_guarded => {
                    self.conclude(step, Err(Setback::Needless("the value is null")), observer)?
                }
                (Kind::Null, Class::Vanus) => self.conclude(step, Err(Setback::Absent(0)), observer)?,
                _ => visit(self, node, observer)?,
            }
        }
        self.scope.matches.truncate(spot.start);
        Ok(())
    }
}
