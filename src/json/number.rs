//! Numbers: exact where they are integers, and spelt with all of their digits.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

/// The largest exponent that is written out as digits.
const MAX_SPELT_EXPONENT: u64 = 40;

/// A finite number, for arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    /// The number that text spells, if it is finite.
    pub fn parse(text: &str) -> Option<Self> {
        match text.parse::<i64>() {
            Ok(integer) => Some(Self::Integer(integer.into())),
            Err(_) => text.parse().map(Self::Integer).ok().or_else(|| Self::float(text.parse().ok()?)),
        }
    }

    /// The value of a JSON number, if it is finite.
    #[inline]
    pub fn from_json(json: &[u8]) -> Option<Self> {
        let digit = |sum: u64, byte: &u8| byte.is_ascii_digit().then(|| 10 * sum + u64::from(byte & 0xf));
        if json.len() <= 18
            && let Some(integer) = json.iter().try_fold(0, digit)
        {
            return Some(Self::Integer(integer.into()));
        }
        Self::parse(super::string::as_str(json))
    }

    pub fn float(float: f64) -> Option<Self> {
        float.is_finite().then_some(Self::Float(float))
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// Orders the numbers that two texts spell, on their decimal digits and so with no rounding.
    pub fn compare_texts(left: &str, right: &str) -> Option<Ordering> {
        if let (Ok(left), Ok(right)) = (left.parse::<i64>(), right.parse::<i64>()) {
            return Some(left.cmp(&right));
        }
        let (left, right) = (Decimal::parse(left)?, Decimal::parse(right)?);
        let magnitude = left.point.cmp(&right.point).then_with(|| left.digits().cmp(right.digits()));
        Some(match (left.sign(), right.sign()) {
            (1, 1) => magnitude,
            (-1, -1) => magnitude.reverse(),
            (left, right) => left.cmp(&right),
        })
    }
}

/// The shortest form that reads back the same, with an exponent only where digits would be unwieldy.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(0.0) => f.write_str("0"),
            Self::Float(float) if (1e-6..1e21).contains(&float.abs()) => float.fmt(f),
            Self::Float(float) => write!(f, "{float:e}"),
        }
    }
}

/// A number as `0.DIGITS × 10^point`, where the digits neither start nor end with zero.
struct Decimal<'a> {
    is_negative: bool,
    /// The digits, perhaps with the source's decimal point among them.
    significant: &'a str,
    point: i64,
    exponent: i64,
}

impl<'a> Decimal<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = i64::from(exponent.parse::<i32>().ok()?);
        let digits = || whole.bytes().chain(fraction.bytes());
        (digits().next().is_some() && digits().all(|byte| byte.is_ascii_digit())).then(|| Self {
            is_negative: text.starts_with('-'),
            significant: mantissa.trim_matches(['0', '.']),
            point: whole.len() as i64 - digits().take_while(|&digit| digit == b'0').count() as i64 + exponent,
            exponent,
        })
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.significant.bytes().filter(|&byte| byte != b'.')
    }

    fn sign(&self) -> i8 {
        match (self.significant, self.is_negative) {
            ("", _) => 0,
            (_, true) => -1,
            (_, false) => 1,
        }
    }

    fn spell(&self) -> String {
        if self.sign() == 0 {
            return "0".to_owned();
        }
        let mut text = String::from(if self.is_negative { "-" } else { "" });
        let mut digits = self.digits().map(char::from).peekable();
        text.extend((0..self.point).map(|_| digits.next().unwrap_or('0')));
        if digits.peek().is_some() {
            text.push_str(if self.point > 0 { "." } else { "0." });
            text.extend((self.point..0).map(|_| '0').chain(digits));
        }
        text
    }
}

/// A JSON number with no exponent and no trailing fraction zeros. One with a huge exponent stays as it is.
pub fn plain_decimal(json: &str) -> Cow<'_, str> {
    if !json.contains(['e', 'E']) {
        let trimmed =
            if json.contains('.') { json.trim_end_matches('0').trim_end_matches('.') } else { json };
        return Cow::Borrowed(trimmed);
    }
    match Decimal::parse(json) {
        Some(decimal) if decimal.exponent.unsigned_abs() <= MAX_SPELT_EXPONENT => Cow::Owned(decimal.spell()),
        _ => Cow::Borrowed(json),
    }
}

/// Rounds the number that text spells to `places` decimal places, half away from zero, as JSON.
pub fn round_decimal(text: &str, places: i64) -> Option<String> {
    // Rounding a finite number keeps it small enough to spell.
    Number::parse(text)?;
    let decimal = Decimal::parse(text)?;
    let Ok(kept) = usize::try_from(decimal.point.saturating_add(places.min(400))) else {
        return Some("0".to_owned());
    };
    let mut digits: Vec<u8> = std::iter::once(b'0').chain(decimal.digits().take(kept)).collect();
    if decimal.digits().nth(kept) >= Some(b'5') {
        while digits.pop_if(|digit| *digit == b'9').is_some() {}
        *digits.last_mut()? += 1;
    }
    let digits = std::str::from_utf8(&digits).ok()?;
    let point = decimal.point + i64::from(!digits.starts_with('0'));
    Some(Decimal { significant: digits.trim_matches('0'), point, ..decimal }.spell())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_every_digit() {
        let cases = [
            ("20.0", "20"),
            ("100", "100"),
            ("1e3", "1000"),
            ("-1.50E-3", "-0.0015"),
            ("0e9", "0"),
            ("1e41", "1e41"),
        ];
        for (json, text) in cases {
            assert_eq!(plain_decimal(json), text);
        }
    }

    #[test]
    fn rounds_on_decimal_digits() {
        let cases = [
            ("1.005", 2, "1.01"),
            ("-2.5", 0, "-3"),
            ("9.995", 2, "10"),
            ("-0.4", 0, "0"),
            ("0.05", 0, "0"),
            ("0.5", 0, "1"),
            ("1250", -2, "1300"),
            ("9007199254740993", 0, "9007199254740993"),
            ("1e-999999", 2, "0"),
        ];
        for (text, places, rounded) in cases {
            assert_eq!(round_decimal(text, places).as_deref(), Some(rounded), "{text}");
        }
    }

    #[test]
    fn compares_exactly() {
        let ascending =
            ["-1e999", "-2", "-1.5", "0", "0.01", "0.1", "9007199254740992.5", "9007199254740993", "1e999"];
        for pair in ascending.windows(2) {
            assert_eq!(Number::compare_texts(pair[0], pair[1]), Some(Ordering::Less), "{pair:?}");
        }
        assert_eq!(Number::compare_texts("20.0", "2e1"), Some(Ordering::Equal));
        assert_eq!(Number::compare_texts("-0.0", "0"), Some(Ordering::Equal));
        assert_eq!(Number::compare_texts("x", "1"), None);
    }
}
