//! Game time.

use std::time::Duration;

/// How fast a game's ticks pass, as an exact ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    ticks: u32,
    millis: u32,
}

impl Rate {
    /// So many ticks in each second.
    pub const fn per_second(ticks: u32) -> Self {
        Self { ticks: if ticks == 0 { 1 } else { ticks }, millis: 1000 }
    }

    /// One tick every so many milliseconds.
    pub const fn every_millis(millis: u32) -> Self {
        Self { ticks: 1, millis: if millis == 0 { 1 } else { millis } }
    }

    /// How many whole ticks fit in so many seconds.
    pub fn ticks_in(self, seconds: u64) -> u64 {
        seconds.saturating_mul(1000 * u64::from(self.ticks)) / u64::from(self.millis)
    }

    /// The game time at which a tick begins.
    pub(crate) fn time_of(self, tick: u64) -> Duration {
        let micros = tick.saturating_mul(1000 * u64::from(self.millis)) / u64::from(self.ticks);
        Duration::from_micros(micros)
    }

    /// So many ticks in so many milliseconds.
    #[cfg(feature = "cli")]
    pub(crate) fn ratio(self) -> (u32, u32) {
        (self.ticks, self.millis)
    }

    /// A tick's game time as `0:30` or `1:02:03`.
    pub(crate) fn clock(self, tick: u64) -> String {
        let seconds = self.time_of(tick).as_secs();
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        }
    }
}
