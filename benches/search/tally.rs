//! The figures for one engine, and the tables of them.

use serde_json::Value as Json;

use crate::edit::Kind;

/// What came of an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The suite fails, with a change in behaviour.
    Failed,
    /// The suite fails, but only because a trigger that is named by its body has a new name.
    Renamed,
    /// The suite passes, and `diff --explore` finds a difference.
    Missed,
    /// The suite passes, and `diff --explore` finds none.
    Inert,
    /// The edited content does not load, so the edit is not counted.
    Invalid,
}

#[derive(Default)]
pub struct Tally {
    triggers: usize,
    live: usize,
    fired: usize,
    random: usize,
    /// Findings that call a trigger dead which then fired.
    pub wrongly_dead: usize,
    seconds: Vec<f64>,
    recordings: Vec<f64>,
    inputs: Vec<f64>,
    edits: Vec<(Kind, Fate)>,
}

impl Tally {
    /// Adds what `init` printed, and gives a line about it.
    pub fn add_suite(&mut self, made: &Json, random: usize, seconds: f64) -> String {
        let count = |json: &Json| json.as_u64().unwrap() as usize;
        let (triggers, fired) = (count(&made["triggers"]), count(&made["fired"]));
        let live = triggers - count(&made["dead"]);
        let recordings = made["recordings"].as_array().unwrap();
        self.triggers += triggers;
        self.live += live;
        self.fired += fired;
        self.random += random;
        self.seconds.push(seconds);
        self.recordings.push(recordings.len() as f64);
        self.inputs.extend(recordings.iter().map(|recording| count(&recording["inputs"]) as f64));
        format!(
            "{fired} of {live} (random {random}), {} recordings, {seconds:.1} s",
            recordings.len()
        )
    }

    pub fn add_edit(&mut self, kind: Kind, fate: Fate) {
        self.edits.extend((fate != Fate::Invalid).then_some((kind, fate)));
    }

    fn count(&self, kinds: &[Kind], fates: &[Fate]) -> usize {
        self.edits
            .iter()
            .filter(|(kind, fate)| kinds.contains(kind) && fates.contains(fate))
            .count()
    }

    /// The share of these edits on which the suite fails.
    fn caught(&self, kinds: &[Kind]) -> String {
        let caught = self.count(kinds, &[Fate::Failed, Fate::Renamed]);
        share(caught, caught + self.count(kinds, &[Fate::Missed, Fate::Inert]))
    }
}

fn share(part: usize, whole: usize) -> String {
    match whole {
        0 => "none made".into(),
        _ => format!("{:.1}% ({part}/{whole})", 100.0 * part as f64 / whole as f64),
    }
}

fn median_and_most(figures: &[f64], decimals: usize) -> String {
    let mut figures = figures.to_vec();
    figures.sort_by(f64::total_cmp);
    let [median, most] =
        [figures.get(figures.len() / 2), figures.last()].map(|f| f.unwrap_or(&0.0));
    format!("{median:.decimals$}, {most:.decimals$}")
}

pub fn print(tallies: &[(&str, Tally)]) {
    let row = |title: &str, cell: &dyn Fn(&Tally) -> String| {
        let cells: Vec<_> = tallies.iter().map(|(_, tally)| cell(tally)).collect();
        println!("| {title} | {} |", cells.join(" | "));
    };
    let engines: Vec<_> = tallies.iter().map(|(engine, _)| *engine).collect();
    println!("| | {} |\n|---|{}", engines.join(" | "), "---|".repeat(engines.len()));
    row("Files", &|tally| tally.seconds.len().to_string());
    row("Triggers fired, of those not proved dead", &|tally| share(tally.fired, tally.live));
    row("The same by plain random input", &|tally| share(tally.random, tally.live));
    row("Triggers fired, of all", &|tally| share(tally.fired, tally.triggers));
    row("Called dead by `lint`, yet fired", &|tally| tally.wrongly_dead.to_string());
    row("Seconds for `init` (median, most)", &|tally| median_and_most(&tally.seconds, 1));
    row("Recordings in a suite (median, most)", &|tally| median_and_most(&tally.recordings, 0));
    row("Inputs in a recording (median, most)", &|tally| median_and_most(&tally.inputs, 0));
    let harmful = &Kind::ALL[..4];
    row("Edits caught", &|tally| tally.caught(harmful));
    let titles = ["two swapped", "a delay changed", "an action dropped", "a condition flipped"];
    for (title, kind) in titles.into_iter().zip(harmful) {
        row(&format!("… {title}"), &|tally| tally.caught(&[*kind]));
    }
    row("Caught only as a rename", &|tally| tally.count(harmful, &[Fate::Renamed]).to_string());
    row("Passed, and `diff --explore` finds a difference", &|tally| {
        tally.count(harmful, &[Fate::Missed]).to_string()
    });
    row("Passed, and it finds none", &|tally| tally.count(harmful, &[Fate::Inert]).to_string());
    row("Harmless edits that fail", &|tally| tally.caught(&[Kind::Harmless]));
}
