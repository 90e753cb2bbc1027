//! Recordings: what to run, and the inputs to give it.

mod expectation;
pub(crate) mod play;
pub(crate) mod rec;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

pub(crate) use expectation::{Claim, Expectation};

use crate::paths::{self, folder_of, has_extension};
use crate::{Error, Files, Location, Result, input, text};

/// The longest run: over six months of play at 60 ticks a second.
pub(crate) const TICKS_MAX: u64 = 1_000_000_000;

/// What to run, and the inputs to give it. It displays as the text of a `.play` file.
///
/// ```
/// let recording = tickproof::Recording::new()
///     .content("bridge.map")
///     .ticks(1800)
///     .set("difficulty", "hard")
///     .input_text(0, "timer_set(seconds: 30)");
/// assert!(recording.to_string().contains("set: difficulty=hard"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// Where it was read from, or is to be written. Its paths are relative to this file's folder.
    pub(crate) file: Option<PathBuf>,
    pub(crate) engine: Option<String>,
    pub(crate) content: Option<String>,
    pub(crate) ticks: Option<u64>,
    pub(crate) seed: u64,
    pub(crate) settings: BTreeMap<String, String>,
    pub(crate) expectations: Vec<Expectation>,
    /// Comment lines about the whole recording, without their `#`.
    pub(crate) comments: Vec<String>,
    pub(crate) inputs: Vec<Recorded>,
    /// The first mistake made while building it in code, reported when it is used.
    fault: Option<Error>,
}

/// An input as it was written.
#[derive(Clone, Debug)]
pub(crate) struct Recorded {
    pub tick: u64,
    pub text: Arc<str>,
    pub line: Option<u32>,
    /// The comment lines above and beside it, joined by line feeds.
    pub comment: Option<Box<str>>,
}

impl Recorded {
    pub fn new(tick: u64, text: Arc<str>) -> Self {
        Self { tick, text, line: None, comment: None }
    }
}

/// The two forms of a recording.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Play,
    Rec,
}

impl Form {
    pub fn of(path: &Path) -> Option<Self> {
        let mut forms = [("play", Self::Play), ("rec", Self::Rec)].into_iter();
        forms.find(|(extension, _)| has_extension(path, extension)).map(|(_, form)| form)
    }

    pub fn required(path: &Path) -> Result<Self> {
        let wrong = || Error::in_file(path, "a recording's name must end in `.play` or `.rec`");
        Self::of(path).ok_or_else(wrong)
    }
}

impl Recording {
    /// A recording with no inputs: seed 0, for five game minutes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a `.play` or `.rec` file. A `.rec` that was cut short is an error.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        let form = Form::required(file)?;
        let bytes = Files::disk().read(file)?;
        match form {
            Form::Play => Self::parse(file, &text::decode(file, &bytes)?),
            Form::Rec => rec::read(file, &bytes)?.whole(),
        }
    }

    /// Reads the text of a `.play` file. Errors name `file`, and paths are relative to it.
    pub fn parse(file: impl AsRef<Path>, text: &str) -> Result<Self> {
        play::parse(file.as_ref(), text)
    }

    /// Writes a `.play` or `.rec` file, whole or not at all, with `content` made relative to it.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<()> {
        let file = file.as_ref();
        paths::write_file(file, &self.moved(file, &[]).to_bytes(Form::required(file)?)?)
    }

    /// Names the engine. Without this, the content's extension picks one.
    #[must_use]
    pub fn engine(mut self, name: &str) -> Self {
        self.engine = Some(name.to_owned());
        self
    }

    /// Names the content.
    #[must_use]
    pub fn content(mut self, path: impl AsRef<Path>) -> Self {
        self.content = Some(path.as_ref().to_string_lossy().into_owned());
        self
    }

    /// Runs ticks 0 to `ticks - 1`.
    #[must_use]
    pub fn ticks(mut self, ticks: u64) -> Self {
        self.ticks = Some(ticks);
        self
    }

    /// Seeds the game's random numbers.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Gives a setting.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl Display) -> Self {
        self.settings.insert(key.to_ascii_lowercase(), value.to_string());
        self
    }

    /// Adds an input of the engine's own type, after any others of its tick.
    #[must_use]
    pub fn input(self, tick: u64, input: &impl Serialize) -> Self {
        match input::spell(input) {
            Ok(text) => self.input_text(tick, &text),
            Err(error) => self.with_fault(error),
        }
    }

    /// Adds an input as a `.play` file spells it, after any others of its tick.
    #[must_use]
    pub fn input_text(mut self, tick: u64, input: &str) -> Self {
        let place = self.inputs.partition_point(|recorded| recorded.tick <= tick);
        self.inputs.insert(place, Recorded::new(tick, input.trim().into()));
        self
    }

    /// Adds an expectation as an `expect:` line spells it, such as `Win fires by 900`.
    #[must_use]
    pub fn expect(mut self, expectation: &str) -> Self {
        match Expectation::parse(expectation, None) {
            Ok(expectation) => self.expectations.push(expectation),
            Err(error) => return self.with_fault(error),
        }
        self
    }

    fn with_fault(mut self, error: Error) -> Self {
        self.fault.get_or_insert(error);
        self
    }

    pub(crate) fn to_bytes(&self, form: Form) -> Result<Vec<u8>> {
        self.validate()?;
        let settings = self.settings.iter().flat_map(|(key, value)| [key, value]);
        let fields = self.engine.iter().chain(&self.content).chain(settings).map(String::as_str);
        let mut lines = fields.chain(self.inputs.iter().map(|recorded| &*recorded.text));
        if let Some(text) = lines.find(|text| text.contains(['\n', '\r'])) {
            return Err(Error::new(format!("a recording cannot hold the line break in {text:?}")));
        }
        Ok(match form {
            Form::Play => self.to_string().into_bytes(),
            Form::Rec => rec::write(self),
        })
    }

    /// Refuses a run that is too long, or an input that it would never reach.
    pub(crate) fn validate(&self) -> Result<()> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let ticks = self.ticks.unwrap_or(TICKS_MAX);
        if ticks > TICKS_MAX {
            let message = format!("{ticks} ticks is over the limit of {TICKS_MAX}");
            return Err(self.locate(Error::new(message)));
        }
        let reached = self.inputs.partition_point(|recorded| recorded.tick < ticks);
        match self.inputs.get(reached) {
            Some(late) => Err(self.locate_line(after_the_end(late.tick, ticks), late.line)),
            None => Ok(()),
        }
    }

    /// Places an error in this recording's file, unless it has a place already.
    pub(crate) fn locate(&self, error: Error) -> Error {
        self.locate_line(error, None)
    }

    pub(crate) fn locate_line(&self, error: Error, line: Option<u32>) -> Error {
        match self.file.as_deref() {
            Some(file) => error.at(Location { line, ..Location::file(file) }),
            None => error,
        }
    }

    /// Where one of the recording's paths leads from the current folder.
    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        match &self.file {
            Some(file) => folder_of(file).join(path.replace('\\', "/")),
            None => path.into(),
        }
    }

    pub(crate) fn content_path(&self) -> Option<PathBuf> {
        self.content.as_deref().map(|content| self.resolve(content))
    }

    /// The same recording with its paths leading from another file.
    pub(crate) fn moved(&self, file: &Path, path_settings: &[String]) -> Self {
        let mut moved = Self { file: Some(file.to_owned()), ..self.clone() };
        if self.file.as_deref().map(folder_of) != Some(folder_of(file)) {
            let settings = moved.settings.iter_mut().filter(|(key, _)| path_settings.contains(key));
            for path in settings.map(|(_, value)| value).chain(&mut moved.content) {
                *path = paths::relative(&self.resolve(path), folder_of(file));
            }
        }
        moved
    }
}

pub(crate) fn after_the_end(tick: u64, ticks: u64) -> Error {
    let error = Error::new(format!("the input on tick {tick} is past the end of the run"));
    if tick >= TICKS_MAX {
        return error.help(format!("a run has at most {TICKS_MAX} ticks"));
    }
    error.help(format!("ticks count from 0 and this run has {ticks}; make it {}", tick + 1))
}

impl Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        play::write(self, f)
    }
}
