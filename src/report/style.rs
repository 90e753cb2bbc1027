//! The colours and the layout that all reports share.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};

use crate::text::Plain;

pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const NOTE: Style = AnsiColor::Cyan.on_default();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Text in a style. A width in the format string pads the text, not the escape codes.
pub(crate) fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{style}")?;
        f.pad(&text.to_string())?;
        write!(f, "{style:#}")
    })
}

/// Undoes [`paint`].
pub(crate) fn uncoloured(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once('m')?.1))).collect()
}

pub(crate) fn path(path: &Path) -> String {
    Plain(&path.to_string_lossy()).to_string()
}

/// Text cut to so many characters.
pub(crate) fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

static PROGRAM: OnceLock<String> = OnceLock::new();

/// Names the program in suggested commands, for a game that has the command line as its own.
#[cfg(feature = "cli")]
pub(crate) fn set_program(name: &str) {
    PROGRAM.get_or_init(|| name.to_owned());
}

/// A command of ours, quoted so that it can be pasted into a shell.
pub(crate) fn command(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = PROGRAM.get().map_or("tickproof", String::as_str).to_owned();
    for argument in arguments {
        let argument = Plain(argument.as_ref()).to_string();
        line = format!("{line} {}", shlex::try_quote(&argument).unwrap_or_default());
    }
    line
}

/// Rows that each have a short key on the left, lined up.
#[derive(Default)]
pub(crate) struct Rows(pub Vec<(String, String)>);

impl Rows {
    pub fn push(&mut self, key: impl Display, text: impl Display) {
        self.0.push((key.to_string(), text.to_string()));
    }
}

impl Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.0.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
        for (key, text) in &self.0 {
            for (line, key) in
                text.lines().zip([key.as_str()].into_iter().chain(std::iter::repeat("")))
            {
                writeln!(f, "  {key:width$}  {line}")?;
            }
        }
        Ok(())
    }
}
