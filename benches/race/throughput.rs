//! The main table: megabytes of input a second, for each workload, mode and tool.

use anyhow::{Context, Result, ensure};

use crate::job::{Job, Mode, best_times};
use crate::workload::Workload;
use crate::{Race, agreement, print_head};

/// A peer that takes this many times as long as the fastest cannot set the lead, and runs only once.
const OUT_OF_THE_RACE: f64 = 2.0;

pub fn report(race: &Race, workloads: &[&Workload]) -> Result<()> {
    if workloads.is_empty() {
        return Ok(());
    }
    println!("\nMB of input a second. The lead is cetr's over the fastest peer.\n");
    let peers = race.peers.iter().map(|peer| &*peer.name);
    print_head(
        &["workload", "mode", "cat", "cetr"].into_iter().chain(peers).chain(["lead"]).collect::<Vec<_>>(),
        2,
    );
    let mut failures = 0;
    for workload in workloads {
        if let Err(error) = print_rows(race, workload) {
            eprintln!("{}: {error:#}", workload.name);
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} of {} workloads could not be timed", workloads.len());
    Ok(())
}

fn print_rows(race: &Race, workload: &Workload) -> Result<()> {
    let mut peers = race.jobs(workload)?;
    let cetr = peers.remove(0);
    let expected = agreement::values(&cetr, workload).context("cetr")?;
    peers.retain(|peer| {
        agreement::check(peer, workload, &expected)
            .inspect_err(|error| eprintln!("{}: {} is left out: {error:#}", workload.name, peer.name))
            .is_ok()
    });
    let jobs = [vec![Job::cat(workload.sink), cetr], peers].concat();
    race.options.modes.iter().try_for_each(|&mode| print_row(race, workload, &jobs, mode))
}

/// `jobs` holds cat's, cetr's, then the peers'.
fn print_row(race: &Race, workload: &Workload, jobs: &[Job], mode: Mode) -> Result<()> {
    let input = workload.input(race.options.size)?;
    let fastest_peer = |times: &[f64]| times[2..].iter().copied().reduce(f64::min);
    let mut times = best_times(jobs, &input, mode, 1)?;
    let cutoff = fastest_peer(&times).unwrap_or_default() * OUT_OF_THE_RACE;
    for _ in 1..race.options.runs {
        for (index, job) in jobs.iter().enumerate() {
            if index < 2 || times[index] < cutoff {
                times[index] = times[index].min(job.time(&input, mode)?);
            }
        }
    }

    let megabytes = input.metadata()?.len() as f64 / 1e6;
    let speed = |name: &str| match jobs.iter().position(|job| job.name == name) {
        Some(index) => format!("{:5.0}", megabytes / times[index]),
        None => "    -".into(),
    };
    let names = ["cat", "cetr"].into_iter().chain(race.peers.iter().map(|peer| &*peer.name));
    let speeds = names.map(speed).collect::<Vec<_>>().join(" | ");
    let lead = fastest_peer(&times).map_or("-".into(), |peer| format!("{:.1}x", peer / times[1]));
    println!("| {:26} | {} | {speeds} | {lead:>5} |", workload.name, mode.name());
    Ok(())
}
