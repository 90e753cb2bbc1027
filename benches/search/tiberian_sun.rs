//! Edits to the rows of a map.

use std::collections::BTreeMap;

use crate::edit::{Edit, Kind, Subject, Text};

/// Elapsed time, and a random delay.
const DELAYS: [&str; 2] = ["13", "51"];
/// Events with their opposites: globals, locals, light and credits.
const OPPOSITES: [[&str; 2]; 4] = [["27", "28"], ["36", "37"], ["45", "46"], ["12", "52"]];
const EVENT_FIELDS: usize = 3;
const ACTION_FIELDS: usize = 8;

struct Row<'a> {
    line: usize,
    id: &'a str,
    fields: Vec<&'a str>,
}

impl Row<'_> {
    fn with(&self, field: usize, value: &str) -> String {
        let mut fields = self.fields.clone();
        fields[field] = value;
        format!("{}={}", self.id, fields.join(","))
    }
}

pub fn edits(subject: &Subject) -> Vec<Edit> {
    let mut text = Text::open(&subject.path);
    let lines = text.lines();
    let mut sections = BTreeMap::<&str, Vec<Row<'_>>>::new();
    let mut section = "";
    for (line, content) in lines.iter().enumerate() {
        let content = content.split(';').next().unwrap_or_default().trim();
        if let Some(name) = content.strip_prefix('[') {
            section = name.trim_end_matches(']');
        } else if let Some((id, value)) = content.split_once('=') {
            let row = Row { line, id: id.trim(), fields: value.trim().split(',').collect() };
            sections.entry(section).or_default().push(row);
        }
    }
    let rows = |section: &str| sections.get(section).into_iter().flatten();
    let live = |section: &str| rows(section).filter(|row| subject.live.contains_key(row.id));

    for pair in &subject.neighbours {
        let tag = |id: &String| rows("Tags").find(|row| row.fields.last() == Some(&id.as_str()));
        if let [Some(a), Some(b)] = pair.each_ref().map(tag) {
            text.swap([a.line..a.line + 1, b.line..b.line + 1]);
        }
    }
    for row in live("Events") {
        for (index, event) in row.fields[1..].chunks_exact(EVENT_FIELDS).enumerate() {
            let field = 1 + index * EVENT_FIELDS;
            if let (true, Ok(seconds)) = (DELAYS.contains(&event[0]), event[2].parse::<i32>()) {
                text.replace(
                    Kind::Delay,
                    row.line,
                    &row.with(field + 2, &(seconds * 5 / 4 + 2).to_string()),
                );
            }
            if let Some(&[a, b]) = OPPOSITES.iter().find(|pair| pair.contains(&event[0])) {
                text.replace(
                    Kind::Flip,
                    row.line,
                    &row.with(field, if event[0] == a { b } else { a }),
                );
            }
        }
    }
    for row in live("Actions") {
        let actions: Vec<_> = row.fields[1..].chunks(ACTION_FIELDS).collect();
        for dropped in (0..actions.len()).filter(|index| actions[*index][0] != "0") {
            let rest = [&actions[..dropped], &actions[dropped + 1..]].concat().concat().join(",");
            text.replace(Kind::Drop, row.line, &format!("{}={},{rest}", row.id, actions.len() - 1));
        }
    }
    if let Some(row) = live("Triggers").next() {
        text.replace(Kind::Harmless, row.line, &row.with(2, "Another label"));
        let added = format!("{}\nAdded={},<none>,New,1,1,1,1,0", lines[row.line], row.fields[0]);
        text.replace(Kind::Harmless, row.line, &added);
    }
    text.edits
}
