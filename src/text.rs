//! Users' text: reading it from bytes, showing it safely, and guessing at misspelt names.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::path::Path;

use crate::{Error, Location, Result};

/// Shows text with its control characters escaped, so that a label cannot drive the terminal.
pub(crate) struct Plain<'a>(pub &'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.contains(char::is_control) {
            return f.pad(self.0);
        }
        let mut text = String::new();
        for character in self.0.chars() {
            if character.is_control() {
                write!(text, "{}", character.escape_default())?;
            } else {
                text.push(character);
            }
        }
        f.pad(&text)
    }
}

/// Reads one of our own text formats: UTF-8, or UTF-16 with a byte order mark.
pub(crate) fn decode<'a>(file: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        return Err(Error::new("this is not UTF-8 text")
            .at(Location::line(file, line as u32))
            .help("save the file as UTF-8"));
    }
    Ok(text)
}

/// The known name nearest to `given`, if it is near enough to be what was meant.
pub(crate) fn nearest(
    given: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    const LENGTH_MAX: usize = 200;
    let given = given.to_lowercase();
    let allowed = given.chars().count().div_ceil(3);
    known
        .into_iter()
        .filter(|name| name.as_ref().len().max(given.len()) <= LENGTH_MAX)
        .map(|name| (strsim::osa_distance(&given, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name.as_ref().to_owned())
}

/// Each character with its byte offset, and whether it is part of a double-quoted string.
pub(crate) fn mark_quoted(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut inside, mut escaped) = (false, false);
    text.char_indices().map(move |(offset, character)| {
        let was_inside = inside;
        inside ^= character == '"' && !escaped;
        escaped = inside && character == '\\' && !escaped;
        (offset, character, inside || was_inside)
    })
}

/// `1 tick`, `2 ticks`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// The first few items, and a count of the rest.
#[cfg(feature = "cli")]
pub(crate) fn some(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let listed = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}
