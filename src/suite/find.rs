//! Finds the recordings of a suite, and the goldens that have lost theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::case::{Case, RECORDINGS, golden_folder};
use crate::engine::files::unreadable;
use crate::paths::{has_extension, normalize};
use crate::recording::Form;
use crate::{Error, Result};

#[derive(Debug)]
pub(crate) struct Suite {
    /// Sorted by path, and never empty.
    pub cases: Vec<Case>,
    /// Goldens whose recordings are gone.
    pub orphans: Vec<PathBuf>,
}

impl Suite {
    /// The recordings at or under some paths, or under `recordings` if there are none.
    pub fn find(paths: &[PathBuf]) -> Result<Self> {
        let default = [PathBuf::from(RECORDINGS)];
        let mut recordings = BTreeSet::new();
        let mut goldens = BTreeSet::new();
        for path in if paths.is_empty() { &default } else { paths } {
            if path.is_file() {
                Form::required(path)?;
                recordings.insert(normalize(path));
                continue;
            }
            let found = files_under(path, |file| Form::of(file).is_some())
                .map_err(|error| if paths.is_empty() { error.help(START) } else { error })?;
            if found.is_empty() {
                return Err(Error::in_file(path, "there are no recordings here").help(START));
            }
            recordings.extend(found);
            let folder = golden_folder(path);
            if folder.is_dir() {
                goldens.extend(files_under(&folder, |file| has_extension(file, "trace"))?);
            }
        }
        let mut cases: Vec<_> = recordings.iter().map(|recording| Case::new(recording)).collect();
        // Names that differ only in letter case are one file on Windows and macOS.
        let mut owners = BTreeMap::new();
        for case in &mut cases {
            goldens.remove(&normalize(&case.golden));
            let owner =
                owners.insert(case.golden.to_string_lossy().to_lowercase(), case.recording.clone());
            case.twin = case.twin.take().or(owner);
        }
        Ok(Self { cases, orphans: goldens.into_iter().collect() })
    }

    /// Keeps one of `count` parts, numbered from 1. The first also reports the orphans.
    pub fn keep_shard(&mut self, number: usize, count: usize) {
        let mut places = (1..=count).cycle();
        self.cases.retain(|_| places.next() == Some(number));
        if number != 1 {
            self.orphans.clear();
        }
    }
}

const START: &str = "`tickproof init CONTENT` makes a suite, and `tickproof record` one recording";

fn files_under(folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            unreadable(&path, &error.into())
        })?;
        if !entry.file_type().is_dir() && is_wanted(entry.path()) {
            files.push(normalize(entry.path()));
        }
    }
    Ok(files)
}
