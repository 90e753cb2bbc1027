//! The search's own random numbers.

/// SplitMix64. It is written out because a library may change its sequence between versions, and
/// a seed must give the same suite wherever the tool was built.
pub(super) struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Dice whose throws do not depend on when, or on which thread, they are made.
    pub fn split(&mut self) -> Self {
        Self(self.below(u64::MAX))
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(mixed ^ (mixed >> 31)) * u128::from(bound)) >> 64) as u64
    }

    pub fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }

    /// From 1 to about `most`, with each order of magnitude as likely as another.
    pub fn scale(&mut self, most: u64) -> u64 {
        let low = 1 << self.below(u64::from(most.max(1).ilog2()) + 1);
        low + self.below(low)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u64) as usize)
    }
}
