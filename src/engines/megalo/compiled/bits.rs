//! Reads a stream of bits, most significant first.

use crate::engines::megalo::program::words::Wire;
use crate::{Error, Result};

pub struct Bits<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn skip(&mut self, count: usize) -> Result<()> {
        if self.position + count > 8 * self.bytes.len() {
            return Err(Error::new("the gametype is cut short"));
        }
        self.position += count;
        Ok(())
    }

    /// An unsigned number of at most 32 bits.
    pub fn take(&mut self, count: u32) -> Result<usize> {
        let start = self.position;
        self.skip(count as usize)?;
        let bit = |at: usize| usize::from(self.bytes[at / 8] >> (7 - at % 8) & 1);
        Ok((start..self.position).fold(0, |number, at| number << 1 | bit(at)))
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.take(1)? == 1)
    }

    pub fn signed(&mut self, count: u32) -> Result<i32> {
        Ok((self.take(count)? as i32) << (32 - count) >> (32 - count))
    }

    pub fn index(&mut self, wire: Wire) -> Result<i32> {
        match wire {
            Wire::Biased(count) => Ok(self.take(count)? as i32 - 1),
            Wire::Optional(_) if self.flag()? => Ok(-1),
            Wire::Bits(count) | Wire::Optional(count) => Ok(self.take(count)? as i32),
        }
    }

    /// The length of a list, which must be within the game's limit.
    pub fn count(&mut self, count: u32, most: usize, what: &str) -> Result<usize> {
        match self.take(count)? {
            length if length <= most => Ok(length),
            length => Err(damaged(format_args!("it has {length} {what}, and the limit is {most}"))),
        }
    }

    pub fn bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        (0..count).map(|_| Ok(self.take(8)? as u8)).collect()
    }

    /// Skips a string of characters of so many bits, which ends at a zero or at its longest.
    pub fn skip_string(&mut self, width: u32, longest: usize) -> Result<()> {
        for _ in 0..longest {
            if self.take(width)? == 0 {
                break;
            }
        }
        Ok(())
    }
}

pub fn damaged(why: impl std::fmt::Display) -> Error {
    Error::new(format_args!("the gametype is damaged: {why}"))
}

/// The most that is unpacked from one stream. The largest chunk is a fiftieth of this.
const INFLATED_MAX: usize = 1 << 20;

/// Unpacks a zlib stream that follows its four-byte length.
pub fn inflate(packed: &[u8]) -> Result<Vec<u8>> {
    let stream = packed.get(4..).unwrap_or_default();
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stream, INFLATED_MAX)
        .map_err(|_| damaged("its compressed data cannot be unpacked"))
}
