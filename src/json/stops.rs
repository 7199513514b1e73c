//! Finds, 64 bytes at a time, the bytes at which reading a string must stop: `"`, `\` and controls.
//!
//! The search knows nothing of JSON's grammar, so it needs no repair after broken input.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// How much input is searched at once: little enough to stay in the first-level cache.
const WINDOW: usize = 4096;
/// Positions are written in groups of this many whether or not they exist, to spare branches.
const GROUP: usize = 8;

/// The stops in a sliding window of some input.
#[derive(Debug)]
pub struct Stops {
    level: Level,
    positions: Vec<u32>,
    next: usize,
    count: usize,
    searched: usize,
}

impl Default for Stops {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

impl Stops {
    pub(super) fn with_level(level: Level) -> Self {
        Self { level, positions: Vec::new(), next: 0, count: 0, searched: 0 }
    }

    /// Forgets what was found, ready for other input or an earlier position.
    pub(super) fn reset(&mut self) {
        (self.next, self.count, self.searched) = (0, 0, 0);
    }

    /// Makes ready to search from `at`, which may lie before what was already passed.
    pub(super) fn seek(&mut self, at: usize) {
        let passed = self.next.checked_sub(1).map_or(self.searched, |last| self.positions[last] as usize);
        if at <= passed {
            self.reset();
        }
    }

    /// The first stop past the stop at `at`, or the length of the input. `at` must not go back.
    #[inline(always)]
    pub(super) fn after(&mut self, input: &[u8], at: usize) -> usize {
        if self.next + 1 < self.count
            && let Some(&[here, stop]) = self.positions.get(self.next..self.next + 2)
            && here as usize == at
        {
            self.next += 2;
            return stop as usize;
        }
        self.from(input, at + 1)
    }

    /// The first stop at or past `at`, or the length of the input.
    #[inline]
    pub(super) fn from(&mut self, input: &[u8], at: usize) -> usize {
        loop {
            while self.next < self.count {
                let stop = self.positions[self.next] as usize;
                self.next += 1;
                if stop >= at {
                    return stop;
                }
            }
            if !self.slide(input, at) {
                return input.len();
            }
        }
    }

    #[inline(never)]
    fn slide(&mut self, input: &[u8], at: usize) -> bool {
        let start = self.searched.max(at);
        let end = input.len().min(start + WINDOW);
        if start >= end {
            return false;
        }
        self.positions.resize(WINDOW + 64, 0);
        let positions = self.positions.as_mut_slice();
        self.count = dispatch!(self.level, simd => search(simd, &input[start..end], start as u32, positions));
        (self.next, self.searched) = (0, end);
        true
    }
}

#[inline(always)]
fn search<S: Simd>(simd: S, window: &[u8], mut offset: u32, positions: &mut [u32]) -> usize {
    let (blocks, rest) = window.as_chunks::<64>();
    let mut count = 0;
    for block in blocks {
        count += list_bits(stops_in(simd, block), offset, &mut positions[count..count + 64]);
        offset += 64;
    }
    if !rest.is_empty() {
        let mut padded = [b' '; 64];
        padded[..rest.len()].copy_from_slice(rest);
        count += list_bits(stops_in(simd, &padded), offset, &mut positions[count..count + 64]);
    }
    count
}

#[inline(always)]
fn stops_in<S: Simd>(simd: S, block: &[u8; 64]) -> u64 {
    let bytes = u8x64::load_array_ref(simd, block);
    // Flipping bit 1 moves the quote to 0x20, next to the controls, so one comparison finds both.
    ((bytes ^ 0x02).simd_le(0x20) | bytes.simd_eq(b'\\')).to_bitmask()
}

#[inline(always)]
fn list_bits(mut bits: u64, offset: u32, positions: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for group in positions.as_chunks_mut::<GROUP>().0 {
        for position in group {
            *position = offset + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::json::tests::levels;

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn every_instruction_set_finds_the_same_stops(
            input in prop::collection::vec(prop_oneof![any::<u8>(), Just(b'"'), Just(b'\\')], 0..3 * WINDOW),
        ) {
            let is_stop = |&at: &usize| matches!(input[at], b'"' | b'\\' | ..0x20);
            let expected: Vec<usize> = (0..input.len()).filter(is_stop).collect();
            for level in levels() {
                let mut stops = Stops::with_level(level);
                let first = stops.from(&input, 0);
                let found = std::iter::successors(Some(first), |&at| Some(stops.after(&input, at)));
                prop_assert_eq!(&found.take_while(|&at| at < input.len()).collect::<Vec<_>>(), &expected);
            }
        }
    }
}
