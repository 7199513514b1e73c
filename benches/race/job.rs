//! Runs a program on an input, and times it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Deserialize;

use crate::input;

/// A program that was found and answers `--version`.
pub struct Tool {
    pub name: String,
    pub path: PathBuf,
    pub version: String,
}

impl Tool {
    pub fn find(path: &Path) -> Option<Self> {
        let output = Command::new(path).arg("--version").output().ok().filter(|out| out.status.success())?;
        let version = String::from_utf8_lossy(&output.stdout).lines().next()?.to_owned();
        Some(Self { name: path.file_name()?.display().to_string(), path: path.into(), version })
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    /// A file argument, on all cores
    File,
    /// From `cat`, on all cores
    Pipe,
    /// A file argument, held to one core by `taskset`
    Core,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Pipe => "pipe",
            Self::Core => "core",
        }
    }

    pub fn is_available(self) -> bool {
        self != Self::Core || Tool::find(Path::new("taskset")).is_some()
    }
}

/// Where the output of a timed run goes.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sink {
    #[default]
    Null,
    Pipe,
    File,
}

/// A command line that lacks only its input.
#[derive(Clone)]
pub struct Job {
    pub name: String,
    words: Vec<String>,
    sink: Sink,
}

impl Job {
    pub fn new(name: &str, program: &Path, sink: Sink) -> Self {
        Self { name: name.into(), words: vec![program.display().to_string()], sink }
    }

    /// The ceiling: a program that only moves the bytes.
    pub fn cat(sink: Sink) -> Self {
        Self::new("cat", Path::new("cat"), sink)
    }

    pub fn with(mut self, arguments: &[impl AsRef<str>]) -> Self {
        self.words.extend(arguments.iter().map(|word| word.as_ref().to_owned()));
        self
    }

    /// The same job, as the arguments of another command.
    pub fn under(mut self, wrapper: &[&str]) -> Self {
        self.words.splice(..0, wrapper.iter().map(|&word| word.to_owned()));
        self
    }

    pub fn command_line(&self, input: &Path) -> Result<String> {
        let input = input.display().to_string();
        Ok(shlex::try_join(self.words.iter().chain([&input]).map(String::as_str))?)
    }

    pub fn output(&self, input: &Path) -> Result<Vec<u8>> {
        let output = self.command().arg(input).output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", complaint.lines().next().unwrap_or("it failed in silence"));
        Ok(output.stdout)
    }

    /// Seconds from the start of the first process to the end of the last.
    pub fn time(&self, input: &Path, mode: Mode) -> Result<f64> {
        let mut command = match mode {
            Mode::Core => self.clone().under(&["taskset", "-c", "0"]).command(),
            Mode::File | Mode::Pipe => self.command(),
        };
        command.stderr(Stdio::null()).stdout(match self.sink {
            Sink::Null => Stdio::null(),
            Sink::Pipe => Stdio::piped(),
            Sink::File => File::create(input::folder()?.join("output"))?.into(),
        });

        let start = Instant::now();
        let mut children: Vec<Child> = Vec::new();
        if mode == Mode::Pipe {
            let mut source = Command::new("cat").arg(input).stdout(Stdio::piped()).spawn()?;
            command.stdin(source.stdout.take().context("cat has no stdout")?);
            children.push(source);
        } else {
            command.arg(input);
        }
        let mut child = command.spawn()?;
        // It holds the reading end of the pipe, which would keep `cat` waiting on a job that has died.
        drop(command);
        if let Some(output) = child.stdout.take() {
            children.push(Command::new("cat").stdin(output).stdout(Stdio::null()).spawn()?);
        }
        let status = child.wait()?;
        for mut child in children {
            child.wait()?;
        }
        ensure!(status.success(), "{} ended with {status}", self.name);
        Ok(start.elapsed().as_secs_f64())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::null());
        command
    }
}

/// The best time of each job. They take turns, so that a busy spell on the machine costs all alike.
pub fn best_times(jobs: &[Job], input: &Path, mode: Mode, runs: u32) -> Result<Vec<f64>> {
    let mut best = vec![f64::INFINITY; jobs.len()];
    for _ in 0..runs {
        for (job, best) in jobs.iter().zip(&mut best) {
            *best = best.min(job.time(input, mode)?);
        }
    }
    Ok(best)
}
