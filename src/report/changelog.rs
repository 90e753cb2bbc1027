//! What changed between two versions over a whole suite, grouped by trigger.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashMap;

use super::difference::when;
use super::style::{self, BOLD, DIM, Rows, WARN, paint};
use crate::analysis::explain::{Difference, Explained};
use crate::diff::Class;
use crate::text::{Plain, counted};

const SUBJECTS_MAX: usize = 8;
const LEFT_OUT_MAX: usize = 3;

/// One run, compared under both versions.
pub(crate) struct Compared {
    /// `None` for a run with no inputs, or for two traces.
    pub recording: Option<PathBuf>,
    pub difference: Difference,
}

/// A run that one of the versions cannot play.
#[derive(serde::Serialize)]
pub(crate) struct LeftOut {
    pub recording: PathBuf,
    pub reason: String,
    /// There is none if nothing is wrong, and the old version merely lacks the content.
    #[serde(skip)]
    pub error: Option<crate::Error>,
}

/// One class of change to one subject, in however many recordings.
struct Entry<'a> {
    example: &'a Explained,
    recording: Option<&'a PathBuf>,
    runs: BTreeSet<usize>,
}

struct Subject<'a> {
    /// Whether it is the first change of some run, and so a cause and not fallout.
    leads: bool,
    entries: Vec<Entry<'a>>,
}

impl Subject<'_> {
    fn label(&self) -> &str {
        let example = self.entries[0].example;
        let place = usize::from(example.change.class == Class::Renamed);
        example.labels.get(place).map_or("the run", String::as_str)
    }
}

fn by_subject(runs: &[Compared]) -> Vec<Subject<'_>> {
    let mut subjects = Vec::<Subject<'_>>::new();
    let mut places = HashMap::default();
    for (number, run) in runs.iter().enumerate() {
        for (index, example) in run.difference.changes.iter().enumerate() {
            let name = example.change.event().map(|event| &event.subject);
            let place = *places.entry((name, &example.location)).or_insert_with(|| {
                subjects.push(Subject { leads: false, entries: Vec::new() });
                subjects.len() - 1
            });
            let subject = &mut subjects[place];
            subject.leads |= index == 0;
            let key = |explained: &Explained| (explained.change.class, explained.change.shift);
            match subject.entries.iter_mut().find(|entry| key(entry.example) == key(example)) {
                Some(entry) => drop(entry.runs.insert(number)),
                None => subject.entries.push(Entry {
                    example,
                    recording: run.recording.as_ref(),
                    runs: [number].into(),
                }),
            }
        }
    }
    subjects.sort_by_key(|subject| !subject.leads);
    subjects
}

impl Entry<'_> {
    fn seen(&self) -> String {
        let when = when(self.example.change.tick, self.example.time.as_deref());
        match (self.recording, self.runs.len() - 1) {
            (None, _) => when,
            (Some(recording), 0) => format!("{when} of {}", style::path(recording)),
            (Some(recording), more) => {
                format!("{when} of {}, and in {more} more", style::path(recording))
            }
        }
    }
}

pub(crate) fn summary(runs: &[Compared]) -> String {
    let differing = runs.iter().filter(|run| !run.difference.changes.is_empty()).count();
    match (differing, runs.len()) {
        (_, 0) => "No recording is of content that both versions have.".to_owned(),
        (0, 1) => "The two versions behave the same in this run.".to_owned(),
        (0, all) => format!("The two versions behave the same in all {all} recordings."),
        (_, 1) => format!("{}.", counted(runs[0].difference.changes.len(), "change")),
        (differing, all) => format!("Behaviour changed in {differing} of {all} recordings."),
    }
}

pub(crate) fn terminal(runs: &[Compared], all: bool) -> String {
    let subjects = by_subject(runs);
    let shown = if all { subjects.len() } else { subjects.len().min(SUBJECTS_MAX) };
    let mut text = String::new();
    for subject in &subjects[..shown] {
        let place = subject.entries[0].example.location.as_ref().map(ToString::to_string);
        text += &format!(
            "{}  {}\n",
            paint(BOLD, Plain(subject.label())),
            paint(DIM, place.unwrap_or_default())
        );
        let mut rows = Rows::default();
        for entry in subject.entries.iter().take(if all { usize::MAX } else { 2 }) {
            let class = paint(WARN, entry.example.change.class.name());
            let message = style::shortened(&entry.example.message, 240);
            rows.push(
                format_args!("{class:9}"),
                format_args!("{message}  {}", paint(DIM, entry.seen())),
            );
        }
        text += &rows.to_string();
    }
    if shown < subjects.len() {
        text += &format!("… and {} more (--all lists them)\n", subjects.len() - shown);
    }
    text
}

pub(crate) fn left_out(runs: &[LeftOut], all: bool) -> String {
    let shown = if all { runs.len() } else { runs.len().min(LEFT_OUT_MAX) };
    let line = |run: &LeftOut| {
        let (heading, recording) = (paint(WARN, "not compared"), style::path(&run.recording));
        format!("{heading} {recording}: {}\n", Plain(&run.reason))
    };
    let text: String = runs[..shown].iter().map(line).collect();
    match runs.len() - shown {
        0 => text,
        more => format!("{text}… and {more} more (--all lists them)\n"),
    }
}

/// Users' text with everything that Markdown or HTML would act on escaped.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in Plain(text).to_string().chars() {
        if "\\`*_[]<>|#&!~@$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub(crate) fn markdown(runs: &[Compared], left_out: &[LeftOut], versions: [&str; 2]) -> String {
    let [old, new] = versions.map(escaped);
    let mut text = format!("## Behaviour changes from {old} to {new}\n\n{}\n", summary(runs));
    for subject in by_subject(runs) {
        let place = subject.entries[0].example.location.as_ref();
        let place = place.map(|place| format!(" ({})", escaped(&place.to_string())));
        text += &format!("\n### {}{}\n\n", escaped(subject.label()), place.unwrap_or_default());
        for entry in &subject.entries {
            let class = entry.example.change.class.name();
            text += &format!(
                "- **{class}**: {} — {}\n",
                escaped(&entry.example.message),
                escaped(&entry.seen())
            );
        }
    }
    if !left_out.is_empty() {
        text += "\n### Not compared\n\n";
    }
    for LeftOut { recording, reason, .. } in left_out {
        text += &format!("- {}: {}\n", escaped(&style::path(recording)), escaped(reason));
    }
    text
}
