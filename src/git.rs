//! Reads from git, without touching the work tree.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::engine::files::{ReadSeek, Source};
use crate::paths::{folder_of, resolved};
use crate::{Error, Files, Result};

fn git(folder: &Path, arguments: &[&OsStr]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    // A repository's own configuration can name a program to run as its file system monitor.
    command.args(["-c", "core.fsmonitor=false", "--literal-pathspecs", "--no-optional-locks"]);
    let output = command.args(arguments).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|error| Error::new(format!("git cannot be run: {error}")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => {
            Err(Error::new(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim())))
        }
    }
}

fn git_line(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = git(folder, &arguments.iter().map(OsStr::new).collect::<Vec<_>>())?;
    Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
}

/// Which of some files differ from what they were in the last commit that changed `golden`.
/// Gives nothing where git cannot tell.
pub(crate) fn changed_since<'a>(golden: &Path, files: &[&'a Path]) -> Vec<&'a Path> {
    let golden = resolved(golden);
    let ask = |arguments: &[&str], path: &Path| {
        let arguments: Vec<_> =
            arguments.iter().map(OsStr::new).chain([path.as_os_str()]).collect();
        let output = git(folder_of(&golden), &arguments).ok()?;
        Some(String::from_utf8_lossy(output.trim_ascii()).into_owned())
            .filter(|text| !text.is_empty())
    };
    let differs =
        |commit: &str, path: &Path| ask(&["diff", "--name-only", commit, "--"], path).is_some();
    let commit = ask(&["log", "-1", "--format=%H", "--"], &golden);
    // A golden that was blessed since its last commit says nothing about that commit.
    let Some(commit) = commit.filter(|commit| !differs(commit, &golden)) else { return Vec::new() };
    files.iter().copied().filter(|file| differs(&commit, &resolved(file))).collect()
}

/// The files of a repository as they were in one revision.
pub(crate) struct Revision {
    name: String,
    root: PathBuf,
    /// The object of each file, by its path from the root.
    objects: BTreeMap<PathBuf, String>,
}

impl Revision {
    /// A revision of the repository that holds `near`, which need not exist any more.
    pub fn open(name: &str, near: &Path) -> Result<Self> {
        let near = resolved(near);
        let folder = near.ancestors().find(|folder| folder.is_dir()).unwrap_or(&near);
        let root = resolved(Path::new(&git_line(folder, &["rev-parse", "--show-toplevel"])?));
        let tree = format!("{name}^{{tree}}");
        let tree =
            git_line(&root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &tree])
                .map_err(|_| Error::new(format!("git has no revision `{name}`")))?;
        let listing = git_line(&root, &["ls-tree", "-r", "-z", &tree])?;
        let entry = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            Some((PathBuf::from(path), facts.rsplit(' ').next()?.to_owned()))
        };
        Ok(Self {
            name: name.to_owned(),
            objects: listing.split('\0').filter_map(entry).collect(),
            root,
        })
    }

    /// The path that `REV:PATH` means: from the current folder if it is there, or else from the
    /// repository's root, as git takes it.
    pub fn locate(&self, path: &Path) -> PathBuf {
        let exists = self.inside(path).is_some_and(|inside| self.under(&inside).next().is_some());
        if exists || self.under(path).next().is_none() {
            path.to_owned()
        } else {
            self.root.join(path)
        }
    }

    pub fn into_files(self) -> Files {
        Files::new(self)
    }

    fn inside(&self, path: &Path) -> Option<PathBuf> {
        Some(resolved(path).strip_prefix(&self.root).ok()?.to_owned())
    }

    /// The paths at or under a path from the root, with that taken off their front.
    fn under<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let paths = self.objects.range(path.to_owned()..).map(|(found, _)| found);
        paths.map_while(move |found| found.strip_prefix(path).ok())
    }

    fn absent(&self) -> io::Error {
        io::Error::other(format!("it is not in revision {}", self.name))
    }
}

/// Files outside the repository, such as a game's own rules, have no old versions.
impl Source for Revision {
    fn open(&self, file: &Path) -> io::Result<Box<dyn ReadSeek>> {
        let Some(inside) = self.inside(file) else { return Files::disk().source().open(file) };
        let object = self.objects.get(&inside).ok_or_else(|| self.absent())?;
        let bytes = git(&self.root, &["cat-file", "blob", object].map(OsStr::new));
        Ok(Box::new(Cursor::new(bytes.map_err(io::Error::other)?)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let Some(inside) = self.inside(folder) else { return Files::disk().source().list(folder) };
        let names = self.under(&inside).filter_map(|rest| rest.iter().next());
        let mut names: Vec<_> = names.map(|name| name.to_string_lossy().into_owned()).collect();
        names.dedup();
        if names.is_empty() { Err(self.absent()) } else { Ok(names) }
    }
}
