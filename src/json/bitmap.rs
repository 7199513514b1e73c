//! A bit for each byte in a window of text, and arithmetic that moves all of those bits at once.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::prelude::*;
use fearless_simd::{mask64x8, u64x8};

use super::block::{BLOCK, first_bits};

/// How much text is looked at in one go: little enough to stay in the first-level cache.
pub(super) const WINDOW: usize = Bitmap::WORDS * BLOCK;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Bitmap(pub [u64; Bitmap::WORDS]);

impl Default for Bitmap {
    #[inline(always)]
    fn default() -> Self {
        Self([0; _])
    }
}

impl Bitmap {
    /// As many as a word has bits, so that one word can say something of each.
    pub const WORDS: usize = 64;

    #[inline(always)]
    pub fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        let mut bitmap = Self::default();
        for index in 0..Self::WORDS {
            bitmap.0[index] = word(index);
        }
        bitmap
    }

    /// The position after each set one.
    #[inline(always)]
    pub fn next<S: Simd>(self, simd: S) -> Self {
        let (mut next, mut before) = (Self::default(), u64x8::splat(simd, 0));
        for (out, words) in next.0.as_chunks_mut().0.iter_mut().zip(self.0.as_chunks().0) {
            let words = u64x8::load_array_ref(simd, words);
            ((words << 1) | (before.slide::<7>(words) >> 63)).store_array(out);
            before = words;
        }
        next
    }

    /// Flips between set and clear at each set position, and is clear at `anchor`.
    #[inline(always)]
    pub fn parity<S: Simd>(self, simd: S, anchor: usize) -> Self {
        let parity = |word: u64| [1, 2, 4, 8, 16, 32].iter().fold(word, |word, shift| word ^ (word << shift));
        let in_word = Self::from_fn(|index| parity(self.0[index]));
        let odd_words = Self::from_fn(|index| in_word.0[index] >> 63).occupied(simd);
        let flips = parity(odd_words) << 1;
        let is_inverted = in_word.contains(anchor) != (flips >> (anchor / BLOCK) & 1 == 1);
        let flips = Self::filling(simd, if is_inverted { !flips } else { flips });
        Self::from_fn(|index| in_word.0[index] ^ flips.0[index])
    }

    /// The sum of the two as numbers, whose first position is the lowest.
    #[inline(always)]
    pub fn plus<S: Simd>(self, simd: S, other: Self) -> Self {
        let sums = Self::from_fn(|index| self.0[index].wrapping_add(other.0[index]));
        let overflowed = Self::from_fn(|index| u64::from(sums.0[index] < other.0[index])).occupied(simd);
        let full = !(!sums).occupied(simd);
        let carries = Self::filling(simd, (overflowed << 1).wrapping_add(full) ^ full);
        Self::from_fn(|index| sums.0[index].wrapping_sub(carries.0[index]))
    }

    #[inline(always)]
    pub fn contains(&self, position: usize) -> bool {
        self.0[position / BLOCK % Self::WORDS] >> (position % BLOCK) & 1 == 1
    }

    /// About how many positions are set, judging by a sample of the words.
    #[inline(always)]
    pub fn rough_count(&self) -> u32 {
        8 * self.0.iter().step_by(8).map(|word| word.count_ones()).sum::<u32>()
    }

    /// Clears and visits each position. One is taken from each word in turn, since a loop over the
    /// bits of a word would mispredict at every word's end.
    #[inline(always)]
    pub fn drain<S: Simd>(&mut self, simd: S, mut visit: impl FnMut(usize)) {
        let mut occupied = self.occupied(simd);
        while occupied != 0 {
            let mut round = std::mem::take(&mut occupied);
            while round != 0 {
                let index = round.trailing_zeros() as usize;
                let word = &mut self.0[index];
                visit(index * BLOCK + word.trailing_zeros() as usize);
                (*word, round) = (*word & word.wrapping_sub(1), round & (round - 1));
                occupied |= u64::from(*word != 0) << index;
            }
        }
    }

    /// A bit for each word that is not zero.
    #[inline(always)]
    fn occupied<S: Simd>(&self, simd: S) -> u64 {
        let mut empty = 0;
        for (index, words) in self.0.as_chunks().0.iter().enumerate() {
            empty |= u64x8::load_array_ref(simd, words).simd_eq(0).to_bitmask() << (8 * index);
        }
        !empty
    }

    /// All ones in each word that has a bit in `words`.
    #[inline(always)]
    fn filling<S: Simd>(simd: S, words: u64) -> Self {
        let (mut bitmap, zeros) = (Self::default(), u64x8::splat(simd, 0));
        for (index, out) in bitmap.0.as_chunks_mut().0.iter_mut().enumerate() {
            mask64x8::from_bitmask(simd, words >> (8 * index)).select(!zeros, zeros).store_array(out);
        }
        bitmap
    }
}

impl BitAnd for Bitmap {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|index| self.0[index] & other.0[index])
    }
}

impl BitOr for Bitmap {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|index| self.0[index] | other.0[index])
    }
}

impl Not for Bitmap {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|index| !self.0[index])
    }
}

/// A bitmap in which the nearest position either way is found in constant time.
#[derive(Debug, Default)]
pub(super) struct Positions {
    bitmap: Bitmap,
    occupied: u64,
}

impl Positions {
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, bitmap: Bitmap) {
        (self.occupied, self.bitmap) = (bitmap.occupied(simd), bitmap);
    }

    #[inline(always)]
    pub fn bitmap(&self) -> Bitmap {
        self.bitmap
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.bitmap.0[index % Bitmap::WORDS]
    }

    pub fn insert(&mut self, position: usize) {
        self.bitmap.0[position / BLOCK] |= 1 << (position % BLOCK);
        self.occupied |= 1 << (position / BLOCK);
    }

    /// The first position past this one, or one beyond the window.
    #[inline(always)]
    pub fn after(&self, position: usize) -> usize {
        let (index, bit) = (position / BLOCK, position % BLOCK);
        let near = self.word(index) & (!1 << bit);
        let far = (self.occupied & (!1 << index)).trailing_zeros() as usize;
        let (index, word) = select_unpredictable(near != 0, (index, near), (far, self.word(far)));
        index * BLOCK + word.trailing_zeros() as usize
    }

    /// The last position that is not past this one.
    #[inline(always)]
    pub fn at_or_before(&self, position: usize) -> Option<usize> {
        let position = position.min(WINDOW - 1);
        let (index, bit) = (position / BLOCK, position % BLOCK);
        let near = self.word(index) & !(!1 << bit);
        let words = self.occupied & first_bits(index) | u64::from(near != 0) << index;
        let last = words.checked_ilog2()? as usize;
        let word = select_unpredictable(near != 0, near, self.word(last));
        Some(last * BLOCK + word.checked_ilog2()? as usize)
    }
}
