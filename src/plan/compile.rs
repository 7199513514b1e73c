//! Turns the parts of a spec into a plan, reporting every fault on the way.

use std::path::Path;

use super::leaks::Move;
use super::operand::{compile_operand, default_operand, display_argument, mask, movement};
use super::{Action, Condition, Effect, Plan, Settings, Step, leaks, lint};
use crate::binding::{Binder, Need, Place, Reference, Sharing, Usage};
use crate::commands::{self, Body, Class, Command, Flow, Operand, Role, Source};
use crate::diagnostic::Diagnostics;
use crate::filter::Filter;
use crate::json::{Literal, printable};
use crate::script::Script;
use crate::spec::{self, Item, MAX_NESTING, Spec, Text};
use crate::template::Template;

impl Plan {
    /// Gives no plan if there are errors, whether they were found now or in reading the spec.
    pub fn compile(spec: &Spec, settings: Settings, diagnostics: &mut Diagnostics) -> Option<Self> {
        let mut binder = Binder::new(diagnostics, settings.reads_records);
        let filters = spec
            .filters
            .iter()
            .map(|item| (Filter::compile(item, &mut binder), item.location.clone()))
            .collect();
        define(spec, &settings, &mut binder);
        let mut compiler = Compiler {
            binder,
            settings: &settings,
            folder: &spec.folder,
            numbered: 0,
            explosions: 0,
            moves: Vec::new(),
        };
        let steps = compiler.steps(&spec.pipeline, true);
        let Compiler { mut binder, moves, .. } = compiler;
        binder.owner = "the template".to_owned();
        let template = spec.template.as_ref().and_then(|template| Template::compile(template, &mut binder));
        let Binder { bindings, outputs, .. } = binder;
        let plan = Self { settings, bindings, filters, steps, template };
        leaks::check(&plan.bindings, &moves, &outputs, diagnostics);
        lint::check_constants(&plan, diagnostics);
        (!diagnostics.has_errors()).then_some(plan)
    }
}

/// A definition sees the command line's variables, but not other definitions.
fn define(spec: &Spec, settings: &Settings, binder: &mut Binder<'_>) {
    for (name, value) in &settings.variables {
        let constant = binder.constant(value);
        binder.define(name, constant);
    }
    let mut definitions = Vec::new();
    for (name, item) in &spec.define {
        if !binder.is_defined(&name.value) {
            binder.owner = format!("the variable `{}`", printable(&name.value));
            let source = binder.reference(item, Usage::Test, Some(Need::Expected));
            let source = source.filter(|source| !matches!(source, Reference::Undefined));
            definitions
                .push((name, source.unwrap_or_else(|| binder.constant(&Literal::from_compact("null")))));
        }
    }
    definitions.into_iter().for_each(|(name, source)| binder.define(&name.value, source));
}

struct Compiler<'a> {
    binder: Binder<'a>,
    settings: &'a Settings,
    folder: &'a Path,
    numbered: usize,
    explosions: usize,
    moves: Vec<Move>,
}

impl Compiler<'_> {
    fn steps(&mut self, entries: &[Item], is_top_level: bool) -> Vec<Step> {
        let mut steps: Vec<_> = entries.iter().filter_map(|entry| self.step(entry, is_top_level)).collect();
        share_ways(&mut steps);
        steps
    }

    fn step(&mut self, entry: &Item, is_top_level: bool) -> Option<Step> {
        let (name, arguments) = spec::command(entry, self.binder.diagnostics)?;
        let command = self.command(name, arguments, entry)?;
        let own = command
            .parameter_sequence()
            .take(arguments.len())
            .take_while(|parameter| parameter.role != Role::Command);
        let (arguments, nested) = arguments.split_at(own.count());
        let (number, masks) = (self.numbered, command.class == Class::Mask || nested.iter().any(holds_mask));
        self.numbered += 1;
        self.binder.owner = format!("`{}`", command.name);
        let (operands, action) = match command.body {
            Body::Flow(Flow::If) => {
                let condition = Condition::compile(arguments.first()?, masks, &mut self.binder);
                (Some(Vec::new()), condition.map(|condition| Action::If(Box::new(condition))))
            }
            Body::Flow(Flow::Script) => (Some(Vec::new()), self.script(arguments.first()?)),
            body => (
                self.operands(command, name, arguments, masks),
                self.action(body, command, name, is_top_level),
            ),
        };
        let outer = self.binder.frame.len();
        if let Some(place) =
            operands.iter().flatten().next().and_then(Operand::place).filter(|_| !nested.is_empty())
        {
            self.binder.frame.extend(place.path.frame_inside(matches!(action, Some(Action::ForEach))));
        }
        let body = self.steps(nested, false);
        self.binder.frame.truncate(outer);
        Some(Step {
            number,
            command,
            location: name.location.clone(),
            written: arguments.iter().map(display_argument).collect(),
            reads: operands
                .iter()
                .flatten()
                .enumerate()
                .filter(|(_, operand)| operand.is_read())
                .map(|(position, _)| position)
                .collect(),
            operands: operands?,
            action: action?,
            sharing: Sharing::None,
            is_guarded: matches!(command.class, Class::Guarded | Class::Mask)
                || body.iter().any(|step| step.is_guarded),
            body,
            masks,
        })
    }

    fn command(&mut self, name: &Text, arguments: &[Item], entry: &Item) -> Option<&'static Command> {
        let diagnostics = &mut *self.binder.diagnostics;
        let Some(command) = commands::find(&name.value) else {
            let error =
                diagnostics.error(&name.location, format!("unknown command `{}`", printable(&name.value)));
            error
                .hint("`cetr commands` lists them all")
                .suggest(&name.value, commands::all().flat_map(Command::names));
            return None;
        };
        if !command.takes(arguments.len()) {
            let wanted = match command.argument_range() {
                (fewest, None) if command.takes_pairs => format!("{fewest} or more arguments, in pairs"),
                (fewest, None) => format!("{fewest} or more arguments"),
                (1, Some(1)) => "1 argument".to_owned(),
                (fewest, Some(most)) if fewest == most => format!("{fewest} arguments"),
                (fewest, Some(most)) => format!("{fewest} or {most} arguments"),
            };
            let message = format!("`{}` takes {wanted}, not {}", command.name, arguments.len());
            diagnostics.error(&entry.location, message).hint(format!("write it as `{}`", command.usage()));
            return None;
        }
        if command.needs_key && self.settings.ambient.key.is_none() {
            let error = diagnostics.error(
                &name.location,
                format!("`{}` needs a key, or its results could be guessed", command.name),
            );
            error.hint("set CETR_KEY, or pass --key-file");
        }
        Some(command)
    }

    /// A script may read the payload, and set any attribute.
    fn script(&mut self, argument: &Item) -> Option<Action> {
        (self.binder.bindings.uses_payload, self.binder.known_attributes) = (true, None);
        let (key, limit) = (self.settings.ambient.key.as_ref(), self.settings.max_event_size);
        let script = Script::compile(argument, self.folder, key, limit, self.binder.diagnostics)?;
        Some(Action::Script(Box::new(script)))
    }

    fn operands(
        &mut self,
        command: &'static Command,
        name: &Text,
        arguments: &[Item],
        masks: bool,
    ) -> Option<Vec<Operand>> {
        // Targets come last, so that an attribute does not count as created for the command's own sources.
        let mut unbound: Vec<_> = command.parameter_sequence().zip(arguments).enumerate().collect();
        unbound.sort_by_key(|(_, (parameter, _))| parameter.role.creates());
        let mut operands: Vec<_> = arguments.iter().map(|_| None).collect();
        for (position, (parameter, item)) in unbound {
            operands[position] = compile_operand(command, parameter, item, masks, &mut self.binder);
        }
        let defaults = command.parameters.iter().skip(arguments.len());
        let defaults =
            defaults.map_while(|parameter| default_operand(parameter, &name.location, &mut self.binder));
        let operands: Vec<Operand> = operands.into_iter().chain(defaults.map(Some)).collect::<Option<_>>()?;
        if command.class == Class::Mask {
            self.binder.bindings.masks.extend(mask(&operands, &self.binder.frame));
        }
        self.moves.extend(movement(command, &operands, &self.binder));
        let is_target =
            |operand: &Operand| operand.parameter.role.writes() && operand.parameter.role != Role::Take;
        let matches_many = |operand: &Operand| match &operand.source {
            Source::Reference(reference) => reference.path().is_some_and(|path| !path.is_singular()),
            Source::Template(template) => {
                operand.parameter.role == Role::Template
                    && template
                        .references()
                        .into_iter()
                        .filter_map(Reference::path)
                        .any(|path| !path.is_singular())
            }
        };
        if operands.iter().any(|operand| is_target(operand) && matches_many(operand))
            && let Some(source) =
                operands.iter().position(|operand| !is_target(operand) && matches_many(operand))
        {
            let message = "this path and the target can each match many places, so they cannot be paired up";
            let hint = "use `array_foreach` on the array, and paths that start with `@` inside it";
            self.binder.diagnostics.error(&arguments[source].location, message).hint(hint);
        }
        Some(operands)
    }

    fn action(&mut self, body: Body, command: &Command, name: &Text, is_top_level: bool) -> Option<Action> {
        let refusal = match body {
            Body::Pure(function) | Body::Act(function) => {
                return Some(Action::Call(function, effect(command)));
            }
            Body::Flow(Flow::ForEach) => return Some(Action::ForEach),
            Body::Flow(Flow::WithinJson) => return Some(Action::WithinJson),
            Body::Flow(Flow::Drop) => return Some(Action::Drop),
            Body::Flow(Flow::If | Flow::Script) => return None,
            Body::Flow(Flow::Explode) if !is_top_level => {
                "`explode` can stand only at the top level of the pipeline".to_owned()
            }
            Body::Flow(Flow::Explode) if self.explosions == MAX_NESTING => {
                format!(
                    "each `explode` nests the commands after it, and they nest deeper than the limit of {MAX_NESTING}"
                )
            }
            Body::Flow(Flow::Explode) => {
                self.explosions += 1;
                return Some(Action::Explode);
            }
        };
        self.binder.diagnostics.error(&name.location, refusal);
        None
    }
}

/// An edit in place changes nothing on the way to that place, so the next may start from where that way led.
fn share_ways(steps: &mut [Step]) {
    fn edited(step: &Step) -> Option<&Place> {
        step.place(0).filter(|_| matches!(step.action, Action::Call(_, Effect::Edit)))
    }
    for position in 1..steps.len() {
        if let [before, step] = &mut steps[position - 1..=position]
            && before.masks == step.masks
            && edited(before).zip(edited(step)).is_some_and(|(a, b)| a.path.shares_way_with(&b.path))
        {
            before.sharing = if before.sharing == Sharing::None { Sharing::First } else { before.sharing };
            step.sharing = Sharing::Later;
        }
    }
}

fn effect(command: &Command) -> Effect {
    let effect =
        command.parameters.iter().enumerate().find_map(|(position, parameter)| match parameter.role {
            Role::Edit | Role::Replace => Some(Effect::Edit),
            role @ (Role::Target | Role::New) => {
                Some(Effect::Write { position, must_be_new: role == Role::New })
            }
            _ => None,
        });
    effect.unwrap_or(Effect::Own)
}

/// A block must know this before its own path is bound. Faults in the entry are reported when it is compiled.
fn holds_mask(entry: &Item) -> bool {
    let Some((name, arguments)) = spec::command(entry, &mut Diagnostics::default()) else { return false };
    commands::find(&name.value).is_some_and(|command| {
        let mut arguments = command.parameter_sequence().zip(arguments);
        command.class == Class::Mask
            || arguments.any(|(parameter, item)| parameter.role == Role::Command && holds_mask(item))
    })
}
