//! Draws a report for a person: a word in the margin for each thing that happened, and the details beside it.

use std::io::{self, Write};

use anstyle::Style;

use super::report::{Absence, Activity, Edit, Fate, Product, Report, Tallied};
use crate::cli::terminal::{ERROR, GOOD, HEADING, WARNING, contrast, count, cut, fits, head, wrap};
use crate::json::printable;
use crate::plan::Action;

const MARGIN: usize = 11;
const LINES_SHOWN: usize = 5;
const CHANGES_SHOWN: usize = 6;
const PRINTS_SHOWN: usize = 10;
const RESULTS_SHOWN: usize = 3;
const PLAIN: Style = Style::new();

/// How much of a report is shown.
#[derive(Clone, Copy)]
pub struct Layout {
    pub width: usize,
    /// Whether nothing is cut or left out.
    pub is_full: bool,
    /// Whether results were asked for in a form of their own, with `-p` or `-r`.
    pub shows_whole_results: bool,
}

pub fn draw(report: &Report<'_>, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { layout, text: String::new(), indent: 0 };
    page.report(report);
    writeln!(out, "{}", page.text)
}

struct Page {
    layout: Layout,
    text: String,
    indent: usize,
}

impl Page {
    /// The columns that are left beside the margin.
    fn room(&self) -> usize {
        self.layout.width.saturating_sub(MARGIN + self.indent).max(30)
    }

    /// The columns to which a value is cut, where it has `lines` of them to itself.
    fn allowance(&self, lines: usize) -> usize {
        if self.layout.is_full { usize::MAX / 16 } else { self.room() * lines }
    }

    fn most(&self, shown: usize) -> usize {
        if self.layout.is_full { usize::MAX } else { shown }
    }

    fn lead(&self, style: Style, word: &str) -> String {
        format!("  {style}{word:0$}{style:#}{1}", MARGIN - 2, " ".repeat(self.indent))
    }

    fn line(&mut self, style: Style, word: &str, text: &str) {
        self.text.extend([self.lead(style, word), text.to_owned(), "\n".to_owned()]);
    }

    /// Words that are wrapped, not cut.
    fn sentence(&mut self, style: Style, word: &str, text: &str) {
        for (position, line) in wrap("", &printable(text), self.room()).lines().enumerate() {
            self.line(style, if position == 0 { word } else { "" }, line);
        }
    }

    fn detail(&mut self, text: &str) {
        self.sentence(PLAIN, "", text);
    }

    /// JSON on a few lines, which break after a comma where there is one.
    fn block(&mut self, style: Style, word: &str, json: &str) {
        let (mut rest, room, most) = (json, self.room(), self.most(LINES_SHOWN));
        for number in 1..=most {
            let head = head(rest, room);
            let is_last = head.len() == rest.len() || number == most;
            let end = if is_last {
                rest.len()
            } else {
                head.rfind(",\"").or(head.rfind(' ')).map_or(head.len(), |at| at + 1)
            };
            let line = if number == most { cut(rest, room) } else { printable(&rest[..end]).into_owned() };
            self.line(style, if number == 1 { word } else { "" }, &line);
            rest = &rest[end..];
            if is_last {
                break;
            }
        }
    }

    fn report(&mut self, report: &Report<'_>) {
        let title = report.event.map_or("bad input".to_owned(), |number| format!("event {number}"));
        let names = [("type", &report.r#type), ("id", &report.id)]
            .map(|(name, value)| value.as_ref().map(|value| format!(", {name} {value}")));
        let details = format!(
            "{}: line {}{}",
            report.input,
            report.line,
            names.into_iter().flatten().collect::<String>()
        );
        self.text = format!(
            "{HEADING}{title}{HEADING:#}  {}\n",
            cut(&details, self.allowance(1) + MARGIN - 2 - title.len().min(30))
        );
        for filtering in &report.filters {
            let (style, word) = if filtering.passed { (GOOD, "passes") } else { (WARNING, "fails") };
            self.block(style, word, &format!("filter {}", filtering.filter));
        }
        for definition in &report.variables {
            self.line(
                PLAIN,
                "define",
                &cut(&format!("<{}> = {}", definition.name, definition.value), self.allowance(1)),
            );
            self.absences(&definition.absent);
        }
        report.steps.iter().for_each(|activity| self.activity(activity));
        self.indent = 0;
        if let Some(rendering) = &report.template {
            self.block(PLAIN, "template", rendering.payload.get());
            self.absences(&rendering.absent);
        }
        match report.fate {
            Fate::Written => self.results(&report.results),
            Fate::Filtered => self.line(WARNING, "result", "none: the event is filtered out"),
            Fate::Dropped => self.line(WARNING, "result", "none: the event is dropped"),
            Fate::Rejected => {
                self.sentence(ERROR, "rejected", report.rejection.as_deref().unwrap_or_default())
            }
        }
    }

    fn activity(&mut self, activity: &Activity<'_>) {
        let Activity { step, depth, outcomes, absent, changes, prints, unexamined_runs } = activity;
        let has = |outcome| outcomes.iter().any(|tallied| tallied.outcome == outcome);
        let ranks = [(ERROR, "failed"), (GOOD, "done"), (WARNING, "skipped")];
        let (style, word) = ranks.into_iter().find(|(_, outcome)| has(*outcome)).unwrap_or(ranks[0]);
        self.indent = 2 * depth;
        self.sentence(style, word, &step.to_string());
        self.indent += 2;
        for line in prints.iter().take(self.most(PRINTS_SHOWN)) {
            self.line(PLAIN, "", &cut(&format!("prints: {line}"), self.allowance(1)));
        }
        if let more @ 1.. = prints.len().saturating_sub(self.most(PRINTS_SHOWN)) {
            self.detail(&format!("and {}", count(more, "more line")));
        }
        let is_repeated = outcomes.iter().map(|tallied| tallied.count).sum::<u64>() > 1;
        for Tallied { outcome, reason, count: times, element } in outcomes {
            let place = element.map(|element| format!(", first at element {element}")).unwrap_or_default();
            match reason {
                None if is_repeated => self.detail(&format!("done {}", count(times, "time"))),
                None => {}
                Some(reason) if is_repeated => {
                    self.detail(&format!("{outcome} {}{place}: {reason}", count(times, "time")))
                }
                Some(reason) => self.detail(reason),
            }
        }
        for absence in absent {
            let is_told = |tallied: &Tallied| tallied.reason == Some(format!("{} is absent", absence.path));
            self.absence(absence, outcomes.iter().any(is_told));
        }
        changes.iter().take(self.most(CHANGES_SHOWN)).for_each(|edit| self.edit(edit));
        match changes.len().saturating_sub(self.most(CHANGES_SHOWN)) {
            _ if *unexamined_runs > 0 && has("done") => self.detail("and so on"),
            0 if changes.is_empty()
                && has("done")
                && matches!(step.action, Action::Call(..) | Action::Script(_)) =>
            {
                self.detail("no value changed")
            }
            0 => {}
            more => self.detail(&format!("and {}", count(more, "more change"))),
        }
    }

    fn absences(&mut self, absences: &[Absence]) {
        self.indent = 2;
        absences.iter().for_each(|absence| self.absence(absence, false));
        self.indent = 0;
    }

    fn absence(&mut self, Absence { path, nearest }: &Absence, is_told: bool) {
        if !is_told {
            self.detail(&format!("{path} is absent"));
        }
        if let Some(nearest) = nearest {
            self.detail(&format!("the nearest path that exists is {nearest}"));
        }
    }

    fn edit(&mut self, Edit { path, before, after }: &Edit) {
        let (room, allowance) = (self.room() - 2, self.allowance(1) - 2);
        let (style, sign, values) =
            match (before.as_deref().map(|json| json.get()), after.as_deref().map(|json| json.get())) {
                (Some(before), Some(after)) => {
                    (WARNING, '~', contrast(before, after, allowance - 4).to_vec())
                }
                (Some(before), None) => (ERROR, '-', vec![cut(before, allowance)]),
                (None, after) => (GOOD, '+', vec![cut(after.unwrap_or_default(), allowance)]),
            };
        let (sign, line) = (format!("{style}{sign}{style:#}"), format!("{path}: {}", values.join(" → ")));
        match &values[..] {
            [before, after] if !fits(&line, room) => {
                [format!("{sign} {path}:"), format!("    {before}"), format!("  → {after}")]
                    .iter()
                    .for_each(|line| self.line(PLAIN, "", line));
            }
            _ => self.line(PLAIN, "", &format!("{sign} {}", cut(&line, allowance.max(path.len() + 20)))),
        }
    }

    fn results(&mut self, results: &[Product]) {
        for Product { output, .. } in results.iter().take(self.most(RESULTS_SHOWN)) {
            if self.layout.shows_whole_results {
                output.split('\n').enumerate().for_each(|(position, line)| {
                    self.line(HEADING, if position == 0 { "result" } else { "" }, &printable(line))
                });
            } else {
                self.block(HEADING, "result", output);
            }
        }
        if let more @ 1.. = results.len().saturating_sub(self.most(RESULTS_SHOWN)) {
            self.detail(&format!("and {}", count(more, "more event")));
        }
        if let Some(objection) = results.iter().find_map(|result| result.sdk_objection.as_ref()) {
            self.sentence(WARNING, "note", &format!("cloudevents-sdk would refuse this: {objection}"));
        }
    }
}
