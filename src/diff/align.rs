//! Pairs each old unit with the new one that it became.
//!
//! Traces repeat themselves, so a plain sequence diff cannot tell a dropped firing from a shift of
//! all later ones. Here each subject's units are paired on their own, using their ticks: where the
//! two lists part, the reading that explains the longest stretch wins.

use foldhash::HashMap;

use super::order;
use super::tally::Tally;
use super::units::{Side, Unit, Window};

/// What became of a unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    /// Its partner may still come.
    Open,
    Alone,
    Paired(u32),
}

/// Tallies the window's differences, and keeps at most `carried_max` open units on each side.
pub(super) fn settle(window: &mut Window, tally: &mut Tally, carried_max: usize) {
    let key_count = tally.subjects.count();
    let (mut old_order, mut new_order) =
        (by_key(&window.old, key_count), by_key(&window.new, key_count));
    let mut aligner = Aligner {
        old: &window.old.units,
        new: &window.new.units,
        old_fates: vec![Fate::Open; old_order.len()],
        new_fates: vec![Fate::Open; new_order.len()],
    };
    let mut new_rest = &mut new_order[..];
    for old in old_order
        .chunk_by_mut(|a, b| window.old.units[*a as usize].key == window.old.units[*b as usize].key)
    {
        let key = window.old.units[old[0] as usize].key;
        let key_of = |index: &u32| window.new.units[*index as usize].key;
        let start = new_rest.partition_point(|index| key_of(index) < key);
        let end = new_rest.partition_point(|index| key_of(index) <= key);
        let (passed, rest) = new_rest.split_at_mut(end);
        aligner.align(old, &mut passed[start..], &mut tally.subject(key).shift);
        new_rest = rest;
    }
    let Aligner { mut old_fates, mut new_fates, .. } = aligner;
    let (old_kept, new_kept) =
        (carry(&mut old_fates, carried_max), carry(&mut new_fates, carried_max));
    let exchanged = order::find_moves(window, &old_fates, tally);
    tally.add_window(window, &old_fates, &new_fates, &exchanged);
    window.old.keep(&old_kept);
    window.new.keep(&new_kept);
    window.carried = old_kept.len() + new_kept.len();
}

/// The indexes of a side's units, grouped by key and otherwise in order.
fn by_key(side: &Side, key_count: usize) -> Vec<u32> {
    let mut order: Vec<u32> = (0..side.units.len() as u32).collect();
    if key_count > 1 {
        order.sort_by_key(|index| side.units[*index as usize].key);
    }
    order
}

/// Gives the latest open units, and gives up on the others.
fn carry(fates: &mut [Fate], most: usize) -> Vec<u32> {
    let mut open: Vec<u32> = (0..)
        .zip(&*fates)
        .filter(|(_, fate)| **fate == Fate::Open)
        .map(|(index, _)| index)
        .collect();
    for index in open.drain(..open.len().saturating_sub(most)) {
        fates[index as usize] = Fate::Alone;
    }
    open
}

pub(super) fn shift_between(old: &Unit, new: &Unit) -> i64 {
    new.tick as i64 - old.tick as i64
}

/// One way to go on from where two lists part: so many units are alone, then so many pair up.
#[derive(Clone, Copy)]
struct Reading {
    dropped: usize,
    added: usize,
    /// How many pairs keep their body and one shift.
    length: usize,
}

struct Aligner<'a> {
    old: &'a [Unit],
    new: &'a [Unit],
    old_fates: Vec<Fate>,
    new_fates: Vec<Fate>,
}

impl Aligner<'_> {
    /// Pairs one subject's units. `shift` is that of its latest pair.
    fn align(&mut self, mut old: &mut [u32], mut new: &mut [u32], shift: &mut i64) {
        while !old.is_empty() && !new.is_empty() {
            let Reading { dropped, added, length } = if self.shift(old[0], new[0]) == 0 {
                Reading { dropped: 0, added: 0, length: self.match_within_tick(old, new) }
            } else {
                self.best_reading(old, new, *shift)
            };
            old[..dropped].iter().for_each(|index| self.old_fates[*index as usize] = Fate::Alone);
            new[..added].iter().for_each(|index| self.new_fates[*index as usize] = Fate::Alone);
            for (&from, &to) in old[dropped..].iter().zip(&new[added..]).take(length) {
                self.old_fates[from as usize] = Fate::Paired(to);
                self.new_fates[to as usize] = Fate::Paired(from);
                *shift = self.shift(from, to);
            }
            (old, new) = (&mut old[dropped + length..], &mut new[added + length..]);
        }
    }

    #[inline]
    fn shift(&self, from: u32, to: u32) -> i64 {
        shift_between(&self.old[from as usize], &self.new[to as usize])
    }

    /// Of readings that explain as much, one that moves nothing is the simplest.
    fn best_reading(&self, old: &[u32], new: &[u32], last_shift: i64) -> Reading {
        let shifts = [self.shift(old[0], new[0]), last_shift, 0];
        let readings = shifts.into_iter().filter_map(|shift| self.reading(old, new, shift));
        let best = readings.max_by_key(|reading| reading.length).expect("the heads have a shift");
        Reading { length: best.length.max(1), ..best }
    }

    /// Passes over the earlier list's units until the two are `shift` apart, if they ever are.
    fn reading(&self, old: &[u32], new: &[u32], shift: i64) -> Option<Reading> {
        let dropped = old.partition_point(|from| self.shift(*from, new[0]) > shift);
        let added = new.partition_point(|to| self.shift(old[0], *to) < shift);
        let (old, new) = (&old[dropped..], &new[added..]);
        if self.shift(*old.first()?, *new.first()?) != shift {
            return None;
        }
        let holds = |(from, to): &(&u32, &u32)| {
            self.shift(**from, **to) == shift
                && self.old[**from as usize].body == self.new[**to as usize].body
        };
        Some(Reading { dropped, added, length: old.iter().zip(new).take_while(holds).count() })
    }

    /// Arranges the first tick's units so that equal ones face each other, ahead of the others.
    /// Gives the number of pairs.
    fn match_within_tick(&self, old: &mut [u32], new: &mut [u32]) -> usize {
        let tick = self.old[old[0] as usize].tick;
        let count = |units: &[Unit], list: &[u32]| {
            list.iter().take_while(|index| units[**index as usize].tick == tick).count()
        };
        let (old_count, new_count) = (count(self.old, old), count(self.new, new));
        if old_count == 1 && new_count == 1 {
            return 1;
        }
        let (old, new) = (&mut old[..old_count], &mut new[..new_count]);
        let mut waiting = HashMap::<u64, Vec<u32>>::default();
        for &to in new.iter().rev() {
            waiting.entry(self.new[to as usize].body).or_default().push(to);
        }
        let (mut equal, mut old_rest) = (Vec::new(), Vec::new());
        for &from in old.iter() {
            match waiting.get_mut(&self.old[from as usize].body).and_then(Vec::pop) {
                Some(to) => equal.push((from, to)),
                None => old_rest.push(from),
            }
        }
        let mut new_rest: Vec<u32> = waiting.into_values().flatten().collect();
        new_rest.sort_unstable();
        let (old_equal, new_equal): (Vec<_>, Vec<_>) = equal.into_iter().unzip();
        old.copy_from_slice(&[old_equal, old_rest].concat());
        new.copy_from_slice(&[new_equal, new_rest].concat());
        old_count.min(new_count)
    }
}
