//! A version of the content, as `diff` takes it on the command line.

use std::path::{Path, PathBuf};

use super::options::{self, RunOptions};
use crate::analysis::explain::Version;
use crate::git::Revision;
use crate::paths::{self, has_extension};
use crate::recording::Form;
use crate::{Error, Harness, Recording, Result};

pub(super) struct Side {
    /// Reads the work tree, or a git revision.
    pub harness: Harness,
    what: What,
}

enum What {
    Trace(PathBuf),
    Recording(Box<Recording>),
    Content(PathBuf),
    /// Whatever content each recording names, with these settings on top of its own.
    Settings(Vec<(String, String)>),
}

impl Side {
    /// `near` is a path in the repository that a bare revision is looked up in.
    pub fn parse(text: &str, near: &Path, harness: &Harness) -> Result<Self> {
        let (mut harness, path) = (harness.clone(), Path::new(text));
        let what = if text == "." {
            What::Settings(Vec::new())
        } else if path.exists() && has_extension(path, "trace") {
            What::Trace(path.into())
        } else if path.exists() && Form::of(path).is_some() {
            What::Recording(Box::new(Recording::open(path)?))
        } else if path.exists() {
            What::Content(path.into())
        } else if text.contains('=')
            && !text.split('=').next().is_some_and(|key| key.contains([':', '/']))
        {
            What::Settings(settings(text)?)
        } else if let Some((name, path)) = text.split_once(':') {
            if has_extension(path.as_ref(), "trace") || Form::of(path.as_ref()).is_some() {
                return Err(Error::new(format!("`{text}`: only content is read from a revision"))
                    .help("write it to a file with `git show` first"));
            }
            let revision = Revision::open(name, Path::new(path))?;
            let path = revision.locate(Path::new(path));
            harness = harness.with_files(revision.into_files());
            What::Content(path)
        } else {
            let revision = Revision::open(text, near)
                .map_err(|_| Error::in_file(path, "no such file, folder or git revision"))?;
            harness = harness.with_files(revision.into_files());
            What::Settings(Vec::new())
        };
        Ok(Self { harness, what })
    }

    /// Whatever each recording names, played by one build of an engine program.
    pub fn build(command: &str, harness: &Harness) -> Result<Self> {
        let harness = harness.clone().with_process(command.parse()?)?;
        Ok(Self { harness, what: What::Settings(Vec::new()) })
    }

    pub fn is_stored(&self) -> bool {
        matches!(self.what, What::Trace(_))
    }

    /// Whether it has its own inputs.
    pub fn is_a_run(&self) -> bool {
        matches!(self.what, What::Trace(_) | What::Recording(_))
    }

    pub fn content(&self) -> Option<&Path> {
        match &self.what {
            What::Content(path) => Some(path),
            _ => None,
        }
    }

    /// Whether this side takes each run's own content, and does not have this run's.
    pub fn lacks_content_of(&self, run: &Recording) -> bool {
        let is_absent = |content: PathBuf| self.harness.files().find(&content).is_none();
        matches!(self.what, What::Settings(_)) && run.content_path().is_some_and(is_absent)
    }

    pub fn takes(&self, path: &Path) -> bool {
        is_content(&self.harness, path)
    }

    /// A run as this side plays it. What the run and this side leave open, the other side gives.
    pub fn recording(&self, run: &Recording, other: &Self, options: &RunOptions) -> Recording {
        let mut recording = match (&self.what, &other.what) {
            (What::Recording(own), _) | (_, What::Recording(own)) => (**own).clone(),
            _ => run.clone(),
        };
        if let Some(content) =
            self.content().or(other.content().filter(|_| recording.content.is_none()))
        {
            recording.content = Some(match &recording.file {
                Some(file) => paths::relative(content, paths::folder_of(file)),
                None => content.to_string_lossy().into_owned(),
            });
        }
        let mut recording = options.apply(&self.harness, recording);
        if let What::Settings(settings) = &self.what {
            options::set(&self.harness, &mut recording, settings);
        }
        recording
    }

    pub fn version(&self, run: &Recording, other: &Self, options: &RunOptions) -> Result<Version> {
        match &self.what {
            What::Trace(path) => Ok(Version::Stored(path.clone())),
            _ => self.harness.script(&self.recording(run, other, options)).map(Version::Live),
        }
    }
}

/// Whether a path is content and not a recording or a folder of them.
pub(super) fn is_content(harness: &Harness, path: &Path) -> bool {
    let is_claimed =
        || path.extension().is_some() && harness.model(&Recording::new().content(path)).is_ok();
    Form::of(path).is_none() && (path.is_file() || is_claimed())
}

/// Reads `rules=original,difficulty=hard`. A part with no `=` belongs to the value before it, as
/// in `start=0,6,6`.
fn settings(text: &str) -> Result<Vec<(String, String)>> {
    let mut settings = Vec::<(String, String)>::new();
    for part in text.split(',') {
        match settings.last_mut() {
            Some((_, value)) if !part.contains('=') => *value += &format!(",{part}"),
            _ => settings.push(options::setting(part)?),
        }
    }
    Ok(settings)
}
