//! Warns of constants that can never work, which shows only once a step is compiled.

use super::{Action, Effect, Plan, Step};
use crate::binding::Scope;
use crate::commands::{Body, Cause, Failure, Operand, Role, Setback, Slot};
use crate::diagnostic::Diagnostics;
use crate::json::Value;
use crate::path::{Root, Segment, Selector};

/// Tries each step on its constants, with a stand-in for what comes from the event.
pub(super) fn check_constants(plan: &Plan, diagnostics: &mut Diagnostics) {
    let mut scope = Scope::new(&plan.bindings, plan.settings.max_event_size.min(1 << 20));
    let mark = scope.document().mark();
    for step in plan.all_steps() {
        let mut faults = step.operands.iter().enumerate().filter_map(|(position, operand)| {
            Some(Failure { cause: check_operand(operand, &mut scope).err()?, argument: Some(position) })
        });
        if let Some(failure) = faults.next().or_else(|| dry_run(plan, step, &mut scope).err()) {
            let operand = failure.argument.and_then(|position| step.operands.get(position));
            let message =
                format!("`{}` can never work: {}", step.command.name, step.reason(&Setback::Failed(failure)));
            diagnostics.warning(operand.map_or(&step.location, |operand| &operand.location), message);
        }
        scope.document().rewind(mark);
    }
}

fn check_operand(operand: &Operand, scope: &mut Scope<'_>) -> Result<(), Cause> {
    let parameter = operand.parameter;
    if let Some(constant) = operand.constant() {
        return match parameter.preparation {
            Some(preparation) if !preparation.is_vital && operand.prepared.is_none() => {
                Err(Cause::Arguments(preparation.refusal))
            }
            _ => (parameter.check)(scope.document(), constant),
        };
    }
    let Some(path) = operand.place().map(|place| &place.path) else { return Ok(()) };
    let ends_in_name = matches!(path.segments.last().and_then(Segment::singular), Some(Selector::Name(_)));
    match (parameter.role, &path.root) {
        (Role::Prefix, _) if !ends_in_name => Err(Cause::NOT_A_MEMBER),
        (Role::Select, Root::Attribute(_)) => Err(Cause::NOT_IN_PAYLOAD),
        (Role::Remove, Root::Attribute(attribute)) => Ok(attribute.check_removable()?),
        (role, Root::Attribute(attribute)) if role.writes() && role != Role::Take => {
            Ok(attribute.check_writable()?)
        }
        _ => Ok(()),
    }
}

fn dry_run(plan: &Plan, step: &Step, scope: &mut Scope<'_>) -> Result<(), Failure> {
    let (Body::Pure(function), Action::Call(_, effect)) = (step.command.body, &step.action) else {
        return Ok(());
    };
    let is_unprepared =
        |operand: &Operand| operand.parameter.preparation.is_some() && operand.prepared.is_none();
    if step.operands.iter().any(is_unprepared) {
        return Ok(());
    }
    let stand_in = scope.document().store_string("1");
    let mut slots: Vec<_> = step.operands.iter().map(Slot::new).collect();
    slots.iter_mut().filter(|slot| slot.operand.constant().is_none()).for_each(|slot| slot.value = stand_in);
    let has_constant_values = step
        .operands
        .iter()
        .all(|operand| operand.parameter.role.takes_path() || operand.constant().is_some());
    let blames_constant = |failure: &Failure| {
        failure.argument.and_then(|position| step.operands.get(position)?.constant()).is_some()
    };
    let is_certain = has_constant_values
        && step.operands.iter().all(|operand| {
            operand.place().is_none()
                || operand.parameter.role.creates()
                || operand.parameter.role == Role::Replace
        });
    match function(scope, &mut plan.settings.ambient.clone(), &mut slots) {
        Err(Setback::Failed(failure)) if is_certain || blames_constant(&failure) => Err(failure),
        Err(Setback::Failed(failure @ Failure { cause: Cause::Arguments(_), .. })) if has_constant_values => {
            Err(failure)
        }
        Ok(value) if is_certain && scope.document().breach().is_none() => {
            check_attribute(step, *effect, value, scope)
        }
        _ => Ok(()),
    }
}

fn check_attribute(step: &Step, effect: Effect, value: Value, scope: &mut Scope<'_>) -> Result<(), Failure> {
    let position = if let Effect::Write { position, .. } = effect { position } else { 0 };
    let Some(attribute) = step.place(position).and_then(|place| place.path.attribute()) else {
        return Ok(());
    };
    attribute
        .accept(scope.document(), value)
        .map(drop)
        .map_err(|error| Failure { cause: error.into(), argument: Some(position) })
}
