//! The one digest over a whole run.

use std::fmt;

use super::BLOCK_BYTES;
use crate::event::codec::{self, Frame};

/// The first 128 bits of a BLAKE3 hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Digest(u128);

impl Digest {
    pub(super) fn of(hasher: &blake3::Hasher) -> Self {
        let hash = hasher.finalize();
        Self(u128::from_be_bytes(std::array::from_fn(|index| hash.as_bytes()[index])))
    }

    pub(super) fn parse(hex: &str) -> Option<Self> {
        u128::from_str_radix(hex, 16).ok().map(Self).filter(|digest| digest.to_string() == hex)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Hashes the run's length and then each busy tick's number and events.
pub(crate) struct Digester {
    hasher: blake3::Hasher,
    pending: Vec<u8>,
}

impl Digester {
    pub fn new(ticks: u64) -> Self {
        let mut pending = Vec::new();
        codec::append(&mut pending, &ticks);
        Self { hasher: blake3::Hasher::new(), pending }
    }

    #[inline]
    pub fn frame(&mut self, frame: Frame<'_>) {
        codec::write_frame(&mut self.pending, frame);
        if self.pending.len() >= BLOCK_BYTES {
            // Whole blocks keep the hasher aligned, and so on its widest instructions.
            let whole = self.pending.len() - self.pending.len() % BLOCK_BYTES;
            self.hasher.update(&self.pending[..whole]);
            self.pending.drain(..whole);
        }
    }

    pub fn finish(mut self) -> Digest {
        Digest::of(self.hasher.update(&self.pending))
    }
}
