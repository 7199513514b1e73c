//! Moves a date by up to a year, and keeps its format and any time of day.
//!
//! There are 730 moves: move `m` is `m - 365` days where `m < 365`, and else `m - 364`. The moves
//! `(a + 271 k) mod 730` are tried for `k = 0, 1, ...`, and the first that suits is taken. A move suits if
//! the year stays within 0 to 9999, or 1000 to 9999 for a number.
//!
//! `NN/NN/YYYY` is read month first where that gives a date, and else day first. Where both do, a move
//! must also give a text that, read day first, is a date 1 to 365 days from the original read that way.

use std::fmt::Write;

use jiff::SignedDuration;
use jiff::civil::Date;
use winnow::Parser;
use winnow::ascii::Caseless;
use winnow::combinator::{alt, opt};
use winnow::error::EmptyError;
use winnow::stream::AsChar;
use winnow::token::{one_of, take_while};

use super::FakeError;

const MOVES: u64 = 730;
/// Shares no factor with [`MOVES`], so all are tried; and is long, so fallbacks do not bunch together.
const STRIDE: u64 = 271;
const LAYOUTS: [&str; 6] = ["YYYY-MM-DD", "YYYY/MM/DD", "YYYYMMDD", "DD.MM.YYYY", MONTH_FIRST, "DD/MM/YYYY"];
const MONTH_FIRST: &str = "MM/DD/YYYY";

pub(super) fn write(text: &str, word: u64, is_number: bool, out: &mut impl Write) -> Result<(), FakeError> {
    let (layout, (date, time)) = LAYOUTS
        .into_iter()
        .find_map(|layout| Some((layout, read(layout, text)?)))
        .ok_or(FakeError::NotADate)?;
    let other_reading = transposed(date).filter(|_| layout == MONTH_FIRST);
    let suits = |moved: &Date| {
        moved.year() >= if is_number { 1000 } else { 0 }
            && other_reading.is_none_or(|date| transposed(*moved).is_some_and(|moved| is_near(date, moved)))
    };
    let moved = (0..MOVES)
        .map(|attempt| ((word % MOVES + STRIDE * attempt) % MOVES) as i64)
        .map(|number| number - if number < 365 { 365 } else { 364 })
        .filter_map(|days| date.checked_add(SignedDuration::from_hours(24 * days)).ok())
        .find(suits)
        .ok_or(FakeError::NotADate)?;
    for run in layout.as_bytes().chunk_by(u8::eq) {
        let _ = match run {
            b"YYYY" => write!(out, "{:04}", moved.year()),
            b"MM" => write!(out, "{:02}", moved.month()),
            b"DD" => write!(out, "{:02}", moved.day()),
            _ => run.iter().try_for_each(|&separator| out.write_char(separator.into())),
        };
    }
    let _ = out.write_str(time);
    Ok(())
}

/// Gives the date that `text` starts with, and the time of day after it.
fn read<'a>(layout: &str, text: &'a str) -> Option<(Date, &'a str)> {
    let (date, time) = text.split_at_checked(layout.len())?;
    let (mut year, mut month, mut day) = (0, 0, 0);
    for (wanted, found) in layout.bytes().zip(date.bytes()) {
        let field: &mut i16 = match wanted {
            b'Y' => &mut year,
            b'M' => &mut month,
            b'D' => &mut day,
            _ if wanted == found => continue,
            _ => return None,
        };
        *field = *field * 10 + char::from(found).to_digit(10)? as i16;
    }
    let date = Date::new(year, month as i8, day as i8).ok()?;
    (time.is_empty() || is_time_of_day(time)).then_some((date, time))
}

/// What follows a date is copied, so all of it must be a time and its zone.
fn is_time_of_day(text: &str) -> bool {
    let two = || take_while(2, AsChar::is_dec_digit);
    let seconds = (':', two(), opt((one_of(['.', ',']), take_while(1..=9, AsChar::is_dec_digit))));
    let half = (opt(' '), alt((Caseless("am"), Caseless("pm"))));
    let offset = (opt(' '), one_of(['+', '-']), two(), opt((opt(':'), two())));
    let zone = alt((Caseless("z"), " UTC", " GMT"));
    let mut time =
        (one_of(['T', 't', ' ']), two(), ':', two(), opt(seconds), opt(half), opt(offset), opt(zone));
    Parser::<_, _, EmptyError>::parse(&mut time, text).is_ok()
}

/// The date with day and month exchanged, if there is one.
fn transposed(date: Date) -> Option<Date> {
    (date.day() <= 12).then(|| Date::new(date.year(), date.day(), date.month()).ok())?
}

fn is_near(date: Date, other: Date) -> bool {
    (1..=365).contains(&(date.duration_until(other).as_hours().abs() / 24))
}
