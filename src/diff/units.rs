//! Cuts ticks into units, which are what moves or changes as one.
//!
//! A unit is a firing or an input with the events that follow it in its phase, or a lone event.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::Sample;
use crate::Kind;
use crate::event::codec::{self, EventRef};

/// The number of a kind and subject, in order of first appearance.
pub(super) type Key = u32;

#[derive(Default)]
pub(super) struct Subjects {
    keys: [HashMap<Box<[u8]>, Key>; Kind::ALL.len()],
    kinds: Vec<Kind>,
}

impl Subjects {
    #[inline]
    fn key(&mut self, event: &EventRef<'_>) -> Key {
        let keys = &mut self.keys[event.kind as usize - 1];
        keys.get(event.subject).copied().unwrap_or_else(|| {
            let key = self.kinds.len() as Key;
            keys.insert(event.subject.into(), key);
            self.kinds.push(event.kind);
            key
        })
    }

    pub fn kind(&self, key: Key) -> Kind {
        self.kinds[key as usize]
    }

    pub fn count(&self) -> usize {
        self.kinds.len()
    }
}

#[derive(Clone)]
pub(super) struct Unit {
    pub tick: u64,
    /// A hash of everything but the key, so that a renamed unit keeps it.
    pub body: u64,
    pub key: Key,
    /// The place of its first event among those of its tick.
    pub index: u32,
    bytes: Range<usize>,
}

/// One run's part of the window.
#[derive(Default)]
pub(super) struct Side {
    pub units: Vec<Unit>,
    bytes: Vec<u8>,
}

pub(super) fn mix(hash: u64, bytes: &[u8]) -> u64 {
    let mut hasher = FixedState::with_seed(hash).build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

impl Side {
    /// Adds a tick's events, and gives a hash of them that does not depend on their order.
    fn push(&mut self, tick: u64, events: &[u8], grouped: bool, subjects: &mut Subjects) -> u64 {
        let mut offset = self.bytes.len();
        self.bytes.extend_from_slice(events);
        let mut open_phase = None;
        let mut sum = 0_u64;
        for (event, index) in codec::events(events).zip(0..) {
            let bytes = offset..offset + event.bytes.len();
            offset = bytes.end;
            let hash = mix(0, event.bytes);
            sum = sum.wrapping_add(hash);
            let leads = matches!(event.kind, Kind::Fire | Kind::Input);
            let follows = !leads && event.kind != Kind::End && open_phase == Some(event.phase);
            match self.units.last_mut() {
                Some(unit) if follows => {
                    unit.bytes.end = bytes.end;
                    unit.body = mix(unit.body, &hash.to_le_bytes());
                }
                _ => {
                    let body = mix(mix(0, event.phase), event.values);
                    self.units.push(Unit { tick, body, key: subjects.key(&event), index, bytes });
                    open_phase = (leads && grouped).then_some(event.phase);
                }
            }
        }
        sum
    }

    pub fn sample(&self, unit: &Unit) -> Sample {
        let events = codec::events(&self.bytes[unit.bytes.clone()]);
        let events = events.map(|event| event.to_event(unit.tick)).collect();
        Sample { tick: unit.tick, index: unit.index, events }
    }

    /// Keeps only the units with these indexes, which are in rising order.
    pub fn keep(&mut self, kept: &[u32]) {
        let mut length = 0;
        for (place, &index) in kept.iter().enumerate() {
            let mut unit = self.units[index as usize].clone();
            self.bytes.copy_within(unit.bytes.clone(), length);
            unit.bytes = length..length + unit.bytes.len();
            length = unit.bytes.end;
            self.units[place] = unit;
        }
        self.units.truncate(kept.len());
        self.bytes.truncate(length);
    }

    fn mark(&self) -> (usize, usize) {
        (self.units.len(), self.bytes.len())
    }

    fn go_back(&mut self, (units, bytes): (usize, usize)) {
        self.units.truncate(units);
        self.bytes.truncate(bytes);
    }
}

/// The units of both runs that have not been settled.
#[derive(Default)]
pub(super) struct Window {
    pub old: Side,
    pub new: Side,
    /// How many of them were left over from the last window.
    pub carried: usize,
}

impl Window {
    pub fn fresh(&self) -> usize {
        self.old.units.len() + self.new.units.len() - self.carried
    }

    pub fn push(&mut self, tick: u64, old: &[u8], new: &[u8], subjects: &mut Subjects) {
        let marks = (self.old.mark(), self.new.mark());
        let old_sum = self.old.push(tick, old, true, subjects);
        let new_sum = self.new.push(tick, new, true, subjects);
        if old_sum != new_sum || old == new {
            return;
        }
        // The same events in another order. If the firings kept theirs, then what moved is smaller
        // than a unit, and shows only event by event.
        let leaders = |side: &'_ Side, from: usize| {
            let leads = |unit: &&Unit| matches!(subjects.kind(unit.key), Kind::Fire | Kind::Input);
            let order = |hash, unit: &Unit| mix(hash, &unit.key.to_le_bytes());
            let bodies = side.units[from..].iter().fold(0_u64, |sum, u| sum.wrapping_add(u.body));
            (side.units[from..].iter().filter(leads).fold(0, order), bodies)
        };
        let (before, after) = (leaders(&self.old, marks.0.0), leaders(&self.new, marks.1.0));
        if before.0 == after.0 && before.1 != after.1 {
            self.old.go_back(marks.0);
            self.new.go_back(marks.1);
            self.old.push(tick, old, false, subjects);
            self.new.push(tick, new, false, subjects);
        }
    }
}
