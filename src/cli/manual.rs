//! `cetr completions` and `cetr man`, both derived from the arguments.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::Status;
use super::arguments::Arguments;
use crate::commands;

const STATUSES: [(&str, &str); 3] = [
    ("0", "All is well, or stdout was closed."),
    ("1", "Input was rejected, a mask never matched, a fixture failed, or check has warnings."),
    ("2", "Bad usage, a bad spec, or an I/O error."),
];
const ENVIRONMENT: [(&str, &str); 3] = [
    ("CETR_KEY", "The key for hash and fake, unless --key-file is given."),
    ("NO_COLOR", "Turns colour off, unless --color is given."),
    ("COLUMNS", "The width to which reports are cut, where there is no terminal to ask."),
];

pub fn completions(shell: Shell, out: &mut dyn Write) -> Result<Status> {
    let names = PossibleValuesParser::new(commands::all().map(|command| command.name));
    let mut command = Arguments::command()
        .mut_subcommand("commands", |tool| tool.mut_arg("name", |name| name.value_parser(names)));
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "cetr", &mut script);
    out.write_all(&script)?;
    Ok(Status::Success)
}

/// One page that holds the subcommands too, since there is nothing to install others.
pub fn page(out: &mut dyn Write) -> Result<Status> {
    let mut command = Arguments::command();
    command.build();
    let man = Man::new(command.clone());
    for render in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
    ] {
        render(&man, out)?;
    }
    let mut page = Roff::new();
    for tool in command.get_subcommands() {
        page.control("SH", [&*format!("CETR {}", tool.get_name().to_uppercase())]);
        verbatim(&mut page, &tool.clone().term_width(76).render_help().to_string());
    }
    page.control("SH", ["EXAMPLES"]);
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    verbatim(&mut page, &textwrap::dedent(examples.trim_start_matches("Examples:\n")));
    for (title, entries) in [("EXIT STATUS", STATUSES), ("ENVIRONMENT", ENVIRONMENT)] {
        page.control("SH", [title]);
        for (name, meaning) in entries {
            page.control("TP", []).text([bold(name)]).text([roman(meaning)]);
        }
    }
    page.to_writer(out)?;
    Ok(Status::Success)
}

fn verbatim(page: &mut Roff, text: &str) {
    page.control("nf", []).text([roman(text.trim_end())]).control("fi", []);
}
