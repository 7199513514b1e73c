//! The format of `parse_time` and `format_time`: strftime, or a count of units since 1970.

use std::fmt::Write;

use jiff::fmt::StdFmtWrite;
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use winnow::ascii::digit1;
use winnow::combinator::{opt, preceded};
use winnow::prelude::*;

use super::timestamp::{NANOSECONDS_PER_SECOND, billionths, sign};
use super::{TimeError, Timestamp, Zone};

/// A checked format such as `%d/%m/%Y` or `unix_ms`.
#[derive(Clone, Debug)]
pub struct StrftimeFormat(Notation);

#[derive(Clone, Debug)]
enum Notation {
    Unix { nanoseconds_per_unit: i128 },
    Directives(String),
}

impl StrftimeFormat {
    /// Checks a format: `unix`, `unix_ms`, `unix_us`, `unix_ns`, or text with `%` directives.
    pub fn new(format: &str) -> Result<Self, TimeError> {
        Ok(Self(match format {
            "unix" => Notation::Unix { nanoseconds_per_unit: NANOSECONDS_PER_SECOND },
            "unix_ms" => Notation::Unix { nanoseconds_per_unit: 1_000_000 },
            "unix_us" => Notation::Unix { nanoseconds_per_unit: 1_000 },
            "unix_ns" => Notation::Unix { nanoseconds_per_unit: 1 },
            _ => {
                // jiff reads a format only as it uses it.
                write_directives(format, Timestamp::from_unix_seconds(0)?, &Zone::utc(), &mut String::new())
                    .map_err(|_| TimeError::BadDirective)?;
                Notation::Directives(format.into())
            }
        }))
    }

    /// Whether [`Self::write`] gives an integer.
    pub fn is_numeric(&self) -> bool {
        matches!(self.0, Notation::Unix { .. })
    }

    /// Reads a time. An offset or zone in the text wins over `zone`, and a date alone is midnight.
    pub fn parse(&self, text: &str, zone: &Zone) -> Result<Timestamp, TimeError> {
        match &self.0 {
            Notation::Unix { nanoseconds_per_unit } => parse_count(text, *nanoseconds_per_unit),
            Notation::Directives(format) => parse_directives(format, text, zone),
        }
    }

    /// Writes `time` as the clocks of `zone` show it, or as a count of whole units, rounded down.
    pub fn write(&self, time: Timestamp, zone: &Zone, out: &mut impl Write) -> Result<(), TimeError> {
        match &self.0 {
            Notation::Unix { nanoseconds_per_unit } => {
                let count = time.unix_nanoseconds().div_euclid(*nanoseconds_per_unit);
                let _ = out.write_str(itoa::Buffer::new().format(count));
                Ok(())
            }
            Notation::Directives(format) => write_directives(format, time, zone, out),
        }
    }
}

/// Works on the decimal digits, since a float cannot hold a present-day time to the nanosecond.
fn parse_count(text: &str, nanoseconds_per_unit: i128) -> Result<Timestamp, TimeError> {
    let (sign, whole, fraction) =
        (opt(sign), digit1, opt(preceded('.', digit1))).parse(text).map_err(|_| TimeError::Mismatch)?;
    let whole: i128 = whole.parse().map_err(|_| TimeError::OutOfRange)?;
    let fraction = i128::from(fraction.map_or(0, billionths)) * nanoseconds_per_unit / NANOSECONDS_PER_SECOND;
    let nanoseconds = whole.saturating_mul(nanoseconds_per_unit).saturating_add(fraction);
    Timestamp::from_unix_nanoseconds(nanoseconds * i128::from(sign.unwrap_or(1)))
}

fn parse_directives(format: &str, text: &str, zone: &Zone) -> Result<Timestamp, TimeError> {
    let fields = BrokenDownTime::parse(format, text).map_err(|_| TimeError::Mismatch)?;
    if let Some(instant) = fields.timestamp() {
        let fraction = fields.subsec_nanosecond().unwrap_or(0);
        return Timestamp::from_unix_nanoseconds(instant.as_nanosecond() + i128::from(fraction));
    }
    let clock = fields.to_datetime().map_err(|_| TimeError::Invalid)?;
    match (fields.offset(), fields.iana_time_zone()) {
        (Some(offset), _) => Timestamp::from_clock(clock, offset),
        (None, Some(name)) => Zone::new(name)?.resolve(clock),
        (None, None) => zone.resolve(clock),
    }
}

fn write_directives(
    format: &str,
    time: Timestamp,
    zone: &Zone,
    out: &mut impl Write,
) -> Result<(), TimeError> {
    let offset = zone.rule_at(time).offset();
    let clock = time.to_clock(offset)?;
    let fields = match time.to_jiff() {
        Some(instant) => BrokenDownTime::from(&instant.to_zoned_datetime(zone.0.clone())),
        None => {
            let mut fields = BrokenDownTime::from(clock);
            fields.set_offset(Some(offset));
            fields
        }
    };
    let config = Config::new().custom(PosixCustom::new());
    fields.format_with_config(&config, format, &mut StdFmtWrite(out)).map_err(|_| TimeError::Inexpressible)
}
