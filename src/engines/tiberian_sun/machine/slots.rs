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

    /// The highest member that is below `end`.
    pub fn previous(&self, end: usize) -> Option<usize> {
        let highest = |bits: u64| bits.checked_ilog2().map(|bit| bit as usize);
        let last = end.checked_sub(1)?;
        let word = last / 64;
        if let Some(bit) = highest(self.words[word] & (u64::MAX >> (63 - last % 64))) {
            return Some(word * 64 + bit);
        }
        let word = (0..=word / 64).rev().find_map(|index| {
            let below = if index == word / 64 { (1 << (word % 64)) - 1 } else { u64::MAX };
            highest(self.summary[index] & below).map(|bit| index * 64 + bit)
        })?;
        highest(self.words[word]).map(|bit| word * 64 + bit)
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

#[cfg(test)]
mod tests {
    use super::Slots;

    #[test]
    fn neighbours_are_found_across_words_and_summaries() {
        let members = [0, 63, 64, 200, 4095, 4096, 9000];
        let mut slots = Slots::full(9500);
        (0..9500).filter(|slot| !members.contains(slot)).for_each(|slot| slots.remove(slot));
        for slot in 0..=9500 {
            assert_eq!(slots.next(slot), members.into_iter().find(|&member| member >= slot));
            assert_eq!(slots.previous(slot), members.into_iter().rfind(|&member| member < slot));
        }
    }
}
