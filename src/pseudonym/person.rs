//! Invented names, email addresses and phone numbers.

use std::fmt::{self, Write};
use std::sync::LazyLock;

use super::index;

// Names are plain ASCII letters, so that they fit in an address and in any column.
static FIRST_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("first_names.txt").lines().collect());
static LAST_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("last_names.txt").lines().collect());

/// Real area codes, so that a validator accepts the number. In each, 555-0100 to 555-0199 are fictional.
const AREA_CODES: &[u16] = &[
    201, 202, 203, 205, 206, 207, 208, 210, 212, 213, 214, 215, 216, 301, 302, 303, 304, 305, 307, 308, 310,
    312, 313, 314, 315, 316, 317, 319, 401, 402, 404, 405, 406, 407, 408, 410, 412, 413, 414, 415, 501, 502,
    503, 504, 505, 507, 508, 509, 510, 512, 513, 515, 516, 517, 518, 601, 602, 603, 605, 606, 607, 608, 609,
    612, 614, 615, 616, 617, 619, 701, 702, 703, 704, 706, 707, 708, 713, 714, 716, 717, 718, 801, 802, 803,
    804, 805, 808, 812, 813, 814, 816, 817, 901, 904, 907, 913, 914, 916, 918, 919,
];

pub(super) struct Person {
    pub first_name: &'static str,
    pub last_name: &'static str,
    /// Tells namesakes apart. With the names, an address carries 80 keyed bits.
    tag: u64,
}

impl Person {
    pub(super) fn new([first, last, tag]: [u64; 3]) -> Self {
        Self { first_name: pick(&FIRST_NAMES, first), last_name: pick(&LAST_NAMES, last), tag }
    }

    pub(super) fn write_name(&self, out: &mut impl Write) -> fmt::Result {
        write!(out, "{} {}", self.first_name, self.last_name)
    }

    pub(super) fn write_email(&self, out: &mut impl Write) -> fmt::Result {
        for name in [self.first_name, self.last_name] {
            name.chars().try_for_each(|letter| out.write_char(letter.to_ascii_lowercase()))?;
            out.write_char('.')?;
        }
        write!(out, "{:016x}@example.com", self.tag)
    }
}

pub(super) fn write_phone([area, line, _]: [u64; 3], out: &mut impl Write) -> fmt::Result {
    write!(out, "+1-{}-555-01{:02}", pick(AREA_CODES, area), line % 100)
}

fn pick<T: Copy>(list: &[T], word: u64) -> T {
    list[index(word, list.len())]
}
