//! The answer to `why`, for people.

use super::difference::when;
use super::style::{BAD, BOLD, DIM, GOOD, NOTE, Rows, paint};
use super::trace::style_of;
use crate::Location;
use crate::analysis::why::Answer;
use crate::text::{Plain, counted};

pub(crate) fn place(location: &Option<Location>) -> String {
    location.as_ref().map(|place| format!("  {}", paint(DIM, place))).unwrap_or_default()
}

pub(crate) fn render(answer: &Answer, asked: Option<u64>) -> String {
    let when = |tick| when(tick, Some(&answer.rate.clock(tick)));
    let verdict = match (answer.fired, asked.or(answer.tick)) {
        (true, Some(tick)) => paint(GOOD, format!("fires on {}", when(tick))),
        (_, Some(tick)) => paint(BAD, format!("does not fire on {}", when(tick))),
        (_, None) => paint(BAD, "never fires".to_owned()),
    };
    let name = paint(BOLD, format!("\"{}\"", Plain(&answer.label)));
    let mut text = format!("{name} {verdict}{}\n", place(&answer.location));

    let mut rows = Rows::default();
    for miss in &answer.misses {
        let word = if asked == Some(miss.tick) { "because" } else { "nearest miss:" };
        rows.push(when(miss.tick), format_args!("{} {}", paint(NOTE, word), Plain(&miss.reason)));
    }
    if let Some(tick) = answer.ended {
        rows.push(when(tick), "the game ended");
    }
    for finding in &answer.findings {
        rows.push(
            finding.rule,
            format_args!("{}{}", Plain(&finding.message), place(&finding.location)),
        );
        rows.push("", format_args!("{} {}", paint(NOTE, "fix:"), Plain(&finding.fix)));
    }
    if answer.firings == 0 && answer.misses.is_empty() && answer.findings.is_empty() {
        rows.push("", "nothing in this run came near to triggering it");
    }
    text += &rows.to_string();
    if let Some(tick) = answer.tick.filter(|_| !answer.fired) {
        text += &format!("Its nearest firing is on {}:\n", when(tick));
    }

    let mut rows = Rows::default();
    let mut previous = None;
    for link in &answer.because {
        if link.after_gap {
            rows.push("", paint(DIM, "… a long chain …"));
        }
        let mut key = (previous.replace(link.tick) != Some(link.tick)).then(|| when(link.tick));
        if let Some(note) = &link.note {
            rows.push(
                key.take().unwrap_or_default(),
                format_args!("{:6}  {}", "", paint(NOTE, Plain(note))),
            );
        }
        let kind = paint(style_of(link.kind), link.kind);
        rows.push(
            key.unwrap_or_default(),
            format_args!("{kind:6}  {}{}", link.text, place(&link.location)),
        );
    }
    text += &rows.to_string();
    match answer.firings {
        0 if asked.is_some() => text + "It never fires in this run.\n",
        0 | 1 => text,
        firings => {
            text + &format!(
                "It fires {} in this run; --tick picks one.\n",
                counted(firings, "time")
            )
        }
    }
}
