//! What an engine is started with.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::{Error, Files, Result};

type Loaded = Arc<OnceLock<Result<Arc<dyn Any + Send + Sync>>>>;

/// What every run of one content under one set of settings has in common.
pub(crate) struct Shared {
    pub files: Files,
    pub content: Option<PathBuf>,
    pub settings: BTreeMap<String, String>,
    asked: Mutex<BTreeSet<String>>,
    loaded: Mutex<BTreeMap<TypeId, Loaded>>,
}

impl Shared {
    pub fn new(files: Files, content: Option<PathBuf>, settings: BTreeMap<String, String>) -> Self {
        Self { files, content, settings, asked: Mutex::default(), loaded: Mutex::default() }
    }
}

/// Locks data that stays whole even if an engine panics while it is held.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The content, settings and seed of a run.
#[derive(Clone)]
pub struct Setup {
    pub(crate) shared: Arc<Shared>,
    pub(crate) seed: u64,
}

impl Setup {
    /// The seed for the game's random numbers.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The path of the content, to read through [`files`](Self::files).
    /// It is an error if the recording names none.
    pub fn content(&self) -> Result<&Path> {
        self.shared.content.as_deref().ok_or_else(|| {
            Error::new("this engine needs content, and none is named")
                .help("add a line such as `content: mission.map` to the recording")
        })
    }

    /// Where to read the content from.
    pub fn files(&self) -> &Files {
        &self.shared.files
    }

    /// A setting's value, if it is given.
    ///
    /// Ask for every setting that the engine knows while starting: one that is given and never
    /// asked for is reported as misspelt. Keys are in lower case.
    pub fn setting<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        self.ask(key)
            .map(|value| {
                value.parse().map_err(|why| Error::new(format!("setting `{key}={value}`: {why}")))
            })
            .transpose()
    }

    /// A setting that is one of a few words, in any letter case. The first is the default.
    pub fn choice<T: Clone>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        let given = self.ask(key);
        let is_given = |word: &str| given.is_none_or(|given| given.eq_ignore_ascii_case(word));
        let chosen = choices.iter().find(|(word, _)| is_given(word));
        chosen.map(|(_, choice)| choice.clone()).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
            let given = given.unwrap_or_default();
            Error::new(format!("setting `{key}={given}`: it must be one of {}", words.join(", ")))
        })
    }

    /// Loads content once for all runs that have this content and these settings.
    /// `load` must not depend on the seed.
    pub fn cached<T: Any + Send + Sync>(&self, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let cell = lock(&self.shared.loaded).entry(TypeId::of::<T>()).or_default().clone();
        let loaded = cell.get_or_init(|| Ok(Arc::new(load()?))).clone()?;
        Ok(loaded.downcast().expect("the cell is keyed by its type"))
    }

    fn ask(&self, key: &str) -> Option<&str> {
        let key = key.to_ascii_lowercase();
        let value = self.shared.settings.get(&key);
        lock(&self.shared.asked).insert(key);
        value.map(String::as_str)
    }

    /// Refuses a setting that the engine never asked for, which would otherwise do nothing.
    pub(crate) fn refuse_unknown_settings(&self) -> Result<()> {
        let asked = lock(&self.shared.asked);
        let Some(key) = self.shared.settings.keys().find(|key| !asked.contains(*key)) else {
            return Ok(());
        };
        let known: Vec<_> = asked.iter().map(String::as_str).collect();
        let help = match known.len() {
            0 => "this engine has no settings".to_owned(),
            _ => format!("the settings are {}", known.join(", ")),
        };
        Err(Error::new(format!("there is no setting `{key}`")).help(help).suggest(key, known))
    }
}
