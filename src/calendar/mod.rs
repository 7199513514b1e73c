//! Instants, time zones, and the three languages in which commands spell a date format.
//!
//! Only the zones bundled in the binary are used, so a result is the same on every machine. Writers take
//! a sink that cannot fail, and ignore its [`std::fmt::Error`].

mod layout;
mod php;
mod strftime;
mod timestamp;
mod tokens;
mod zone;

pub use php::PhpFormat;
pub use strftime::StrftimeFormat;
pub use timestamp::{Timestamp, parse_rfc3339};
pub use tokens::TokenFormat;
pub use zone::Zone;

/// Why a time could not be read or written. It never holds the text, which may be personal data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    /// The name is not in the IANA database.
    #[error("unknown time zone")]
    UnknownZone,
    /// The text names its zone by an abbreviation that could mean any offset.
    #[error("the zone abbreviation is not one that the source zone uses")]
    UnknownAbbreviation,
    /// The text is not RFC 3339.
    #[error("not an RFC 3339 time")]
    NotRfc3339,
    /// The text is not laid out as the format says.
    #[error("the text does not match the time format")]
    Mismatch,
    /// The fields are well formed, but name something like 30 February, or too little to fix a day.
    #[error("not a complete, valid date and time")]
    Invalid,
    /// The year does not have four digits.
    #[error("the time is outside the years 0 to 9999")]
    OutOfRange,
    /// A strftime format does not parse.
    #[error("the time format has an unknown or unfinished `%` directive")]
    BadDirective,
    /// A strftime directive has no spelling for this time.
    #[error("the time format cannot express this time")]
    Inexpressible,
}

#[cfg(test)]
mod tests;
