//! One version's events, a busy tick at a time, with their causes if it can be played.

use std::collections::VecDeque;

use crate::analysis::explain::Version;
use crate::diff::Frames;
use crate::event::codec::EventRef;
use crate::trace::Cause;
use crate::{Error, Replay, Result};

enum Reader {
    Stored(Box<dyn Frames>),
    Live(Replay),
}

pub(super) struct Source {
    pub title: String,
    /// What ended the run early.
    pub error: Option<Error>,
    reader: Reader,
    is_over: bool,
}

impl Source {
    /// Stands on the version's first busy tick.
    pub fn open(title: &str, version: &Version) -> Result<Self> {
        let reader = match version {
            Version::Stored(_) => Reader::Stored(version.open()?),
            Version::Live(script) => {
                let mut replay = script.replay()?;
                replay.run.trace.explain();
                Reader::Live(replay)
            }
        };
        let mut source = Self { title: title.to_owned(), error: None, reader, is_over: false };
        source.advance();
        Ok(source)
    }

    pub fn frames(&self) -> &dyn Frames {
        match &self.reader {
            Reader::Stored(frames) => &**frames,
            Reader::Live(replay) => replay,
        }
    }

    pub fn replay(&self) -> Option<&Replay> {
        match &self.reader {
            Reader::Stored(_) => None,
            Reader::Live(replay) => Some(replay),
        }
    }

    pub fn has_causes(&self) -> bool {
        self.replay().is_some()
    }

    pub fn tick(&self) -> Option<u64> {
        (!self.is_over).then(|| self.frames().frame().tick)
    }

    pub fn events(&self) -> impl Iterator<Item = (EventRef<'_>, Option<&Cause>)> {
        let causes = self.replay().map_or(&[][..], |replay| replay.run.trace.causes());
        let events = self.frames().frame().events().enumerate();
        events.map(|(index, event)| (event, causes.get(index).map(|cause| &**cause)))
    }

    /// A tick on which the engine fails is given as far as it got.
    pub fn advance(&mut self) {
        let advanced = match &mut self.reader {
            _ if self.error.is_some() => Ok(false),
            Reader::Stored(frames) => frames.advance(),
            Reader::Live(replay) => replay.advance(),
        };
        self.is_over = advanced.as_ref().map_or(!self.has_causes(), |is_busy| !is_busy);
        self.error = self.error.take().or(advanced.err());
    }
}

/// The tick to start from, so that `focus` is shown with what led up to it in `events_max` events.
pub(super) fn start_for(version: &Version, focus: u64, events_max: usize) -> Result<u64> {
    let mut frames = version.open()?;
    let (mut start, mut held, mut total) = (0, 0, 0);
    let mut lead_up = VecDeque::new();
    // An error is reported when the events are read for the page.
    while frames.advance().unwrap_or(false) {
        let (tick, count) = (frames.frame().tick, frames.frame().events().count());
        total += count;
        if tick < focus {
            lead_up.push_back((tick, count));
            held += count;
        } else if total > events_max / 2 {
            break;
        }
        while held > events_max / 4
            && let Some((tick, count)) = lead_up.pop_front()
        {
            (start, held) = (tick + 1, held - count);
        }
    }
    Ok(if total > events_max / 2 { start } else { 0 })
}
