//! The container: an `.rpg` file of named lumps, or an `.rpgdir` folder with a file for each.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::bytes::{Bytes, text};
use super::extra::{BYTES_MAX, Extra};
use super::reload::Node;
use crate::{Error, Files, Location, Result};

const NAME_MAX: usize = 50;
/// Only lumps of logic are read. Music and pictures may be any size.
const LUMP_BYTES_MAX: u64 = 256 << 20;

trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

enum Store {
    File(Box<dyn ReadSeek>, BTreeMap<String, Range<u64>>),
    Folder(Files, BTreeMap<String, String>),
}

/// A game's lumps, each read only when it is asked for. In a name, `*` stands for the game's prefix.
pub struct Lumps {
    path: PathBuf,
    prefix: String,
    store: Store,
    array_bytes: usize,
}

impl Lumps {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let store = if files.is_folder(path) {
            let names = files.list(path)?.into_iter().map(|name| (name.to_lowercase(), name));
            Store::Folder(files.clone(), names.collect())
        } else {
            let mut file = files.open(path)?;
            let index = index(&mut file).map_err(|why| {
                Error::in_file(path, format_args!("is not an OHRRPGCE game, or is damaged: {why}"))
            })?;
            Store::File(Box::new(file), index)
        };
        let mut lumps =
            Self { path: path.to_owned(), prefix: String::new(), store, array_bytes: 0 };
        let stated = text(&lumps.read("archinym.lmp")?)
            .lines()
            .next()
            .map(|line| line.trim().to_lowercase());
        let names = lumps.names();
        let prefixes = || names.iter().filter_map(|name| name.strip_suffix(".gen"));
        let prefix =
            prefixes().find(|&prefix| Some(prefix) == stated.as_deref()).or(prefixes().next());
        lumps.prefix = prefix
            .ok_or_else(|| Error::in_file(path, "is not an OHRRPGCE game: it has no .gen lump"))?
            .to_owned();
        Ok(lumps)
    }

    pub fn names(&self) -> Vec<String> {
        match &self.store {
            Store::File(_, index) => index.keys().cloned().collect(),
            Store::Folder(_, index) => index.keys().cloned().collect(),
        }
    }

    /// A lump's bytes. An absent lump is empty, as the game treats most of them.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let full_name = name.replace('*', &self.prefix);
        let read = match &mut self.store {
            Store::Folder(files, index) => {
                return index
                    .get(&full_name)
                    .map_or(Ok(Vec::new()), |name| files.read(&self.path.join(name)));
            }
            Store::File(file, index) => {
                index.get(&full_name).map_or(Ok(Vec::new()), |range| read_range(file, range))
            }
        };
        read.map_err(|why| self.error(name, &format!("cannot be read: {why}")))
    }

    /// Reads a lump in the RELOAD format, and takes from it what is wanted.
    pub fn document<T>(&mut self, name: &str, take: impl FnOnce(&Node) -> T) -> Result<T> {
        let bytes = self.read(name)?;
        let root = Node::parse(&bytes).map_err(|why| self.error(name, &why))?;
        self.array_bytes = self.array_bytes.saturating_add(Extra::bytes_in(&root));
        if self.array_bytes > BYTES_MAX {
            return Err(self.error(name, "takes the game's arrays past the limit of 128 MiB"));
        }
        Ok(take(&root))
    }

    pub fn error(&self, name: &str, why: &str) -> Error {
        let name = name.replace('*', &self.prefix);
        Error::new(format!("this lump {why}")).at(Location::part(self.path.as_path(), name))
    }
}

/// The lumps inside a lump.
pub fn unpack(container: &[u8]) -> io::Result<BTreeMap<String, &[u8]>> {
    let index = index(&mut Cursor::new(container))?.into_iter();
    Ok(index
        .map(|(name, range)| (name, &container[range.start as usize..range.end as usize]))
        .collect())
}

fn read_range(file: &mut impl ReadSeek, range: &Range<u64>) -> io::Result<Vec<u8>> {
    if range.end - range.start > LUMP_BYTES_MAX {
        return Err(io::Error::other("it is larger than the limit of 256 MiB"));
    }
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Finds where each lump is, by hopping from header to header.
fn index(file: &mut impl ReadSeek) -> io::Result<BTreeMap<String, Range<u64>>> {
    let length = file.seek(SeekFrom::End(0))?;
    let mut lumps = BTreeMap::new();
    let mut position = 0;
    while position < length {
        let header = read_range(file, &(position..length.min(position + NAME_MAX as u64 + 5)))?;
        let name_length = header.iter().position(|byte| !(b' '..=b'~').contains(byte));
        let name_length =
            name_length.filter(|&end| end > 0 && header[end] == 0 && end + 5 <= header.len());
        let name_length = name_length
            .ok_or_else(|| io::Error::other(format!("no lump starts at byte {position}")))?;
        let name = text(&header[..name_length]).to_lowercase();
        // The size is stored with its high half first.
        let size = Bytes(&header).long(name_length + 1).rotate_left(16) as u32;
        let start = position + name_length as u64 + 5;
        position = start + u64::from(size);
        if position > length {
            return Err(io::Error::other(format!(
                "lump {name} is cut short by {} bytes",
                position - length
            )));
        }
        lumps.insert(name, start..position);
    }
    Ok(lumps)
}
