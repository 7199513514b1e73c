//! The stored format, pinned, and the promises that each kind makes.

use std::collections::HashSet;

use jiff::civil::{Date, date};

use super::*;

fn fake(kind: Kind, text: &str, by: Option<&str>, is_number: bool) -> Result<String, FakeError> {
    let mut out = String::new();
    Key::new(b"test key").fake(kind, text, by, is_number, &mut out).map(|()| out)
}

fn shape(text: &str, is_number: bool) -> String {
    fake(Kind::Shape, text, None, is_number).unwrap()
}

#[test]
fn hashes_as_rfc_4231_says() {
    let hash = Key::new(b"Jefe").hash("what do ya want for nothing?");
    assert_eq!(&hash, b"5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

/// A change here breaks every user's masked data. Fix the code, never the snapshot.
#[test]
fn values_never_change() {
    let mut lines = Vec::new();
    for name in Kind::NAMES {
        let fake = |by| fake(Kind::from_name(name).unwrap(), "1987-06-05", by, false).unwrap();
        lines.push(format!("{name}: {}, {}", fake(None), fake(Some("42"))));
    }
    lines.push(fake(Kind::Date, "06/05/1987", None, false).unwrap());
    lines.push(shape("Order AB-1234 for Zoë Łoś, Москва, 東京 ☺", false));
    lines.push(["7", "-120.50e+3", "9007199254740993"].map(|number| shape(number, true)).join(" "));
    lines.push(Key::new(b"test key").choose("1987-06-05", 1000).to_string());
    insta::assert_snapshot!(lines.join("\n"), @"
    first_name: Zuri, Jasmine
    last_name: Kapoor, Kamau
    name: Zuri Kapoor, Jasmine Kamau
    phone: +1-310-555-0187, +1-816-555-0147
    date: 1986-08-24, 1986-12-09
    email: zuri.kapoor.ff55a712b422849a@example.com, jasmine.kamau.7116aaf6e0d1238f@example.com
    shape: 2220-12-98, 6666-45-08
    06/12/1987
    Puryr KU-1901 qzf Hmè Ṵgổ, Кжъомн, 峧鲚 ☺
    3 -690.80e+3 7403460146618706
    515
    ");
}

/// Reaches every name, area code and alphabet, so that an edit to a table cannot pass unseen.
#[test]
fn tables_never_change() {
    let key = Key::new(b"test key");
    let mut all = String::new();
    for seed in (0..3000).map(|seed| seed.to_string()) {
        key.fake(Kind::Name, &seed, None, false, &mut all).unwrap();
        key.fake(Kind::Phone, &seed, None, false, &mut all).unwrap();
    }
    for character in '\0'..='\u{1FFFF}' {
        if let Ok(place) = alphabets::place(character) {
            write!(all, "{character}{:?}", place.map(|(alphabet, at)| (alphabet.character(0) as u32, at)))
                .unwrap();
        }
    }
    insta::assert_snapshot!(str::from_utf8(&key.hash(&all)).unwrap(), @"1dc06fe744700ffffa080efa422f77bc7a7ccde6f3881c3d515981cf62f6d134");
}

#[test]
fn one_seed_gives_one_person() {
    let [first, last, name, email] =
        [(Kind::FirstName, "a"), (Kind::LastName, "b"), (Kind::Name, "c"), (Kind::Email, "d")]
            .map(|(kind, text)| fake(kind, text, Some("7"), false).unwrap());
    assert_eq!(name, format!("{first} {last}"));
    assert!(email.starts_with(&format!("{first}.{last}.").to_lowercase()));
}

#[test]
fn a_million_emails_are_distinct() {
    let key = Key::new(b"test key");
    let emails = (0..1_000_000).map(|user| {
        let mut email = String::with_capacity(64);
        key.fake(Kind::Email, &format!("{user}@corp.test"), None, false, &mut email).unwrap();
        email
    });
    assert_eq!(emails.collect::<HashSet<_>>().len(), 1_000_000);
}

#[test]
fn dates_move_within_a_year_in_their_own_format() {
    let year = date(2024, 1, 1).series(jiff::Span::new().days(5)).take(74);
    for day in year.chain([date(0, 1, 1), date(9999, 12, 31), date(9999, 12, 12)]) {
        for format in [
            "%F",
            "%FT08:30:00.5+02:00",
            "%F 08:30:00 UTC",
            "%F 08:30:00.123 +0000 UTC",
            "%m/%d/%Y 08:30 PM",
            "%Y/%m/%d",
            "%Y%m%d",
            "%d.%m.%Y",
            "%d/%m/%Y",
            "%m/%d/%Y",
        ] {
            let text = day.strftime(format).to_string();
            let moved = Date::strptime(format, fake(Kind::Date, &text, None, false).unwrap()).unwrap();
            assert!((1..=365).contains(&(moved - day).get_days().abs()), "{text}");
        }
    }
}

#[test]
fn dates_with_one_seed_keep_their_distance() {
    let moved = |text| fake(Kind::Date, text, Some("7"), false).unwrap().parse::<Date>().unwrap();
    assert_eq!((moved("2020-03-11") - moved("2020-03-01")).get_days(), 10);
}

#[test]
fn refuses_what_it_cannot_hide() {
    let with_more = ["2020-01-01 Ann Lee", "2020-01-01 08:30 Ann Lee", "2020-01-01T08:30:00Z ANN"];
    for text in ["", "2023-02-29", "13/13/2020", "2020-01-0é", "1700000000"].into_iter().chain(with_more) {
        assert_eq!(fake(Kind::Date, text, None, false), Err(FakeError::NotADate), "{text}");
    }
    assert_eq!(fake(Kind::Shape, "ᚠᚢᚦ", None, false), Err(FakeError::UnknownScript));
}

#[test]
fn shape_permutes_each_domain() {
    let domains: [(Vec<String>, bool); 6] = [
        (('a'..='z').map(String::from).collect(), false),
        ((0..1000).map(|n| format!("{n:03}")).collect(), false),
        (('А'..='Я').flat_map(|letter| (0..10).map(move |n| format!("{letter}-{n}"))).collect(), false),
        ((-99..100).map(|n| n.to_string()).collect(), true),
        ((0..1000).map(|n| (f64::from(n) / 100.0).to_string()).collect(), true),
        ((0..100).map(|n| format!("{}.{}0E-12", n / 10, n % 10)).collect(), true),
    ];
    for (domain, is_number) in domains {
        let images: Vec<_> = domain.iter().map(|text| shape(text, is_number)).collect();
        assert_ne!(images, domain);
        assert_eq!(HashSet::<String>::from_iter(images), HashSet::from_iter(domain));
    }
}

#[test]
fn shape_gives_an_id_one_fake_as_text_and_as_a_number() {
    assert_eq!(shape("90210", false), shape("90210", true));
}

#[test]
fn shape_spreads_a_change_over_the_whole_text() {
    let [one, other] = ["a", "b"].map(|last| shape(&("x".repeat(999) + last), false));
    assert!(one.bytes().zip(other.bytes()).filter(|(one, other)| one == other).count() < 80);
}

#[test]
fn a_key_shows_no_secret() {
    assert_eq!(format!("{:?}", Key::new(b"secret")), "Key(..)");
}
