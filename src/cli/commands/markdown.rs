//! The reference as the page `docs/commands.md`.

use std::io::{self, Write};

use super::{illustration, meaning, remarks};
use crate::cli::terminal::wrap;
use crate::commands::{Command, FAMILIES};

const WIDTH: usize = 110;
const INTRODUCTION: &str = "\
<!-- Generated from the command table by `cetr commands --markdown`. -->

# Commands

A pipeline entry is a command's name and then its arguments: `[\"delete\", \"$.data.debug\"]`, or as Vanus takes it,
`{\"command\": [\"delete\", \"$.data.debug\"]}`. Names ignore letter case. In a usage line, `[x]` may be left out and
`x...` may repeat. [The language](language.md) defines paths, variables, conversions and outcomes.

Each example gives an entry, a payload that goes in, and what comes out; where attributes matter, whole events.
They hold under `--now 2000-01-01T00:00:00Z --seed 0`. `cetr commands NAME` shows the same in a terminal.
";

pub fn write(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{INTRODUCTION}\n| Family | Commands |\n|---|---|")?;
    for family in FAMILIES {
        let links: Vec<_> =
            family.commands.iter().map(|command| format!("[{0}](#{0})", command.name)).collect();
        writeln!(out, "| {} | {} |", family.title, links.join(", "))?;
    }
    for family in FAMILIES {
        writeln!(out, "\n## {}", family.title)?;
        family.commands.iter().try_for_each(|command| section(command, out))?;
    }
    Ok(())
}

fn section(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n### {}\n\n`{}`\n", command.name, command.usage())?;
    writeln!(out, "{}\n", wrap("", &format!("{} {}", command.description(), remarks(command)), WIDTH))?;
    for group in command.parameters.chunk_by(|a, b| meaning(a) == meaning(b)) {
        let names: Vec<_> = group.iter().map(|parameter| parameter.name).collect();
        writeln!(out, "- `{}`: {}", names.join("`, `"), meaning(&group[0]))?;
    }
    let examples: Vec<_> = command
        .examples
        .iter()
        .map(|example| illustration(command, example).collect::<Vec<_>>().join("\n"))
        .collect();
    let gap = if command.parameters.is_empty() { "" } else { "\n" };
    writeln!(out, "{gap}```text\n{}\n```", examples.join("\n\n"))
}
