//! Moving through time in short slices, so that a key is always answered at once.

use std::time::{Duration, Instant};

use super::log::Moment;
use super::session::Session;
use crate::recording::TICKS_MAX;
use crate::{Error, Result};

/// The most work between two looks at the keyboard.
const SLICE: Duration = Duration::from_millis(40);
/// How far past the end of the recording the next event is looked for.
const LOOK_AHEAD_SECONDS: u64 = 60 * 60;

#[derive(Clone, Copy)]
pub(super) enum Motion {
    /// Going to a tick as fast as possible.
    Seek(u64),
    /// Keeping pace with the clock, which read `since` on tick `from`.
    Run { from: u64, since: Instant, speed: f64 },
    /// Looking for the first news from this tick on.
    Next { from: u64 },
    /// Looking for the last news before the tick that led to this one.
    Previous { from: u64 },
}

/// Why a motion is over.
pub(super) enum Stop {
    Arrived,
    GameOver,
    /// Nothing was found, and the session is back where it started.
    NoNews,
    Failed(Error),
}

impl Motion {
    /// Does one slice of the work. `is_news` picks the moments that a search stops at.
    pub fn proceed(
        self,
        session: &mut Session<'_>,
        is_news: impl Fn(&Moment) -> bool,
    ) -> Result<Option<Stop>> {
        let started = Instant::now();
        let due = self.due(session);
        while started.elapsed() < SLICE {
            let stop = match self {
                Self::Seek(tick) if session.tick() == tick.min(TICKS_MAX) => Some(Stop::Arrived),
                Self::Seek(tick) => session.approach(tick)?.map(Stop::Failed),
                Self::Run { .. } if is_over(session) => Some(Stop::GameOver),
                Self::Run { .. } if session.tick() >= due => break,
                Self::Run { .. } => session.approach(session.tick() + 1)?.map(Stop::Failed),
                Self::Next { from } => look_ahead(session, from, &is_news)?,
                Self::Previous { from } => look_back(session, from, &is_news)?,
            };
            if stop.is_some() {
                return Ok(stop);
            }
        }
        Ok(None)
    }

    /// The tick that a run at game speed should have reached by now.
    pub fn due(self, session: &Session<'_>) -> u64 {
        let Self::Run { from, since, speed } = self else { return session.tick() };
        let millis = since.elapsed().mul_f64(speed).as_millis() as u64;
        from + session.machine().rate().ticks_in(millis) / 1000
    }
}

/// Whether nothing more can happen without a new input.
fn is_over(session: &Session<'_>) -> bool {
    session.tick() == TICKS_MAX || (session.machine().ended() && session.tick() >= session.length())
}

/// Plays a single tick, because an engine that works ahead in batches cannot take ticks back.
fn look_ahead(
    session: &mut Session<'_>,
    from: u64,
    is_news: impl Fn(&Moment) -> bool,
) -> Result<Option<Stop>> {
    let tick = session.tick();
    let limit = session.length() + session.machine().rate().ticks_in(LOOK_AHEAD_SECONDS);
    if tick >= limit || is_over(session) {
        return arrive(session, from, Stop::NoNews);
    }
    if let Some(error) = session.approach(tick + 1)? {
        return Ok(Some(Stop::Failed(error)));
    }
    let latest = session.log().moments.back();
    Ok(latest.filter(|moment| moment.tick == tick && is_news(moment)).map(|_| Stop::Arrived))
}

/// Searches the log, and failing that goes to where it begins, which uncovers the part before.
fn look_back(
    session: &mut Session<'_>,
    from: u64,
    is_news: impl Fn(&Moment) -> bool,
) -> Result<Option<Stop>> {
    let moments = &session.log().moments;
    let found = moments.iter().rev().find(|moment| moment.tick + 1 < from && is_news(moment));
    match (found.map(|moment| moment.tick), moments.front().map(|moment| moment.tick)) {
        (Some(tick), _) => arrive(session, tick + 1, Stop::Arrived),
        (None, Some(earliest)) => Ok(session.seek(earliest)?.map(Stop::Failed)),
        (None, None) => arrive(session, from, Stop::NoNews),
    }
}

fn arrive(session: &mut Session<'_>, tick: u64, stop: Stop) -> Result<Option<Stop>> {
    Ok(Some(session.seek(tick)?.map_or(stop, Stop::Failed)))
}
