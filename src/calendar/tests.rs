//! Each format, at ordinary times, at clock changes, and at the ends of the range.

use super::TimeError::*;
use super::*;

fn written(write: impl FnOnce(&mut String) -> Result<(), TimeError>) -> Result<String, TimeError> {
    let mut out = String::new();
    write(&mut out).map(|()| out)
}

fn rfc3339(time: Result<Timestamp, TimeError>) -> Result<String, TimeError> {
    written(|out| time.map(|time| time.write_rfc3339(out)))
}

fn zone(name: &str) -> Zone {
    Zone::new(name).unwrap()
}

#[test]
fn reads_only_rfc_3339() {
    for (text, expected) in [
        ("2021-06-01t02:00:00.1200+02:30", Ok("2021-05-31T23:30:00.12Z")),
        ("0000-01-01T00:00:00z", Ok("0000-01-01T00:00:00Z")),
        ("9999-12-31T23:59:59.9999999999Z", Ok("9999-12-31T23:59:59.999999999Z")),
        ("2016-12-31T23:59:60Z", Ok("2016-12-31T23:59:59Z")),
        ("9999-12-31T23:59:59-01:00", Err(OutOfRange)),
        ("2021-02-29T00:00:00Z", Err(Invalid)),
        ("2021-06-01 02:00:00Z", Err(NotRfc3339)),
        ("2021-06-01T02:00Z", Err(NotRfc3339)),
        ("2021-06-01T02:00:00", Err(NotRfc3339)),
        ("2021-06-01T02:00:00+24:00", Err(NotRfc3339)),
        ("2021-06-01T02:00:00Z[UTC]", Err(NotRfc3339)),
    ] {
        assert_eq!(rfc3339(parse_rfc3339(text)), expected.map(String::from), "{text}");
    }
}

#[test]
fn unix_seconds_span_four_digit_years() {
    assert_eq!(Timestamp::from_unix_seconds(253_402_300_799), parse_rfc3339("9999-12-31T23:59:59Z"));
    assert_eq!(Timestamp::from_unix_seconds(-62_167_219_200), parse_rfc3339("0000-01-01T00:00:00Z"));
    for seconds in [253_402_300_800, -62_167_219_201, i64::MIN.into(), i64::MAX.into(), i128::MIN, i128::MAX]
    {
        assert_eq!(Timestamp::from_unix_seconds(seconds), Err(OutOfRange));
    }
}

#[test]
fn knows_the_iana_zones() {
    assert!(Zone::names().any(|name| name == "EST"));
    assert!(Zone::names().all(|name| Zone::new(&name).is_ok()));
    for name in ["Local", "Etc/Unknown", "Europe/Atlantis"] {
        assert_eq!(Zone::new(name).err(), Some(UnknownZone));
    }
}

#[test]
fn writes_php_formats() {
    for (time, format, name, expected) in [
        ("2021-06-01T05:04:09Z", r"y/m/d h:i:s \Y Q1 é\", "EST", Ok(r"21/06/01 12:04:09 Y Q1 é\")),
        ("0033-06-01T15:00:00Z", "Y H h", "", Ok("0033 15 03")),
        ("9999-12-31T23:59:59Z", "Y-m-d H", "America/New_York", Ok("9999-12-31 18")),
        ("9999-12-31T23:59:59Z", "Y", "Asia/Tokyo", Err(OutOfRange)),
    ] {
        let result = written(|out| PhpFormat::new(format).write(parse_rfc3339(time)?, &zone(name), out));
        assert_eq!(result, expected.map(String::from));
    }
}

#[test]
fn converts_from_new_york_to_utc() {
    for (format, text, expected) in [
        ("", "2021-11-07 01:30:00", Ok("2021-11-07 05:30:00")),
        ("", "2021-03-14 02:30:00", Ok("2021-03-14 07:30:00")),
        ("", "2021-01-01  9:00:00.25", Ok("2021-01-01 14:00:00")),
        ("", "9999-12-31 18:59:59", Ok("9999-12-31 23:59:59")),
        ("", "2021-02-30 00:00:00", Err(Invalid)),
        ("", "2021-02-03 00:00:00!", Err(Mismatch)),
        ("dddd dd MMMM YY hh tt", "friday 31 December 99 07 PM", Ok("Saturday 01 January 00 12 AM")),
        ("ddd mmm dd HH", "Thu Feb 29 20", Ok("Fri Mar 01 01")),
        ("HH:MM", "07:15", Ok("12:15")),
        ("yyyy-mm-ddTHH:MMo", "2021-01-01T10:00+05:30", Ok("2021-01-01T04:30Z")),
        ("yyyy-mm-dd HH:MM Z", "2021-11-07 01:30 EST", Ok("2021-11-07 06:30 UTC")),
        ("yyyy-mm-dd HH:MM zzz", "2021-11-07 01:30 -03", Ok("2021-11-07 04:30 UTC")),
        ("yyyy-mm-dd HH:MM ZZZ", "2021-11-07 01:30 IST", Err(UnknownAbbreviation)),
    ] {
        let (from, to) = (zone("America/New_York"), Zone::utc());
        let result = written(|out| TokenFormat::new(format).convert(text, &from, &to, out));
        assert_eq!(result, expected.map(String::from), "{text}");
    }
}

#[test]
fn writes_the_target_zone() {
    let (format, to) = (TokenFormat::new("HH:MM o Z"), zone("America/St_Johns"));
    let result = written(|out| format.convert("12:00 Z UTC", &Zone::utc(), &to, out));
    assert_eq!(result.unwrap(), "08:30 -03:30 NST");
}

#[test]
fn parses_strftime_in_paris() {
    for (format, text, expected) in [
        ("%d/%m/%Y", "14/07/2021", Ok("2021-07-13T22:00:00Z")),
        ("%F %R %z", "2021-07-14 10:00 -0100", Ok("2021-07-14T11:00:00Z")),
        ("%F %R %Q", "2021-07-14 10:00 Asia/Tokyo", Ok("2021-07-14T01:00:00Z")),
        ("%F %T", "9999-12-31 23:59:59", Ok("9999-12-31T22:59:59Z")),
        ("%s%.f", "60.5", Ok("1970-01-01T00:01:00.5Z")),
        ("%R", "10:00", Err(Invalid)),
        ("%F", "soon", Err(Mismatch)),
        ("unix", "1600000000.123456789", Ok("2020-09-13T12:26:40.123456789Z")),
        ("unix_ms", "-0.5", Ok("1969-12-31T23:59:59.9995Z")),
        ("unix_ns", "1.9", Ok("1970-01-01T00:00:00.000000001Z")),
        ("unix", "1600000000000", Err(OutOfRange)),
        ("unix_us", "1.", Err(Mismatch)),
    ] {
        let time = StrftimeFormat::new(format).unwrap().parse(text, &zone("Europe/Paris"));
        assert_eq!(rfc3339(time), expected.map(String::from), "{text}");
    }
}

#[test]
fn writes_strftime_in_paris() {
    for (format, time, expected) in [
        ("%a %e %b %Y %T %Z %:z", "2021-07-04T10:00:00Z", "Sun  4 Jul 2021 12:00:00 CEST +02:00"),
        ("%x %X", "2021-07-04T10:00:00Z", "07/04/21 12:00:00"),
        ("%d.%m.%y", "1950-07-04T10:00:00Z", "04.07.50"),
        ("%F %T%z", "9999-12-31T12:00:00Z", "9999-12-31 13:00:00+0100"),
        ("unix", "1969-12-31T23:59:59.5Z", "-1"),
        ("unix_ns", "9999-12-31T23:59:59Z", "253402300799000000000"),
    ] {
        let paris = zone("Europe/Paris");
        let result = written(|out| StrftimeFormat::new(format)?.write(parse_rfc3339(time)?, &paris, out));
        assert_eq!(result.as_deref(), Ok(expected));
    }
}

#[test]
fn refuses_a_bad_directive() {
    for format in ["%", "%Y-%J", "%é"] {
        assert_eq!(StrftimeFormat::new(format).err(), Some(BadDirective));
    }
}
