//! What `init` made.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::style::{self, BAD, DIM, GOOD, Rows, paint};
use crate::Recording;
use crate::text::counted;

/// A recording that was added to the suite.
#[derive(Serialize)]
pub(crate) struct Made {
    recording: String,
    inputs: usize,
    ticks: u64,
    /// How many triggers it fires that the recordings before it do not.
    new_triggers: usize,
}

impl Made {
    pub fn new(file: &Path, recording: &Recording, new_triggers: usize) -> Self {
        let (inputs, ticks) = (recording.inputs.len(), recording.ticks.unwrap_or_default());
        Self { recording: style::path(file), inputs, ticks, new_triggers }
    }
}

/// An error that play can cause, and the recording that was saved to show it.
#[derive(Serialize)]
pub(crate) struct Stopped {
    pub error: String,
    pub recording: Option<PathBuf>,
}

pub(crate) fn files(made: &[Made], kept: usize, is_dry_run: bool) -> String {
    let mut rows = Rows::default();
    for Made { recording, inputs, ticks, new_triggers } in made {
        let reach = match new_triggers {
            0 if *inputs == 0 => String::new(),
            0 => ", other branches".into(),
            count => format!(", {}", counted(*count, "trigger")),
        };
        let size = format!("{}, {}{reach}", counted(*inputs, "input"), counted(*ticks, "tick"));
        rows.push(recording, paint(DIM, size));
    }
    let verb = paint(GOOD, if is_dry_run { "would write" } else { "wrote" });
    let (new, old) = (counted(made.len(), "recording"), counted(kept, "recording"));
    match (made.len(), kept) {
        (0, _) => format!("nothing to add to the suite's {old} of this content\n\n"),
        (_, 0) => format!("{verb} {new} with goldens\n{rows}\n"),
        _ => format!("{verb} {new} with goldens, beside the suite's {old}\n{rows}\n"),
    }
}

pub(crate) fn ending(faults: &[Stopped], content: Option<&Path>, is_dry_run: bool) -> String {
    let mut text = String::new();
    for Stopped { error, recording } in faults {
        text += &format!("\n{} {error}\n", paint(BAD, "fault"));
        if let Some(file) = recording {
            text +=
                &format!("  see it with `{}`\n", style::command(["replay", &style::path(file)]));
        }
    }
    if !is_dry_run {
        let (content, verify) =
            (content.map_or("the game".into(), style::path), style::command(["verify"]));
        text += &format!("\nAfter your next edit to {content}, run `{verify}`.\n");
    }
    text
}
