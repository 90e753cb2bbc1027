//! Goldens: traces as text, written and read as streams.

mod ahead;
mod digest;
mod read;
mod seal;
#[cfg(test)]
mod tests;
mod write;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use digest::{Digest, Digester};
pub(crate) use read::Reader;
pub(crate) use seal::sealed_digest;
pub(crate) use write::{Annotate, Writer};

use crate::diff::Frames;
use crate::engine::erased::About;
use crate::engine::files::unreadable;
use crate::paths::NewFile;
use crate::{Replay, Result};

const VERSION_LINE: &str = "tickproof trace 1";
const DIGEST_KEY: &str = "digest: ";
const CHECKSUM_KEY: &str = "checksum: ";

/// BLAKE3 hashes many chunks at once, so it is fed blocks of this size and never single ticks.
const BLOCK_BYTES: usize = 64 << 10;

/// A golden of more bytes than this takes longer to read than a thread takes to start.
pub(crate) const OWN_THREAD_BYTES: u64 = 1 << 20;

/// What a golden says about its run, before the events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub engine: String,
    pub revision: u32,
    pub ticks: u64,
}

impl Header {
    pub fn new(about: &About, ticks: u64) -> Self {
        Self { engine: about.name.clone(), revision: about.revision, ticks }
    }
}

/// A golden's text as UTF-8, whatever byte order mark it was saved with.
fn open_text(path: &Path) -> Result<impl Read + use<>> {
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(decoder.utf8_passthru(true).strip_bom(true).build(file))
}

/// The busy ticks of a `.trace` file.
pub(crate) fn frames(path: &Path) -> Result<Box<dyn Frames>> {
    let reader = Reader::open(path)?;
    let is_long = path.metadata().is_ok_and(|file| file.len() > OWN_THREAD_BYTES);
    Ok(if is_long { Box::new(ahead::ReadAhead::new(reader)) } else { Box::new(reader) })
}

/// Plays a replay into a golden file, which takes its name when the caller says so.
pub(crate) fn render(replay: &mut Replay, about: &About, path: &Path) -> Result<(NewFile, Digest)> {
    let mut file = NewFile::create(path)?;
    let mut writer = Writer::new(&Header::new(about, replay.ticks()), |text| file.write(text));
    while let Some(frame) = replay.next_frame()? {
        writer.frame(frame)?;
    }
    let digest = writer.finish()?;
    Ok((file, digest))
}
