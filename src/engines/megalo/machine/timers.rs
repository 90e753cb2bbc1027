//! Timers, in whole numbers.

use super::World;
use super::journal::Sort;
use crate::Trace;
use crate::engines::megalo::program::layout;
use crate::engines::megalo::program::{Builtin, Scope, Type};

/// A second, in a unit of which every rate moves a whole number on each tick.
pub const SECOND: i32 = 1200;
/// The step of a timer that counts down in real time.
pub const REAL_TIME: i32 = 20;
const SECONDS_MAX: i32 = 1_000_000;

pub fn from_seconds(seconds: i32) -> i32 {
    seconds.clamp(0, SECONDS_MAX) * SECOND
}

#[derive(Clone, Default)]
pub struct Timers {
    running: Vec<Running>,
    /// Those that this tick read in whole seconds.
    pub read_roughly: Vec<usize>,
    /// The pairs that this tick compared, or copied, exactly.
    pub read_exactly: Vec<Gap>,
    /// Those that ran out after the last tick.
    expired: Vec<usize>,
}

/// How far one timer is above another. Cell 0 stands for a timer that does not move.
#[derive(Clone, Copy)]
pub struct Gap {
    pub cells: [usize; 2],
    pub size: i32,
}

#[derive(Clone, Copy)]
struct Running {
    cell: usize,
    step: i32,
    /// The value at which it stops.
    end: i32,
    /// The script may act on its next whole second.
    is_watched: bool,
}

impl World {
    /// The value that `timer_reset` restores.
    pub(super) fn timer_start(&self, cell: usize) -> i32 {
        let (owner, offset) = (cell - cell % layout::STRIDE, cell % layout::STRIDE);
        let (scope, (_, index)) = match layout::type_of(owner as i32).and_then(Type::scope) {
            Some(scope) => (scope, layout::member_at(offset)),
            None if cell < layout::CLOCKS => (Scope::Global, layout::global_at(cell)),
            None => {
                let limits = [
                    (Builtin::ROUND_MINUTES, 60),
                    (Builtin::SUDDEN_DEATH, 1),
                    (Builtin::GRACE_PERIOD, 1),
                ];
                let (limit, seconds) = limits[(cell - layout::CLOCKS) / 2];
                return from_seconds(self.option(limit) * seconds);
            }
        };
        self.initial_value(Type::Timer, &self.program.variables(scope, Type::Timer)[index].initial)
    }

    /// The cell of every timer's value.
    pub fn timer_cells(&self) -> impl Iterator<Item = usize> {
        let declared = self.owners().flat_map(|owner| {
            let (scope, first) = match layout::type_of(owner).and_then(Type::scope) {
                Some(scope) => (scope, owner as usize + layout::member(Type::Timer, 0)),
                None => (Scope::Global, layout::global(Type::Timer, 0)),
            };
            (first..).step_by(2).take(self.program.variables(scope, Type::Timer).len())
        });
        (layout::CLOCKS..).step_by(2).take(3).chain(declared)
    }

    /// Moves the timers on by a tick, and wakes the script if it could tell.
    #[inline]
    pub(super) fn advance_timers(&mut self, script_ran: bool) {
        if script_ran {
            self.find_running();
        }
        for index in 0..self.timers.running.len() {
            let Running { cell, step, end, is_watched } = self.timers.running[index];
            let old = self.cells[cell];
            let new = if step > 0 { (old - step).max(end) } else { (old - step).min(end) };
            self.cells[cell] = new;
            if new == end {
                self.stop(cell);
                self.timers.expired.extend((new == 0).then_some(cell));
                self.asleep = false;
            } else if is_watched && Self::seconds(old) != Self::seconds(new) {
                self.asleep = false;
            }
        }
        if script_ran && self.asleep {
            self.plan_sleep();
        }
    }

    fn plan_sleep(&mut self) {
        // A timer that the script sets on every tick stands still while the script sleeps.
        let writes = self.journal.previous.iter();
        let writes = writes.filter(|write| matches!(write.sort, Sort::Timer | Sort::TimerCopy));
        let mut held: Vec<_> = writes.map(|write| write.cell as usize).collect();
        held.sort_unstable();
        let Timers { running, read_exactly, .. } = &mut self.timers;
        running.retain(|timer| held.binary_search(&timer.cell).is_err());
        running.sort_unstable_by_key(|timer| timer.cell);

        // It must be awake when one timer catches another up, or when two that are level part.
        let step = |cell| {
            running.binary_search_by_key(&cell, |timer| timer.cell).map_or(0, |at| running[at].step)
        };
        let ticks_to_close = read_exactly.iter().filter_map(|gap| {
            let closing = step(gap.cells[0]) - step(gap.cells[1]);
            (closing != 0 && gap.size.signum() != -closing.signum()).then(|| gap.size / closing)
        });
        if let Some(ticks) = ticks_to_close.min() {
            self.wake_at(self.clock + ticks as u64);
        }
    }

    /// The engine keeps the round timer running, so that a script can give the round more time.
    fn stop(&mut self, cell: usize) {
        if cell != layout::CLOCKS {
            self.cells[cell + 1] = 0;
        }
    }

    fn find_running(&mut self) {
        let mut running = std::mem::take(&mut self.timers.running);
        running.clear();
        self.timers.read_roughly.sort_unstable();
        self.timer_cells().filter(|cell| self.cells[cell + 1] != 0).for_each(|cell| {
            let step = self.cells[cell + 1];
            let ceiling = || Some(self.timer_start(cell)).filter(|start| *start > 0);
            let end = if step > 0 { 0 } else { ceiling().unwrap_or(from_seconds(SECONDS_MAX)) };
            running.push(Running {
                cell,
                step,
                end,
                is_watched: self.timers.read_roughly.binary_search(&cell).is_ok(),
            });
        });
        running.retain(|timer| {
            let has_far_to_go =
                (self.cells[timer.cell] - timer.end).signum() == timer.step.signum();
            if !has_far_to_go {
                self.stop(timer.cell);
            }
            has_far_to_go
        });
        self.timers.running = running;
    }

    pub(super) fn report_expiries(&mut self, trace: &mut Trace) {
        self.timers.read_roughly.clear();
        self.timers.read_exactly.clear();
        for cell in std::mem::take(&mut self.timers.expired) {
            let owner = (cell - cell % layout::STRIDE) as i32;
            if self.cells[cell] == 0 && self.exists(owner) {
                self.journal.note_edit(cell, 0);
                self.trace_expiry(cell, trace);
            }
        }
    }
}
