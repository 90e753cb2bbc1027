//! A set of list positions that finds its next member without visiting the gaps.

/// Two levels of bits: `summary` has one for each non-zero word of `words`.
#[derive(Clone)]
pub(super) struct Slots {
    words: Vec<u64>,
    summary: Vec<u64>,
    len: usize,
}

impl Slots {
    pub fn full(len: usize) -> Self {
        let mut slots = Self {
            words: vec![0; len.div_ceil(64)],
            summary: vec![0; len.div_ceil(64 * 64)],
            len: 0,
        };
        (0..len).for_each(|slot| slots.insert(slot));
        slots
    }

    pub fn insert(&mut self, slot: usize) {
        let word = slot / 64;
        self.len += usize::from(!self.contains(slot));
        self.words[word] |= 1 << (slot % 64);
        self.summary[word / 64] |= 1 << (word % 64);
    }

    pub fn remove(&mut self, slot: usize) {
        let word = slot / 64;
        self.len -= usize::from(self.contains(slot));
        self.words[word] &= !(1 << (slot % 64));
        if self.words[word] == 0 {
            self.summary[word / 64] &= !(1 << (word % 64));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.words[slot / 64] & (1 << (slot % 64)) != 0
    }

    /// The lowest member that is at least `from`.
    pub fn next(&self, from: usize) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let word = from / 64;
        if let Some(bit) = lowest_from(*self.words.get(word)?, from % 64) {
            return Some(word * 64 + bit);
        }
        let (first, skip) = ((word + 1) / 64, (word + 1) % 64);
        let word = (first..self.summary.len()).find_map(|index| {
            let skip = if index == first { skip } else { 0 };
            lowest_from(self.summary[index], skip).map(|bit| index * 64 + bit)
        })?;
        Some(word * 64 + self.words[word].trailing_zeros() as usize)
    }
}

fn lowest_from(word: u64, from: usize) -> Option<usize> {
    let rest = word & (u64::MAX << from);
    (rest != 0).then(|| rest.trailing_zeros() as usize)
}
