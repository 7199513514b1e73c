//! Races cetr against qj, jaq and jq, and prints the results as Markdown.

mod agreement;
mod events;
mod input;
mod job;
mod overhead;
mod throughput;
mod workload;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::job::{Job, Mode, Tool};

/// Races cetr against qj, jaq and jq. Run it as `cargo bench --bench race -- [OPTIONS] [FILTER]...`
#[derive(Parser)]
struct Options {
    /// Run only the names that hold one of these, such as core/, shape/, family/, command/ or overhead/
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Race this binary, not the one that cargo built
    #[arg(long, value_name = "PATH")]
    cetr: Option<PathBuf>,
    /// Megabytes of input for each workload
    #[arg(long, value_name = "MB", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    size: u32,
    /// Keep the best of this many runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How the input arrives
    #[arg(long, value_delimiter = ',', default_value = "file,pipe,core")]
    modes: Vec<Mode>,
    /// Programs that take jq's command line; with no value, none
    #[arg(long, value_delimiter = ',', num_args = 0..=1, default_value = "qj,jaq,jq")]
    peers: Vec<PathBuf>,
    /// Time nothing: write the input, and print each tool's command line, for a profiler
    #[arg(long)]
    show: bool,
    /// Passed by `cargo bench`, and not by `cargo test --all-targets`
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

/// The programs in the race, and its rules.
struct Race {
    cetr: Tool,
    peers: Vec<Tool>,
    options: Options,
}

fn main() -> Result<()> {
    let mut options = Options::parse();
    if !options.bench && options.cetr.is_none() {
        eprintln!("nothing to do: run `cargo bench`, or name a binary with --cetr");
        return Ok(());
    }
    let all = workload::all()?;
    let workloads: Vec<_> = all.iter().filter(|workload| options.selects(&workload.name)).collect();
    let overheads: Vec<_> = overhead::ALL.iter().filter(|(name, _)| options.selects(name)).collect();
    ensure!(!workloads.is_empty() || !overheads.is_empty(), "no name holds any of {:?}", options.filters);

    options.modes.retain(|mode| mode.is_available());
    let path = options.cetr.clone().unwrap_or_else(|| env!("CARGO_BIN_EXE_cetr").into());
    let cetr = Tool::find(&path).with_context(|| format!("cannot run {}", path.display()))?;
    let peers = options.peers.iter().filter_map(|path| Tool::find(path)).collect();
    let race = Race { cetr, peers, options };

    if race.options.show {
        return workloads.iter().try_for_each(|workload| race.show(workload));
    }
    race.describe()?;
    let outcome = throughput::report(&race, &workloads);
    for (name, report) in overheads {
        println!("\n### {name}\n");
        report(&race, &all)?;
    }
    outcome
}

impl Race {
    fn show(&self, workload: &workload::Workload) -> Result<()> {
        let input = workload.input(self.options.size)?;
        println!("# {}", workload.name);
        for job in self.jobs(workload)? {
            println!("{}", job.command_line(&input)?);
        }
        Ok(())
    }

    /// cetr's job, then each peer's.
    fn jobs(&self, workload: &workload::Workload) -> Result<Vec<Job>> {
        let peers = self.peers.iter().filter_map(|peer| workload.for_peer(peer));
        Ok([workload.for_cetr(&self.cetr)?].into_iter().chain(peers).collect())
    }

    fn describe(&self) -> Result<()> {
        let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = cpuinfo.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let cpu = model.map_or(std::env::consts::ARCH, |(_, name)| name);
        let cores = std::thread::available_parallelism()?;
        let versions: Vec<_> =
            [&self.cetr].into_iter().chain(&self.peers).map(|tool| &*tool.version).collect();
        let Options { size, runs, .. } = self.options;
        println!("{}. {cpu}, {cores} cores. {size} MB of input, best of {runs}.", versions.join(", "));
        Ok(())
    }
}

/// Prints the head of a Markdown table: `labels` columns of text, then columns of figures.
fn print_head(titles: &[&str], labels: usize) {
    println!("| {} |", titles.join(" | "));
    println!("|{}{}", "---|".repeat(labels), "--:|".repeat(titles.len() - labels));
}
