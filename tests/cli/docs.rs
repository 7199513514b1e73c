//! Holds the manual to the binary and the source.
//!
//! In a `console` block, a command starts with `$ ` and goes on past each line that ends in `\` or `|`, or inside
//! quotes. The lines up to the next command are what it prints, on stdout and stderr together.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Page {
    file: PathBuf,
    text: String,
}

impl Page {
    fn read(file: impl AsRef<Path>) -> Self {
        let file = Path::new(ROOT).join(file);
        Self { text: fs::read_to_string(&file).unwrap(), file }
    }

    fn all() -> impl Iterator<Item = Self> {
        let manual = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
        let manual = manual.filter(|file| file.extension().is_some_and(|extension| extension == "md"));
        manual.chain(["README.md", "CHANGELOG.md", "examples/README.md"].map(PathBuf::from)).map(Self::read)
    }

    fn blocks(&self, language: &str) -> impl Iterator<Item = &str> {
        let fenced = self.text.split("\n```").skip(1).step_by(2);
        fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
    }

    fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("\n```").step_by(2).flat_map(str::lines)
    }

    /// The anchor that GitHub gives each heading.
    fn anchors(&self) -> impl Iterator<Item = String> {
        self.prose().filter(|line| line.starts_with('#')).map(|heading| {
            let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
            words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        })
    }
}

/// A folder that stands in for the checkout, so that no command can dirty that.
fn copy_of_examples() -> Sandbox {
    let sandbox = Sandbox::new();
    let files = walkdir::WalkDir::new(Path::new(ROOT).join("examples")).into_iter().map(Result::unwrap);
    for file in files.map(walkdir::DirEntry::into_path).filter(|file| file.is_file()) {
        sandbox.write(file.strip_prefix(ROOT).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    sandbox
}

fn shell(sandbox: &Sandbox, command: &str) -> String {
    let folder = Path::new(env!("CARGO_BIN_EXE_cetr")).parent().unwrap();
    let output = Command::new("bash")
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .current_dir(sandbox.path())
        .env_clear()
        .env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()))
        .envs([("NO_COLOR", "1"), ("COLUMNS", "80")])
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

/// The block as it would read if its commands were run now.
fn replay(sandbox: &Sandbox, block: &str) -> String {
    let (mut transcript, mut lines) = (String::new(), block.lines());
    while let Some(first) = lines.find_map(|line| line.strip_prefix("$ ")) {
        let mut command = first.to_owned();
        while command.ends_with(['\\', '|']) || shlex::split(&command).is_none() {
            command.extend(["\n", lines.next().expect("the rest of a command")]);
        }
        transcript.extend(["$ ", &command, "\n", &shell(sandbox, &command)]);
    }
    transcript
}

#[test]
fn each_console_block_prints_what_it_shows() {
    let timing = regex::Regex::new(r"in [\d.]+[nµm]?s\b.*").unwrap();
    let (mut count, mut stale) = (0, String::new());
    for page in Page::all() {
        let sandbox = copy_of_examples();
        for block in page.blocks("console") {
            let [shown, printed] = [format!("{block}\n"), replay(&sandbox, block)]
                .map(|transcript| timing.replace_all(&transcript, "in [time]").into_owned());
            if shown != printed {
                let diff = similar::TextDiff::from_lines(&shown, &printed);
                stale += &diff.unified_diff().header(&page.file.to_string_lossy(), "now").to_string();
            }
            count += 1;
        }
    }
    assert!(count > 0 && stale.is_empty(), "{stale}");
}

/// Commands in `sh` blocks need files or software that a test lacks. A last `--help` has them only parsed.
#[test]
fn cetr_takes_the_options_in_each_sh_block() {
    let (sandbox, mut count) = (Sandbox::new(), 0);
    let invocation = regex::Regex::new(r"(?m)(?:^cetr|\| cetr|^cargo run.* --) ([^|>\n]*)").unwrap();
    for page in Page::all() {
        for found in page.blocks("sh").flat_map(|block| invocation.captures_iter(block)) {
            let words = shlex::split(&found[1]).unwrap();
            let words: Vec<_> = words.iter().map(String::as_str).chain(["--help"]).collect();
            let run = sandbox.run(&words, "");
            assert_eq!(run.status, 0, "{}: {}\n{}", page.file.display(), &found[0], run.stderr);
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn each_relative_link_leads_somewhere() {
    let link = regex::Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let mut broken = Vec::new();
    for page in Page::all() {
        for found in page.prose().flat_map(|line| link.captures_iter(line)) {
            let target = match &found[1] {
                "" => page.file.clone(),
                relative => page.file.parent().unwrap().join(relative),
            };
            let has = |anchor: regex::Match| Page::read(&target).anchors().any(|own| own == anchor.as_str());
            if !(target.exists() && found.get(2).is_none_or(has)) {
                broken.push(format!("{}: {}", page.file.display(), &found[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_each_page() {
    let readme = Page::read("README.md").text;
    for page in Page::all().filter(|page| !page.file.ends_with("README.md")) {
        let name = page.file.strip_prefix(ROOT).unwrap().display();
        assert!(readme.contains(&format!("]({name})")), "README.md has no link to {name}");
    }
}

#[test]
fn each_equivalent_of_a_jq_filter_is_a_sound_pipeline() {
    let (page, entries) = (Page::read("docs/jq.md"), regex::Regex::new(r#"\| `(\[".*\])` \|"#).unwrap());
    let entries: Vec<_> = entries.captures_iter(&page.text).map(|found| found[1].to_owned()).collect();
    let spec = format!(r#"{{"pipeline": [{}]}}"#, entries.join(","));
    let run = Sandbox::new().run(&["check", "--in", "data", "-t", &spec], "");
    assert!(!entries.is_empty() && run.status == 0, "{}", run.stdout);
}

#[test]
fn the_worked_example_is_the_source_of_a_command() {
    let page = Page::read("docs/architecture.md");
    let example = page.blocks("rust").next().unwrap();
    let indented: String = example.lines().map(|line| format!("    {line}\n")).collect();
    assert!(include_str!("../../src/commands/text.rs").contains(&indented), "{example}");
}
