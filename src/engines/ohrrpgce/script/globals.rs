//! Global variables, and which of them have changed.

use crate::engines::ohrrpgce::game::map::Bits;

/// Only as long as the highest global in use, so that it is cheap to clone.
#[derive(Clone, Default)]
pub struct Globals {
    values: Vec<i32>,
    /// Each global written since the last report, with the value that it had then.
    written: Vec<(u16, i32)>,
    is_written: Bits,
}

impl Globals {
    #[inline(always)]
    pub fn get(&self, global: u16) -> i32 {
        self.values.get(usize::from(global)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn set(&mut self, global: u16, value: i32) {
        if !self.is_written.get(global.into()) {
            self.note(global);
        }
        self.values[usize::from(global)] = value;
    }

    #[cold]
    fn note(&mut self, global: u16) {
        self.values.resize(self.values.len().max(usize::from(global) + 1), 0);
        self.written.push((global, self.get(global)));
        self.is_written.set(global.into(), true);
    }

    /// Reports the globals that differ from the last time, in the order of their first write. A counter that a loop steps a
    /// million times is one change.
    pub fn take_changes(&mut self, mut report: impl FnMut(u16, i32)) {
        for (global, old) in self.written.drain(..) {
            self.is_written.set(global.into(), false);
            let value = self.values[usize::from(global)];
            if value != old {
                report(global, value);
            }
        }
    }

    pub fn nonzero(&self) -> impl Iterator<Item = (usize, i32)> {
        self.values.iter().copied().enumerate().filter(|&(_, value)| value != 0)
    }
}
