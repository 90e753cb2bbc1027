//! The `.play` form of a recording: text for people.

use std::fmt::{self, Write};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::{Expectation, Recorded, Recording};
use crate::text::mark_quoted;
use crate::{Error, Location, Result};

const VERSION_LINE: &str = "tickproof recording 1";
const KEYS: [&str; 6] = ["engine", "content", "ticks", "seed", "set", "expect"];

pub(super) fn parse(file: &Path, text: &str) -> Result<Recording> {
    let mut parser = Parser::default();
    parser.recording.file = Some(file.to_owned());
    for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
        parser.line(line, number).map_err(|error| error.at(Location::line(file, number)))?;
    }
    if !parser.has_version {
        return Err(Error::in_file(file, "this recording is empty")
            .help(format!("a recording starts with the line `{VERSION_LINE}`")));
    }
    let Parser { mut recording, comments, .. } = parser;
    recording.comments.extend(comments);
    recording.validate()?;
    Ok(recording)
}

#[derive(Default)]
struct Parser {
    recording: Recording,
    has_version: bool,
    given: Vec<&'static str>,
    /// Comments that wait for the line that they are about.
    comments: Vec<String>,
    texts: HashSet<Arc<str>>,
}

impl Parser {
    fn line(&mut self, line: &str, number: u32) -> Result<()> {
        if line.trim_end().contains('\r') {
            return Err(Error::new("the lines end in a bare carriage return")
                .help("save the file with LF or CRLF line ends"));
        }
        let (line, comment) = split_comment(line);
        self.comments.extend(comment.map(str::to_owned));
        if line.is_empty() {
            if comment.is_none() && self.recording.inputs.is_empty() {
                self.recording.comments.append(&mut self.comments);
            }
            return Ok(());
        }
        if !self.has_version {
            self.has_version = true;
            return check_version(line);
        }
        if !line.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return self.input(line, number);
        }
        self.recording.comments.append(&mut self.comments);
        self.header(line, number)
    }

    fn input(&mut self, line: &str, number: u32) -> Result<()> {
        let earliest = self.recording.inputs.last().map_or(0, |last| last.tick);
        let (tick, text) = split_input(line, earliest)?;
        let text = self.texts.get(text).cloned().unwrap_or_else(|| {
            let text = Arc::<str>::from(text);
            self.texts.insert(text.clone());
            text
        });
        let comment = (!self.comments.is_empty()).then(|| self.comments.join("\n").into());
        self.comments.clear();
        self.recording.inputs.push(Recorded { tick, text, line: Some(number), comment });
        Ok(())
    }

    fn header(&mut self, line: &str, number: u32) -> Result<()> {
        let Some((written, value)) = line.split_once(':').filter(|(key, _)| !key.contains('('))
        else {
            return Err(not_an_input(line));
        };
        let (written, value) = (written.trim(), value.trim());
        let key = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(written));
        let key = key.ok_or_else(|| {
            Error::new(format!("a recording has no `{written}:` line"))
                .help(format!("the lines are {}", KEYS.join(", ")))
                .suggest(written, KEYS)
        })?;
        if value.is_empty() {
            return Err(Error::new(format!("`{key}:` has no value")));
        }
        let recording = &mut self.recording;
        match key {
            "expect" => recording.expectations.push(Expectation::parse(value, Some(number))?),
            "set" => {
                let (key, value) = split_setting(value)?;
                if recording.settings.insert(key.clone(), unquote(value)).is_some() {
                    return Err(Error::new(format!("the setting `{key}` is given twice")));
                }
            }
            _ if self.given.contains(&key) => {
                return Err(Error::new(format!("`{key}:` is given twice")));
            }
            "engine" => recording.engine = Some(unquote(value)),
            "content" => recording.content = Some(unquote(value)),
            "ticks" => recording.ticks = Some(whole_number(key, value)?),
            _ => recording.seed = whole_number(key, value)?,
        }
        if !self.given.contains(&key) {
            self.given.push(key);
        }
        Ok(())
    }
}

fn check_version(line: &str) -> Result<()> {
    let line = line.to_ascii_lowercase();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["tickproof", "recording", "1"] => Ok(()),
        ["tickproof", "recording", version] => Err(super::rec::unknown_version(version)),
        _ => Err(Error::new("this is not a recording")
            .help(format!("a recording starts with the line `{VERSION_LINE}`"))),
    }
}

/// Splits a line at a `#` that starts a word and is not in quotes, and trims both parts.
pub(crate) fn split_comment(line: &str) -> (&str, Option<&str>) {
    let starts_word = |at: usize| !line[..at].ends_with(|c: char| !c.is_whitespace() && c != ')');
    let is_mark = |&(at, c, quoted): &(usize, char, bool)| c == '#' && !quoted && starts_word(at);
    match line.contains('#').then(|| mark_quoted(line).find(is_mark)).flatten() {
        Some((at, ..)) => (line[..at].trim(), Some(line[at + 1..].trim())),
        None => (line.trim(), None),
    }
}

/// Splits `100 save("a")` into its tick, which cannot be before `earliest`, and its input.
pub(crate) fn split_input(line: &str, earliest: u64) -> Result<(u64, &str)> {
    let (tick, text) = line.split_once(char::is_whitespace).ok_or_else(|| not_an_input(line))?;
    let tick = tick.parse().map_err(|_| not_an_input(line))?;
    if tick < earliest {
        return Err(Error::new(format!("tick {tick} comes after tick {earliest}"))
            .help("put the inputs in order; a recording's tick never goes back, even on `load`"));
    }
    Ok((tick, text.trim_start()))
}

fn not_an_input(line: &str) -> Error {
    Error::new("expected a tick and an input, such as `100 save(\"a\")`")
        .excerpt(line, 0..line.find(char::is_whitespace).unwrap_or(line.len()))
}

/// Splits `KEY=VALUE`, giving the key in lower case.
pub(crate) fn split_setting(text: &str) -> Result<(String, &str)> {
    let parts = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    let (key, value) =
        parts.ok_or_else(|| Error::new(format!("`{text}` is not of the form KEY=VALUE")))?;
    Ok((key.trim().to_ascii_lowercase(), value.trim()))
}

fn whole_number(key: &str, value: &str) -> Result<u64> {
    let wrong = |_| Error::new(format!("`{key}:` takes a whole number from 0 up, not `{value}`"));
    value.parse().map_err(wrong)
}

/// Quotes are plain brackets with no escapes, because Windows copies paths that way.
fn unquote(value: &str) -> String {
    value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).unwrap_or(value).to_owned()
}

fn quote(value: &str) -> String {
    let is_plain = split_comment(value) == (value, None) && unquote(value) == value;
    if is_plain { value.to_owned() } else { format!("\"{value}\"") }
}

fn write_comments<'a>(lines: impl Iterator<Item = &'a str>, out: &mut impl Write) -> fmt::Result {
    lines.map(|line| format!("# {line}")).try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

/// Everything but the inputs.
pub(super) fn write_header(recording: &Recording, out: &mut impl Write) -> fmt::Result {
    writeln!(out, "{VERSION_LINE}")?;
    write_comments(recording.comments.iter().flat_map(|comment| comment.split('\n')), out)?;
    if let Some(engine) = &recording.engine {
        writeln!(out, "engine: {}", quote(engine))?;
    }
    if let Some(content) = &recording.content {
        writeln!(out, "content: {}", quote(content))?;
    }
    if let Some(ticks) = recording.ticks {
        writeln!(out, "ticks: {ticks}")?;
    }
    writeln!(out, "seed: {}", recording.seed)?;
    for (key, value) in &recording.settings {
        writeln!(out, "set: {key}={}", quote(value))?;
    }
    recording.expectations.iter().try_for_each(|expected| writeln!(out, "expect: {expected}"))
}

pub(super) fn write(recording: &Recording, out: &mut impl Write) -> fmt::Result {
    write_header(recording, out)?;
    let Some(last) = recording.inputs.last() else { return Ok(()) };
    writeln!(out)?;
    let width = last.tick.to_string().len() + 1;
    for recorded in &recording.inputs {
        write_comments(recorded.comment.iter().flat_map(|comment| comment.split('\n')), out)?;
        writeln!(out, "{:<width$} {}", recorded.tick, recorded.text)?;
    }
    Ok(())
}
