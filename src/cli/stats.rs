//! The table that `--stats` prints.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::DecimalBytes;

use super::job::Summary;
use crate::plan::{Plan, Step};

pub fn draw(
    plan: &Plan,
    Summary { totals, tally, .. }: &Summary,
    elapsed: Duration,
    out: &mut dyn Write,
) -> io::Result<()> {
    let dropped = tally.unwritten.saturating_sub(tally.filtered);
    writeln!(
        out,
        "{} read, {} filtered out, {dropped} dropped, {} rejected, {} written",
        totals.values, tally.filtered, totals.rejected, tally.written,
    )?;
    if !plan.steps.is_empty() {
        writeln!(out, "{:>10} {:>10} {:>10}  step", "done", "skipped", "failed")?;
    }
    let mut unvisited: Vec<(&Step, usize)> = plan.steps.iter().rev().map(|step| (step, 1)).collect();
    while let Some((step, depth)) = unvisited.pop() {
        let (counts, indent) = (tally.steps[step.number], "  ".repeat(depth));
        writeln!(
            out,
            "{:>10} {:>10} {:>10}{indent}{step}",
            counts.done,
            counts.skipped,
            counts.failed + counts.rejected
        )?;
        unvisited.extend(step.body.iter().rev().map(|step| (step, depth + 1)));
    }
    let per_second = |count: u64| (count as f64 / elapsed.as_secs_f64()) as u64;
    writeln!(
        out,
        "{} in, {} out, in {elapsed:.1?}: {}/s, {} events/s",
        DecimalBytes(totals.bytes_read),
        DecimalBytes(totals.bytes_written),
        DecimalBytes(per_second(totals.bytes_read)),
        per_second(totals.values),
    )
}
