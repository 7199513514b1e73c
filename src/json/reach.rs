//! Which containers the scanner indexes as it goes. It validates the others and leaves them folded.

/// Containers deeper than this are not told apart by depth.
const LEVELS: usize = 8;

/// For each depth, a bit for each length of name. That tells the containers that a plan opens from their
/// siblings nearly as well as their paths would, for one test.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach([u64; LEVELS]);

impl Reach {
    pub const NOTHING: Self = Self([0; LEVELS]);
    pub const EVERYTHING: Self = Self([u64::MAX; LEVELS]);

    /// Every container that lies inside fewer than `count` others.
    pub fn levels(count: usize) -> Self {
        Self(std::array::from_fn(|depth| if depth < count { u64::MAX } else { 0 }))
    }

    #[inline(always)]
    pub fn covers(&self, depth: usize, name_length: u8) -> bool {
        self.0[depth.min(LEVELS - 1)] >> (name_length % 64) & 1 == 1
    }

    pub fn extend_to(&mut self, depth: usize, name_length: u8) {
        self.0[depth.min(LEVELS - 1)] |= 1 << (name_length % 64);
    }
}
