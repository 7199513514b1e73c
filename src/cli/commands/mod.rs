//! `cetr commands`: the command reference, drawn from the table.

mod markdown;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use anyhow::{Result, bail};

use super::Status;
use super::terminal::{self, HEADING, wrap};
use crate::commands::{self, Class, Command, Example, FAMILIES, Parameter, Role};
use crate::diagnostic::closest;
use crate::json::{Literal, printable};

/// The key under which the examples of `hash` and `fake` hold.
const EXAMPLE_KEY: &str = "example";

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The command to describe, with examples
    name: Option<String>,
    /// Write the whole reference as Markdown
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<Status> {
    match &arguments.name {
        Some(name) => describe(find(name)?, terminal::width().min(100), out)?,
        None if arguments.markdown => markdown::write(out)?,
        None => list(terminal::width(), out)?,
    }
    Ok(Status::Success)
}

fn find(name: &str) -> Result<&'static Command> {
    if let Some(command) = commands::find(name) {
        return Ok(command);
    }
    let names = || commands::all().flat_map(Command::names);
    let mut similar: Vec<_> = names().filter(|known| known.contains(&name.to_lowercase())).collect();
    similar.extend(closest(name, names()).filter(|_| similar.is_empty()));
    match similar.len() {
        1..=8 => bail!("unknown command `{}`; did you mean `{}`?", printable(name), similar.join("`, `")),
        _ => bail!("unknown command `{}`; `cetr commands` lists them all", printable(name)),
    }
}

fn list(width: usize, out: &mut dyn Write) -> io::Result<()> {
    const NAME_WIDTH: usize = 22;
    for family in FAMILIES {
        writeln!(out, "{HEADING}{}{HEADING:#}", family.title)?;
        for command in family.commands {
            let mut name =
                format!("{}{}", command.name, if command.class == Class::Vanus { "" } else { " +" });
            if name.len() > NAME_WIDTH {
                writeln!(out, "  {}", std::mem::take(&mut name))?;
            }
            writeln!(out, "{}", wrap(&format!("  {name:NAME_WIDTH$} "), command.summary(), width))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "+ marks what Vanus lacks. `cetr commands NAME` gives arguments and examples.")
}

fn describe(command: &Command, width: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADING}{}{HEADING:#}\n", command.usage())?;
    writeln!(out, "{}\n", wrap("  ", command.description(), width))?;
    let longest = command.parameters.iter().map(|parameter| parameter.name.len()).max().unwrap_or(0);
    for parameter in command.parameters {
        writeln!(out, "{}", wrap(&format!("  {:longest$}  ", parameter.name), meaning(parameter), width))?;
    }
    let gap = if command.parameters.is_empty() { "" } else { "\n" };
    writeln!(out, "{gap}{}", wrap("  ", &remarks(command), width))?;
    for example in command.examples {
        writeln!(out, "\n{HEADING}Example{HEADING:#}")?;
        illustration(command, example).try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    Ok(())
}

/// What a parameter takes.
pub fn meaning(parameter: &Parameter) -> &'static str {
    match parameter.role {
        Role::Value if parameter.name == "script" => "a file's name, or `{\"source\": \"...\"}`",
        Role::Value | Role::Test => "a path, a variable or a constant",
        Role::Source => "a path to read",
        Role::MaybeSource => "a path to read, which may be absent",
        Role::Edit | Role::Replace => "a path whose matches are edited in place",
        Role::Target => "a path to write",
        Role::New | Role::Destination => "a path to write, which must be absent or null",
        Role::Take => "a path to read and remove",
        Role::Remove => "a path whose matches are removed",
        Role::Select => "a path under `$.data`",
        Role::Prefix => "a path that ends in a name",
        Role::Template => "a template",
        Role::ElementTemplate => "text with `<@>` placeholders",
        Role::Condition => "`[left, op, right]` or `[path, test]`",
        Role::Command => "a command",
    }
}

/// What the table knows of a command beyond its description, as sentences.
fn remarks(command: &Command) -> String {
    let class = match command.class {
        Class::Vanus => "Vanus has it too.",
        Class::Further => "Vanus lacks it.",
        Class::Guarded => "Vanus lacks it. If it fails, the event is rejected.",
        Class::Mask => "Vanus lacks it. It is a mask: if it fails, the event is rejected.",
    };
    let alias = command.alias.map(|alias| format!(" It is also named `{alias}`."));
    let key = command.needs_key.then(|| format!(" It needs a key; here that is `{EXAMPLE_KEY}`."));
    [Some(class.to_owned()), alias, key].into_iter().flatten().collect()
}

/// The pipeline entry of an example.
pub fn entry(command: &Command, example: &Example) -> String {
    let separator = if example.arguments.is_empty() { "" } else { "," };
    compact(&format!("[\"{}\"{separator}{}]", command.name, example.arguments))
}

fn illustration(command: &Command, example: &Example) -> impl Iterator<Item = String> {
    let kind = if example.is_event { " on a whole event" } else { "" };
    let outputs = example.outputs.iter().map(|output| format!("out {}", compact(output)));
    let nothing = example.outputs.is_empty().then(|| "out (nothing)".to_owned());
    [entry(command, example) + kind, format!("in  {}", compact(example.input))]
        .into_iter()
        .chain(outputs)
        .chain(nothing)
}

fn compact(json: &str) -> String {
    Literal::parse(json).as_ref().map_or(json, Literal::json).to_owned()
}
