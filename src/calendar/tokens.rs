//! The format of `convert_timezone`, such as `yyyy-mm-dd HH:MM:SS`, which is both read and written.

use std::fmt::Write;

use jiff::civil::DateTime;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use winnow::ascii::{Caseless, alpha1, digit1};
use winnow::combinator::{alt, opt};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::layout::{self, Field};
use super::timestamp::{digits, offset, offset_of, sign};
use super::{TimeError, Timestamp, Zone};

const DEFAULT_FORMAT: &str = "yyyy-mm-dd HH:MM:SS";

/// The year of a text that has none: a leap year, and one in which the zones have their modern rules.
const DEFAULT_YEAR: i16 = 2024;

/// A token comes before each token that is a prefix of it.
const TOKENS: &[(&[&str], Field)] = &[
    (&["yyyy", "YYYY"], Field::Year),
    (&["yy", "YY"], Field::ShortYear),
    (&["mmmm", "MMMM"], Field::MonthName),
    (&["mmm", "MMM"], Field::ShortMonthName),
    (&["mm"], Field::Month),
    (&["dddd"], Field::Weekday),
    (&["ddd"], Field::ShortWeekday),
    (&["dd"], Field::Day),
    (&["HH", "hh"], Field::Hour),
    (&["MM"], Field::Minute),
    (&["SS", "ss"], Field::Second),
    (&["tt"], Field::Meridiem),
    (&["ZZZ", "zzz", "Z", "z"], Field::Abbreviation),
    (&["o"], Field::Offset),
];

/// A compiled format such as `dd mmm yyyy HH:MM tt`.
#[derive(Clone, Debug)]
pub struct TokenFormat(Vec<Field>);

impl Default for TokenFormat {
    fn default() -> Self {
        Self::new(DEFAULT_FORMAT)
    }
}

impl TokenFormat {
    /// Compiles a format. All that is not a token is literal, and the empty format is the default one.
    pub fn new(format: &str) -> Self {
        let mut rest = if format.is_empty() { DEFAULT_FORMAT } else { format };
        let mut fields = Vec::new();
        while let Some((field, after)) = split_field(rest) {
            fields.push(field);
            rest = after;
        }
        if fields.contains(&Field::Meridiem) {
            fields
                .iter_mut()
                .filter(|field| **field == Field::Hour)
                .for_each(|hour| *hour = Field::HourOfTwelve);
        }
        Self(fields)
    }

    /// Reads `text` as a time in `from`, unless it gives its own offset, and writes that instant in `to`.
    pub fn convert(&self, text: &str, from: &Zone, to: &Zone, out: &mut impl Write) -> Result<(), TimeError> {
        let reading = Reading::new(&self.0, text).ok_or(TimeError::Mismatch)?;
        layout::write(&self.0, reading.resolve(from)?, to, out)
    }
}

fn split_field(format: &str) -> Option<(Field, &str)> {
    let token = TOKENS.iter().find_map(|&(spellings, field)| {
        spellings.iter().find_map(|spelling| Some((field, format.strip_prefix(spelling)?)))
    });
    let mut characters = format.chars();
    token.or_else(|| Some((Field::Literal(characters.next()?), characters.as_str())))
}

/// The fields found in a text. It is as lenient as Go's `time.Parse`, which Vanus reads them with.
#[derive(Default)]
struct Reading<'a> {
    year: i16,
    month: i8,
    day: i8,
    hour: i8,
    minute: i8,
    second: i8,
    is_afternoon: bool,
    offset: Option<Offset>,
    abbreviation: Option<&'a str>,
}

impl<'a> Reading<'a> {
    fn new(fields: &[Field], mut text: &'a str) -> Option<Self> {
        let mut reading = Self { year: DEFAULT_YEAR, month: 1, day: 1, ..Self::default() };
        for (index, &field) in fields.iter().enumerate() {
            reading.read(field, fields.get(index + 1).copied(), &mut text).ok()?;
        }
        text.is_empty().then_some(reading)
    }

    fn read(&mut self, field: Field, next: Option<Field>, text: &mut &'a str) -> Result<(), EmptyError> {
        match field {
            // A run of spaces matches a run of any length, at its last space.
            Field::Literal(' ') if next == Some(field) => {}
            Field::Literal(' ') => take_while(1.., ' ').void().parse_next(text)?,
            Field::Literal(character) => character.void().parse_next(text)?,
            Field::Year => self.year = digits(4).parse_next(text)?,
            Field::ShortYear => {
                let year: i16 = digits(2).parse_next(text)?;
                self.year = year + if year < 69 { 2000 } else { 1900 };
            }
            Field::Month => self.month = digits(2).parse_next(text)?,
            Field::MonthName => self.month = name("%B", text)?.month().ok_or(EmptyError)?,
            Field::ShortMonthName => self.month = name("%b", text)?.month().ok_or(EmptyError)?,
            Field::Day => self.day = digits(2).parse_next(text)?,
            Field::Weekday => _ = name("%A", text)?,
            Field::ShortWeekday => _ = name("%a", text)?,
            Field::Hour => self.hour = take_while(1..=2, '0'..='9').parse_to().parse_next(text)?,
            Field::HourOfTwelve => {
                self.hour = digits::<i8>(2).verify(|hour| *hour <= 12).parse_next(text)? % 12
            }
            Field::Minute => self.minute = digits(2).parse_next(text)?,
            Field::Second => {
                self.second = digits(2).parse_next(text)?;
                if !matches!(next, Some(Field::Literal('.' | ','))) {
                    opt((one_of(['.', ',']), digit1)).parse_next(text)?;
                }
            }
            Field::Meridiem => {
                self.is_afternoon =
                    alt((Caseless("AM").value(false), Caseless("PM").value(true))).parse_next(text)?;
            }
            Field::Abbreviation => match opt(universal_abbreviation).parse_next(text)? {
                Some(offset) => self.offset = self.offset.or(Some(offset)),
                None => self.abbreviation = Some(alpha1.parse_next(text)?),
            },
            Field::Offset => self.offset = Some(offset.parse_next(text)?),
        }
        Ok(())
    }

    fn resolve(&self, zone: &Zone) -> Result<Timestamp, TimeError> {
        let hour = self.hour + if self.is_afternoon { 12 } else { 0 };
        let clock = DateTime::new(self.year, self.month, self.day, hour, self.minute, self.second, 0)
            .map_err(|_| TimeError::Invalid)?;
        match (self.offset, self.abbreviation) {
            (Some(offset), _) => Timestamp::from_clock(clock, offset),
            (None, Some(name)) => Timestamp::from_clock(clock, zone.offset_named(name, clock)?),
            (None, None) => zone.resolve(clock),
        }
    }
}

/// Parses an English name of a month or weekday, by its strftime directive.
fn name(directive: &str, text: &mut &str) -> Result<BrokenDownTime, EmptyError> {
    let (parsed, length) = BrokenDownTime::parse_prefix(directive, *text).map_err(|_| EmptyError)?;
    *text = text.get(length..).ok_or(EmptyError)?;
    Ok(parsed)
}

/// Parses an abbreviation that means the same in every zone: `UTC`, `GMT`, or one like `-03` or `+0545`.
fn universal_abbreviation(text: &mut &str) -> Result<Offset, EmptyError> {
    let numeric = (sign, digits(2), opt(digits(2)))
        .verify_map(|(sign, hours, minutes)| offset_of(sign, hours, minutes.unwrap_or(0)));
    alt((alt(("UTC", "GMT")).value(Offset::UTC), numeric)).parse_next(text)
}
