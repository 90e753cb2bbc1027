//! Which triggers fire, and why the rest do not.

use serde::Serialize;

use super::difference::when;
use super::style::{self, BOLD, DIM, WARN, paint};
use super::why::place;
use crate::Trigger;
use crate::analysis::coverage::{Coverage, Unreached, Why};
use crate::text::{Plain, counted};

/// The coverage of any number of contents, as JSON has it.
#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    pub triggers: usize,
    pub fired: usize,
    /// How many of the unreached can never fire.
    pub dead: usize,
    unreached: Vec<Explained<'a>>,
}

#[derive(Serialize)]
struct Explained<'a> {
    #[serde(flatten)]
    trigger: &'a Trigger,
    content: Option<String>,
    dead: bool,
    reason: &'a str,
    /// The lint rule that proves it dead.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    /// Where it came nearest to firing.
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tick: Option<u64>,
}

impl<'a> Summary<'a> {
    pub fn of(contents: &'a [Coverage]) -> Self {
        let explained = |coverage: &'a Coverage| {
            coverage.unreached.iter().map(|unreached| Explained::of(unreached, coverage))
        };
        Self {
            triggers: contents.iter().map(|coverage| coverage.triggers).sum(),
            fired: contents.iter().map(|coverage| coverage.fired).sum(),
            dead: contents.iter().map(Coverage::dead).sum(),
            unreached: contents.iter().flat_map(explained).collect(),
        }
    }

    /// The share, in percent, of the triggers not proved dead that fire.
    pub fn percent(&self) -> f64 {
        match self.triggers - self.dead {
            0 => 100.0,
            live => 100.0 * self.fired as f64 / live as f64,
        }
    }

    pub fn sentence(&self) -> String {
        // Rounding down keeps 100% for when nothing is left.
        let (fired, percent) = (self.fired, self.percent().floor());
        let share = match self.dead {
            0 => format!("{percent}%"),
            dead => format!("{percent}% of the {} that can", self.triggers - dead),
        };
        let verb = if self.triggers == 1 { "fires" } else { "fire" };
        format!("{fired} of {} {verb} ({share})", counted(self.triggers, "trigger"))
    }
}

impl<'a> Explained<'a> {
    fn of(unreached: &'a Unreached, coverage: &Coverage) -> Self {
        let (reason, rule, recording, tick) = match &unreached.why {
            Why::Dead(finding) => (&*finding.message, Some(finding.rule), None, None),
            Why::Missed(miss, file) => (&*miss.reason, None, file.as_deref(), Some(miss.tick)),
            Why::Untouched => ("nothing came near to triggering it", None, None, None),
        };
        Self {
            trigger: &unreached.trigger,
            content: coverage.content.as_deref().map(style::path),
            dead: unreached.is_dead(),
            reason,
            rule,
            recording: recording.map(style::path),
            tick,
        }
    }
}

/// One content's coverage, listing at most so many triggers under each heading.
pub(crate) fn render(coverage: &Coverage, most: usize) -> String {
    let summary = Summary::of(std::slice::from_ref(coverage));
    let name = coverage.content.as_deref().map(|path| format!("{}: ", style::path(path)));
    let mut text = format!("{}{}\n", paint(BOLD, name.unwrap_or_default()), summary.sentence());
    for (dead, heading) in [(false, "not reached"), (true, "can never fire")] {
        let listed: Vec<_> = summary.unreached.iter().filter(|one| one.dead == dead).collect();
        if !listed.is_empty() {
            text += &format!("{} {}\n", paint(WARN, format!("{heading}:")), listed.len());
        }
        for Explained { trigger, reason, recording, tick, .. } in listed.iter().take(most) {
            text += &format!("  \"{}\"{}\n", Plain(&trigger.label), place(&trigger.location));
            let moment = tick.map(|tick| {
                let file = recording.as_ref().map(|file| format!(" of {file}")).unwrap_or_default();
                format!("  {}", paint(DIM, when(tick, Some(&coverage.rate.clock(tick))) + &file))
            });
            text += &format!("      {}{}\n", Plain(reason), moment.unwrap_or_default());
        }
        if listed.len() > most {
            text += &format!("  … and {} more (--all lists them)\n", listed.len() - most);
        }
    }
    text
}
