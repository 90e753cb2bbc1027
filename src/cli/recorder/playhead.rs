//! A run that can be taken to any tick, backwards too.

use super::log::Log;
use crate::input::Timed;
use crate::replay::{Checkpoint, Run, Script};
use crate::{Error, Result};

/// When there are more bookmarks than this, every other one is dropped. An hour at 60 ticks a
/// second then has one every 512 ticks, which is the most that a seek has to play.
const BOOKMARKS_MAX: usize = 512;
const FIRST_SPACING: u64 = 32;

struct Bookmark {
    checkpoint: Checkpoint,
    log: Log,
}

pub(super) struct Playhead {
    pub run: Run,
    pub log: Log,
    script: Script,
    /// One for each multiple of `spacing` that has been played. An engine without snapshots has
    /// none, and goes back by starting again.
    bookmarks: Vec<Bookmark>,
    spacing: u64,
}

impl Playhead {
    pub fn new(script: Script) -> Result<Self> {
        let (run, log) = (script.start()?, Log::default());
        let mut playhead = Self { run, log, script, bookmarks: Vec::new(), spacing: FIRST_SPACING };
        playhead.bookmark();
        Ok(playhead)
    }

    /// The next tick to run.
    pub fn tick(&self) -> u64 {
        self.run.tick()
    }

    /// Does a short part of the way to a tick.
    ///
    /// If the game stops with an error, that is given, and the playhead is left just before the
    /// tick that failed. An `Err` means that the game could not be brought back.
    pub fn approach(&mut self, inputs: &[Timed], tick: u64) -> Result<Option<Error>> {
        let is_nearer = |bookmark: &Bookmark| bookmark.checkpoint.tick > self.tick();
        if tick < self.tick() || self.bookmark_for(tick).is_some_and(is_nearer) {
            self.go_back(tick)?;
        }
        let Err(error) = self.play_towards(inputs, tick) else { return Ok(None) };
        let failed = self.tick();
        self.go_back(failed)?;
        while self.tick() < failed {
            self.play_towards(inputs, failed)?;
        }
        Ok(Some(error))
    }

    /// Forgets what followed from the inputs of this tick and later ones.
    pub fn forget_from(&mut self, tick: u64) -> Result<()> {
        self.bookmarks.retain(|bookmark| bookmark.checkpoint.tick <= tick);
        if tick < self.tick() { self.go_back(tick) } else { Ok(()) }
    }

    fn bookmark_for(&self, tick: u64) -> Option<&Bookmark> {
        let after = self.bookmarks.partition_point(|bookmark| bookmark.checkpoint.tick <= tick);
        self.bookmarks[..after].last()
    }

    /// Goes to the latest known state that is not after a tick.
    fn go_back(&mut self, tick: u64) -> Result<()> {
        (self.run, self.log) = match self.bookmark_for(tick) {
            Some(bookmark) => (bookmark.checkpoint.resume(), bookmark.log.clone()),
            None => (self.script.start()?, Log::default()),
        };
        Ok(())
    }

    /// Plays up to a tick, or to the next place for a bookmark if that comes first.
    fn play_towards(&mut self, inputs: &[Timed], tick: u64) -> Result<()> {
        let now = self.tick();
        let until = tick.min((now + 1).next_multiple_of(self.spacing));
        let to_come = &inputs[inputs.partition_point(|timed| timed.tick < now)..];
        self.run.run_until(to_come, until, |frame| self.log.push(frame))?;
        self.bookmark();
        Ok(())
    }

    fn bookmark(&mut self) {
        if self.tick() != self.bookmarks.len() as u64 * self.spacing {
            return;
        }
        let Ok(checkpoint) = self.run.checkpoint() else { return };
        self.bookmarks.push(Bookmark { checkpoint, log: self.log.clone() });
        if self.bookmarks.len() > BOOKMARKS_MAX {
            self.spacing *= 2;
            self.bookmarks.retain(|bookmark| bookmark.checkpoint.tick % self.spacing == 0);
        }
    }
}
