//! Engines in any language: programs that speak JSON lines on their standard streams.
//!
//! `docs/protocol.md` defines the protocol. A command comes from code, the command line or the
//! project's configuration. A recording can only name an engine that is already known.

mod child;
mod config;
mod content;
mod family;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod group;
mod input;
mod machine;
mod session;
mod wire;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use child::Child;
#[cfg(feature = "cli")]
pub(crate) use config::timeout;
use wire::Hello;

use crate::engine::erased::{About, Machine, Model};
use crate::engine::setup::lock;
#[cfg(feature = "tui")]
use crate::engine::shape::Shape;
use crate::input::Input;
use crate::{Error, Harness, Result, Setup};

/// How to run an engine that is a program of its own.
///
/// ```no_run
/// use tickproof::{Harness, Process, Recording};
///
/// let harness = Harness::process(Process::new("python3").arg("engine.py"))?;
/// let events = harness.events(&Recording::new().ticks(60).input_text(0, "call(floor: 3)"))?;
/// # Ok::<(), tickproof::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Process {
    program: OsString,
    arguments: Vec<OsString>,
    /// Where it runs, if not in the current folder.
    folder: Option<PathBuf>,
    timeout: Duration,
}

impl Process {
    /// Runs a program directly, with no shell.
    pub fn new(program: impl Into<OsString>) -> Self {
        let timeout = Duration::from_secs(10);
        Self { program: program.into(), arguments: Vec::new(), folder: None, timeout }
    }

    /// Adds an argument.
    #[must_use]
    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// How long to wait for an answer before the engine counts as hung: ten seconds by default,
    /// and at most a day.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(Duration::from_secs(24 * 60 * 60)), ..self }
    }

    fn from_words(words: Vec<String>) -> Result<Self> {
        let mut words = words.into_iter();
        let program = words.next().ok_or_else(|| Error::new("the engine's command is empty"))?;
        Ok(words.fold(Self::new(program), Self::arg))
    }
}

/// Splits a command into words, with a shell's quotes but none of its expansions.
impl FromStr for Process {
    type Err = Error;

    fn from_str(command: &str) -> Result<Self> {
        // On Windows a backslash is part of a path, not an escape.
        let escaped = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.into() };
        let unclosed = || Error::new(format!("the command `{command}` has an unclosed quote"));
        Self::from_words(shlex::split(&escaped).ok_or_else(unclosed)?)
    }
}

impl fmt::Display for Process {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.program.display())?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {}", argument.display()))
    }
}

impl Harness {
    /// A harness for one engine that is a program of its own. The program is started now, to learn
    /// its name.
    pub fn process(process: Process) -> Result<Self> {
        Self::empty().with_process(process)
    }

    /// Makes a program the only engine, and keeps the rest of the harness as it is.
    pub(crate) fn with_process(self, process: Process) -> Result<Self> {
        let model = ProcessModel::new(self.patient(process), None, Vec::new());
        model.connect()?;
        Ok(self.with_only(Arc::new(model)))
    }

    fn patient(&self, process: Process) -> Process {
        self.timeout.into_iter().fold(process, Process::timeout)
    }
}

/// A program that has introduced itself.
struct Program {
    process: Process,
    hello: Hello,
    /// The child that did, kept for the first game.
    spare: Mutex<Option<Child>>,
}

impl Program {
    /// A child that has not started a game. Each game gets its own, so that a global which the
    /// engine forgets to reset cannot carry from one recording to the next.
    fn child(&self) -> Result<Child> {
        let spare = lock(&self.spare).take();
        spare.map_or_else(|| Ok(Child::greet(&self.process)?.0), Ok)
    }
}

struct ProcessModel {
    process: Process,
    /// What is known without running the program. An empty name accepts any.
    configured: About,
    connected: OnceLock<Result<(About, Arc<Program>)>>,
}

impl ProcessModel {
    fn new(process: Process, name: Option<&str>, extensions: Vec<String>) -> Self {
        let name = name.unwrap_or_default().to_ascii_lowercase();
        let configured = About { name, revision: 1, extensions, path_settings: Vec::new() };
        Self { process, configured, connected: OnceLock::new() }
    }

    fn program(&self) -> Result<&Arc<Program>> {
        let connected = self.connected.get_or_init(|| {
            let (child, hello) = Child::greet(&self.process)?;
            let (name, wanted) = (hello.engine.to_ascii_lowercase(), &self.configured.name);
            if !wanted.is_empty() && name != *wanted {
                let command = &self.process;
                return Err(Error::new(format!(
                    "`{command}` is the engine `{name}`, not `{wanted}`"
                )));
            }
            let about = About { name, revision: hello.revision, ..self.configured.clone() };
            let (process, spare) = (self.process.clone(), Mutex::new(Some(child)));
            Ok((about, Arc::new(Program { process, hello, spare })))
        });
        connected.as_ref().map(|(_, program)| program).map_err(Error::clone)
    }
}

impl Model for ProcessModel {
    fn about(&self) -> &About {
        match self.connected.get() {
            Some(Ok((about, _))) => about,
            _ => &self.configured,
        }
    }

    fn connect(&self) -> Result<()> {
        self.program().map(drop)
    }

    fn parse(&self, text: &str) -> Result<Input> {
        input::parse(text, &self.program()?.hello.inputs)
    }

    #[cfg(feature = "tui")]
    fn shape(&self) -> Shape {
        self.program().map_or(Shape::Unknown, |program| Shape::listed(&program.hello.inputs))
    }

    fn start(&self, setup: &Setup) -> Result<Box<dyn Machine>> {
        Ok(Box::new(machine::Remote::start(self.program()?, setup)?))
    }
}
