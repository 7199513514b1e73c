//! Prints reports in input order, with bad input among them, and then what they add up to.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Result, anyhow, bail};

use super::draw::{Layout, draw};
use super::report::{Fate, Report};
use super::worker::Subject;
use crate::cli::terminal::{ERROR, WARNING, count, wrap};
use crate::cli::{Status, complain};
use crate::json::printable;
use crate::stream::{Listener, Place};
use crate::transform::Tally;

const FATES: [(Fate, &str); 4] = [
    (Fate::Written, "written"),
    (Fate::Filtered, "filtered out"),
    (Fate::Dropped, "dropped"),
    (Fate::Rejected, "rejected"),
];

pub struct Printer<'a> {
    subject: &'a Subject<'a>,
    /// `None` for JSON.
    layout: Option<Layout>,
    /// The stream tells of it before the events around it.
    bad_input: Vec<Report<'a>>,
    last_event: u64,
    /// In the order of the variants.
    fates: [u64; FATES.len()],
    tally: Tally,
    printed: io::Result<()>,
}

impl<'a> Printer<'a> {
    pub fn new(subject: &'a Subject<'a>, layout: Option<Layout>) -> Self {
        let tally = Tally::new(subject.plan);
        Self {
            subject,
            layout,
            bad_input: Vec::new(),
            last_event: 0,
            fates: [0; FATES.len()],
            tally,
            printed: Ok(()),
        }
    }

    fn print(&mut self, reports: &[Report<'_>]) -> io::Result<()> {
        let mut page = Vec::new();
        for report in reports {
            self.last_event = report.event.unwrap_or(self.last_event);
            let events = &self.subject.events;
            let is_among_shown =
                *events.end() == u64::MAX || (*events.start()..*events.end()).contains(&self.last_event);
            if report.event.is_some() || is_among_shown {
                self.fates[report.fate as usize] += 1;
                match self.layout {
                    Some(layout) => draw(report, layout, &mut page)?,
                    None => writeln!(page, "{}", printable(&serde_json::to_string(report)?))?,
                }
            }
        }
        anstream::stdout().write_all(&page)
    }

    pub fn close(self) -> Result<Status> {
        self.printed?;
        let (events, plan) = (&self.subject.events, self.subject.plan);
        if self.last_event == 0 && *events.end() < u64::MAX {
            bail!("the input has no event {}", events.start());
        }
        if let Some(Layout { width, .. }) = self.layout {
            let (mut out, total) = (anstream::stdout(), self.fates.iter().sum::<u64>());
            let fates = FATES.iter().zip(self.fates).filter(|&(_, number)| number > 0);
            let fates: String = fates.map(|((_, word), number)| format!(", {number} {word}")).collect();
            writeln!(out, "{}{fates}", count(total, "input"))?;
            // For one input, its own report has said it all.
            for (probe, nearest) in
                self.tally.never_found(plan).filter(|(probe, _)| total > 1 || probe.is_required())
            {
                let style = if probe.is_required() { ERROR } else { WARNING };
                let text = format!("{}, for {} ({})", probe.path, probe.owner, probe.location);
                let nearest = nearest.map(|nearest| format!("\nthe nearest path that exists is {nearest}"));
                writeln!(
                    out,
                    "{}",
                    wrap(
                        &format!("{style}never found{style:#}: "),
                        &(text + nearest.unwrap_or_default().as_str()),
                        width
                    )
                )?;
            }
        }
        if let Some(failure) = &self.tally.closing_failure {
            complain(&anyhow!("{failure}"));
            return Ok(Status::Findings);
        }
        let has_unmatched_mask = self.tally.never_found(plan).any(|(probe, _)| probe.is_required());
        Ok(if self.fates[Fate::Rejected as usize] > 0 || has_unmatched_mask {
            Status::Findings
        } else {
            Status::Success
        })
    }
}

impl<'a> Listener<(Vec<Report<'a>>, Tally)> for Printer<'a> {
    fn rejected(&mut self, Place { input, line }: Place<'_>, cause: &dyn Display) {
        self.bad_input.push(Report {
            input: input.to_owned(),
            line,
            rejection: Some(cause.to_string()),
            ..Report::default()
        });
    }

    fn noted<'b>(
        &mut self,
        (mut reports, tally): (Vec<Report<'a>>, Tally),
        locate: &dyn Fn(usize) -> Place<'b>,
    ) {
        for report in &mut reports {
            let Place { input, line } = locate(report.offset);
            (report.input, report.line) = (input.to_owned(), line);
        }
        reports.append(&mut self.bad_input);
        reports.sort_by_key(|report| report.line);
        // These are from `init` and `close`, which belong to no event.
        _ = io::stderr().write_all(tally.prints.text.as_bytes());
        self.tally.merge(tally);
        if self.printed.is_ok() {
            self.printed = self.print(&reports);
        }
    }

    fn has_heard_enough(&self) -> bool {
        self.printed.is_err() || self.last_event >= *self.subject.events.end()
    }
}
