//! The colours of all that is drawn, and how text is fitted to the width of a terminal.

use std::borrow::Cow;
use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use console::{Term, measure_text_width};
use textwrap::{Options, WordSplitter};

use crate::json::printable;

const NARROWEST: usize = 40;

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const HEADING: Style = Style::new().bold();

/// The columns of the terminal on stdout or stderr, if there is one.
pub fn columns() -> Option<usize> {
    let size = Term::stdout().size_checked().or_else(|| Term::stderr().size_checked());
    size.map(|(_, columns)| usize::from(columns).max(NARROWEST))
}

/// The columns of the terminal, or else `$COLUMNS`, or else 80.
pub fn width() -> usize {
    columns().or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).unwrap_or(80).max(NARROWEST)
}

pub fn fits(text: &str, width: usize) -> bool {
    head(text, width).len() == text.len()
}

/// The start of the text that fits, once its controls are escaped.
pub fn head(text: &str, width: usize) -> &str {
    let mut used = 0;
    let end = text.char_indices().find(|(_, character)| {
        used += measure_text_width(&printable(character.encode_utf8(&mut [0; 4]))).max(1);
        used > width
    });
    end.map_or(text, |(end, _)| &text[..end])
}

/// As much of the text as fits, with its controls escaped.
pub fn cut(text: &str, width: usize) -> String {
    match head(text, width) {
        whole if whole.len() == text.len() => printable(whole).into_owned(),
        _ => format!("{}…", printable(head(text, width - 1))),
    }
}

/// Two versions of a value, each cut so that the first place where they differ shows.
pub fn contrast(before: &str, after: &str, width: usize) -> [String; 2] {
    let shared = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).count();
    let is_long = !fits(before, width) || !fits(after, width);
    let skipped = if is_long && shared > width / 2 { shared - width / 4 } else { 0 };
    [before, after].map(|text| match skipped {
        0 => cut(text, width),
        _ => format!("…{}", cut(&text.chars().skip(skipped).collect::<String>(), width - 1)),
    })
}

/// Lines that break between words. The first starts with `lead`, and the rest are indented as far.
pub fn wrap(lead: &str, text: &str, width: usize) -> String {
    let indent = " ".repeat(measure_text_width(lead));
    let options = Options::new(width).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(text, options.break_words(false).word_splitter(WordSplitter::NoHyphenation))
}

/// A message broken between words, where a terminal would break it inside one. In a log it stays whole, so that
/// it can be searched for.
pub fn fitted(message: &str) -> String {
    /// The most that stands before a message, as `warning: ` does.
    const LEAD: usize = 10;
    match Term::stderr().size_checked() {
        Some((_, columns)) => wrap("", message, usize::from(columns).max(NARROWEST) - LEAD),
        None => message.to_owned(),
    }
}

/// `1 event`, `2 events`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The text without its colours.
pub fn plain(text: &str) -> Cow<'_, str> {
    console::strip_ansi_codes(text)
}
