//! Commands for dates and times. Zones are IANA names, and the default is UTC.

use super::Prepare;
use super::argument::Text;
use crate::calendar::{PhpFormat, StrftimeFormat, Timestamp, TokenFormat, Zone, parse_rfc3339};
use crate::json::Literal;

commands! {
    "Times"

    /// Rewrites an RFC 3339 time in another format. `Y y m d H h i s` are fields as in PHP, a backslash
    /// escapes the next character, and all else is literal.
    #[example(["$.data.at", "d/m/Y H:i", "Europe/Oslo"], {"at": "2024-05-01T10:30:00Z"} => {"at": "01/05/2024 12:30"})]
    Vanus fn date_format(cx, #[Edit] path: Text, format: &PhpFormat, zone: &Zone = "UTC") {
        cx.out.text(|out| format.write(parse_rfc3339(&path)?, zone, out))?
    }

    /// Rewrites seconds since 1970 in a format of `date_format`.
    #[example(["$.data.at", "Y-m-d H:i:s"], {"at": 1714559400} => {"at": "2024-05-01 10:30:00"})]
    Vanus fn unix_time_format(cx, #[Edit] path: i64, format: &PhpFormat, zone: &Zone = "UTC") {
        cx.out.text(|out| format.write(Timestamp::from_unix_seconds(path.into())?, zone, out))?
    }

    /// Moves a local time from one zone to another. The format, by default `yyyy-mm-dd HH:MM:SS`, is made
    /// of `yyyy` `YYYY` `yy` `YY` (year), `mm` `mmm` `MMM` `mmmm` `MMMM` (month), `dd` `ddd` `dddd` (day),
    /// `HH` `hh` (hour, of 12 beside `tt`), `MM` (minute), `SS` `ss` (second), `tt` (AM or PM),
    /// `Z` `ZZZ` `z` `zzz` (zone name) and `o` (offset).
    #[example(["$.data.at", "UTC", "Asia/Tokyo"], {"at": "2024-05-01 20:30:00"} => {"at": "2024-05-02 05:30:00"})]
    Vanus fn convert_timezone(cx, #[Edit] path: Text, from: &Zone, to: &Zone, format: &TokenFormat = "yyyy-mm-dd HH:MM:SS") {
        cx.out.text(|out| format.convert(&path, from, to, out))?
    }

    /// Rewrites a time as RFC 3339 in UTC. The format is strftime, or one of `unix`, `unix_ms`, `unix_us`
    /// and `unix_ns`. The zone is that of a time that names none.
    #[example(["$.data.at", "%d.%m.%Y %H:%M", "Europe/Oslo"], {"at": "01.05.2024 12:30"} => {"at": "2024-05-01T10:30:00Z"})]
    #[example(["$.data.at", "unix_ms"], {"at": 1714559400250} => {"at": "2024-05-01T10:30:00.25Z"})]
    Further fn parse_time(cx, #[Edit] path: Text, format: &StrftimeFormat, zone: &Zone = "UTC") {
        let time = format.parse(&path, zone)?;
        cx.out.text(|out| time.write_rfc3339(out))
    }

    /// Rewrites an RFC 3339 time in a format of `parse_time`. The `unix` formats give integers.
    #[example(["$.data.at", "%a %e %b %Y"], {"at": "2024-05-17T10:30:00Z"} => {"at": "Fri 17 May 2024"})]
    #[example(["$.data.at", "unix"], {"at": "2024-05-01T10:30:00Z"} => {"at": 1714559400})]
    Further fn format_time(cx, #[Edit] path: Text, format: &StrftimeFormat, zone: &Zone = "UTC") {
        let time = parse_rfc3339(&path)?;
        cx.out.token(!format.is_numeric(), |out| format.write(time, zone, out))?
    }

    /// Writes the present time, as RFC 3339 in UTC. `--now` pins it.
    #[example(["$.data.seen"], {} => {"seen": "2000-01-01T00:00:00Z"})]
    Further fn now(cx, #[Target] target: ()) {
        cx.out.text(|out| cx.ambient.now.unwrap_or_else(Timestamp::now).write_rfc3339(out))
    }
}

impl Prepare for Zone {
    const REFUSAL: &'static str = "not a known time zone";

    fn from_spec(name: &Literal) -> Result<Self, Option<String>> {
        Self::new(&name.text()).map_err(|_| None)
    }

    fn choices() -> Vec<String> {
        Self::names().collect()
    }
}

impl Prepare for StrftimeFormat {
    const REFUSAL: &'static str = "not a valid time format";

    fn from_spec(format: &Literal) -> Result<Self, Option<String>> {
        Self::new(&format.text()).map_err(|error| Some(error.to_string()))
    }
}

impl Prepare for PhpFormat {
    const REFUSAL: &'static str = StrftimeFormat::REFUSAL;

    fn from_spec(format: &Literal) -> Result<Self, Option<String>> {
        Ok(Self::new(&format.text()))
    }
}

impl Prepare for TokenFormat {
    const REFUSAL: &'static str = StrftimeFormat::REFUSAL;

    fn from_spec(format: &Literal) -> Result<Self, Option<String>> {
        Ok(Self::new(&format.text()))
    }
}
