//! The quick check of a golden: its checksum, and the digest that it holds. Nothing is parsed.

use std::io::Read;
use std::path::Path;

use super::{BLOCK_BYTES, CHECKSUM_KEY, DIGEST_KEY, Digest, VERSION_LINE, open_text};
use crate::Result;
use crate::engine::files::unreadable;

/// Held back from the hasher, so that the last two lines and any blank ones after are at hand.
const TAIL_BYTES: usize = 4096;

/// The digest of a golden whose text is as it was written, or `None` if it was edited or cut.
///
/// Line ends and blank lines at the end of the file do not count, since git and editors change them.
pub(crate) fn sealed_digest(path: &Path) -> Result<Option<Digest>> {
    let mut source = open_text(path)?;
    let mut hasher = blake3::Hasher::new();
    let length = path.metadata().map_or(u64::MAX, |metadata| metadata.len());
    // Most goldens are small, and clearing a whole block would take longer than hashing them.
    let mut size = length.min(BLOCK_BYTES as u64) as usize + 2 * TAIL_BYTES;
    let mut buffer = Vec::new();
    let mut filled = 0;
    loop {
        if filled + TAIL_BYTES > size {
            size = BLOCK_BYTES + 2 * TAIL_BYTES;
        }
        buffer.resize(size, 0);
        let read = source.read(&mut buffer[filled..]).map_err(|error| unreadable(path, &error))?;
        if read == 0 {
            break;
        }
        filled += drop_carriage_returns(&mut buffer[filled..filled + read]);
        if filled >= BLOCK_BYTES + TAIL_BYTES {
            if hasher.count() == 0 && !has_version(&buffer) {
                return Ok(None);
            }
            hasher.update(&buffer[..BLOCK_BYTES]);
            buffer.copy_within(BLOCK_BYTES..filled, 0);
            filled -= BLOCK_BYTES;
        }
    }
    let rest = buffer[..filled].trim_ascii_end();
    if hasher.count() == 0 && !has_version(rest) {
        return Ok(None);
    }
    Ok(last_field(rest, CHECKSUM_KEY).and_then(|(body, checksum)| {
        let (_, digest) = last_field(body.strip_suffix(b"\n")?, DIGEST_KEY)?;
        (Digest::of(hasher.update(body)) == checksum).then_some(digest)
    }))
}

fn has_version(text: &[u8]) -> bool {
    text.strip_prefix(VERSION_LINE.as_bytes()).is_some_and(|rest| rest.starts_with(b"\n"))
}

/// Splits off the last line, which must be this key and a digest.
fn last_field<'a>(text: &'a [u8], key: &str) -> Option<(&'a [u8], Digest)> {
    let (before, line) = text.split_at(memchr::memrchr(b'\n', text)? + 1);
    Some((before, Digest::parse(str::from_utf8(line).ok()?.strip_prefix(key)?)?))
}

/// Moves the other bytes to the front, and gives their number.
fn drop_carriage_returns(bytes: &mut [u8]) -> usize {
    let Some(mut kept) = memchr::memchr(b'\r', bytes) else { return bytes.len() };
    let mut next = kept + 1;
    while next <= bytes.len() {
        let end = memchr::memchr(b'\r', &bytes[next..]).map_or(bytes.len(), |at| next + at);
        bytes.copy_within(next..end, kept);
        kept += end - next;
        next = end + 1;
    }
    kept
}
