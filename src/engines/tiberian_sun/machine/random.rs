//! The scenario's random number generator.

const WORDS: usize = 250;
const LAG: usize = 103;

#[derive(Clone)]
pub(super) struct Random {
    words: [u32; WORDS],
    cursor: usize,
}

impl Random {
    pub fn new(seed: u32) -> Self {
        Self {
            words: std::array::from_fn(|index| scramble(seed.cast_signed(), index as i32)),
            cursor: 0,
        }
    }

    pub fn next(&mut self) -> u32 {
        let index = self.cursor;
        self.words[index] ^= self.words[(index + LAG) % WORDS];
        self.cursor = (index + 1) % WORDS;
        self.words[index]
    }

    /// A number between the bounds, both included. Equal bounds use no draw.
    pub fn between(&mut self, one: i32, other: i32) -> i32 {
        let span = one.abs_diff(other);
        if span == 0 {
            return one;
        }
        let mask = u32::MAX >> span.leading_zeros();
        loop {
            let offset = self.next() & mask;
            if offset <= span {
                return one.min(other).wrapping_add_unsigned(offset);
            }
        }
    }
}

fn scramble(mut a: i32, mut b: i32) -> u32 {
    const KEYS: [(u32, u32); 4] = [
        (0xBAA9_6887, 0x4B0F_3B58),
        (0x1E17_D32C, 0xE874_F0C3),
        (0x03BC_DC3C, 0x6955_C5A6),
        (0x0F33_D1B2, 0x55A7_CA46),
    ];
    for (first, second) in KEYS {
        let mixed = b ^ first.cast_signed();
        let (low, high) = (mixed & 0xFFFF, mixed >> 16);
        let squares = low.wrapping_mul(low).wrapping_add(!high.wrapping_mul(high));
        #[allow(
            clippy::manual_rotate,
            reason = "not a rotation: the right shift carries the sign in"
        )]
        let swapped = (squares >> 16) | (squares << 16);
        let round = (swapped ^ second.cast_signed()).wrapping_add(low.wrapping_mul(high));
        (a, b) = (b, a ^ round);
    }
    b.cast_unsigned()
}

#[cfg(test)]
mod tests {
    use super::Random;
    use rstest::rstest;

    #[rstest]
    #[case(0, [0x4946_6CF3, 0x6A2B_5556, 0x9089_E025, 0x4ABA_DA77])]
    #[case(12345, [0xB199_A861, 0x0B1F_693A, 0x6C0E_0FF6, 0x5BB8_4A99])]
    fn draws_1_2_3_and_300(#[case] seed: u32, #[case] expected: [u32; 4]) {
        let mut random = Random::new(seed);
        let draws: Vec<u32> = (0..300).map(|_| random.next()).collect();
        assert_eq!([draws[0], draws[1], draws[2], draws[299]], expected);
    }
}
