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

/// How a tick is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cut {
    Grouped,
    /// Each event is a unit.
    Singly,
    /// Each firing or input is a unit, and the other events are left out.
    LeadersOnly,
}

fn leads(kind: Kind) -> bool {
    matches!(kind, Kind::Fire | Kind::Input)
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
    fn push(&mut self, tick: u64, events: &[u8], cut: Cut, subjects: &mut Subjects) -> u64 {
        let mut offset = self.bytes.len();
        self.bytes.extend_from_slice(events);
        let mut open_phase = None;
        let mut sum = 0_u64;
        for (event, index) in codec::events(events).zip(0..) {
            let bytes = offset..offset + event.bytes.len();
            offset = bytes.end;
            let hash = mix(0, event.bytes);
            sum = sum.wrapping_add(hash);
            let leads = leads(event.kind);
            let follows = !leads && event.kind != Kind::End && open_phase == Some(event.phase);
            match self.units.last_mut() {
                _ if !leads && cut == Cut::LeadersOnly => {}
                Some(unit) if follows => {
                    unit.bytes.end = bytes.end;
                    unit.body = mix(unit.body, &hash.to_le_bytes());
                }
                _ => {
                    let body = mix(mix(0, event.phase), event.values);
                    self.units.push(Unit { tick, body, key: subjects.key(&event), index, bytes });
                    open_phase = (leads && cut == Cut::Grouped).then_some(event.phase);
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
        let old_sum = self.old.push(tick, old, Cut::Grouped, subjects);
        let new_sum = self.new.push(tick, new, Cut::Grouped, subjects);
        if old_sum != new_sum || old == new {
            return;
        }
        // The same events in another order. If they also make other units, then grouping misleads:
        // something moved that is smaller than a unit, or that only happened to follow a firing.
        let (old_units, new_units) = (&self.old.units[marks.0.0..], &self.new.units[marks.1.0..]);
        let sum = |units: &[Unit]| {
            let hashes = units.iter().map(|unit| mix(unit.body, &unit.key.to_le_bytes()));
            hashes.fold(0, u64::wrapping_add)
        };
        if sum(old_units) != sum(new_units) {
            let is_leader = |key: &Key| leads(subjects.kind(*key));
            let old_leaders = old_units.iter().map(|unit| unit.key).filter(is_leader);
            let kept_order =
                old_leaders.eq(new_units.iter().map(|unit| unit.key).filter(is_leader));
            let cut = if kept_order { Cut::Singly } else { Cut::LeadersOnly };
            self.old.go_back(marks.0);
            self.new.go_back(marks.1);
            self.old.push(tick, old, cut, subjects);
            self.new.push(tick, new, cut, subjects);
        }
    }
}
