//! Where a recording's golden belongs.

use std::path::{Path, PathBuf};

use crate::paths::{self, folder_of, has_extension, normalize};
use crate::{Error, Recording, Result};

pub(crate) const RECORDINGS: &str = "recordings";
const GOLDEN: &str = "golden";

/// A recording, and where its golden belongs.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub recording: PathBuf,
    pub golden: PathBuf,
    /// Another recording with the same stem, and so the same golden.
    pub(super) twin: Option<PathBuf>,
}

impl Case {
    pub fn new(recording: &Path) -> Self {
        let stem = recording.file_stem().unwrap_or_default();
        let golden = golden_folder(folder_of(recording)).join(stem).with_added_extension("trace");
        let other = if has_extension(recording, "play") { "rec" } else { "play" };
        let twin = Some(recording.with_extension(other)).filter(|twin| twin.is_file());
        Self { recording: recording.to_owned(), golden, twin }
    }

    pub fn open(&self) -> Result<Recording> {
        match &self.twin {
            None => Recording::open(&self.recording),
            Some(twin) => {
                let message =
                    format!("{} has the same stem, so both would use one golden", twin.display());
                Err(Error::in_file(&self.recording, message).help("rename or remove one of them"))
            }
        }
    }
}

/// `recordings/a` has its goldens in `golden/a`. A folder that is in no `recordings` has them in a
/// `golden` of its own.
pub(super) fn golden_folder(folder: &Path) -> PathBuf {
    let mirrored = |folder: &Path| {
        let is_root = |root: &&Path| {
            root.file_name().is_some_and(|name| name.eq_ignore_ascii_case(RECORDINGS))
        };
        let root = folder.ancestors().find(is_root)?;
        Some(root.with_file_name(GOLDEN).join(folder.strip_prefix(root).ok()?))
    };
    mirrored(&normalize(folder))
        .or_else(|| {
            Some(paths::relative(&mirrored(&paths::resolved(folder))?, Path::new("")).into())
        })
        .unwrap_or_else(|| folder.join(GOLDEN))
}
