//! Validates runs of plain children by arithmetic on bitmaps, so that the scanner can leap over them.
//!
//! A plain element is a number, a word or a string with no escape, with a delimiter right after it: a comma
//! or a bracket. A plain member is such a string, a colon, and a plain element. Space may come before a token.
//! Nothing is refused here: a run ends at anything else, valid or not, and the scanner reads on from there.

use std::ops::Range;

use fearless_simd::Simd;

use super::bitmap::{Bitmap, Positions};
use super::block::{BLOCK, Block, first_bits};
use super::token;

/// Past this many numbers and words in a window, bitmaps check them faster than one by one.
const MANY_SCALARS: u32 = 128;

/// The runs in one window of the input. Positions count from its start.
#[derive(Debug, Default)]
pub(super) struct Runs {
    /// The bytes of strings, less each closing quote.
    inside: Bitmap,
    spaces: Positions,
    members: Children,
    elements: Children,
}

#[derive(Debug, Default)]
struct Children {
    /// The delimiters that end a plain child, unless it has a break in it.
    ends: Positions,
    /// What no run goes past.
    breaks: Positions,
}

impl Runs {
    /// The delimiter that ends the run of plain children that starts just after `anchor`, if there is one.
    #[inline(always)]
    pub fn end(&self, anchor: usize, in_object: bool) -> Option<usize> {
        // An escaped quote or broken input may have turned strings inside out. If the bitmaps agree that
        // the anchor is outside a string, they are right from there to the next break.
        if self.inside.contains(anchor) {
            return None;
        }
        let Children { ends, breaks } = if in_object { &self.members } else { &self.elements };
        ends.at_or_before(breaks.after(anchor)).filter(|&end| end > anchor)
    }

    #[inline(always)]
    pub fn has_space(&self, run: Range<usize>) -> bool {
        self.spaces.after(run.start) < run.end
    }

    /// Appends a run without its space.
    #[inline(always)]
    pub fn compact<S: Simd>(&self, simd: S, text: &[u8], run: Range<usize>, out: &mut Vec<u8>) {
        let mut kept = !first_bits(run.start % BLOCK);
        for index in run.start / BLOCK..run.end.div_ceil(BLOCK) {
            kept &= first_bits(run.end - index * BLOCK) & !self.spaces.word(index);
            Block::load(simd, &text[index * BLOCK..]).append(kept, out);
            kept = u64::MAX;
        }
    }

    /// Finds the runs in the window that `text` starts with, given its stops and a byte outside any string.
    #[inline(always)]
    pub fn survey<S: Simd>(&mut self, simd: S, text: &[u8], stops: Bitmap, anchor: usize) {
        let [mut quotes, mut colons, mut commas, mut brackets, mut spaces] = [Bitmap::default(); 5];
        for (index, block) in (0..Bitmap::WORDS).zip(text.as_chunks::<BLOCK>().0) {
            let block = Block::load(simd, block);
            quotes.0[index] = block.equal_to(b'"');
            colons.0[index] = block.equal_to(b':');
            commas.0[index] = block.equal_to(b',');
            brackets.0[index] = block.brackets();
            spaces.0[index] = block.spaces();
        }

        let inside = quotes.parity(simd, anchor);
        let [colons, commas, brackets, spaces] =
            [colons & !inside, commas & !inside, brackets & !inside, spaces & !inside];
        let delimiters = commas | brackets;
        let punctuation = delimiters | colons;
        let after_gap = (punctuation | spaces).next(simd);
        let after_string = (quotes & !inside).next(simd);
        // A colon's carry runs on to the next delimiter, and leaves its mark on any other colon on the way.
        let after_colon = colons.plus(simd, !delimiters);

        let ends = delimiters & !after_gap;
        let member_ends = ends & after_colon;
        let breaks = brackets | (inside & stops & !quotes) | (after_string & !punctuation);
        let stray_colons = colons & (after_colon | !after_string);
        self.members.ends.set(simd, member_ends);
        self.members.breaks.set(simd, breaks | (commas & !member_ends) | stray_colons);
        self.elements.ends.set(simd, ends);
        self.elements.breaks.set(simd, breaks | (commas & !ends) | colons);
        self.spaces.set(simd, spaces);
        self.inside = inside;

        let mut scalars = after_gap & !(inside | punctuation | spaces);
        if scalars.rough_count() > MANY_SCALARS {
            self.check_decimals(simd, text, &after_gap, &delimiters, &mut scalars);
        }
        self.check_scalars(simd, text, &mut scalars);
    }

    /// Breaks runs at each flaw or exponent in a number, and takes all numbers out of `scalars`.
    /// It is a function of its own so that the windows that do without it keep more in registers.
    #[inline(never)]
    fn check_decimals<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        after_gap: &Bitmap,
        delimiters: &Bitmap,
        scalars: &mut Bitmap,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (numeric, flaws) = decimals(simd, text, !self.inside, *after_gap, *delimiters);
                *scalars = *scalars & !numeric;
                for Children { ends, breaks } in [&mut self.members, &mut self.elements] {
                    ends.set(simd, ends.bitmap() & !flaws);
                    breaks.set(simd, breaks.bitmap() | flaws);
                }
            },
        );
    }

    /// Breaks runs at each number or word that is misspelt, or has no delimiter right after it.
    #[inline(always)]
    fn check_scalars<S: Simd>(&mut self, simd: S, text: &[u8], starts: &mut Bitmap) {
        starts.drain(simd, |start| {
            let is_delimited = |end| matches!(text.get(end), Some(b',' | b']' | b'}'));
            if !token::scalar(text, start).is_ok_and(|(_, end)| is_delimited(end)) {
                self.members.breaks.insert(start);
                self.elements.breaks.insert(start);
            }
        });
    }
}

/// The bytes that numbers with no exponent are made of, and the places where they do not make one.
#[inline(always)]
fn decimals<S: Simd>(
    simd: S,
    text: &[u8],
    outside: Bitmap,
    after_gap: Bitmap,
    delimiters: Bitmap,
) -> (Bitmap, Bitmap) {
    let [mut digits, mut zeros, mut signs, mut points] = [Bitmap::default(); 4];
    for (index, block) in (0..Bitmap::WORDS).zip(text.as_chunks::<BLOCK>().0) {
        let block = Block::load(simd, block);
        digits.0[index] = block.within(b'0', b'9');
        zeros.0[index] = block.equal_to(b'0');
        signs.0[index] = block.equal_to(b'-');
        points.0[index] = block.equal_to(b'.');
    }
    let [digits, zeros, signs, points] =
        [digits & outside, zeros & outside, signs & outside, points & outside];
    let [after_digit, after_sign, after_point] = [digits.next(simd), signs.next(simd), points.next(simd)];
    let after_leading_zero = (zeros & (after_gap | after_sign)).next(simd);
    let after_fraction = after_point.plus(simd, digits);
    let flaws = (signs & !after_gap)
        | ((after_sign | after_point) & !digits)
        | (after_leading_zero & digits)
        | (points & (after_fraction | !after_digit))
        | (after_digit & !(digits | points | delimiters));
    (digits | signs | points, flaws)
}
