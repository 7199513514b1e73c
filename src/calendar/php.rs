//! The format of `date_format` and `unix_time_format`: the letters `Y y m d H h i s` of PHP's `date`.

use std::fmt::Write;

use super::layout::{self, Field};
use super::{TimeError, Timestamp, Zone};

/// A compiled format such as `Y-m-d H:i:s`.
#[derive(Clone, Debug)]
pub struct PhpFormat(Vec<Field>);

impl PhpFormat {
    /// Compiles a format. A backslash escapes the next character, and all that is not a field is literal.
    pub fn new(format: &str) -> Self {
        let mut characters = format.chars();
        let fields = std::iter::from_fn(|| {
            Some(match characters.next()? {
                'Y' => Field::Year,
                'y' => Field::ShortYear,
                'm' => Field::Month,
                'd' => Field::Day,
                'H' => Field::Hour,
                'h' => Field::HourOfTwelve,
                'i' => Field::Minute,
                's' => Field::Second,
                '\\' => Field::Literal(characters.next().unwrap_or('\\')),
                other => Field::Literal(other),
            })
        });
        Self(fields.collect())
    }

    /// Writes `time` as the clocks of `zone` show it.
    pub fn write(&self, time: Timestamp, zone: &Zone, out: &mut impl Write) -> Result<(), TimeError> {
        layout::write(&self.0, time, zone, out)
    }
}
