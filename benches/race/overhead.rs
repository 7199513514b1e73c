//! What throughput does not show: the time to start, peak memory, and the gain from a second thread.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::job::{Mode, Tool, best_times};
use crate::workload::Workload;
use crate::{Race, input, print_head};

type Report = fn(&Race, &[Workload]) -> Result<()>;

pub const ALL: [(&str, Report); 3] =
    [("overhead/start", start), ("overhead/memory", memory), ("overhead/threads", threads)];

fn named<'a>(workloads: &'a [Workload], names: &'a [&str]) -> impl Iterator<Item = &'a Workload> {
    workloads.iter().filter(|workload| names.contains(&&*workload.name))
}

fn print_tool_head(race: &Race, title: &str) {
    let peers = race.peers.iter().map(|peer| &*peer.name);
    print_head(&[title, "cetr"].into_iter().chain(peers).collect::<Vec<_>>(), 1);
}

fn start(race: &Race, workloads: &[Workload]) -> Result<()> {
    print_tool_head(race, "one event, start to exit, ms");
    for workload in named(workloads, &["core/star-edit", "core/order-compute"]) {
        let times =
            best_times(&race.jobs(workload)?, &workload.one_event()?, Mode::File, race.options.runs * 10)?;
        let cells: Vec<_> = times.iter().map(|seconds| format!("{:.2}", seconds * 1e3)).collect();
        println!("| {} | {} |", workload.name, cells.join(" | "));
    }
    Ok(())
}

fn memory(race: &Race, workloads: &[Workload]) -> Result<()> {
    if Tool::find(Path::new("time")).is_none() {
        println!("Not measured: it takes GNU time.");
        return Ok(());
    }
    let record = input::folder()?.join("memory");
    let wrapper = ["time", "--format=%M", "--output", &record.display().to_string()];
    print_tool_head(race, "peak resident memory, MB");
    for workload in named(workloads, &["core/star-edit", "core/webhook-edit", "shape/huge"]) {
        for mode in [Mode::File, Mode::Pipe] {
            let mut cells = Vec::new();
            for job in race.jobs(workload)? {
                job.under(&wrapper).time(&workload.input(race.options.size)?, mode)?;
                let kibibytes: f64 = fs::read_to_string(&record)?.trim().parse()?;
                cells.push(format!("{:.1}", kibibytes * 1024.0 / 1e6));
            }
            println!("| {}, {} | {} |", workload.name, mode.name(), cells.join(" | "));
        }
    }
    Ok(())
}

fn threads(race: &Race, workloads: &[Workload]) -> Result<()> {
    print_head(&["cetr on a file, MB/s", "1 thread", "2 threads", "gain"], 1);
    for workload in named(workloads, &["core/star-edit", "core/webhook-edit", "shape/tiny"]) {
        let (job, input) = (workload.for_cetr(&race.cetr)?, workload.input(race.options.size)?);
        let jobs = ["-j1", "-j2"].map(|threads| job.clone().with(&[threads]));
        let times = best_times(&jobs, &input, Mode::File, race.options.runs)?;
        let megabytes = input.metadata()?.len() as f64 / 1e6;
        let (one, two) = (megabytes / times[0], megabytes / times[1]);
        println!("| {} | {one:.0} | {two:.0} | {:.2}x |", workload.name, two / one);
    }
    Ok(())
}
