//! Runs each file under `tests/cases`, and pins its commands' status, stdout and stderr in a snapshot beside it.
//!
//! A case is a series of blocks, each of which runs to the start of the next:
//!
//! - `# comment`
//! - `--- NAME`, and then the contents of a file to write
//! - `$ [VARIABLE=value] cetr ARGUMENTS`, and then its stdin
//! - `$ cat NAME`, to pin a file that a command wrote

use std::fmt::Write;

use crate::sandbox::{Sandbox, finish};

#[test]
fn cases() {
    insta::glob!("../cases", "**/*.case", |file| {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(file.parent().unwrap());
        settings.remove_snapshot_suffix();
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.add_filter(r"in [\d.]+[nµm]?s\b.*", "in [time]");
        let name = file.file_stem().unwrap().to_str().unwrap();
        settings.bind(|| insta::assert_snapshot!(name, transcript(&std::fs::read_to_string(file).unwrap())));
    });
}

fn transcript(case: &str) -> String {
    let (sandbox, mut transcript, mut lines) = (Sandbox::new(), String::new(), case.lines().peekable());
    let starts_block = |line: &&str| ["# ", "--- ", "$ "].iter().any(|start| line.starts_with(start));
    while let Some(head) = lines.next() {
        let body: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !starts_block(line))).collect();
        let body: String = body.join("\n").trim_end().lines().map(|line| format!("{line}\n")).collect();
        if let Some(name) = head.strip_prefix("--- ") {
            sandbox.write(name, body);
        } else if let Some(name) = head.strip_prefix("$ cat ") {
            writeln!(transcript, "{head}\n{}", sandbox.read(name).unwrap_or("(no such file)\n".to_owned()))
                .unwrap();
        } else if let Some(line) = head.strip_prefix("$ ") {
            let words = shlex::split(line).expect("a command line with balanced quotes");
            let program =
                words.iter().position(|word| word == "cetr").expect("a command line that runs cetr");
            let variables = words[..program].iter().map(|word| word.split_once('=').unwrap());
            let run = finish(sandbox.command().envs(variables).args(&words[program + 1..]), body.as_bytes());
            let stdin: String = body.lines().map(|line| format!("< {line}\n")).collect();
            let stderr: String =
                run.stderr.lines().map(|line| format!("{}\n", format!("! {line}").trim_end())).collect();
            writeln!(transcript, "{head}\n{stdin}{}{stderr}[status {}]\n", run.stdout, run.status).unwrap();
        } else {
            writeln!(transcript, "{head}").unwrap();
        }
    }
    transcript
}
