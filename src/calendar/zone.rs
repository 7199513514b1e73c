//! Time zones from the bundled IANA database.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone, TimeZoneDatabase, TimeZoneOffsetInfo};

use super::{TimeError, Timestamp};

/// Not jiff's global database, which turns to the machine's files if any crate enables that feature.
static DATABASE: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

/// A time zone.
#[derive(Clone, Debug)]
pub struct Zone(pub(super) TimeZone);

impl Zone {
    /// Finds a zone by its IANA name, in any letter case. The empty name is UTC.
    pub fn new(name: &str) -> Result<Self, TimeError> {
        if name.is_empty() {
            return Ok(Self::utc());
        }
        DATABASE.get(name).ok().filter(|zone| !zone.is_unknown()).map(Self).ok_or(TimeError::UnknownZone)
    }

    /// Coordinated Universal Time.
    pub fn utc() -> Self {
        Self(TimeZone::UTC)
    }

    /// The name of every zone.
    pub fn names() -> impl Iterator<Item = String> {
        DATABASE.available().map(|name| name.to_string())
    }

    /// The offset and abbreviation in force at an instant.
    pub(super) fn rule_at(&self, time: Timestamp) -> TimeZoneOffsetInfo<'_> {
        // No zone changes its clocks in the last day of 9999, which jiff does not reach.
        self.0.to_offset_info(time.to_jiff().unwrap_or(jiff::Timestamp::MAX))
    }

    /// The instant at which the zone's clocks show `clock`.
    pub(super) fn resolve(&self, clock: DateTime) -> Result<Timestamp, TimeError> {
        // The offset from before a change gives the earlier of a repeated time, and goes forward over a gap.
        let (AmbiguousOffset::Unambiguous { offset }
        | AmbiguousOffset::Gap { before: offset, .. }
        | AmbiguousOffset::Fold { before: offset, .. }) = self.0.to_ambiguous_timestamp(clock).offset();
        Timestamp::from_clock(clock, offset)
    }

    /// The offset that an abbreviation stands for in this zone, in the seasons around `clock`.
    pub(super) fn offset_named(&self, abbreviation: &str, clock: DateTime) -> Result<Offset, TimeError> {
        let time = self.resolve(clock)?.to_jiff().unwrap_or(jiff::Timestamp::MAX);
        let current = self.0.to_offset_info(time);
        if current.abbreviation() == abbreviation {
            return Ok(current.offset());
        }
        let mut nearby = self.0.following(time).take(1).chain(self.0.preceding(time).take(2));
        let change = nearby.find(|change| change.abbreviation() == abbreviation);
        change.map(|change| change.offset()).ok_or(TimeError::UnknownAbbreviation)
    }
}
