//! Reads the tables of workloads, and words each workload for each tool.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::events::Events;
use crate::input::{self, Layout};
use crate::job::{Job, Sink, Tool};

const GROUPS: [(&str, &str); 4] = [
    ("core", include_str!("workloads/core.toml")),
    ("shape", include_str!("workloads/shape.toml")),
    ("family", include_str!("workloads/family.toml")),
    ("command", include_str!("workloads/command.toml")),
];

/// One job, written for cetr and for jq.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workload {
    #[serde(skip)]
    pub name: String,
    events: Events,
    #[serde(default)]
    layout: Layout,
    #[serde(default)]
    pub sink: Sink,
    /// A whole spec, or the commands of its pipeline with commas between.
    spec: String,
    #[serde(default)]
    args: Vec<String>,
    /// None where jq has no equal.
    jq: Option<String>,
    /// Options that mean the same to cetr and to jq.
    #[serde(default)]
    shared_args: Vec<String>,
    /// jq indents unless told not to.
    #[serde(default)]
    pretty: bool,
    /// A JSON pointer to a string that is new in each run.
    pub varies: Option<String>,
}

pub fn all() -> Result<Vec<Workload>> {
    let mut workloads = Vec::new();
    for (group, text) in GROUPS {
        let table: toml::Table = toml::from_str(text)?;
        for (name, entry) in &table {
            let name = format!("{group}/{name}");
            let entry =
                inherit(entry, &table).with_context(|| format!("{name} is like nothing in its file"))?;
            workloads.push(Workload { name: name.clone(), ..entry.try_into().context(name)? });
        }
    }
    Ok(workloads)
}

/// An entry with `like = "other"` takes from that one the fields that it lacks.
fn inherit(entry: &toml::Value, table: &toml::Table) -> Option<toml::Table> {
    let mut own = entry.as_table()?.clone();
    let Some(other) = own.remove("like") else { return Some(own) };
    let mut fields = inherit(table.get(other.as_str()?)?, table)?;
    fields.extend(own);
    Some(fields)
}

impl Workload {
    pub fn input(&self, megabytes: u32) -> Result<PathBuf> {
        input::file(self.events, self.layout, megabytes as usize * 1_000_000)
    }

    /// Enough input to compare outputs on.
    pub fn sample(&self) -> Result<PathBuf> {
        input::file(self.events, self.layout, 400_000)
    }

    pub fn one_event(&self) -> Result<PathBuf> {
        input::file(self.events, self.layout, 1)
    }

    pub fn for_cetr(&self, cetr: &Tool) -> Result<Job> {
        let key = input::folder()?.join("key");
        fs::write(&key, "a key for the benchmark, and no secret")?;
        let is_whole = self.spec.starts_with('{');
        let spec = if is_whole { self.spec.clone() } else { format!(r#"{{"pipeline": [{}]}}"#, self.spec) };
        let job = Job::new("cetr", &cetr.path, self.sink)
            .with(&["-t", &spec.replace('\n', " "), "--key-file", &key.display().to_string()])
            .with(&self.args)
            .with(&self.shared_args);
        Ok(if self.pretty { job.with(&["-p"]) } else { job })
    }

    pub fn for_peer(&self, peer: &Tool) -> Option<Job> {
        let program = self.jq.as_ref()?.replace('\n', " ");
        let program = if self.layout.has_arrays() { format!(".[] | {program}") } else { program };
        let job = Job::new(&peer.name, &peer.path, self.sink).with(&self.shared_args);
        Some(if self.pretty { job } else { job.with(&["-c"]) }.with(&[program]))
    }
}
