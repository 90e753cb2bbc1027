//! The little-endian records that every lump is made of.

use std::borrow::Cow;

/// The game's own text, which is one byte a character.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::mem::decode_latin1(bytes)
}

/// A view of a record. Fields past its end read as 0, which is how the game reads records that an older editor wrote.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn skip(self, count: usize) -> Self {
        Self(self.0.get(count..).unwrap_or_default())
    }

    pub fn take(self, count: usize) -> &'a [u8] {
        &self.0[..count.min(self.0.len())]
    }

    pub fn byte(self, offset: usize) -> u8 {
        self.0.get(offset).copied().unwrap_or(0)
    }

    /// The signed 16-bit value with this index.
    pub fn word(self, index: usize) -> i32 {
        i16::from_le_bytes([self.byte(index * 2), self.byte(index * 2 + 1)]).into()
    }

    pub fn words<const N: usize>(self, first: usize) -> [i32; N] {
        std::array::from_fn(|index| self.word(first + index))
    }

    /// The signed 32-bit value at this byte offset.
    pub fn long(self, offset: usize) -> i32 {
        i32::from_le_bytes(std::array::from_fn(|index| self.byte(offset + index)))
    }

    /// A bit of the array that starts at the given word.
    pub fn bit(self, word: usize, bit: usize) -> bool {
        self.byte(word * 2 + bit / 8) >> (bit % 8) & 1 == 1
    }

    /// The record with this index, in a lump of records of one size.
    pub fn record(self, index: usize, size: usize) -> Self {
        Self(self.skip(index.saturating_mul(size)).take(size))
    }

    /// Every whole record. A size of 0 means that the game has none.
    pub fn records(self, size: usize) -> impl Iterator<Item = Self> {
        (0..self.0.len().checked_div(size).unwrap_or(0)).map(move |index| self.record(index, size))
    }

    /// A length word, then a byte for each character.
    pub fn string(self, word: usize, length_max: usize) -> &'a [u8] {
        self.skip(word * 2 + 2).take(count(self.word(word)).min(length_max))
    }

    /// A length word, `gap` unused words, then a word for each character.
    pub fn wide_string(self, word: usize, gap: usize, length_max: usize) -> Vec<u8> {
        let length = count(self.word(word)).min(length_max);
        (0..length)
            .filter_map(|index| u8::try_from(self.word(word + gap + 1 + index)).ok())
            .collect()
    }

    /// A length byte, then a byte for each character.
    pub fn short_string(self) -> &'a [u8] {
        self.skip(1).take(self.byte(0).into())
    }
}

/// A stored number as a count, where a negative one means none.
pub fn count(value: i32) -> usize {
    usize::try_from(value).unwrap_or(0)
}

/// Indexing by the signed numbers that scripts and records hold.
pub trait At<T> {
    fn at(&self, index: i32) -> Option<&T>;
    fn at_mut(&mut self, index: i32) -> Option<&mut T>;
}

impl<T> At<T> for [T] {
    fn at(&self, index: i32) -> Option<&T> {
        self.get(usize::try_from(index).ok()?)
    }

    fn at_mut(&mut self, index: i32) -> Option<&mut T> {
        self.get_mut(usize::try_from(index).ok()?)
    }
}
