//! What the search counts as having got somewhere.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use crate::event::codec::{EventRef, Frame};
use crate::trace::Waypoint;
use crate::{Catalog, Fork, Kind, Trigger, Value};

/// Marks are only compared for equality, so no result depends on the hash function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    /// The trigger of this index fired.
    Fired(usize),
    /// A trigger, of this index if it is listed, did a certain thing. These tell its branches
    /// apart, so a suite keeps them too.
    Deed(Option<usize>, u64),
    /// The code at a place ran.
    Code(u32),
    /// The game's state came somewhere new. These only give the search places to go on from.
    Change(u64),
    /// The question at a place was answered this way. These lead to detours.
    Way(u64, bool),
}

impl Mark {
    pub fn is_firing(self) -> bool {
        matches!(self, Self::Fired(_))
    }

    pub fn is_worth_keeping(self) -> bool {
        matches!(self, Self::Fired(_) | Self::Deed(..) | Self::Code(..))
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Code(..))
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Change(_))
    }
}

/// The triggers to reach.
#[derive(Default)]
pub(super) struct Goals {
    pub triggers: Vec<Trigger>,
    /// The indexes of those that `lint` does not prove dead.
    pub live: Vec<usize>,
    /// The longest that a game may be played.
    pub ticks_max: u64,
    indexes: HashMap<Box<[u8]>, usize>,
}

impl Goals {
    pub fn within(ticks_max: u64) -> Self {
        Self { ticks_max, ..Self::default() }
    }

    /// Adds the triggers of a version of the content.
    pub fn add(&mut self, catalog: &dyn Catalog) {
        let findings = catalog.lint().unwrap_or_default().into_iter();
        let dead: HashSet<_> = findings.filter(|f| f.dead).map(|f| f.subject).collect();
        for trigger in catalog.triggers() {
            let next = self.triggers.len();
            let index = *self.indexes.entry(trigger.subject.as_bytes().into()).or_insert(next);
            if !dead.contains(&trigger.subject) {
                self.live.push(index);
            }
            if index == next {
                self.triggers.push(trigger);
            }
        }
        self.live.sort_unstable();
        self.live.dedup();
    }

    pub fn index(&self, subject: &[u8]) -> Option<usize> {
        self.indexes.get(subject).copied()
    }
}

/// A fork that play has come by.
#[derive(Clone)]
pub(super) struct Turning {
    pub fork: Fork,
    pub taken: Mark,
    pub not_taken: Mark,
    /// Counted from the start of that play.
    pub tick: u64,
}

/// The marks of a stretch of play, each with the number of ticks that it took to get there.
#[derive(Default)]
pub(super) struct Sightings {
    /// Earliest first.
    pub list: Vec<(Mark, u64)>,
    /// How many events there were, not counting ticks that repeat the one before, nor the busiest
    /// tick: one burst, such as a script that builds a map, says nothing of what more play costs.
    pub events: u64,
    most_in_a_tick: u64,
    pub turnings: Vec<Turning>,
    /// The trigger that first ran each place of code, if it is listed.
    runners: HashMap<u32, usize>,
    seen: HashMap<Mark, u64>,
    latest_frame: Vec<u8>,
}

impl Sightings {
    pub fn has(&self, mark: Mark) -> bool {
        self.seen.contains_key(&mark)
    }

    /// How many ticks it took to get all of these marks, if they are there.
    pub fn ticks_for(&self, marks: &[Mark]) -> Option<u64> {
        marks.iter().try_fold(0, |ticks, mark| Some(ticks.max(*self.seen.get(mark)?)))
    }

    /// The trigger whose branch a mark shows.
    pub fn doer(&self, mark: Mark) -> Option<usize> {
        match mark {
            Mark::Deed(trigger, _) => trigger,
            Mark::Code(place) => self.runners.get(&place).copied(),
            _ => None,
        }
    }

    fn add(&mut self, mark: Mark, ticks: u64) {
        if let Entry::Vacant(entry) = self.seen.entry(mark) {
            entry.insert(ticks);
            self.list.push((mark, ticks));
        }
    }

    pub fn pass(&mut self, goals: &Goals, waypoint: Waypoint, tick: u64) {
        let mark = match waypoint {
            Waypoint::Code { place, trigger } => {
                self.runners.extend(goals.index(trigger.as_bytes()).map(|runner| (place, runner)));
                Mark::Code(place)
            }
            Waypoint::Fork { place, way, fork } => {
                let [taken, not_taken] = [way, !way].map(|way| Mark::Way(place, way));
                self.turnings.push(Turning { fork, taken, not_taken, tick });
                taken
            }
        };
        self.add(mark, tick + 1);
    }

    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.list.iter().map(|(mark, _)| *mark)
    }

    /// Takes in a tick's events, and gives how many of them had to be looked at.
    pub fn read(&mut self, goals: &Goals, frame: Frame<'_>, ticks: u64) -> u64 {
        if frame.bytes == self.latest_frame {
            return 1;
        }
        frame.bytes.clone_into(&mut self.latest_frame);
        let mut add = |mark| self.add(mark, ticks);
        let mut actor: Option<(EventRef<'_>, Option<usize>)> = None;
        let mut count = 0;
        for event in frame.events() {
            count += 1;
            actor = actor.filter(|(actor, _)| actor.phase == event.phase);
            match (event.kind, actor) {
                (Kind::Input, _) => actor = None,
                (Kind::Fire, _) => {
                    let trigger = goals.index(event.subject);
                    add(trigger.map_or_else(|| Mark::Deed(None, shape(&[], event)), Mark::Fired));
                    actor = Some((event, trigger));
                }
                (Kind::End, _) => add(Mark::Deed(goals.index(event.subject), shape(&[], event))),
                (_, Some((actor, trigger))) => {
                    add(Mark::Deed(trigger, shape(actor.subject, event)))
                }
                (_, None) => add(Mark::Change(shape(&[], event))),
            }
            if event.kind == Kind::Set
                && let Some((_, Value::Int(number))) = event.values().next()
            {
                add(Mark::Change(level(event.subject, number)));
            }
        }
        self.events += count.min(self.most_in_a_tick);
        self.most_in_a_tick = self.most_in_a_tick.max(count);
        count
    }
}

/// Who did what, leaving out amounts and which player or object it was done to.
fn shape(actor: &[u8], event: EventRef<'_>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(actor);
    hasher.write_u8(event.kind as u8);
    write_without_owner(&mut hasher, event.subject);
    for (_, value) in event.values() {
        match value {
            Value::Bool(truth) => hasher.write_u8(truth.into()),
            Value::Text(text) => write_without_digits(&mut hasher, text.as_bytes()),
            Value::Int(_) | Value::Float(_) => {}
        }
    }
    hasher.finish()
}

/// A variable and roughly its value, so that a counter which climbs keeps being news.
fn level(variable: &[u8], number: i128) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    write_without_owner(&mut hasher, variable);
    hasher.write_u32(number.unsigned_abs().checked_ilog2().map_or(0, |bits| bits + 1));
    hasher.finish()
}

/// `player[0].score` and `player[1].score` are alike, but `local[0]` and `local[1]` are not.
fn write_without_owner(hasher: &mut impl Hasher, name: &[u8]) {
    let member = name.iter().rposition(|byte| *byte == b'.').unwrap_or(0);
    write_without_digits(hasher, &name[..member]);
    hasher.write(&name[member..]);
}

fn write_without_digits(hasher: &mut impl Hasher, text: &[u8]) {
    text.split(u8::is_ascii_digit).filter(|run| !run.is_empty()).for_each(|run| hasher.write(run));
}
