//! Finds the gametype's bits in a file: an Xbox 360 package, a row of chunks, or nothing but them.

use std::borrow::Cow;

use super::bits::{damaged, inflate};
use crate::{Error, Result};

const PACKAGE_MAGICS: [&[u8]; 3] = [b"CON ", b"LIVE", b"PIRS"];

pub struct Variant {
    pub bytes: Vec<u8>,
    /// It starts with four bits that say which kind of game it is for. A bare `.mglo` does not.
    pub has_mode: bool,
}

pub fn has_magic(bytes: &[u8]) -> bool {
    bytes.starts_with(b"_blf") || PACKAGE_MAGICS.iter().any(|magic| bytes.starts_with(magic))
}

pub fn open(bytes: &[u8]) -> Result<Variant> {
    if !has_magic(bytes) {
        return Ok(Variant { bytes: bytes.to_vec(), has_mode: false });
    }
    let chunks: Cow<[u8]> = match bytes.starts_with(b"_blf") {
        true => bytes.into(),
        false => {
            unpackage(bytes).ok_or_else(|| damaged("its Xbox 360 package cannot be read"))?.into()
        }
    };
    Ok(Variant { bytes: find_variant(&chunks, true)?, has_mode: true })
}

pub fn other_game(game: &str) -> Error {
    Error::new(format_args!("this gametype is for {game}, not Halo: Reach"))
        .help("only Halo: Reach gametypes can be run")
}

fn big_endian(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(
        bytes.get(at..at + length)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)),
    )
}

fn find_variant(mut chunks: &[u8], may_be_packed: bool) -> Result<Vec<u8>> {
    const HEADER: usize = 12;
    while chunks.len() >= HEADER && !chunks.starts_with(b"_eof") {
        let (name, version) = (&chunks[..4], big_endian(chunks, 8, 2));
        let length = big_endian(chunks, 4, 4).unwrap_or(0);
        let body =
            chunks.get(HEADER..length).ok_or_else(|| Error::new("the gametype is cut short"));
        match (name, version) {
            (b"mpvr" | b"gvar", Some(132)) => return Err(other_game("Halo 4")),
            (b"mpvr" | b"gvar", Some(137)) => return Err(other_game("Halo 2: Anniversary")),
            (b"mpvr" | b"gvar", Some(..=10)) => return Err(other_game("Halo 3")),
            (b"gvar", _) => return Ok(body?.to_vec()),
            // A hash, four unused bytes and a length come first.
            (b"mpvr", _) => return Ok(body?.get(28..).unwrap_or_default().to_vec()),
            (b"mvar", _) => return Err(Error::new("this is a map variant, not a gametype")),
            (b"_cmp", _) if may_be_packed => {
                return find_variant(&inflate(body?.get(1..).unwrap_or_default())?, false);
            }
            _ => chunks = &chunks[HEADER + body?.len()..],
        }
    }
    Err(Error::new("this file holds no gametype"))
}

/// The first file of a package. Its blocks can be in any order, with stale copies among them.
fn unpackage(package: &[u8]) -> Option<Vec<u8>> {
    const BLOCK: usize = 0x1000;
    /// One hash table covers so many blocks, which is far more than a gametype needs.
    const BLOCKS_MAX: usize = 170;
    let little_endian = |bytes: &[u8], at: usize| {
        Some(big_endian(bytes, at, 3)? as u32).map(|n| (n.swap_bytes() >> 8) as usize)
    };
    let tables =
        big_endian(package, 0x340, 4).filter(|size| *size < package.len())?.next_multiple_of(BLOCK);
    let flags = *package.get(0x37b)?;
    let (table, data) = match flags & 1 {
        1 => (tables, tables + BLOCK),
        _ => (tables + usize::from(flags >> 1 & 1) * BLOCK, tables + 2 * BLOCK),
    };
    let block =
        |number: usize| package.get(data + number * BLOCK..).filter(|_| number < BLOCKS_MAX);
    let entry = block(little_endian(package, 0x37e)?)?;
    let (mut number, length) = (little_endian(entry, 0x2f)?, big_endian(entry, 0x34, 4)?);
    let mut file = Vec::new();
    while file.len() < length.min(BLOCKS_MAX * BLOCK) {
        file.extend(block(number)?.get(..BLOCK.min(length - file.len()))?);
        number = big_endian(package, table + number * 0x18 + 0x15, 3)?;
    }
    Some(file)
}
