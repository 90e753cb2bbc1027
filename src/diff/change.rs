//! What a comparison finds.

use serde::Serialize;

use crate::Event;

/// The sorts of change. Of two changes at one place, the earlier sort is the likelier cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Class {
    Renamed,
    Reordered,
    Shifted,
    Dropped,
    Added,
    Changed,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Renamed => "renamed",
            Self::Reordered => "reordered",
            Self::Shifted => "shifted",
            Self::Dropped => "dropped",
            Self::Added => "added",
            Self::Changed => "changed",
        }
    }
}

/// The first instance of a change in one of the runs: an event, and those that it led to at once.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Sample {
    pub tick: u64,
    /// The place of the first event among those of its tick.
    pub index: u32,
    pub events: Vec<Event>,
}

/// One difference, with all its repeats.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Change {
    pub class: Class,
    /// The first tick on which it shows, in either run.
    pub tick: u64,
    /// For `reordered`, the one that now comes first and then the one that it passed; for
    /// `renamed`, the old name and the new; for `shifted`, all that moved, the earliest first.
    pub subjects: Vec<String>,
    /// How many times it happens.
    pub count: u64,
    /// The last tick on which it shows.
    pub last_tick: u64,
    /// For `shifted`: by how many ticks, at first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shift: Option<i64>,
    /// For `shifted`, if the amount varies: the least and the most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift: Option<(i64, i64)>,
    /// For `shifted`: the nearest trigger that stayed where it was and is now on the other side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passes: Option<String>,
    /// For `reordered`, this is the one that was passed.
    pub old: Option<Sample>,
    pub new: Option<Sample>,
    /// For a change in the length of the run: the old length and the new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lengths: Option<(u64, u64)>,
}

impl Change {
    pub(super) fn new(class: Class, old: Option<Sample>, new: Option<Sample>) -> Self {
        let samples = || new.iter().chain(&old);
        let tick = samples().map(|sample| sample.tick).min().unwrap_or(0);
        let mut subjects: Vec<_> = samples().map(|s| s.events[0].subject.clone()).collect();
        subjects.dedup();
        let (shift, drift, passes, lengths) = (None, None, None, None);
        let last_tick = tick;
        Self { class, tick, subjects, count: 1, last_tick, shift, drift, passes, old, new, lengths }
    }

    /// The event that the change is about, as it is now if it still happens.
    pub fn event(&self) -> Option<&Event> {
        self.new.as_ref().or(self.old.as_ref())?.events.first()
    }

    /// Sorts a change before its fallout.
    pub(super) fn rank(&self) -> (u64, u32, bool, Class) {
        let samples = self.old.iter().chain(&self.new).filter(|sample| sample.tick == self.tick);
        let places = || samples.clone().map(|sample| sample.index);
        let first = places().min().unwrap_or(0);
        // A swap that begins later in one run yields to what left or took its place there.
        let yields = match self.class {
            Class::Reordered => places().any(|place| place > first),
            class => class == Class::Changed,
        };
        (self.tick, first, yields, self.class)
    }
}

/// Whether two runs come together again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rejoin {
    /// They differ in names or in length, if at all.
    NeverParted,
    /// From this busy tick to the end they are the same.
    At(u64),
    /// Nothing happens in either after their last difference.
    Never { last_difference: u64 },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comparison {
    /// Empty only if the runs are the same.
    pub changes: Vec<Change>,
    pub rejoin: Rejoin,
}
