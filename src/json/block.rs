//! Sixty-four bytes of text in a vector, and the classes of byte that JSON tells apart.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x16, mask8x64, u8x16, u8x64};

pub(super) const BLOCK: usize = 64;

/// Each test gives a bit for each byte, with the first byte's lowest.
#[derive(Clone, Copy)]
pub(super) struct Block<S: Simd>(pub u8x64<S>);

impl<S: Simd> Block<S> {
    /// The block that `bytes` start with, filled up with spaces if they are too few.
    #[inline(always)]
    pub fn load(simd: S, bytes: &[u8]) -> Self {
        Self(match bytes.first_chunk() {
            Some(block) => u8x64::load_array_ref(simd, block),
            None => {
                let mut padded = [b' '; BLOCK];
                padded[..bytes.len()].copy_from_slice(bytes);
                u8x64::load_array_ref(simd, &padded)
            }
        })
    }

    #[inline(always)]
    pub fn equal_to(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub fn any_of<const N: usize>(self, bytes: &[u8; N]) -> u64 {
        let mut found = mask8x64::splat(self.0.simd, false);
        for &byte in bytes {
            found |= self.0.simd_eq(byte);
        }
        found.to_bitmask()
    }

    #[inline(always)]
    pub fn within(self, first: u8, last: u8) -> u64 {
        (self.0 - first).simd_le(last - first).to_bitmask()
    }

    /// The bytes at which reading a string must stop: `"`, `\` and controls.
    #[inline(always)]
    pub fn stops(self) -> u64 {
        self.stop_mask().to_bitmask()
    }

    #[inline(always)]
    pub fn stop_mask(self) -> mask8x64<S> {
        // Flipping bit 1 moves the quote to 0x20, next to the controls, so one comparison finds both.
        (self.0 ^ 0x02).simd_le(0x20) | self.0.simd_eq(b'\\')
    }

    /// The four brackets, and four bytes that differ from them by a bit and are never valid outside a string.
    #[inline(always)]
    pub fn brackets(self) -> u64 {
        (self.0 | 0x26).simd_eq(0x7f).to_bitmask()
    }

    #[inline(always)]
    pub fn spaces(self) -> u64 {
        const BY_LOW_HALF: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0";
        let table = u8x64::block_splat(u8x16::load_array_ref(self.0.simd, &BY_LOW_HALF));
        table.swizzle_dyn_within_blocks(self.0 & 0x0f).simd_eq(self.0).to_bitmask()
    }

    /// Appends the bytes whose bits are set.
    #[inline(always)]
    pub fn append(self, kept: u64, out: &mut Vec<u8>) {
        if S::u8s::LEN == BLOCK {
            let length = out.len() + kept.count_ones() as usize;
            out.extend_from_slice(self.0.compress(mask8x64::from_bitmask(self.0.simd, kept)).as_array());
            out.truncate(length);
        } else {
            // Narrower vectors are faster a quarter at a time than in imitation of a whole block.
            let (start, mut length) = (out.len(), 0);
            out.extend_from_slice(&[0; BLOCK + 16]);
            let room = &mut out[start..start + BLOCK + 16];
            for (index, bytes) in self.0.as_array().as_chunks().0.iter().enumerate() {
                let kept = (kept >> (16 * index)) as u16;
                let bytes = u8x16::load_array_ref(self.0.simd, bytes);
                bytes
                    .compress(mask8x16::from_bitmask(self.0.simd, kept.into()))
                    .store_slice(&mut room[length..length + 16]);
                length += kept.count_ones() as usize;
            }
            out.truncate(start + length);
        }
    }
}

/// The bits of the first `count` bytes of a block.
#[inline(always)]
pub(super) fn first_bits(count: usize) -> u64 {
    if count < BLOCK { (1 << count) - 1 } else { u64::MAX }
}

/// The bytes that a backslash escapes, given the backslashes and whether the first byte is escaped.
/// Also says whether the byte after the block is.
#[inline(always)]
pub(super) fn escaped(backslashes: u64, first_is_escaped: bool) -> (u64, bool) {
    const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    let first = u64::from(first_is_escaped);
    let runs = backslashes & !first;
    // The borrow marks every other byte from the start of each run, on to the byte after an odd one.
    let alternate = ((runs << 1) | ODD).wrapping_sub(runs) ^ ODD;
    let escaping = alternate & runs;
    ((escaping << 1) | first, escaping >> 63 == 1)
}
