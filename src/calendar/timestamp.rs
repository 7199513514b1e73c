//! An instant in the years 0 to 9999, and its RFC 3339 spelling.

use std::fmt::Write;

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use jiff::fmt::StdFmtWrite;
use jiff::fmt::temporal::DateTimePrinter;
use jiff::tz::Offset;
use winnow::ascii::digit1;
use winnow::combinator::{alt, opt, preceded};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::TimeError;

pub(super) const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;
const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// An instant, to the nanosecond.
///
/// It is held as the clock reading in UTC, because [`jiff::Timestamp`] stops a day short of
/// `9999-12-31T23:59:59Z`, which databases use for "never".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(DateTime);

impl Timestamp {
    /// The present, by the system clock.
    pub fn now() -> Self {
        Self(Offset::UTC.to_datetime(jiff::Timestamp::now()))
    }

    /// The instant this many seconds after the start of 1970.
    pub fn from_unix_seconds(seconds: i128) -> Result<Self, TimeError> {
        Self::from_unix_nanoseconds(seconds.saturating_mul(NANOSECONDS_PER_SECOND))
    }

    /// Writes the instant in UTC, with `Z` and only as many fraction digits as it needs.
    pub fn write_rfc3339(self, out: &mut impl Write) {
        let _ = DateTimePrinter::new().print_datetime(&self.0, StdFmtWrite(&mut *out));
        let _ = out.write_char('Z');
    }

    pub(super) fn from_unix_nanoseconds(nanoseconds: i128) -> Result<Self, TimeError> {
        let elapsed = SignedDuration::try_from_nanos_i128(nanoseconds).ok_or(TimeError::OutOfRange)?;
        shift(EPOCH, elapsed).map(Self)
    }

    pub(super) fn unix_nanoseconds(self) -> i128 {
        self.0.duration_since(EPOCH).as_nanos()
    }

    /// The instant at which a clock that is `offset` ahead of UTC shows `clock`.
    pub(super) fn from_clock(clock: DateTime, offset: Offset) -> Result<Self, TimeError> {
        shift(clock, Offset::UTC.duration_since(offset)).map(Self)
    }

    /// What a clock that is `offset` ahead of UTC shows at this instant.
    pub(super) fn to_clock(self, offset: Offset) -> Result<DateTime, TimeError> {
        shift(self.0, offset.duration_since(Offset::UTC))
    }

    /// The same instant as jiff's type, where that reaches it.
    pub(super) fn to_jiff(self) -> Option<jiff::Timestamp> {
        Offset::UTC.to_timestamp(self.0).ok()
    }
}

fn shift(clock: DateTime, by: SignedDuration) -> Result<DateTime, TimeError> {
    let shifted = if by.is_zero() { Some(clock) } else { clock.checked_add(by).ok() };
    shifted.filter(|shifted| shifted.year() >= 0).ok_or(TimeError::OutOfRange)
}

/// Reads RFC 3339 and nothing more: jiff's own parser also takes much of ISO 8601.
///
/// A leap second is read as the second before it, and fraction digits past the ninth are dropped.
pub fn parse_rfc3339(text: &str) -> Result<Timestamp, TimeError> {
    let date = (digits(4), '-', digits(2), '-', digits(2));
    let time = (digits(2), ':', digits(2), ':', digits(2), opt(preceded('.', digit1)));
    let ((year, _, month, _, day), _, (hour, _, minute, _, second, fraction), offset) =
        (date, one_of(['T', 't']), time, offset).parse(text).map_err(|_| TimeError::NotRfc3339)?;
    let second = if second == 60 { 59 } else { second };
    let clock = DateTime::new(year, month, day, hour, minute, second, fraction.map_or(0, billionths));
    Timestamp::from_clock(clock.map_err(|_| TimeError::Invalid)?, offset)
}

/// Parses a number of exactly `count` digits.
pub(super) fn digits<'a, T: std::str::FromStr>(count: usize) -> impl Parser<&'a str, T, EmptyError> {
    take_while(count, '0'..='9').parse_to()
}

/// Parses `Z`, `+hh:mm` or `-hh:mm`.
pub(super) fn offset(text: &mut &str) -> Result<Offset, EmptyError> {
    let numeric = (sign, digits(2), ':', digits(2))
        .verify_map(|(sign, hours, _, minutes)| offset_of(sign, hours, minutes));
    alt((one_of(['Z', 'z']).value(Offset::UTC), numeric)).parse_next(text)
}

pub(super) fn sign(text: &mut &str) -> Result<i32, EmptyError> {
    alt(('+'.value(1), '-'.value(-1))).parse_next(text)
}

pub(super) fn offset_of(sign: i32, hours: i32, minutes: i32) -> Option<Offset> {
    Offset::from_seconds(sign * (hours * 60 + minutes) * 60).ok().filter(|_| hours < 24 && minutes < 60)
}

/// The value of the ASCII digits after a decimal point, in billionths.
pub(super) fn billionths(fraction: &str) -> i32 {
    let padded = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
    padded.fold(0, |value, digit| value * 10 + i32::from(digit - b'0'))
}
