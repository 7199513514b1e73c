//! The command table. Each command is declared once, in the file of its family, and everything else about
//! it follows from that: argument checks, the reference page, the schema and the tests of its examples.

#[macro_use]
mod declare;

mod argument;
mod arrays;
mod body;
mod choices;
mod conversions;
mod flow;
mod masks;
mod math;
mod objects;
mod operand;
mod outcome;
mod places;
mod prepared;
mod scrub;
mod slices;
mod text;
mod times;

pub use argument::Arity;
pub use body::Ambient;
pub use choices::Relation;
pub use operand::{Operand, Slot, Source};
pub use outcome::{Cause, Failure, Outcome, Setback};
pub use prepared::{Preparation, Prepare, Prepared};

use crate::binding::Scope;
use crate::json::{Document, Value};

/// Commands that belong together, under the heading that the reference gives them.
#[derive(Debug)]
pub struct Family {
    pub title: &'static str,
    pub commands: &'static [Command],
}

pub static FAMILIES: &[Family] = &[
    places::FAMILY,
    text::FAMILY,
    slices::FAMILY,
    math::FAMILY,
    choices::FAMILY,
    times::FAMILY,
    arrays::FAMILY,
    objects::FAMILY,
    conversions::FAMILY,
    flow::FAMILY,
    masks::FAMILY,
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    FAMILIES.iter().flat_map(|family| family.commands)
}

/// The command of that name or alias, in any letter case.
pub fn find(name: &str) -> Option<&'static Command> {
    all().find(|command| command.names().any(|known| known.eq_ignore_ascii_case(name)))
}

#[derive(Debug)]
pub struct Command {
    pub name: &'static str,
    pub alias: Option<&'static str>,
    pub class: Class,
    pub parameters: &'static [Parameter],
    pub examples: &'static [Example],
    pub body: Body,
    /// Whether the arguments past the required ones come two at a time.
    pub takes_pairs: bool,
    pub needs_key: bool,
    /// Whether it gives another value each time that it runs.
    pub is_random: bool,
    documentation: &'static str,
}

/// Which rules a command follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// The broker has it. A null that a path finds is absent.
    Vanus,
    /// Only cetr has it. Null is a value like any other.
    Further,
    /// As `Further`, but if it fails the event is rejected.
    Guarded,
    /// As `Guarded`, and its path cannot be slipped past.
    Mask,
}

/// Runs a command on arguments that have been read, and gives the value to write, if it writes one.
pub type Function = fn(&mut Scope<'_>, &mut Ambient, &mut [Slot<'_>]) -> Result<Value, Setback>;

#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// It reads nothing but its arguments.
    Pure(Function),
    /// It reads or edits the event for itself.
    Act(Function),
    /// It is a node of the plan, because it steers other commands or the event's fate.
    Flow(Flow),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    ForEach,
    WithinJson,
    If,
    Drop,
    Explode,
    Script,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub role: Role,
    pub arity: Arity,
    /// The JSON of the constant that stands in when the argument is left out.
    pub default: Option<&'static str>,
    /// How to turn its argument into a regex, a zone or the like, if it needs that.
    pub preparation: Option<Preparation>,
    /// Whether a constant can be converted to its type.
    pub check: fn(&Document, Value) -> Result<(), Cause>,
}

impl Parameter {
    const fn or(self, default: &'static str) -> Self {
        Self { arity: Arity::Optional, default: Some(default), ..self }
    }
}

/// What a parameter takes, and what the plan does with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A path, a variable or a constant, which is read.
    Value,
    /// As `Value`, but it only steers the result and is no part of it.
    Test,
    /// A path that is read.
    Source,
    /// As `Source`, but it reads as `""` where it is absent.
    MaybeSource,
    /// A path whose every match is replaced by the command's result for it.
    Edit,
    /// As `Edit`, but an optional attribute need not be present.
    Replace,
    /// A path to which the result is written.
    Target,
    /// As `Target`, but the place must be absent or null.
    New,
    /// A path that is read, and that the command then removes.
    Take,
    /// A path that the command removes.
    Remove,
    /// A path under `$.data` whose matches the command works on.
    Select,
    /// A new place that the command writes for itself.
    Destination,
    /// A path whose last name the command extends.
    Prefix,
    /// A template, which is rendered.
    Template,
    /// Text with `<@...>` placeholders, which the command renders.
    ElementTemplate,
    /// `[left, op, right]`, or `[path, test]`.
    Condition,
    /// A command to run inside this one.
    Command,
}

impl Role {
    pub fn takes_path(self) -> bool {
        !matches!(
            self,
            Self::Value
                | Self::Test
                | Self::Template
                | Self::ElementTemplate
                | Self::Condition
                | Self::Command
        )
    }

    /// Whether the command changes what the path names.
    pub fn writes(self) -> bool {
        self.takes_path() && !matches!(self, Self::Source | Self::MaybeSource)
    }

    pub fn creates(self) -> bool {
        matches!(self, Self::Target | Self::New | Self::Destination | Self::Prefix)
    }
}

/// A use of a command, which the tests run. All of its parts are JSON.
#[derive(Debug)]
pub struct Example {
    /// The arguments, without brackets.
    pub arguments: &'static str,
    /// Whether the input and outputs are whole events, not payloads.
    pub is_event: bool,
    pub input: &'static str,
    pub outputs: &'static [&'static str],
}

impl Command {
    /// The fields that a declaration leaves out.
    const PLAIN: Self = Self {
        name: "",
        alias: None,
        class: Class::Further,
        parameters: &[],
        examples: &[],
        body: Body::Flow(Flow::Drop),
        takes_pairs: false,
        needs_key: false,
        is_random: false,
        documentation: "",
    };

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.alias)
    }

    /// All that the declaration says about the command, as one paragraph of Markdown.
    pub fn description(&self) -> &'static str {
        self.documentation.trim()
    }

    /// The first sentence of the description.
    pub fn summary(&self) -> &'static str {
        let description = self.description();
        description.find(". ").map_or(description, |end| &description[..=end])
    }

    /// The name and parameters, as in `round path [digits]`.
    pub fn usage(&self) -> String {
        let words = self.parameters.iter().map(|parameter| match parameter.arity {
            Arity::One => format!(" {}", parameter.name),
            Arity::Optional => format!(" [{}]", parameter.name),
            Arity::Many => format!(" {}...", parameter.name),
        });
        let usage = format!("{}{}", self.name, words.collect::<String>());
        if self.takes_pairs { usage.replace("] [", " ") } else { usage }
    }

    /// The fewest and the most arguments that it takes.
    pub fn argument_range(&self) -> (usize, Option<usize>) {
        let count = |arity| self.parameters.iter().filter(|parameter| parameter.arity == arity).count();
        let many = count(Arity::Many) * if self.takes_pairs { 2 } else { 1 };
        (count(Arity::One) + many, (many == 0).then_some(self.parameters.len()))
    }

    pub fn takes(&self, arguments: usize) -> bool {
        let (fewest, most) = self.argument_range();
        (fewest..=most.unwrap_or(usize::MAX)).contains(&arguments)
            && (!self.takes_pairs || (arguments - fewest).is_multiple_of(2))
    }

    /// The parameter of each argument in turn, where the last may repeat without end.
    pub fn parameter_sequence(&self) -> impl Iterator<Item = &'static Parameter> {
        let repeated = self.parameters.last().filter(|last| last.arity == Arity::Many);
        self.parameters.iter().chain(repeated.into_iter().cycle())
    }
}
