//! What the command line takes.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};

use super::{check, commands, explain, test, trace};
use crate::calendar::{Timestamp, parse_rfc3339};
use crate::plan::DEFAULT_MAX_EVENT_SIZE;
use crate::transform::Form;

const USAGE: &str = "cetr (-f SPEC | -t JSON) [OPTIONS] [FILE]...\n       cetr COMMAND [--help]";
const EXAMPLES: &str = r#"Examples:
  cetr -t '{"pipeline": [["delete", "$.data.debug"]]}' events.ndjson
  tail -f orders.log | cetr --in data -f mask.yaml
  cetr trace -f spec.yaml --event 1 --watch events.ndjson"#;
/// Clap's own layout, less the lines that would push it past one screen.
const HELP: &str = "{about}\n\n{usage-heading} {usage}\n\n{subcommands}\n\n{options}{after-help}";

/// Streams CloudEvents or bare JSON records through a transformer spec
#[derive(Debug, Parser)]
#[command(name = "cetr", version, arg_required_else_help = true, args_conflicts_with_subcommands = true)]
#[command(disable_help_subcommand = true, override_usage = USAGE, help_template = HELP, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub tool: Option<Tool>,
    #[command(flatten)]
    pub run: RunArguments,
}

#[derive(Debug, Subcommand)]
pub enum Tool {
    /// Find faults in specs, with no input
    Check(check::Arguments),
    /// Show what a spec reads and writes, and in what order
    Explain(explain::Arguments),
    /// Show what each step does to each event
    Trace(trace::Arguments),
    /// Run fixtures, or regenerate them with --update
    Test(test::Arguments),
    /// List the commands of a pipeline, or describe one
    Commands(commands::Arguments),
    /// Print the JSON Schema of specs, for editors
    Schema,
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Debug, Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub spec: SpecArguments,
    #[command(flatten)]
    pub plan: PlanArguments,
    #[command(flatten)]
    pub format: FormatArguments,
    /// Replace FILE, but only if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Save rejected input to FILE
    #[arg(long, value_name = "FILE")]
    pub rejects: Option<PathBuf>,
    /// Print counts for each step, and the speed
    #[arg(long)]
    pub stats: bool,
    /// Print no warnings
    #[arg(short, long)]
    pub quiet: bool,
    /// Use N threads [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Input files; none, or -, is stdin
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,
}

/// Where the spec comes from.
#[derive(Clone, Debug, Args)]
pub struct SpecArguments {
    /// The spec, as a JSON or YAML file
    #[arg(short, long, value_name = "SPEC", conflicts_with = "transformer")]
    pub file: Option<PathBuf>,
    /// The spec, as JSON
    #[arg(short, long, value_name = "JSON")]
    pub transformer: Option<String>,
}

/// All else that settles what a spec does.
#[derive(Clone, Debug, Args)]
pub struct PlanArguments {
    /// Filters to add to the spec's
    #[arg(long, value_name = "JSON")]
    pub filters: Vec<String>,
    /// Set a variable to a string
    #[arg(long, num_args = 2, value_names = ["NAME", "TEXT"], allow_hyphen_values = true)]
    pub arg: Vec<String>,
    /// Set a variable to a JSON value
    #[arg(long, num_args = 2, value_names = ["NAME", "JSON"], allow_hyphen_values = true)]
    pub argjson: Vec<String>,
    /// Read events, or bare records as $.data
    #[arg(
        long = "in",
        value_name = "event|data",
        default_value = "event",
        hide_default_value = true,
        hide_possible_values = true
    )]
    pub input: InputForm,
    /// Make errors of warnings, skips and failures
    #[arg(long)]
    pub strict: bool,
    /// The key for hash and fake [default: $CETR_KEY]
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Pin the time that `now` gives
    #[arg(long, value_name = "RFC3339", value_parser = parse_rfc3339)]
    pub now: Option<Timestamp>,
    /// Pin the sequence that `uuid` gives
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Reject larger events [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, default_value_t = DEFAULT_MAX_EVENT_SIZE, hide_default_value = true)]
    pub max_event_size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum InputForm {
    /// CloudEvents, alone or in batches
    Event,
    /// Bare records, such as Kafka messages
    Data,
}

/// How a tool reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Notation {
    #[default]
    Text,
    Json,
}

/// How results are written.
#[derive(Clone, Debug, Args)]
pub struct FormatArguments {
    /// Write events, payloads or one array
    #[arg(long, value_name = "event|data|batch", hide_possible_values = true)]
    pub out: Option<Form>,
    /// Write string payloads without quotes
    #[arg(short, long = "raw-output")]
    pub raw: bool,
    /// Indent by two spaces
    #[arg(short, long)]
    pub pretty: bool,
    /// Sort the members of objects
    #[arg(short = 'S', long)]
    pub sort_keys: bool,
    /// Colour always, never, or on a terminal (auto)
    #[arg(short = 'C', long, value_name = "WHEN", default_value_t, default_missing_value = "always")]
    #[arg(num_args = 0..=1, require_equals = true, hide_default_value = true, hide_possible_values = true)]
    pub color: ColorChoice,
    /// Reject what the CloudEvents SDK would refuse
    #[arg(long)]
    pub validate: bool,
}

/// Joins `--color never` into one word. Clap cannot take that as well as `--color FILE`, where the flag is bare.
pub fn attach_color(words: impl IntoIterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let is_choice = |word: &OsString| word.to_str().is_some_and(|word| word.parse::<ColorChoice>().is_ok());
    let mut words = words.into_iter().peekable();
    std::iter::from_fn(move || {
        let mut word = words.next()?;
        if let Some(choice) = words.next_if(|next| word == "--color" && is_choice(next)) {
            word.extend(["=".into(), choice]);
        }
        Some(word)
    })
}

fn parse_size(text: &str) -> anyhow::Result<usize> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text)?;
    anyhow::ensure!(bytes > 0, "it must be above 0");
    Ok(usize::try_from(bytes)?)
}
