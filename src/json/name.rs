//! The name of a member, prepared so that comparing it with a key takes one load.

use std::borrow::Cow;
use std::ops::Deref;

use super::node::Node;
use super::string;

/// How many bytes of a name are compared at once.
pub(super) const HEAD: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    text: Cow<'a, str>,
    /// The first bytes, and the bits of them that a key must share.
    head: [u8; HEAD],
    mask: [u8; HEAD],
    pub(super) short_length: u8,
    /// Whether the head is all of it, and needs no escape.
    pub(super) is_short_and_plain: bool,
    ignores_case: bool,
}

impl<'a> Name<'a> {
    #[inline]
    pub const fn new(text: &'a str) -> Self {
        const ONES: u128 = u128::from_ne_bytes([1; HEAD]);
        let (length, mut padded) = (if text.len() < HEAD { text.len() } else { HEAD }, [b' '; HEAD]);
        padded.split_at_mut(length).0.copy_from_slice(text.as_bytes().split_at(length).0);
        let head = u128::from_le_bytes(padded);
        // As in the scanner, flipping bit 1 moves the quote next to the controls.
        let (low, other) = (head ^ (ONES * 0x02), head ^ (ONES * b'\\' as u128));
        let stops =
            ((low.wrapping_sub(ONES * 0x21) & !low) | (other.wrapping_sub(ONES) & !other)) & (ONES * 0x80);
        Self {
            text: Cow::Borrowed(text),
            head: padded,
            mask: (!u128::MAX.unbounded_shl(8 * length as u32)).to_le_bytes(),
            short_length: Node::short_length(text.len()),
            is_short_and_plain: stops == 0 && text.len() <= HEAD,
            ignores_case: false,
        }
    }

    /// A name that keys match in any case of its ASCII letters.
    pub const fn ignoring_case(text: &'a str) -> Self {
        let mut name = Self::new(text);
        let mut at = 0;
        while at < text.len() && at < HEAD {
            name.mask[at] &= !((text.as_bytes()[at].is_ascii_alphabetic() as u8) << 5);
            at += 1;
        }
        name.ignores_case = true;
        name
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn into_owned(self) -> Name<'static> {
        Name { text: Cow::Owned(self.text.into_owned()), ..self }
    }

    /// Whether a member's key starts as this name does, unless it lies too near the end of the text to be loaded.
    #[inline(always)]
    pub(super) fn shares_head(&self, member: &Node, text: &[u8]) -> Option<bool> {
        let start = member.key.range().start + 1;
        let found = text.get(start..start + HEAD)?;
        let mut is_same = true;
        for (at, &byte) in found.iter().enumerate() {
            is_same &= (byte ^ self.head[at]) & self.mask[at] == 0;
        }
        Some(is_same)
    }

    #[inline(always)]
    pub(super) fn is_of(&self, member: &Node, text: &[u8]) -> bool {
        member.name_length == self.short_length
            && match self.shares_head(member, text).filter(|_| member.key.len() == self.text.len() + 2) {
                Some(true) if self.is_short_and_plain => true,
                Some(false) => false,
                _ => self.is_spelt(member, text),
            }
    }

    #[inline(never)]
    fn is_spelt(&self, member: &Node, text: &[u8]) -> bool {
        let found = string::unescape(&text[member.key.range()]);
        if self.ignores_case { found.eq_ignore_ascii_case(self) } else { found == self.text }
    }

    /// Appends the name with its quotes.
    #[inline]
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        if !self.is_short_and_plain {
            return string::write_quoted(self.as_bytes(), out);
        }
        let end = out.len() + 1 + self.len();
        out.push(b'"');
        out.extend_from_slice(&self.head);
        out.truncate(end);
        out.push(b'"');
    }
}

impl Deref for Name<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}
