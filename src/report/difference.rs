//! Changes for people: the first one with its cause, then its fallout in brief.

use std::collections::BTreeMap;

use super::style::{DIM, NOTE, Rows, WARN, paint, shortened};
use crate::Kind;
use crate::analysis::explain::Explained;
use crate::analysis::why::Link;
use crate::diff::{Class, Rejoin};
use crate::text::Plain;

/// How many changes are spelt out before the rest are counted.
const SHOWN_MAX: usize = 3;
const LINKS_MAX: usize = 5;
const SENTENCE_CHARACTERS_MAX: usize = 240;

pub(crate) fn when(tick: u64, time: Option<&str>) -> String {
    time.map_or_else(|| format!("tick {tick}"), |time| format!("tick {tick} ({time})"))
}

/// A change's class, sentence and place.
pub(crate) fn headline(explained: &Explained) -> String {
    let class = paint(WARN, explained.change.class.name());
    let place = explained.location.as_ref().map(|place| format!("  {}", paint(DIM, place)));
    let message = shortened(&explained.message, SENTENCE_CHARACTERS_MAX);
    format!("{class:9}  {message}{}", place.unwrap_or_default())
}

pub(crate) fn add_rows(rows: &mut Rows, changes: &[Explained], rejoin: Rejoin, all: bool) {
    let (shown, rest) =
        changes.split_at(if all { changes.len() } else { changes.len().min(SHOWN_MAX) });
    for explained in shown {
        rows.push(when(explained.change.tick, explained.time.as_deref()), headline(explained));
        if let Some(miss) = &explained.miss {
            let reason = shortened(&Plain(&miss.reason).to_string(), SENTENCE_CHARACTERS_MAX);
            rows.push("", format_args!("{:9}  {reason}", paint(NOTE, "missed")));
        }
        if let Some(chain) = short_chain(&explained.because) {
            rows.push("", format_args!("{:9}  {chain}", paint(NOTE, "because")));
        }
    }
    let fallout = (!rest.is_empty()).then(|| format!("{} (--all lists them)", census(rest)));
    let parts: Vec<_> = fallout.into_iter().chain(ending(rejoin)).collect();
    if !parts.is_empty() {
        rows.push("then", parts.join("; "));
    }
}

pub(crate) fn ending(rejoin: Rejoin) -> Option<String> {
    match rejoin {
        Rejoin::NeverParted => None,
        Rejoin::At(tick) => Some(format!("the runs rejoin at tick {tick}")),
        Rejoin::Never { last_difference } => Some(format!(
            "the runs do not rejoin: they differ up to their last event, on tick {last_difference}"
        )),
    }
}

/// `1 dropped, 14 shifted by +1`.
pub(crate) fn census(changes: &[Explained]) -> String {
    let mut classes = BTreeMap::<Class, (u64, Option<i64>)>::new();
    for Explained { change, .. } in changes {
        let shift = change.shift.filter(|_| change.drift.is_none());
        let (count, common) = classes.entry(change.class).or_insert((0, shift));
        *count += change.count;
        *common = common.filter(|_| *common == shift);
    }
    let part = |(class, (count, shift)): (Class, (u64, Option<i64>))| match shift {
        Some(shift) => format!("{count} shifted by {shift:+}"),
        None => format!("{count} {}", class.name()),
    };
    classes.into_iter().map(part).collect::<Vec<_>>().join(", ")
}

/// A chain of causes on one line, if there is more to it than the event itself.
pub(crate) fn short_chain(links: &[Link]) -> Option<String> {
    let last = links.last()?;
    let mut steps = Vec::new();
    let mut tick = None;
    for (index, link) in links.iter().enumerate() {
        steps.extend(link.note.as_deref().map(|note| Plain(note).to_string()));
        // A note says in the author's words what the change of state before it meant.
        let is_retold = links.get(index + 1).is_some_and(|next| next.note.is_some());
        if !(is_retold && link.kind == Kind::Set && index > 0) {
            let is_dated = tick.replace(link.tick) != Some(link.tick) && link.tick != last.tick;
            steps.push(if is_dated {
                format!("{} at tick {}", link.text, link.tick)
            } else {
                link.text.clone()
            });
        }
    }
    if steps.len() > LINKS_MAX {
        steps.splice(1..steps.len() + 2 - LINKS_MAX, ["…".to_owned()]);
    }
    let steps: Vec<_> =
        steps.iter().map(|step| shortened(step, SENTENCE_CHARACTERS_MAX / 2)).collect();
    (steps.len() > 1).then(|| steps.join(" -> "))
}
