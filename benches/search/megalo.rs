//! Edits to a gametype's source. A compiled gametype has no lines, and gets none.

use std::ops::Range;

use crate::edit::{Edit, Kind, Subject, Text};

pub fn edits(subject: &Subject) -> Vec<Edit> {
    if subject.path.extension().is_some_and(|extension| extension != "txt") {
        return Vec::new();
    }
    let mut text = Text::open(&subject.path);
    let lines = text.lines();
    // A trigger runs from its own line to the first `end` that is not indented.
    let block = |trigger: &String| -> Option<Range<usize>> {
        let start = (*subject.live.get(trigger)?)? - 1;
        Some(start..start + lines[start..].iter().position(|line| line.starts_with("end"))? + 1)
    };
    for [a, b] in &subject.neighbours {
        block(a).zip(block(b)).into_iter().for_each(|pair| text.swap(pair.into()));
    }
    let words = |line: usize| -> Vec<_> {
        lines[line].split(';').next().unwrap_or_default().split_whitespace().collect()
    };
    let live: Vec<_> = subject.live.keys().filter_map(block).flatten().collect();
    for &line in &live {
        match &words(line)[..] {
            ["condition", "not", rest @ ..] => {
                text.replace(Kind::Flip, line, &format!("condition {}", rest.join(" ")));
            }
            ["condition", rest @ ..] => {
                text.replace(Kind::Flip, line, &format!("condition not {}", rest.join(" ")));
            }
            ["action", name, ..] if *name != "for_each" => text.replace(Kind::Drop, line, ""),
            _ => {}
        }
    }
    let is_awaited = |timer: &str| {
        live.iter().map(|line| words(*line)).any(|words| {
            words.first() == Some(&"condition")
                && words.iter().any(|word| word.rsplit('.').next() == Some(timer))
        })
    };
    for line in 0..lines.len() {
        if let [scope, "timer", name, seconds] = words(line)[..]
            && let (true, Ok(seconds)) = (is_awaited(name), seconds.parse::<i32>())
        {
            text.replace(Kind::Delay, line, &format!("{scope} timer {name} {}", seconds + 1));
        }
    }
    if let Some(&line) = live.first() {
        let added = "trigger general\ncondition if 1 equal_to 2\naction end_round\nend";
        text.replace(Kind::Harmless, line, &format!("{added}\n{}", lines[line]));
        text.replace(Kind::Harmless, line, &format!("\t {} ; a note", lines[line]));
    }
    text.edits
}
