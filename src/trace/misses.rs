//! Keeps the nearest miss of each watched trigger.

use foldhash::{HashMap, HashSet};

/// Which near misses are wanted.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    pub triggers: HashSet<String>,
    /// Of equally near misses, the one closest to this tick is kept.
    pub around: u64,
}

/// A moment at which a trigger could have fired, and why it did not.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Miss {
    pub tick: u64,
    pub closeness: u8,
    pub reason: String,
}

pub(super) struct Misses {
    watch: Watch,
    first_tick: Option<u64>,
    pub nearest: HashMap<String, Miss>,
}

impl Misses {
    pub fn new(watch: Watch) -> Self {
        Self { watch, first_tick: None, nearest: HashMap::default() }
    }

    /// Whether no earlier tick has asked this.
    pub fn is_first(&mut self, tick: u64) -> bool {
        *self.first_tick.get_or_insert(tick) == tick
    }

    pub fn wants(&self, trigger: &str) -> bool {
        self.watch.triggers.contains(trigger)
    }

    pub fn offer(
        &mut self,
        tick: u64,
        trigger: &str,
        closeness: u8,
        reason: impl FnOnce() -> String,
    ) {
        let rank = |closeness: u8, tick: u64| (closeness, !tick.abs_diff(self.watch.around));
        let is_nearer = |best: &Miss| rank(closeness, tick) > rank(best.closeness, best.tick);
        if self.nearest.get(trigger).map_or_else(|| self.wants(trigger), is_nearer) {
            self.nearest.insert(trigger.to_owned(), Miss { tick, closeness, reason: reason() });
        }
    }
}
