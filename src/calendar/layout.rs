//! The fields that PHP formats and token formats both compile to, and how each is written.

use std::fmt::{self, Write};

use jiff::civil::DateTime;
use jiff::tz::TimeZoneOffsetInfo;

use super::{TimeError, Timestamp, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Literal(char),
    Year,
    ShortYear,
    Month,
    MonthName,
    ShortMonthName,
    Day,
    Weekday,
    ShortWeekday,
    Hour,
    HourOfTwelve,
    Minute,
    Second,
    Meridiem,
    Abbreviation,
    Offset,
}

pub(super) fn write(
    fields: &[Field],
    time: Timestamp,
    zone: &Zone,
    out: &mut impl Write,
) -> Result<(), TimeError> {
    let rule = zone.rule_at(time);
    let clock = time.to_clock(rule.offset())?;
    let _ = fields.iter().try_for_each(|field| field.write(clock, &rule, out));
    Ok(())
}

impl Field {
    fn write(self, clock: DateTime, rule: &TimeZoneOffsetInfo, out: &mut impl Write) -> fmt::Result {
        match self {
            Self::Literal(character) => out.write_char(character),
            Self::Year => two_digits(clock.year() / 100, out).and_then(|()| two_digits(clock.year(), out)),
            Self::ShortYear => two_digits(clock.year(), out),
            Self::Month => two_digits(clock.month(), out),
            Self::MonthName => write!(out, "{}", clock.strftime("%B")),
            Self::ShortMonthName => write!(out, "{}", clock.strftime("%b")),
            Self::Day => two_digits(clock.day(), out),
            Self::Weekday => write!(out, "{}", clock.strftime("%A")),
            Self::ShortWeekday => write!(out, "{}", clock.strftime("%a")),
            Self::Hour => two_digits(clock.hour(), out),
            Self::HourOfTwelve => two_digits((clock.hour() + 11) % 12 + 1, out),
            Self::Minute => two_digits(clock.minute(), out),
            Self::Second => two_digits(clock.second(), out),
            Self::Meridiem => out.write_str(if clock.hour() < 12 { "AM" } else { "PM" }),
            Self::Abbreviation => out.write_str(rule.abbreviation()),
            Self::Offset => match rule.offset().seconds() / 60 {
                0 => out.write_char('Z'),
                minutes => {
                    let sign = if minutes < 0 { '-' } else { '+' };
                    write!(out, "{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
                }
            },
        }
    }
}

/// Writes the last two digits of a number, without the cost of `{:02}`.
#[inline]
fn two_digits(number: impl Into<i16>, out: &mut impl Write) -> fmt::Result {
    let number = (number.into().unsigned_abs() % 100) as u8;
    out.write_char(char::from(b'0' + number / 10))?;
    out.write_char(char::from(b'0' + number % 10))
}
