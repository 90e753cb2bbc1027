//! Paths as recordings and reports spell them, and writing a file whole or not at all.

use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// A path longer than Linux allows is not searched for folder by folder, which is quadratic.
pub(crate) const PATH_BYTES_MAX: usize = 4096;

/// Removes `.` and resolves `..` without looking at the disk.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The folder that holds a file; empty for the current one.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The absolute path with links resolved, as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let real = path
        .ancestors()
        .filter(|ancestor| ancestor.as_os_str().len() <= PATH_BYTES_MAX)
        .find_map(|ancestor| {
            let rest = path.strip_prefix(ancestor).ok()?;
            Some(ancestor.canonicalize().ok()?.join(rest))
        });
    normalize(&real.unwrap_or(path))
}

/// The way from a folder to a path, with forward slashes on every platform.
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    // The last name may be a link that the author means to keep.
    let path = match path.file_name() {
        Some(name) => resolved(folder_of(path)).join(name),
        None => resolved(path),
    };
    let way = pathdiff::diff_paths(&path, resolved(folder)).unwrap_or(path);
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a path ends in this lower-case extension, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::in_file(path, format_args!("cannot be written: {error}"))
}

/// A file that takes its name only once it is whole. Dropping it leaves the old file as it was.
pub(crate) struct NewFile {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl NewFile {
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let folder = Path::new(".").join(folder_of(path));
            std::fs::create_dir_all(&folder)?;
            // Opened by hand so that it gets ordinary permissions, not a temporary file's.
            (tempfile::Builder::new().prefix(".tickproof-").suffix(".tmp"))
                .make_in(folder, |path| File::create_new(path))
        };
        let temporary = create().map_err(|error| unwritable(path, &error))?;
        Ok(Self { temporary, path: path.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        io::Write::write_all(self.temporary.as_file_mut(), bytes)
            .map_err(|error| unwritable(&self.path, &error))
    }

    /// Waits until the bytes are on the disk, for a file that could not be made again.
    pub fn sync(&self) -> Result<()> {
        self.temporary.as_file().sync_data().map_err(|error| unwritable(&self.path, &error))
    }

    /// Gives the file its name, in place of any that had it.
    pub fn replace(self) -> Result<()> {
        let renamed = self.temporary.persist(&self.path);
        renamed.map(drop).map_err(|failure| unwritable(&self.path, &failure.error))
    }

    /// Gives the file its name, unless another has it.
    pub fn add(self) -> Result<()> {
        let renamed = self.temporary.persist_noclobber(&self.path);
        renamed.map(drop).map_err(|failure| unwritable(&self.path, &failure.error))
    }
}

/// Writes a whole file, in place of any that was there.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = NewFile::create(path)?;
    file.write(bytes)?;
    file.sync()?;
    file.replace()
}
