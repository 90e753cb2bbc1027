//! The game's INI dialect, which differs from every library's: see `docs/tiberian-sun.md`.

use foldhash::HashMap;

/// One `key=value` line.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub line: u32,
}

#[derive(Default)]
struct Section<'a> {
    line: u32,
    /// A repeated key leaves a hole, because the game moves it to the end.
    rows: Vec<Option<Row<'a>>>,
    by_key: HashMap<&'a str, usize>,
}

/// A parsed file. Section and key names are case-sensitive.
#[derive(Default)]
pub(super) struct Ini<'a> {
    sections: HashMap<&'a str, Section<'a>>,
}

impl<'a> Ini<'a> {
    /// Parses text from which every CR has been dropped.
    pub fn parse(text: &'a str) -> Self {
        let mut ini = Self::default();
        let mut current = None;
        for (line, raw) in (1..).zip(text.split('\n')) {
            let raw = trim(raw);
            if let Some((name, _)) = raw.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                current = Some(
                    ini.sections
                        .entry(name)
                        .or_insert_with(|| Section { line, ..Section::default() }),
                );
                continue;
            }
            let code = raw.split_once(';').map_or(raw, |(code, _)| code);
            if let (Some(section), Some((key, value))) = (&mut current, code.split_once('=')) {
                section.push(trim(key), trim(value), line);
            }
        }
        ini
    }

    /// A section with no entries does not exist.
    pub fn has(&self, section: &str) -> bool {
        self.rows(section).next().is_some()
    }

    pub fn rows(&self, section: &str) -> impl Iterator<Item = Row<'a>> + use<'_, 'a> {
        let section = self.sections.get(section);
        section.into_iter().flat_map(|s| &s.rows).flatten().copied()
    }

    pub fn row(&self, section: &str, key: &str) -> Option<Row<'a>> {
        let section = self.sections.get(section)?;
        section.rows[*section.by_key.get(key)?]
    }

    pub fn get(&self, section: &str, key: &str) -> Option<&'a str> {
        self.row(section, key).map(|row| row.value)
    }

    /// A whole-value integer: decimal, `$FF` or `FFh`.
    pub fn int(&self, section: &str, key: &str) -> Option<i32> {
        let value = self.get(section, key)?;
        let hex = value.strip_prefix('$').or(value.strip_suffix(['h', 'H']));
        Some(hex.map_or_else(
            || atoi(value),
            |digits| u32::from_str_radix(digits, 16).unwrap_or(0).cast_signed(),
        ))
    }

    pub fn float(&self, section: &str, key: &str) -> Option<f64> {
        let value = self.get(section, key)?;
        match value.strip_suffix('%') {
            Some(percent) => percent.parse().ok().map(|n: f64| n / 100.0),
            None => value.parse().ok(),
        }
    }

    /// The game looks at the first letter only.
    pub fn flag(&self, section: &str, key: &str) -> Option<bool> {
        match self.get(section, key)?.as_bytes()[0].to_ascii_lowercase() {
            b'y' | b't' | b'1' => Some(true),
            b'n' | b'f' | b'0' => Some(false),
            _ => None,
        }
    }

    /// The first header that is `name` but for letter case or padding, with its line.
    pub fn misspelling_of(&self, name: &str) -> Option<(u32, &'a str)> {
        self.sections
            .iter()
            .filter(|(found, section)| {
                **found != name
                    && trim(found).eq_ignore_ascii_case(name)
                    && !section.rows.is_empty()
            })
            .map(|(found, section)| (section.line, *found))
            .min()
    }
}

impl<'a> Section<'a> {
    fn push(&mut self, key: &'a str, value: &'a str, line: u32) {
        if key.is_empty() || value.is_empty() {
            return;
        }
        if let Some(earlier) = self.by_key.insert(key, self.rows.len()) {
            self.rows[earlier] = None;
        }
        self.rows.push(Some(Row { key, value, line }));
    }
}

fn trim(text: &str) -> &str {
    text.trim_matches(|c| c <= ' ')
}

/// Splits a row as C's `strtok` does: empty fields vanish, and nothing is trimmed.
pub(super) fn fields(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').filter(|field| !field.is_empty())
}

/// C's `atoi`: leading digits count, and anything else is 0.
pub(super) fn atoi(text: &str) -> i32 {
    let text = text.trim_ascii_start();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text).bytes();
    let size = digits
        .take_while(u8::is_ascii_digit)
        .fold(0i32, |n, digit| n.wrapping_mul(10).wrapping_add(i32::from(digit - b'0')));
    if text.starts_with('-') { size.wrapping_neg() } else { size }
}

/// A waypoint in letters: A is 0, Z is 25, AA is 26. Anything else is -1.
pub(super) fn lettered_waypoint(text: &str) -> i32 {
    let mut letters = text
        .bytes()
        .take_while(u8::is_ascii_alphabetic)
        .map(|letter| i32::from(letter.to_ascii_uppercase() - b'A'));
    match (letters.next(), letters.next()) {
        (Some(first), Some(second)) => (first + 1) * 26 + second,
        (Some(only), None) => only,
        (None, _) => -1,
    }
}
