//! Where content is read from: the disk, memory, or a git revision.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::paths::{PATH_BYTES_MAX, normalize};
use crate::{Error, Result};

/// The most that is read of one file at once.
pub(crate) const FILE_BYTES_MAX: u64 = 256 << 20;

pub(crate) trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

pub(crate) trait Source: Send + Sync {
    fn open(&self, file: &Path) -> io::Result<Box<dyn ReadSeek>>;

    /// The names in a folder. It is an error if `folder` is not one.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// Whether another process would find the same files at these paths.
    fn is_disk(&self) -> bool {
        false
    }
}

/// The files that an engine reads its content from. An engine that reads through this, and not
/// through `std::fs`, can also be run on an old git revision of its content.
#[derive(Clone)]
pub struct Files(Arc<dyn Source>);

impl Files {
    /// The real file system.
    pub fn disk() -> Self {
        Self::new(Disk)
    }

    /// Files held in memory, for tests.
    pub fn memory(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Self {
        let files = files.into_iter();
        Self::new(Memory(
            files.map(|(path, bytes)| (normalize(path.as_ref()), bytes.as_ref().into())).collect(),
        ))
    }

    pub(crate) fn new(source: impl Source + 'static) -> Self {
        Self(Arc::new(source))
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.0
    }

    /// Opens a file, to read parts of it.
    pub fn open(&self, file: &Path) -> Result<impl Read + Seek + Send + use<>> {
        self.0.open(file).map_err(|error| unreadable(file, &error))
    }

    /// A whole file, of at most 256 MiB.
    pub fn read(&self, file: &Path) -> Result<Vec<u8>> {
        let mut reader = self.open(file)?;
        let mut read = || {
            let length = reader.seek(io::SeekFrom::End(0))?;
            if length > FILE_BYTES_MAX {
                return Err(io::Error::other("it is larger than the limit of 256 MiB"));
            }
            reader.rewind()?;
            let mut bytes = Vec::with_capacity(length as usize);
            reader.by_ref().take(length).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        read().map_err(|error| unreadable(file, &error))
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &Path) -> Result<Vec<String>> {
        let mut names = self.0.list(folder).map_err(|error| unreadable(folder, &error))?;
        names.sort();
        Ok(names)
    }

    /// Whether there is a folder at this path.
    pub fn is_folder(&self, path: &Path) -> bool {
        self.0.list(path).is_ok()
    }

    /// The file or folder that Windows would find at this path, where letter case does not matter.
    pub fn find(&self, path: &Path) -> Option<PathBuf> {
        if self.0.open(path).is_ok() || self.is_folder(path) {
            return Some(path.to_owned());
        }
        let folder =
            self.find(path.parent().filter(|folder| folder.as_os_str().len() <= PATH_BYTES_MAX)?)?;
        let Component::Normal(wanted) = path.components().next_back()? else {
            return Some(folder.join(".."));
        };
        let wanted = wanted.to_string_lossy();
        let names = self.list(&folder).ok()?;
        let exact = names.iter().find(|name| **name == wanted);
        let folded = || names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
        exact.or_else(folded).map(|name| folder.join(name))
    }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::in_file(path, "no such file or folder"),
        _ => Error::in_file(path, format_args!("cannot be read: {error}")),
    }
}

struct Disk;

impl Source for Disk {
    fn is_disk(&self) -> bool {
        true
    }

    fn open(&self, file: &Path) -> io::Result<Box<dyn ReadSeek>> {
        // Opening a pipe or a device could wait for ever.
        if !std::fs::metadata(file)?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(Box::new(std::fs::File::open(file)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        std::fs::read_dir(Path::new(".").join(folder))?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    }
}

struct Memory(BTreeMap<PathBuf, Arc<[u8]>>);

impl Source for Memory {
    fn open(&self, file: &Path) -> io::Result<Box<dyn ReadSeek>> {
        let bytes = self.0.get(&normalize(file)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(Cursor::new(bytes.clone())))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let folder = normalize(folder);
        let names: BTreeSet<_> = (self.0.keys())
            .filter_map(|path| path.strip_prefix(&folder).ok()?.iter().next())
            .map(|name| name.to_string_lossy().into_owned())
            .collect();
        if names.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(names.into_iter().collect())
    }
}
