//! The random numbers that scripts, NPCs and battles share.

/// SplitMix64. The game's own generator is its compiler's, so the same seed gives other numbers there.
#[derive(Clone, Default)]
pub struct Random(pub u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A number from one bound to the other, both included.
    pub fn between(&mut self, first: i32, second: i32) -> i32 {
        let choices = u64::from(first.abs_diff(second)) + 1;
        first.min(second).wrapping_add((((self.next() >> 32) * choices) >> 32) as i32)
    }

    pub fn percent(&mut self, chance: i32) -> bool {
        self.between(0, 99) < chance
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        let last = choices.len().checked_sub(1)?;
        Some(choices[self.between(0, last as i32) as usize])
    }
}
