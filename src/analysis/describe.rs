//! A change in one sentence, in the author's own names.

use super::names::Names;
use crate::diff::{Change, Class, Sample};
use crate::text::{Plain, counted};
use crate::{Event, Kind, Value};

/// How many names or events a sentence lists before it counts the rest.
const LISTED_MAX: usize = 2;

pub(crate) fn sentence(change: &Change, names: &Names<'_>) -> String {
    if let Some((old, new)) = change.lengths {
        return format!("the run has {}, not {old}", counted(new, "tick"));
    }
    let Some(event) = change.event() else { return "the events differ".to_owned() };
    let what = names.brief(event);
    let verb = if event.kind == Kind::Fire { "fires" } else { "happens" };
    let sentence = match (change.class, &change.old, &change.new) {
        (Class::Renamed, ..) => {
            let [old, new] = [0, 1].map(|index| Plain(&change.subjects[index]));
            let label = names.label(&event.subject).map(|_| format!(" ({what})"));
            return format!("{old} is now called {new}{}", label.unwrap_or_default());
        }
        (Class::Reordered, Some(old), _) => {
            let verb = if event.kind == Kind::Fire { "fires" } else { "comes" };
            let passed = &old.events[0];
            let (ahead, behind) = match names.brief(passed) {
                same if same == what => {
                    (distinguish(event, passed, &what), distinguish(passed, event, &what))
                }
                other => (what, other),
            };
            format!("{ahead} now {verb} before {behind}")
        }
        (Class::Shifted, Some(old), Some(new)) => return shifted(change, old, new, names),
        (Class::Changed, Some(old), Some(new)) => changed(old, new, names),
        (Class::Dropped, ..) => format!("{what} no longer {verb} here"),
        _ => format!("{what} now {verb} here"),
    };
    match change.count {
        1 => sentence,
        count => format!("{sentence} ({count} times, to tick {})", change.last_tick),
    }
}

/// Tells two events with one label apart.
fn distinguish(event: &Event, other: &Event, label: &str) -> String {
    match event.subject == other.subject {
        true => format!("{label} ({})", values(event)),
        false => format!("{label} ({})", Plain(&event.subject)),
    }
}

fn values(event: &Event) -> String {
    let pair = |(name, value): &(String, Value<'_>)| format!("{}={value}", Plain(name));
    match event.values.is_empty() {
        true => format!("in phase {}", Plain(&event.phase)),
        false => event.values.iter().map(pair).collect::<Vec<_>>().join(" "),
    }
}

fn shifted(change: &Change, old: &Sample, new: &Sample, names: &Names<'_>) -> String {
    let event = &new.events[0];
    let verb = if event.kind == Kind::Fire { "fires" } else { "happens" };
    let is_later = new.tick > old.tick;
    let mut sentence = format!(
        "{} {verb} {} {}, on {}",
        names.brief(event),
        counted(new.tick.abs_diff(old.tick), "tick"),
        if is_later { "later" } else { "earlier" },
        if is_later {
            format!("tick {}", new.tick)
        } else {
            format!("{} and not {}", new.tick, old.tick)
        },
    );
    if let Some(passed) = &change.passes {
        let side = if is_later { "after" } else { "before" };
        sentence += &format!(", now {side} {}", names.quoted(passed));
    }
    match (change.count - 1, change.drift) {
        (0, _) => sentence,
        (more, None) => format!("{sentence}; {more} more moved with it"),
        (more, Some((least, most))) => {
            format!("{sentence}; {more} more moved by {least:+} to {most:+}")
        }
    }
}

fn changed(old: &Sample, new: &Sample, names: &Names<'_>) -> String {
    let same = |a: &Event, b: &Event| {
        (a.kind, &a.subject, &a.values, &a.phase) == (b.kind, &b.subject, &b.values, &b.phase)
    };
    let (before, after) = (&old.events[0], &new.events[0]);
    let what = names.brief(after);
    if before.phase != after.phase {
        return format!(
            "{what} is now in phase {}, not {}",
            Plain(&after.phase),
            Plain(&before.phase)
        );
    }
    if !same(before, after) {
        return match after.kind {
            Kind::Fire | Kind::Queue | Kind::End => {
                format!("{what} now has {}, not {}", values(after), values(before))
            }
            _ => format!("{what}, where it was {}", names.brief(before)),
        };
    }
    // What is left when the common start and end are taken away is what the edit did.
    let start = old.events.iter().zip(&new.events).take_while(|(a, b)| same(a, b)).count();
    let (old, new) = (&old.events[start..], &new.events[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| same(a, b)).count();
    let list = |events: &[Event]| {
        let listed: Vec<_> =
            events.iter().take(LISTED_MAX).map(|event| names.brief(event)).collect();
        match events.len() - listed.len() {
            0 => listed.join(", "),
            more => format!("{} and {more} more", listed.join(", ")),
        }
    };
    match (&old[..old.len() - end], &new[..new.len() - end]) {
        (old, []) => format!("{what} no longer does {}", list(old)),
        ([], new) => format!("{what} now also does {}", list(new)),
        (old, new) => format!("{what} now does {} instead of {}", list(new), list(old)),
    }
}
