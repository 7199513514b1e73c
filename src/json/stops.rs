//! Slides a window over the input, and tells the scanner where strings and runs in it end.
//!
//! A stop is a byte at which reading a string must stop: `"`, `\` or a control. The search for them knows
//! nothing of JSON's grammar, so it needs no repair after broken input.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::bitmap::{Bitmap, WINDOW};
use super::block::{BLOCK, Block};
use super::runs::Runs;
use super::token::{self, End};

/// A survey for runs takes as long as reading this many bytes token by token.
const SURVEY_COST: isize = 2800;
const FULL_CREDIT: isize = 8 * SURVEY_COST;

/// What vector code has found in a window of some input.
#[derive(Debug)]
pub struct Stops {
    pub(super) level: Level,
    start: usize,
    /// How many positions from the start can be looked up.
    length: usize,
    /// A bit for each byte. It reaches a block past the window, and the input's end counts as a stop.
    bits: [u8; (WINDOW + BLOCK) / 8],
    /// Past this offset, all that has been scanned is ASCII.
    pub(super) ascii_from: usize,
    /// Found only in windows where they are asked for.
    runs: Option<Box<Runs>>,
    is_surveyed: bool,
    /// The bytes that runs have saved, less the cost of finding them. Surveys pause while it is negative.
    credit: isize,
}

/// The stops in the next few bytes from some offset. A member's name and value mostly share one.
#[derive(Clone, Copy, Default)]
pub(super) struct Glance {
    start: usize,
    bits: u64,
}

impl Glance {
    /// A word that is read at any byte of the bitmap holds at least this many bits from the one wanted.
    const SIGHT: usize = 56;

    /// The first stop at or past `at`, if it is in sight.
    #[inline(always)]
    pub fn first_from(self, at: usize) -> Option<usize> {
        let ahead = self.bits.unbounded_shr((at - self.start) as u32);
        (ahead != 0).then(|| at + ahead.trailing_zeros() as usize)
    }
}

impl Default for Stops {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

impl Stops {
    pub(super) fn with_level(level: Level) -> Self {
        Self {
            level,
            start: 0,
            length: 0,
            bits: [0; _],
            ascii_from: 0,
            runs: None,
            is_surveyed: false,
            credit: FULL_CREDIT,
        }
    }

    /// Forgets what was found, ready for other input.
    pub(super) fn forget(&mut self) {
        (self.length, self.ascii_from) = (0, 0);
    }

    #[inline(always)]
    pub(super) fn glance(&mut self, input: &[u8], at: usize) -> Glance {
        let position = self.position(input, at);
        let word = self.bits[position / 8..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
        Glance { start: at, bits: word >> (position % 8) }
    }

    /// The first stop at or past `at`, or the length of the input.
    #[inline(always)]
    pub(super) fn first_from(&mut self, input: &[u8], mut at: usize) -> usize {
        loop {
            match self.glance(input, at).first_from(at) {
                Some(stop) => return stop,
                None => at += Glance::SIGHT,
            }
        }
    }

    /// The delimiter that ends the run of plain children at `at`, and whether the run has space in it.
    #[inline(always)]
    pub(super) fn run(&mut self, input: &[u8], at: usize, in_object: bool) -> Option<(usize, bool)> {
        let anchor = self.position(input, at - 1);
        if !self.is_surveyed {
            (self.credit >= 0).then(|| self.survey(input, anchor))?;
        }
        let runs = self.runs.as_ref()?;
        let end = runs.end(anchor, in_object)?;
        self.credit += (end - anchor) as isize;
        Some((self.start + end, runs.has_space(anchor..end)))
    }

    /// Appends the run that was just found, without its space.
    #[inline(never)]
    pub(super) fn compact(&self, input: &[u8], run: Range<usize>, out: &mut Vec<u8>) {
        let (text, run) = (&input[self.start..], run.start - self.start..run.end - self.start);
        if let Some(runs) = &self.runs {
            dispatch!(self.level, simd => runs.compact(simd, text, run, out));
        }
    }

    /// Brings an offset into the window, and gives its position there.
    #[inline(always)]
    fn position(&mut self, input: &[u8], at: usize) -> usize {
        if at.wrapping_sub(self.start) >= self.length {
            self.slide(input, at);
        }
        (at - self.start) % WINDOW
    }

    #[cold]
    #[inline(never)]
    fn slide(&mut self, input: &[u8], at: usize) {
        // A block that starts a cache line is loaded in half the time.
        let start = at.saturating_sub((input.as_ptr().addr() + at) % BLOCK);
        let text = &input[start..input.len().min(start + WINDOW + BLOCK)];
        (self.start, self.length, self.is_surveyed) = (start, WINDOW.min(text.len() + 1), false);
        // A debt fades, so that surveys are tried again in case the input has changed.
        self.credit = FULL_CREDIT.min(self.credit + text.len() as isize / 64);
        let ((blocks, rest), words) = (text.as_chunks::<BLOCK>(), self.bits.as_chunks_mut().0);
        let is_ascii = dispatch!(self.level, simd => {
            let last = Block::load(simd, rest);
            let mut union = last;
            for (word, block) in words.iter_mut().zip(blocks) {
                let block = Block::load(simd, block);
                *word = block.stops().to_le_bytes();
                union.0 |= block.0;
            }
            if let Some(word) = words.get_mut(blocks.len()) {
                *word = (last.stops() | 1 << rest.len()).to_le_bytes();
            }
            union.within(0x80, 0xff) == 0
        });
        if !is_ascii {
            self.ascii_from = self.ascii_from.max(start + text.len());
        }
    }

    /// The end of a string that has an escape at `at`, which may lie past the window.
    #[inline(never)]
    pub(super) fn rest_of_string(&mut self, input: &[u8], at: usize) -> End {
        let end = token::rest_of_string(self.level, input, at)?;
        if end > self.start + WINDOW {
            self.ascii_from = self.ascii_from.max(end);
        }
        Ok(end)
    }

    #[cold]
    #[inline(never)]
    fn survey(&mut self, input: &[u8], anchor: usize) {
        let (runs, text, words) =
            (self.runs.get_or_insert_default(), &input[self.start..], self.bits.as_chunks().0);
        dispatch!(self.level, simd => {
            runs.survey(simd, text, Bitmap::from_fn(|index| u64::from_le_bytes(words[index])), anchor);
        });
        (self.is_surveyed, self.credit) = (true, self.credit - SURVEY_COST);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::json::tests::levels;

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn every_instruction_set_finds_the_same_stops(
            runs in prop::collection::vec((any::<u8>(), prop_oneof![1..3usize, 1..300usize]), 0..150),
        ) {
            let input: Vec<u8> = runs.iter().flat_map(|&(byte, length)| vec![byte; length]).collect();
            let is_stop = |&at: &usize| matches!(input.get(at), None | Some(b'"' | b'\\' | ..0x20));
            let expected: Vec<usize> = (0..=input.len()).filter(is_stop).collect();
            for level in levels() {
                let mut stops = Stops::with_level(level);
                let first = stops.first_from(&input, 0);
                let next = |&at: &usize| (at < input.len()).then(|| stops.first_from(&input, at + 1));
                prop_assert_eq!(&std::iter::successors(Some(first), next).collect::<Vec<_>>(), &expected);
            }
        }
    }
}
