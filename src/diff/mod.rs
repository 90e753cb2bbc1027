//! Compares two runs and says what changed.
//!
//! The runs are read side by side. Where they differ, their ticks are cut into [`units`], each a
//! firing with what it did. A bounded window of units is [`align`]ed, subject by subject; the pairs
//! give moves within a tick ([`order`]); and the [`tally`] folds every repeat of a difference into
//! one change. So memory depends on the number of subjects, and not on the length of the run.

mod align;
mod change;
mod order;
mod rename;
mod tally;
#[cfg(test)]
mod tests;
mod units;

pub(crate) use change::{Change, Class, Comparison, Rejoin, Sample};
pub(crate) use rename::Rosters;
use tally::Tally;
use units::Window;

use crate::event::codec::Frame;
use crate::{Replay, Result};

/// How many units are aligned at once. A shift is recognised if fewer than this many units of the
/// shifted subjects lie between its old and new ticks.
const WINDOW_UNITS: usize = 1 << 15;

/// How many equal ticks after a difference are still aligned, as evidence for what it was.
const CONTEXT_TICKS: u32 = 4096;

/// The busy ticks of a run, in order.
pub(crate) trait Frames {
    /// The length of the run.
    fn ticks(&self) -> u64;

    /// Moves to the next busy tick, or gives `false` at the end.
    fn advance(&mut self) -> Result<bool>;

    fn frame(&self) -> Frame<'_>;
}

impl Frames for Replay {
    fn ticks(&self) -> u64 {
        self.ticks()
    }

    fn advance(&mut self) -> Result<bool> {
        Ok(self.next_frame()?.is_some())
    }

    fn frame(&self) -> Frame<'_> {
        self.run.trace.frame()
    }
}

/// Opens a run from its start. A run is read again if something in it seems to be renamed.
pub(crate) type Open<'a> = &'a dyn Fn() -> Result<Box<dyn Frames>>;

/// Every difference between two runs, the earliest first.
pub(crate) fn compare(old: Open<'_>, new: Open<'_>, rosters: &Rosters) -> Result<Comparison> {
    let (tally, rejoin) = scan(&mut *old()?, &mut *new()?)?;
    let mut renames = rename::find(&tally, rosters);
    rename::refute(&mut renames, old, 1)?;
    rename::refute(&mut renames, new, 0)?;
    let mut comparison = Comparison { changes: tally.into_changes(), rejoin };
    if !renames.is_empty() {
        let mut renamed = rename::Renamed::new(old()?, &renames);
        let (tally, rejoin) = scan(&mut renamed, &mut *new()?)?;
        comparison = Comparison { changes: rename::merge(renames, tally.into_changes()), rejoin };
    }
    comparison.changes.sort_by_key(Change::rank);
    Ok(comparison)
}

/// Moves to the next busy tick before `end`. The rest is read all the same, so that an error in
/// it is not missed.
#[inline]
fn next_tick(frames: &mut dyn Frames, end: u64) -> Result<Option<u64>> {
    while frames.advance()? {
        let tick = frames.frame().tick;
        if tick < end {
            return Ok(Some(tick));
        }
    }
    Ok(None)
}

fn scan(old: &mut dyn Frames, new: &mut dyn Frames) -> Result<(Tally, Rejoin)> {
    let end = old.ticks().min(new.ticks());
    let mut window = Window::default();
    let mut tally = Tally::new(old.ticks(), new.ticks());
    let mut rejoin = Rejoin::NeverParted;
    let mut equal_ticks = CONTEXT_TICKS;
    let (mut old_tick, mut new_tick) = (next_tick(old, end)?, next_tick(new, end)?);
    while let Some(tick) = old_tick.into_iter().chain(new_tick).min() {
        let old_events = if old_tick == Some(tick) { old.frame().bytes } else { &[] };
        let new_events = if new_tick == Some(tick) { new.frame().bytes } else { &[] };
        if old_events != new_events {
            (rejoin, equal_ticks) = (Rejoin::Never { last_difference: tick }, 0);
            tally.note_difference(tick);
        } else if equal_ticks < CONTEXT_TICKS {
            if equal_ticks == 0 {
                rejoin = Rejoin::At(tick);
            }
            equal_ticks += 1;
        }
        if equal_ticks < CONTEXT_TICKS {
            window.push(tick, old_events, new_events, &mut tally.subjects);
            if window.fresh() >= WINDOW_UNITS {
                align::settle(&mut window, &mut tally, WINDOW_UNITS);
            }
        }
        if old_tick == Some(tick) {
            old_tick = next_tick(old, end)?;
        }
        if new_tick == Some(tick) {
            new_tick = next_tick(new, end)?;
        }
    }
    align::settle(&mut window, &mut tally, 0);
    Ok((tally, rejoin))
}
