//! Naming what differs between two games that should be alike.

use std::fmt;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::event::codec::Frame;
use crate::text::Plain;
use crate::{Error, Value};

pub(super) type Named = Vec<(String, Value<'static>)>;

/// One thing that was not as it is in the plain run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The first tick on which it was seen.
    pub tick: u64,
    /// The name of the state that differs, or `None` if an event does.
    pub field: Option<String>,
    /// The value or event of the plain run, if it has one.
    pub expected: Option<String>,
    /// The value or event of the other run, if it has one.
    pub found: Option<String>,
    /// Whether the game says that it forgets this field on loading.
    pub by_design: bool,
}

impl Difference {
    pub(super) fn new(tick: u64, field: Option<&str>, sides: [Option<impl ToString>; 2]) -> Self {
        let [expected, found] = sides.map(|side| side.map(|side| side.to_string()));
        Self { tick, field: field.map(str::to_owned), expected, found, by_design: false }
    }

    /// The other run stopped where the plain one went on.
    pub(super) fn stopped(tick: u64, error: &Error) -> Self {
        Self::new(tick, None, [None, Some(stop(error))])
    }

    /// What differs and how, without the tick.
    pub(crate) fn change(&self) -> String {
        let [expected, found] =
            [&self.expected, &self.found].map(|side| Plain(side.as_deref().unwrap_or("nothing")));
        match &self.field {
            Some(field) => format!("{}: {expected} -> {found}", Plain(field)),
            None => format!("event: {expected} -> {found}"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}  {}", self.tick, self.change())
    }
}

/// An error, spelt to stand where an event would.
pub(super) fn stop(error: &Error) -> String {
    format!("stops: {}", error.message().lines().next().unwrap_or_default())
}

/// A tick's events as text, which differs whenever their bytes do.
pub(super) fn spelt(frame: Frame<'_>) -> Vec<String> {
    frame.to_events().map(|event| format!("{event} (in {})", event.phase)).collect()
}

/// The first event of a tick that differs. Those after it are usually its fallout.
pub(super) fn in_events(tick: u64, expected: &[String], found: &[String]) -> Option<Difference> {
    let alike = expected.iter().zip(found).take_while(|(ours, theirs)| ours == theirs).count();
    let sides = [expected.get(alike), found.get(alike)];
    sides.iter().any(Option::is_some).then(|| Difference::new(tick, None, sides))
}

/// Each field whose value differs, or that only one side has.
pub(super) fn in_state(tick: u64, expected: &Named, found: &Named) -> Vec<Difference> {
    if expected == found {
        return Vec::new();
    }
    let sides = [expected, found].map(|side| {
        let mut values = HashMap::<&str, Vec<_>>::default();
        side.iter().for_each(|(name, value)| values.entry(name).or_default().push(value));
        values
    });
    let mut seen = HashSet::default();
    let names = expected.iter().chain(found).map(|(name, _)| name.as_str());
    let differing = names.filter(|name| seen.insert(*name)).filter_map(|name| {
        // An engine may list one name more than once.
        let [ours, theirs] = sides.each_ref().map(|side| side.get(name).map_or(&[][..], |all| all));
        let at = (0..ours.len().max(theirs.len())).find(|at| ours.get(*at) != theirs.get(*at))?;
        Some(Difference::new(tick, Some(name), [ours.get(at), theirs.get(at)]))
    });
    differing.collect()
}
