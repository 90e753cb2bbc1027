//! Giving another process a path at which it can read the content.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::paths::{resolved, unwritable};
use crate::{Error, Files, Result, Setup};

/// The absolute path of the content on the disk.
pub(super) struct Content {
    pub path: PathBuf,
    /// Holds a copy of content that is not on the disk, such as an old git revision. Without it
    /// the engine would quietly read today's file.
    _copy: Option<TempDir>,
}

impl Content {
    pub fn of(setup: &Setup, content: &Path) -> Result<Self> {
        let files = setup.files();
        if files.source().is_disk() {
            if !files.is_folder(content) {
                files.open(content)?;
            }
            return Ok(Self { path: resolved(content), _copy: None });
        }
        let folder = TempDir::new().map_err(|why| unwritable(&std::env::temp_dir(), &why))?;
        let name = content.file_name().ok_or_else(|| Error::in_file(content, "it has no name"))?;
        let path = folder.path().join(name);
        copy(files, content, &path)?;
        Ok(Self { path, _copy: Some(folder) })
    }
}

fn copy(files: &Files, from: &Path, to: &Path) -> Result<()> {
    if !files.is_folder(from) {
        return std::fs::write(to, files.read(from)?).map_err(|why| unwritable(to, &why));
    }
    std::fs::create_dir(to).map_err(|why| unwritable(to, &why))?;
    let names = files.list(from)?;
    // A git tree can be made to hold a name such as `..`.
    let mut names = names.iter().filter(|name| Path::new(name).file_name() == Some(name.as_ref()));
    names.try_for_each(|name| copy(files, &from.join(name), &to.join(name)))
}
