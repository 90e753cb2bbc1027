//! Folds every repeat of a difference into one change.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::align::{Fate, shift_between};
use super::order::Pair;
use super::units::{Key, Subjects, Unit, Window, mix};
use super::{Change, Class};
use crate::Kind;

/// A subject that moves by more amounts than this is drifting, which is one change.
const SHIFTS_MAX: usize = 3;

/// How far to look for a trigger that a shifted one passed.
const PASSES_REACH: usize = 64;

/// The units of one subject that are in one run only.
pub(super) struct Alone {
    pub change: Change,
    /// A hash of their ticks, and one of their bodies, by which a renamed subject is known.
    pub ticks: u64,
    pub bodies: u64,
}

#[derive(Default)]
pub(super) struct SubjectTally {
    /// The shift of its latest pair.
    pub shift: i64,
    pub is_in_both: bool,
    pub dropped: Option<Box<Alone>>,
    pub added: Option<Box<Alone>>,
    changed: Option<Box<Change>>,
    shifted: Vec<Change>,
}

pub(super) struct Tally {
    pub subjects: Subjects,
    pub by_subject: Vec<SubjectTally>,
    reordered: BTreeMap<(Key, Key), Change>,
    lengths: (u64, u64),
    first_difference: Option<u64>,
}

impl Change {
    fn repeat(&mut self, count: u64, tick: u64) {
        self.count += count;
        self.last_tick = self.last_tick.max(tick);
    }

    fn shift_range(&self) -> (i64, i64) {
        let shift = self.shift.unwrap_or(0);
        self.drift.unwrap_or((shift, shift))
    }

    fn widen(&mut self, (least, most): (i64, i64)) {
        let range = (self.shift_range().0.min(least), self.shift_range().1.max(most));
        self.drift = (range.0 != range.1).then_some(range);
    }

    /// Takes in a later shift.
    fn absorb(&mut self, other: &Self) {
        self.repeat(other.count, other.last_tick);
        self.widen(other.shift_range());
    }
}

impl SubjectTally {
    /// Units that passed others of their own subject are left alone in both runs. They are known
    /// by having moved as far as something else did.
    fn take_shift(&mut self, amounts: &HashSet<i64>) -> Option<Change> {
        let (old, new) = (self.dropped.as_deref()?, self.added.as_deref()?);
        let shift = new.change.tick as i64 - old.change.tick as i64;
        let is_alike = (old.bodies, old.change.count) == (new.bodies, new.change.count);
        let is_steady = new.change.last_tick as i64 - old.change.last_tick as i64 == shift;
        (is_alike && is_steady && amounts.contains(&shift)).then_some(())?;
        let (old, new) = (self.dropped.take()?.change, self.added.take()?.change);
        let (count, last_tick) = (new.count, old.last_tick.max(new.last_tick));
        let change = Change::new(Class::Shifted, old.old, new.new);
        Some(Change { shift: Some(shift), count, last_tick, ..change })
    }
}

impl Tally {
    pub fn new(old_ticks: u64, new_ticks: u64) -> Self {
        Self {
            subjects: Subjects::default(),
            by_subject: Vec::new(),
            reordered: BTreeMap::new(),
            lengths: (old_ticks, new_ticks),
            first_difference: None,
        }
    }

    #[inline]
    pub fn note_difference(&mut self, tick: u64) {
        self.first_difference.get_or_insert(tick);
    }

    #[inline]
    pub fn subject(&mut self, key: Key) -> &mut SubjectTally {
        if self.by_subject.len() <= key as usize {
            self.by_subject.resize_with(key as usize + 1, SubjectTally::default);
        }
        &mut self.by_subject[key as usize]
    }

    pub fn reordered(&mut self, window: &Window, ahead: Pair, passed: Pair) {
        let (ahead, passed) =
            (&window.new.units[ahead.new as usize], &window.old.units[passed.old as usize]);
        let samples = || (Some(window.old.sample(passed)), Some(window.new.sample(ahead)));
        (self.reordered.entry((ahead.key, passed.key)))
            .and_modify(|change| change.repeat(1, ahead.tick))
            .or_insert_with(|| Change::new(Class::Reordered, samples().0, samples().1));
    }

    pub fn add_window(
        &mut self,
        window: &Window,
        old: &[Fate],
        new: &[Fate],
        exchanged: &HashSet<u32>,
    ) {
        for (index, (unit, fate)) in window.old.units.iter().zip(old).enumerate() {
            match *fate {
                Fate::Open => {}
                Fate::Alone => self.alone(Class::Dropped, window, unit),
                Fate::Paired(partner) => {
                    let partner = &window.new.units[partner as usize];
                    self.paired(window, unit, partner);
                    if unit.tick != partner.tick && !exchanged.contains(&(index as u32)) {
                        self.shifted(window, old, index, partner);
                    }
                }
            }
        }
        for (unit, _) in window.new.units.iter().zip(new).filter(|(_, fate)| **fate == Fate::Alone)
        {
            self.alone(Class::Added, window, unit);
        }
    }

    #[inline]
    fn paired(&mut self, window: &Window, old: &Unit, new: &Unit) {
        let subject = self.subject(old.key);
        subject.is_in_both = true;
        match &mut subject.changed {
            _ if old.body == new.body => {}
            Some(change) => change.repeat(1, new.tick),
            none => *none = Some(Box::new(both(Class::Changed, window, old, new))),
        }
    }

    fn shifted(&mut self, window: &Window, fates: &[Fate], index: usize, new: &Unit) {
        let old = &window.old.units[index];
        let (shift, tick) = (shift_between(old, new), old.tick.max(new.tick));
        let shifts = &mut self.by_subject[old.key as usize].shifted;
        let fits = |change: &&mut Change| change.shift == Some(shift) || change.drift.is_some();
        if let Some(change) = shifts.iter_mut().find(fits) {
            change.repeat(1, tick);
            change.widen((shift, shift));
            return;
        }
        let passes = passed_trigger(window, &self.subjects, fates, index, new);
        let change = both(Class::Shifted, window, old, new);
        shifts.push(Change { shift: Some(shift), passes, last_tick: tick, ..change });
        if shifts.len() > SHIFTS_MAX {
            shifts.split_off(1).iter().for_each(|later| shifts[0].absorb(later));
        }
    }

    fn alone(&mut self, class: Class, window: &Window, unit: &Unit) {
        let end = self.lengths.0.min(self.lengths.1) as i64;
        let subject = self.subject(unit.key);
        // A shift carries a subject's last units over the end of the run.
        let partner_tick =
            unit.tick as i64 + if class == Class::Dropped { subject.shift } else { -subject.shift };
        if let Some(shifted) = subject.shifted.last_mut().filter(|_| partner_tick >= end) {
            return shifted.repeat(1, unit.tick);
        }
        let slot = if class == Class::Dropped { &mut subject.dropped } else { &mut subject.added };
        let alone = slot.get_or_insert_with(|| {
            let change = match class {
                Class::Dropped => Change::new(class, Some(window.old.sample(unit)), None),
                _ => Change::new(class, None, Some(window.new.sample(unit))),
            };
            Box::new(Alone { change: Change { count: 0, ..change }, ticks: 0, bodies: 0 })
        });
        alone.change.repeat(1, unit.tick);
        alone.ticks = mix(alone.ticks, &unit.tick.to_le_bytes());
        alone.bodies = mix(alone.bodies, &unit.body.to_le_bytes());
    }

    pub fn into_changes(self) -> Vec<Change> {
        let mut changes: Vec<_> = self.reordered.into_values().collect();
        let mut shifts = Vec::new();
        let shifted = self.by_subject.iter().flat_map(|subject| &subject.shifted);
        let amounts: HashSet<_> = shifted.filter_map(|change| change.shift).collect();
        for mut subject in self.by_subject {
            shifts.extend(subject.take_shift(&amounts));
            changes
                .extend(subject.dropped.into_iter().chain(subject.added).map(|alone| alone.change));
            changes.extend(subject.changed.map(|change| *change));
            shifts.extend(subject.shifted);
        }
        shifts.sort_by_key(|change| (change.shift, change.rank()));
        for alike in shifts.chunk_by(|a, b| a.shift == b.shift) {
            let mut merged = alike[0].clone();
            alike[1..].iter().for_each(|later| merged.absorb(later));
            let mut seen = HashSet::default();
            let subjects = alike.iter().flat_map(|change| &change.subjects);
            merged.subjects = subjects.filter(|subject| seen.insert(*subject)).cloned().collect();
            changes.push(merged);
        }
        let at = |tick| Change { tick, last_tick: tick, ..Change::new(Class::Changed, None, None) };
        // Units are compared by a quick hash. Should two collide, the runs must still differ.
        changes.extend(self.first_difference.filter(|_| changes.is_empty()).map(at));
        let (old, new) = self.lengths;
        if old != new {
            let subjects = vec!["ticks".to_owned()];
            changes.push(Change { subjects, lengths: Some((old, new)), ..at(old.min(new)) });
        }
        changes
    }
}

fn both(class: Class, window: &Window, old: &Unit, new: &Unit) -> Change {
    Change::new(class, Some(window.old.sample(old)), Some(window.new.sample(new)))
}

/// The nearest firing that kept its tick and is now on the other side of a shifted unit.
fn passed_trigger(
    window: &Window,
    subjects: &Subjects,
    fates: &[Fate],
    index: usize,
    new: &Unit,
) -> Option<String> {
    let is_later = new.tick > window.old.units[index].tick;
    let neighbour =
        |distance| if is_later { index.checked_add(distance) } else { index.checked_sub(distance) };
    (1..=PASSES_REACH).map_while(neighbour).find_map(|other| {
        let Fate::Paired(partner) = *fates.get(other)? else { return None };
        let (was, is) = (&window.old.units[other], &window.new.units[partner as usize]);
        let crossed = ((is.tick, is.index) < (new.tick, new.index)) == is_later;
        (crossed && was.tick == is.tick && is.key != new.key && subjects.kind(is.key) == Kind::Fire)
            .then(|| window.new.sample(is).events.swap_remove(0).subject)
    })
}
