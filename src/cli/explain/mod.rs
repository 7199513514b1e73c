//! `cetr explain`: the compiled plan, in the order in which an event meets it.

mod access;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use self::access::{Accesses, Verb, from_event, unnamed_edit, verbs};
use super::Status;
use super::arguments::{PlanArguments, SpecArguments};
use super::load::{Compiled, Purpose};
use super::terminal::{self, HEADING, cut, wrap};
use crate::binding::Reference;
use crate::commands::Role;
use crate::filter::{Filter, Subject};
use crate::json::printable;
use crate::plan::{Action, Plan, Step};
use crate::spec::{Spec, TemplateSpec, TemplateType};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The spec, as with -f
    #[arg(value_name = "SPEC", conflicts_with_all = ["file", "transformer"])]
    named: Option<PathBuf>,
    #[command(flatten)]
    spec: SpecArguments,
    #[command(flatten)]
    plan: PlanArguments,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    let source = SpecArguments {
        file: arguments.named.clone().or(arguments.spec.file.clone()),
        ..arguments.spec.clone()
    };
    let compiled = Compiled::new(&source, &arguments.plan, Purpose::Inspection)?;
    let Some((spec, plan)) = compiled.announce(false, &mut anstream::stderr()) else {
        return Ok(Status::Trouble);
    };
    Explanation { plan: &plan, out, width: terminal::width(), all: Accesses::default() }.write(&spec)?;
    Ok(Status::Success)
}

struct Explanation<'a> {
    plan: &'a Plan,
    out: &'a mut dyn Write,
    width: usize,
    all: Accesses,
}

impl Explanation<'_> {
    fn write(mut self, spec: &Spec) -> io::Result<()> {
        let plan = self.plan;
        self.heading(!plan.filters.is_empty(), "Filters", ", all of which an event must pass")?;
        for (item, (filter, _)) in spec.filters.iter().zip(&plan.filters) {
            self.line("  ", &printable(item.to_literal().json()))?;
            self.note_subjects(filter);
        }
        self.heading(!plan.bindings.variables.is_empty(), "Variables", ", read before the pipeline")?;
        for variable in &plan.bindings.variables {
            let source = match &variable.source {
                Reference::Constant(value) => cut(plan.bindings.constants.json(*value), self.width),
                source => {
                    self.note(&mut Accesses::default(), Verb::Reads, source, "$.data").unwrap_or_default()
                }
            };
            self.line("  ", &format!("<{}> = {source}", printable(&variable.name)))?;
        }
        self.heading(!plan.steps.is_empty(), "Pipeline", "")?;
        self.steps(&plan.steps, "", "$.data")?;
        self.template(spec)?;
        self.summary()
    }

    fn heading(&mut self, is_needed: bool, title: &str, rest: &str) -> io::Result<()> {
        if is_needed { writeln!(self.out, "{HEADING}{title}{HEADING:#}{rest}") } else { Ok(()) }
    }

    fn line(&mut self, lead: &str, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}", wrap(lead, text, self.width))
    }

    /// Adds a path or variable to `own`, and a path to the summary. Gives its name.
    fn note(&mut self, own: &mut Accesses, verb: Verb, reference: &Reference, frame: &str) -> Option<String> {
        let name = match reference {
            Reference::Path(place) => from_event(&place.path, frame),
            Reference::Variable(position) => {
                format!("<{}>", printable(&self.plan.bindings.variables[*position].name))
            }
            Reference::Constant(_) | Reference::Undefined => return None,
        };
        own.add(verb, name.clone());
        if reference.path().is_some() {
            self.all.add(verb, name.clone());
        }
        Some(name)
    }

    fn note_subjects(&mut self, filter: &Filter) {
        match filter {
            Filter::Text { subject: Subject::Attribute(name), .. } => {
                self.all.add(Verb::Reads, format!("$.{}", printable(name)))
            }
            Filter::Text { subject: Subject::Payload(path), .. } => {
                self.all.add(Verb::Reads, path.to_string())
            }
            Filter::Not(filter) => self.note_subjects(filter),
            Filter::All(filters) | Filter::Any(filters) => {
                filters.iter().for_each(|filter| self.note_subjects(filter))
            }
            Filter::Sql(expression) => {
                expression
                    .attributes()
                    .iter()
                    .for_each(|name| self.all.add(Verb::Reads, format!("$.{name}")));
            }
        }
    }

    fn steps(&mut self, steps: &[Step], outer_number: &str, frame: &str) -> io::Result<()> {
        for (position, step) in steps.iter().enumerate() {
            let number = format!("{outer_number}{}.", position + 1);
            let lead = format!("{}{number} ", "  ".repeat(number.matches('.').count()));
            self.line(&lead, &step.to_string())?;
            let subject = |position| {
                step.place(position).map_or(frame.to_owned(), |place| from_event(&place.path, frame))
            };
            let mut own = Accesses::default();
            for (role, reference) in step.references() {
                let frame = if role == Role::ElementTemplate { subject(1) + "[*]" } else { frame.to_owned() };
                verbs(step, role, reference)
                    .iter()
                    .for_each(|&verb| _ = self.note(&mut own, verb, reference, &frame));
            }
            if let Some(unnamed) = unnamed_edit(step, frame) {
                own.add(Verb::Edits, unnamed.clone());
                self.all.add(Verb::Edits, unnamed);
            }
            let accesses = own.lists().map(|(verb, list)| format!("{verb} {list}"));
            let notes: Vec<_> = accesses.chain(remarks(step).map(str::to_owned)).collect();
            self.line(&" ".repeat(lead.len() + 2), &notes.join("; "))?;
            let inner = if matches!(step.action, Action::ForEach) {
                subject(0).trim_end_matches('?').to_owned() + "[*]"
            } else {
                subject(0)
            };
            self.steps(&step.body, &number, &inner)?;
        }
        Ok(())
    }

    fn template(&mut self, spec: &Spec) -> io::Result<()> {
        let Some((template, written)) = self.plan.template.as_ref().zip(spec.template.as_ref()) else {
            return Ok(());
        };
        let kind = if template.template_type == TemplateType::Json { "JSON" } else { "text" };
        self.heading(true, "Template", &format!(", which replaces the payload by {kind}"))?;
        let text = match written {
            TemplateSpec::Written(text, _) => text.value.clone(),
            TemplateSpec::Structured(item) => item.to_literal().json().to_owned(),
        };
        text.lines().try_for_each(|line| self.line("  ", &printable(line)))?;
        let mut own = Accesses::default();
        template
            .references()
            .into_iter()
            .for_each(|reference| _ = self.note(&mut own, Verb::Reads, reference, "$.data"));
        ["$.data", "$.datacontenttype"]
            .into_iter()
            .for_each(|path| self.all.add(Verb::Writes, path.to_owned()));
        own.lists().try_for_each(|(verb, list)| self.line("    ", &format!("{verb} {list}")))
    }

    fn summary(mut self) -> io::Result<()> {
        let (settings, all) = (&self.plan.settings, std::mem::take(&mut self.all));
        self.heading(true, "Summary", "")?;
        self.line(
            "  input    ",
            if settings.reads_records { "bare records, as $.data" } else { "CloudEvents" },
        )?;
        all.lists().try_for_each(|(verb, list)| self.line(&format!("  {verb:9}"), &list))?;
        if let Some(step) = self.plan.all_steps().find(|step| step.command.needs_key) {
            self.line(
                "  key      ",
                &format!("needed by `{}`, from --key-file or CETR_KEY", step.command.name),
            )?;
        }
        if settings.is_strict {
            self.line("  strict   ", "a skip, a failure or an absent value rejects the event")?;
        }
        let threads = self.plan.sequential_step().map_or(
            "all cores, with the output in input order".to_owned(),
            |step| {
                format!(
                    "one, since `{}` on line {} must see the events in order",
                    step.command.name,
                    step.location.line()
                )
            },
        );
        self.line("  threads  ", &threads)
    }
}

/// What a step does beyond reading and writing.
fn remarks(step: &Step) -> impl Iterator<Item = &'static str> {
    let flow = match step.action {
        Action::ForEach => Some("on each element, runs what follows"),
        Action::WithinJson => Some("on the JSON in it, runs what follows"),
        Action::If(_) => Some("if that holds, runs what follows"),
        Action::Drop => Some("the event is not written"),
        Action::Explode => Some("the rest runs once for each element, as an event of its own"),
        Action::Script(ref script) if script.is_stateful() => {
            Some("keeps state, and sees the events in order")
        }
        Action::Call(..) | Action::Script(_) => None,
    };
    step.is_guarded.then_some("a failure rejects the event").into_iter().chain(flow)
}
