//! Holds each example in the command table to what it says.

use clap::Parser;

use super::{EXAMPLE_KEY, compact, entry};
use crate::cli::job::{self, Job};
use crate::cli::messages::Messages;
use crate::cli::progress::Progress;
use crate::cli::{Arguments, load, test};
use crate::commands::{self, Command, Example};
use crate::stream::Origin;

#[test]
fn every_example_gives_its_outputs() {
    let key = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&key, EXAMPLE_KEY).unwrap();
    let (mut promised, mut given) = (String::new(), String::new());
    for command in commands::all() {
        for example in command.examples {
            let outputs: String = example.outputs.iter().map(|output| compact(output) + "\n").collect();
            let printed = run(command, example, key.path().to_str().unwrap());
            if printed != outputs {
                promised += &format!("{}\n{outputs}", entry(command, example));
                given += &format!("{}\n{printed}", entry(command, example));
            }
        }
    }
    assert!(promised == given, "the table says:\n{promised}\nbut the commands give:\n{given}");
}

/// The output, and then any messages.
fn run(command: &Command, example: &Example, key_file: &str) -> String {
    let spec = format!(r#"{{"pipeline": [{}]}}"#, entry(command, example));
    let form = if example.is_event { "event" } else { "data" };
    let mut arguments =
        Arguments::parse_from(["cetr", "-t", &spec, "--in", form, "--key-file", key_file]).run;
    test::pin(&mut arguments.plan);
    let (mut out, mut messages) = (Vec::new(), Vec::new());
    if let Some(plan) = load::plan(&arguments.spec, &arguments.plan, false, &mut messages).unwrap() {
        let input = Origin::Memory { name: "input".into(), pieces: vec![example.input.into()] };
        Job { plan: &plan, output: job::output(&arguments.format, &arguments.plan), threads: None }
            .run(&[input], &mut out, None, Messages::new(&plan, &mut messages, false, Progress::default()))
            .unwrap();
    }
    String::from_utf8([out, messages].concat()).unwrap()
}
