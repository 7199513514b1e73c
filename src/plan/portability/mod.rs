//! Compares a plan with what the Vanus broker would make of its spec.
//!
//! A message that starts `Vanus refuses` means that the subscription cannot be created. Any other means that it
//! runs, and can give another result. Differences that depend on nothing but the events are not reported.

mod commands;
mod paths;

use super::{Action, Plan, Step};
use crate::binding::{Place, Reference};
use crate::commands::{Class, Role};
use crate::diagnostic::Diagnostics;
use crate::path::{Path, Root};
use crate::spec::{Spec, TemplateType};

pub fn check(spec: &Spec, plan: &Plan, diagnostics: &mut Diagnostics) {
    check_variables(spec, plan, diagnostics);
    check_steps(&plan.steps, false, plan, diagnostics);
    check_template(plan, diagnostics);
}

fn check_steps(steps: &[Step], is_in_loop: bool, plan: &Plan, diagnostics: &mut Diagnostics) {
    for step in steps {
        if step.command.class == Class::Vanus {
            commands::check(step, is_in_loop, &plan.bindings.constants, diagnostics);
        } else {
            let message = format!("Vanus refuses `{}`, a command that only cetr has", step.command.name);
            diagnostics.portability(&step.location, message);
        }
        check_steps(&step.body, is_in_loop || matches!(step.action, Action::ForEach), plan, diagnostics);
    }
}

fn check_variables(spec: &Spec, plan: &Plan, diagnostics: &mut Diagnostics) {
    let edits_payload = plan.all_steps().flat_map(written_paths).any(|path| path.root == Root::Data);
    let definitions: foldhash::HashMap<_, _> =
        spec.define.iter().map(|(name, item)| (&name.value, item)).collect();
    for variable in &plan.bindings.variables {
        let Some((path, item)) = variable.source.path().zip(definitions.get(&variable.name)) else {
            continue;
        };
        if let Some(message) = paths::in_argument(path, Role::Value) {
            diagnostics.portability(&item.location, message);
        } else if path.is_whole_payload() && edits_payload {
            diagnostics
                .portability(
                    &item.location,
                    "in Vanus, a variable of `$.data` changes as the pipeline edits the payload",
                )
                .hint("cetr keeps the payload as it came; a variable of a part of it agrees in both");
        }
    }
}

fn check_template(plan: &Plan, diagnostics: &mut Diagnostics) {
    let Some(template) = &plan.template else { return };
    let mut replacement = plan.steps.iter().find(|step| replaces_payload(step));
    for reference in template.references() {
        let Reference::Path(Place { path, probe: Some(probe) }) = reference else { continue };
        let location = &plan.bindings.probes[probe.0].location;
        if let Some(message) = paths::in_template(path, template.template_type == TemplateType::Text) {
            diagnostics.portability(location, message);
        }
        if let Some(step) = replacement.take_if(|_| path.root == Root::Data) {
            let message = format!(
                "in Vanus, the template sees the payload from before `{}` replaces it on line {}",
                step.command.name,
                step.location.line()
            );
            diagnostics.portability(location, message).hint("write to a member of `$.data`, and read that");
        }
    }
}

fn replaces_payload(step: &Step) -> bool {
    step.command.class == Class::Vanus
        && (step.command.name == "debezium_convert_to_mongodb_sink"
            || written_paths(step).any(Path::is_whole_payload))
}

fn written_paths(step: &Step) -> impl Iterator<Item = &Path> {
    let written = step
        .operands
        .iter()
        .filter(|operand| operand.parameter.role.writes() && operand.parameter.role != Role::Select);
    written.filter_map(|operand| Some(&operand.place()?.path))
}
