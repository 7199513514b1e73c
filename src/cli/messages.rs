//! What a run says on stderr: rejections and failures, without a flood, and then what never matched.

use std::fmt::Display;
use std::io::Write;

use foldhash::HashMap;

use super::progress::Progress;
use super::terminal::{ERROR, WARNING, fitted};
use crate::binding::Probe;
use crate::plan::{Plan, Step};
use crate::stream::{Listener, Place};
use crate::transform::Tally;

/// How many rejections with one cause are shown.
const SHOWN_OF_A_CAUSE: u64 = 10;
const SHOWN_IN_ALL: u64 = 50;
/// Wording a cause takes time, so past this many they are only counted.
const WORDED_IN_ALL: u64 = 10_000;

pub struct Messages<'a> {
    plan: &'a Plan,
    steps: Vec<&'a Step>,
    out: &'a mut (dyn Write + Send),
    is_quiet: bool,
    progress: Progress,
    tally: Tally,
    rejected: u64,
    shown_rejections: u64,
    /// How often each cause has come up, with its numbers left out.
    causes: HashMap<String, u64>,
    shown_failures: Vec<u64>,
}

impl<'a> Messages<'a> {
    pub fn new(plan: &'a Plan, out: &'a mut (dyn Write + Send), is_quiet: bool, progress: Progress) -> Self {
        let steps: Vec<_> = plan.all_steps().collect();
        let (tally, shown_failures) = (Tally::new(plan), vec![0; steps.len()]);
        let causes = HashMap::default();
        Self {
            plan,
            steps,
            out,
            is_quiet,
            progress,
            tally,
            rejected: 0,
            shown_rejections: 0,
            causes,
            shown_failures,
        }
    }

    /// A message that cannot be written has nowhere else to go, and must not stop the data.
    fn say(&mut self, line: impl Display) {
        self.progress.suspend(|| _ = self.out.write_all(format!("{line}\n").as_bytes()));
    }

    fn error(&mut self, message: impl Display) {
        self.say(format_args!("{ERROR}error{ERROR:#}: {}", fitted(&message.to_string())));
    }

    fn warning(&mut self, message: impl Display) {
        if !self.is_quiet {
            self.say(format_args!("{WARNING}warning{WARNING:#}: {}", fitted(&message.to_string())));
        }
    }

    /// Gives the closing report. Says whether a mask never matched.
    pub fn close(mut self) -> (Tally, bool) {
        self.progress = Progress::default();
        for number in 0..self.steps.len() {
            let (step, failed) = (self.steps[number], self.tally.steps[number].failed);
            if failed > self.shown_failures[number] {
                self.warning(format_args!(
                    "{} ({}) failed {failed} times in all",
                    step.command.name, step.location
                ));
            }
        }
        let (mut has_unmatched_mask, tally) = (false, self.tally.clone());
        for (probe, nearest) in tally.never_found(self.plan) {
            let Probe { path, owner, location, .. } = probe;
            let nearest = nearest
                .map(|nearest| format!("\n  the nearest path that exists is {nearest}"))
                .unwrap_or_default();
            let message = format!("{path} was never found, for {owner} ({location}){nearest}");
            if probe.is_required() {
                has_unmatched_mask = true;
                self.error(format_args!(
                    "{message}\n  nothing was masked there; if it may be absent, write {path}?"
                ));
            } else {
                self.warning(message);
            }
        }
        if let (rejected, hidden @ 1..) = (self.rejected, self.rejected - self.shown_rejections) {
            self.error(format_args!(
                "{rejected} inputs were rejected in all; {hidden} of them are not shown"
            ));
        }
        (tally, has_unmatched_mask)
    }
}

impl Listener<Tally> for Messages<'_> {
    fn rejected(&mut self, place: Place<'_>, cause: &dyn Display) {
        self.rejected += 1;
        if self.shown_rejections < SHOWN_IN_ALL && self.rejected <= WORDED_IN_ALL {
            let cause = cause.to_string();
            let repeats = self.causes.entry(cause.replace(|c: char| c.is_ascii_digit(), "")).or_default();
            *repeats += 1;
            if *repeats <= SHOWN_OF_A_CAUSE {
                self.shown_rejections += 1;
                self.error(format_args!("{place}: {cause}"));
            }
        }
    }

    fn noted<'a>(&mut self, block: Tally, locate: &dyn Fn(usize) -> Place<'a>) {
        if let Some(lines) = block.prints.text.strip_suffix('\n') {
            self.say(lines);
        }
        if let lost @ 1.. = block.prints.lost {
            self.warning(format_args!("a script printed too much at once; {lost} lines are not shown"));
        }
        if let Some(failure) = &block.closing_failure {
            self.error(failure);
        }
        for sample in &block.samples {
            if self.shown_failures[sample.step] < Tally::SAMPLES {
                self.shown_failures[sample.step] += 1;
                self.warning(format_args!(
                    "{}: {}",
                    locate(sample.offset),
                    self.steps[sample.step].report(&sample.setback)
                ));
            }
        }
        self.tally.merge(block);
    }

    fn advanced(&mut self, input_bytes: u64) {
        self.progress.advance(input_bytes);
    }
}
