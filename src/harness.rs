//! The set of engines that recordings can name, and the content that they have loaded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::engine::erased::{Model, TypedModel};
use crate::engine::setup::{Shared, lock};
use crate::input::{Input, Timed};
use crate::paths::{self, has_extension};
use crate::replay::Script;
use crate::{Engine, Error, Event, Files, Location, Recording, Replay, Result, Setup};

/// How many contents stay loaded. A suite is played in order, so its recordings of one content
/// are usually close together.
const LOADED_MAX: usize = 64;

/// How to add an engine, for the help on an unknown one.
const OWN_PROGRAM: &str =
    if cfg!(feature = "process") { "; a program of your own goes in tickproof.toml" } else { "" };

/// An engine's name, and what it loaded.
type Loaded = (String, Arc<Shared>);

/// Plays recordings through a set of engines. Each content is loaded once.
#[derive(Clone)]
pub struct Harness {
    models: Vec<Arc<dyn Model>>,
    files: Files,
    /// The most recently used last.
    loaded: Arc<Mutex<Vec<Loaded>>>,
    /// Overrides the timeout of each engine program that is added.
    pub(crate) timeout: Option<std::time::Duration>,
}

impl Harness {
    /// A harness for one engine.
    pub fn new<E: Engine>() -> Self {
        Self::empty().with::<E>()
    }

    pub(crate) fn empty() -> Self {
        Self { models: Vec::new(), files: Files::disk(), loaded: Arc::default(), timeout: None }
    }

    /// Adds an engine.
    #[must_use]
    pub fn with<E: Engine>(self) -> Self {
        self.with_model(Arc::new(TypedModel::<E>::new()))
    }

    /// Adds an engine, in place of any of the same name.
    pub(crate) fn with_model(mut self, model: Arc<dyn Model>) -> Self {
        self.models.retain(|known| known.about().name != model.about().name);
        self.models.push(model);
        self.loaded = Arc::default();
        self
    }

    #[cfg(feature = "process")]
    pub(crate) fn has_engine(&self, name: &str) -> bool {
        self.models.iter().any(|model| model.about().name.eq_ignore_ascii_case(name))
    }

    /// Has one engine take the place of all the others.
    pub(crate) fn with_only(mut self, model: Arc<dyn Model>) -> Self {
        self.models.clear();
        self.with_model(model)
    }

    /// Reads content from these files instead of the disk.
    #[must_use]
    pub fn with_files(self, files: Files) -> Self {
        Self { files, loaded: Arc::default(), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn files(&self) -> &Files {
        &self.files
    }

    /// Starts to play a recording.
    pub fn replay(&self, recording: &Recording) -> Result<Replay> {
        self.script(recording)?.replay().map_err(|error| recording.locate(error))
    }

    /// Plays a whole recording, and gives its events.
    pub fn events(&self, recording: &Recording) -> Result<Vec<Event>> {
        self.replay(recording)?.events()
    }

    /// The engine that a recording names or, failing that, the one that its content is for.
    pub(crate) fn model(&self, recording: &Recording) -> Result<&Arc<dyn Model>> {
        let content = recording.content_path();
        let is_for_content = |model: &&Arc<dyn Model>| {
            let matches = |extension: &String| content.iter().any(|c| has_extension(c, extension));
            model.about().extensions.iter().any(matches)
        };
        let names: Vec<_> = self.models.iter().map(|model| model.about().name.as_str()).collect();
        let known = || format!("the engines are {}", names.join(", "));
        let model = match (&recording.engine, &self.models[..]) {
            (Some(name), models) => (models.iter())
                .find(|model| model.about().name.eq_ignore_ascii_case(name))
                .ok_or_else(|| {
                    let error = Error::new(format!("there is no engine `{name}`"));
                    let help = format!("{}{OWN_PROGRAM}", known());
                    recording.locate(error.help(help).suggest(name, &names))
                }),
            (None, [only]) => Ok(only),
            (None, models) => models.iter().rfind(is_for_content).ok_or_else(|| {
                let (error, help) = match &content {
                    Some(file) => {
                        (Error::in_file(file, "no engine takes this kind of file"), "one")
                    }
                    None => (
                        recording.locate(Error::new("no content and no engine are named")),
                        "a map, game or gametype, or an engine",
                    ),
                };
                error.help(format!("name {help} with `--engine` or `engine:`; {}", known()))
            }),
        }?;
        model.connect().map(|()| model)
    }

    /// Reads a recording's inputs and finds its content.
    pub(crate) fn script(&self, recording: &Recording) -> Result<Script> {
        recording.validate()?;
        let model = self.model(recording)?.clone();
        let file: Option<Arc<Path>> = recording.file.as_deref().map(Arc::from);
        let mut parsed = HashMap::<&str, Input>::default();
        let mut inputs = Vec::with_capacity(recording.inputs.len());
        for recorded in &recording.inputs {
            let location =
                file.clone().map(|file| Location { file, line: recorded.line, part: None });
            let input = match parsed.get(&*recorded.text) {
                Some(input) => input.clone(),
                None => {
                    let input = Input::read(&*model, &recorded.text)
                        .map_err(|error| location.iter().cloned().fold(error, Error::at))?;
                    parsed.insert(&recorded.text, input.clone());
                    input
                }
            };
            inputs.push(Timed { tick: recorded.tick, input, location });
        }
        let setup = Setup { shared: self.shared(&*model, recording), seed: recording.seed };
        Ok(Script { model, setup, inputs: inputs.into(), ticks: recording.ticks })
    }

    fn shared(&self, model: &dyn Model, recording: &Recording) -> Arc<Shared> {
        let about = model.about();
        let content = recording.content_path().map(|path| self.locate(path));
        let mut settings: BTreeMap<_, _> = recording.settings.clone();
        for key in &about.path_settings {
            if let Some(value) = settings.get_mut(key) {
                *value = self.locate(recording.resolve(value)).to_string_lossy().into_owned();
            }
        }
        let mut loaded = lock(&self.loaded);
        let found = loaded.iter().rposition(|(engine, shared)| {
            *engine == about.name && shared.content == content && shared.settings == settings
        });
        let shared = match found {
            Some(index) => loaded.remove(index).1,
            None => Arc::new(Shared::new(self.files.clone(), content, settings)),
        };
        if loaded.len() == LOADED_MAX {
            loaded.remove(0);
        }
        loaded.push((about.name.clone(), shared.clone()));
        shared
    }

    /// The plainest spelling of a path that a recording made on Windows may give in another case.
    fn locate(&self, path: PathBuf) -> PathBuf {
        let path = self.files.find(&path).unwrap_or(path);
        let normal = paths::normalize(&path);
        // `..` after a linked folder does not lead where it seems to.
        let is_same = normal == path || paths::resolved(&normal) == paths::resolved(&path);
        if is_same { normal } else { path }
    }

    /// The same recording as it should be written at `file`: its engine is named, and its paths
    /// lead from there.
    pub(crate) fn moved(&self, recording: &Recording, file: &Path) -> Result<Recording> {
        let about = self.model(recording)?.about();
        let mut moved = recording.moved(file, &about.path_settings);
        moved.engine = Some(about.name.clone());
        Ok(moved)
    }
}
