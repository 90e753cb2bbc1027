//! The one error type: what went wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::{Plain, nearest};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A place in a user's file. Locations are shown to people and never reach a hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// The file, or the folder of a game that is one.
    pub file: Arc<Path>,
    /// The line, counted from 1, in a text file.
    pub line: Option<u32>,
    /// The place in a binary file, in the format's own terms: `map 3, NPC 7` or `byte 120`.
    pub part: Option<String>,
}

impl Location {
    /// A whole file.
    pub fn file(file: impl Into<Arc<Path>>) -> Self {
        Self { file: file.into(), line: None, part: None }
    }

    /// A line of a text file, counted from 1.
    pub fn line(file: impl Into<Arc<Path>>, line: u32) -> Self {
        Self { line: Some(line), ..Self::file(file) }
    }

    /// A named part of a binary file.
    pub fn part(file: impl Into<Arc<Path>>, part: impl Into<String>) -> Self {
        Self { part: Some(part.into()), ..Self::file(file) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Plain(&self.file.to_string_lossy()))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        match &self.part {
            Some(part) => write!(f, " ({})", Plain(part)),
            None => Ok(()),
        }
    }
}

impl serde::Serialize for Location {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Bad input, or a run that cannot go on. One error can hold many problems, as a compiler's does.
///
/// ```
/// use std::path::Path;
/// use tickproof::{Error, Location};
///
/// let error = Error::new("no door is named `nroth`")
///     .at(Location::line(Path::new("level.txt"), 3))
///     .suggest("nroth", ["north", "south"]);
/// assert_eq!(
///     error.to_string(),
///     "level.txt:3: no door is named `nroth`\n  help: did you mean `north`?"
/// );
/// ```
#[derive(Clone)]
pub struct Error(Box<Problem>);

#[derive(Clone, Default)]
struct Problem {
    message: String,
    location: Option<Location>,
    excerpt: Option<(String, Range<usize>)>,
    help: Option<String>,
    tick: Option<u64>,
    panicked: bool,
    others: Vec<Error>,
}

impl Error {
    /// An error that gives its cause in a few lower-case words.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Problem { message: message.to_string(), ..Problem::default() }))
    }

    /// An error about a whole file, such as one that cannot be read.
    pub fn in_file(file: &Path, message: impl fmt::Display) -> Self {
        Self::new(message).at(Location::file(file))
    }

    /// Joins problems into one error, or gives `None` if there are none.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut errors = errors.into_iter();
        let mut first = errors.next()?;
        for mut error in errors {
            let others = std::mem::take(&mut error.0.others);
            first.0.others.push(error);
            first.0.others.extend(others);
        }
        Some(first)
    }

    /// Joins problems as [`all`](Self::all) does, but for those that repeat an earlier one.
    #[cfg(feature = "cli")]
    pub(crate) fn distinct(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut seen = std::collections::BTreeSet::new();
        Self::all(errors.into_iter().filter(|error| seen.insert(error.message().to_owned())))
    }

    /// Says where the problem is, unless a place is already known.
    #[must_use]
    pub fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }

    /// Shows the text of the line given to [`at`](Self::at), with a range of its bytes underlined.
    #[must_use]
    pub fn excerpt(mut self, line: &str, span: Range<usize>) -> Self {
        let start = line.floor_char_boundary(span.start);
        let end = line.ceil_char_boundary(span.end.max(start));
        self.0.excerpt = Some((line.to_owned(), start..end));
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    /// Offers the known name that is nearest to a misspelt one, if any is near.
    #[must_use]
    pub fn suggest(self, given: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        match nearest(given, known) {
            Some(name) => self.help(format_args!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// The cause of the first problem, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The place of the first problem.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The tick on which a run stopped.
    pub fn tick(&self) -> Option<u64> {
        self.0.tick
    }

    /// Whether the engine panicked or crashed, which is a failed test rather than bad input.
    pub fn is_panic(&self) -> bool {
        self.0.panicked
    }

    pub(crate) fn on_tick(mut self, tick: u64) -> Self {
        self.0.tick.get_or_insert(tick);
        self
    }

    pub(crate) fn panic(message: impl fmt::Display) -> Self {
        Self::crash(format_args!("the engine panicked: {message}"))
    }

    /// A panic, or the death of an engine's process.
    pub(crate) fn crash(message: impl fmt::Display) -> Self {
        let mut error = Self::new(message);
        error.0.panicked = true;
        error
    }

    /// Each problem, as an error of its own.
    pub(crate) fn problems(&self) -> impl Iterator<Item = impl fmt::Display> {
        std::iter::once(self).chain(&self.0.others).map(|error| &*error.0)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        if let Some(tick) = self.tick {
            write!(f, "tick {tick}: ")?;
        }
        for (index, line) in self.message.lines().enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { "\n  " }, Plain(line))?;
        }
        if let Some((text, span)) = &self.excerpt {
            let line = self.location.as_ref().and_then(|location| location.line).unwrap_or(1);
            let snippet = Snippet::source(text.as_str())
                .line_start(line as usize)
                .annotation(AnnotationKind::Primary.span(span.clone()));
            let group = Group::with_level(Level::ERROR).element(snippet);
            for line in Renderer::plain().render(&[group]).lines() {
                write!(f, "\n  {}", Plain(line))?;
            }
        }
        match &self.help {
            Some(help) => write!(f, "\n  help: {}", Plain(help)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, problem) in self.problems().enumerate() {
            write!(f, "{}{problem}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

/// The same as `Display`, because `unwrap` and a test that returns an error show this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
