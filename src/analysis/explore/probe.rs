//! A game that the search plays, with the work that this takes counted.

use std::path::Path;

use super::marks::{Goals, Mark, Sightings};
use crate::analysis::shrink::{Clip, Spent, Verdict};
use crate::event::codec::Frame;
use crate::input::{Input, Timed};
use crate::replay::{Checkpoint, Run, guarded};
use crate::{Error, Explore, Fork, Location, Rate, Result, Step};

// What things cost, in the units of `Explore::work`.
const TICK_WORK: u64 = 1;
const UNMETERED_TICK_WORK: u64 = 20;
const EVENT_WORK: u64 = 15;
const WAYPOINT_WORK: u64 = 10;
const INPUT_WORK: u64 = 20;
const OFFERED_INPUT_WORK: u64 = 120;
const QUESTION_WORK: u64 = 500;
const SNAPSHOT_WORK: u64 = 1000;

/// How many versions of the content are asked, if there are that many.
const BOTH: usize = 2;

/// The meter is read after about this much work, so that a heavy script cannot overrun by much.
const STRIDE_WORK: u64 = 20_000;

/// A moment that play can go on from.
#[derive(Clone)]
pub(super) struct Spot {
    game: Checkpoint,
    /// The same moment in the version that it is being compared with.
    twin: Option<Checkpoint>,
}

impl Spot {
    pub fn of(game: &Run, twin: Option<&Run>) -> Result<Self> {
        Ok(Self { game: game.checkpoint()?, twin: twin.map(Run::checkpoint).transpose()? })
    }
}

/// Why a clip was not played to its end.
pub(super) enum Stop {
    /// The game is over, or has been played for as long as it may be.
    Ended,
    Spent,
    /// The engine did not take an input. This is normal, since plans are guesses.
    Refused,
    /// The engine panicked, or the content ran away.
    Fault(Error),
    /// The two versions did different things.
    Parted,
}

/// What has been played since a spot.
#[derive(Default)]
pub(super) struct Take {
    /// It includes the tick on which play stopped.
    pub clip: Clip,
    pub sightings: Sightings,
    pub stop: Option<Stop>,
    /// It is not to be cut shorter than this, since it would leave something half done.
    pub ticks_min: u64,
}

impl Take {
    /// How many ticks ran without an error.
    pub fn sound_ticks(&self) -> u64 {
        let failed = matches!(self.stop, Some(Stop::Refused | Stop::Fault(_) | Stop::Parted));
        self.clip.ticks.saturating_sub(failed.into())
    }
}

pub(super) struct Probe<'a> {
    goals: &'a Goals,
    game: Run,
    twin: Option<Run>,
    /// Given to every input, so that an error which carries it is known to be about an input.
    input_place: Location,
    pub work: u64,
    /// Play stops once `work` has reached this.
    pub work_max: u64,
}

impl<'a> Probe<'a> {
    pub fn new(goals: &'a Goals, spot: &Spot, work_max: u64) -> Self {
        let (mut game, twin) = (spot.game.resume(), spot.twin.as_ref().map(Checkpoint::resume));
        game.trace.search();
        let input_place = Location::file(Path::new(""));
        Self { goals, game, twin, input_place, work: SNAPSHOT_WORK, work_max }
    }

    pub fn go_to(&mut self, spot: &Spot) {
        self.work += SNAPSHOT_WORK;
        self.game.restore(&spot.game);
        self.game.trace.search();
        self.twin.iter_mut().zip(&spot.twin).for_each(|(twin, spot)| twin.restore(spot));
    }

    pub fn spot(&mut self) -> Option<Spot> {
        self.work += SNAPSHOT_WORK;
        Spot::of(&self.game, self.twin.as_ref()).ok()
    }

    pub fn rate(&self) -> Rate {
        self.game.machine.rate()
    }

    pub fn candidates(&mut self, take: &mut Take) -> Vec<Input> {
        let candidates = self.ask(take, BOTH, |explore| explore.candidates());
        self.work += candidates.len() as u64 * OFFERED_INPUT_WORK;
        candidates
    }

    pub fn hints(&mut self, trigger: usize, take: &mut Take) -> Vec<Clip> {
        let subject = &self.goals.triggers[trigger].subject;
        let plans = self.ask(take, BOTH, |explore| explore.hints(subject));
        self.clips(plans)
    }

    /// Plans for the other way at a fork, to follow these inputs on the coming tick. Play cannot go
    /// on from here afterwards.
    pub fn detours(&mut self, fork: &Fork, inputs: &[Timed], take: &mut Take) -> Vec<Clip> {
        if guarded(|| inputs.iter().try_for_each(|timed| self.game.apply(timed))).is_err() {
            return Vec::new();
        }
        // The question means nothing to another version of the content.
        let plans = self.ask(take, 1, |explore| explore.detours(fork));
        self.clips(plans)
    }

    fn clips(&mut self, plans: Vec<Vec<Step<Input>>>) -> Vec<Clip> {
        let plans: Vec<_> = plans.into_iter().map(Clip::of).collect();
        let inputs: usize = plans.iter().map(|plan| plan.inputs.len()).sum();
        self.work += inputs as u64 * OFFERED_INPUT_WORK;
        plans
    }

    fn ask<T>(
        &mut self,
        take: &mut Take,
        versions: usize,
        question: impl Fn(&dyn Explore<Input>) -> Vec<T>,
    ) -> Vec<T> {
        self.work += QUESTION_WORK;
        if take.stop.is_some() {
            return Vec::new();
        }
        let before = self.meter();
        let explorers = self.runs().take(versions).filter_map(|run| run.machine.explore());
        let answers = guarded(|| Ok(explorers.flat_map(|explore| question(&*explore)).collect()));
        self.work += self.meter().zip(before).map_or(0, |(now, then)| now.saturating_sub(then));
        answers.map_err(|error| take.stop = Some(Stop::Fault(error))).unwrap_or_default()
    }

    fn runs(&self) -> impl Iterator<Item = &Run> {
        std::iter::once(&self.game).chain(&self.twin)
    }

    /// Plays a clip from a spot.
    pub fn take(&mut self, spot: &Spot, clip: &Clip) -> Take {
        let mut take = Take::default();
        self.go_to(spot);
        self.play(clip, &mut take);
        take
    }

    /// Whether a clip, played from a spot, has all of these marks.
    pub fn shows(&mut self, spot: &Spot, clip: &Clip, wanted: &[Mark]) -> Verdict {
        Ok(self.reach(spot, clip, wanted)?.map(|take| take.clip.ticks))
    }

    /// As much of a clip as it takes to have all of these marks, if it has them.
    pub fn reach(
        &mut self,
        spot: &Spot,
        clip: &Clip,
        wanted: &[Mark],
    ) -> Result<Option<Take>, Spent> {
        let mut take = Take::default();
        let mut missing = wanted;
        self.go_to(spot);
        self.play_until(clip, &mut take, |sightings| {
            missing = &missing[missing.iter().take_while(|mark| sightings.has(**mark)).count()..];
            missing.is_empty()
        });
        let Some(ticks) = take.sightings.ticks_for(wanted) else {
            return if matches!(take.stop, Some(Stop::Spent)) { Err(Spent) } else { Ok(None) };
        };
        take.clip.cut(ticks.max(1));
        Ok(Some(take))
    }

    /// Plays on, unless the take has stopped, and adds what was played to it.
    pub fn play(&mut self, clip: &Clip, take: &mut Take) {
        self.play_until(clip, take, |_| false);
    }

    /// The same, but only until `is_enough` says so. It is asked after each tick with events, and
    /// now and then between them.
    pub fn play_until(
        &mut self,
        clip: &Clip,
        take: &mut Take,
        mut is_enough: impl FnMut(&Sightings) -> bool,
    ) {
        if take.stop.is_some() {
            return;
        }
        let (start, before) = (self.game.tick(), take.clip.ticks);
        let end = start.saturating_add(clip.ticks).min(self.goals.ticks_max);
        let placed = |timed| Timed { location: Some(self.input_place.clone()), ..timed };
        let inputs: Vec<_> = clip.inputs_from(start).map(placed).collect();
        self.work += inputs.len() as u64 * INPUT_WORK;
        let mut pending = [&inputs[..]; 2];
        let (mut stride, mut played) = (4, 0);
        let mut enough = false;
        while self.game.tick() < end && take.stop.is_none() && !enough {
            if self.work >= self.work_max {
                take.stop = Some(Stop::Spent);
                break;
            }
            let (from, metered, work) = (self.game.tick(), self.meter(), self.work);
            let until = end.min(from + stride);
            while self.game.tick() < until && take.stop.is_none() && !enough {
                let advanced = self.advance(&mut pending, until);
                played = self.game.tick() - start;
                let failed_on = advanced.as_ref().err().map_or(u64::MAX, |(_, tick)| *tick);
                let waypoints = self.game.trace.take_waypoints();
                for (tick, waypoint) in waypoints.filter(|(tick, _)| *tick < failed_on) {
                    take.sightings.pass(self.goals, waypoint, before + tick - start);
                    self.work += WAYPOINT_WORK;
                }
                match advanced {
                    Ok(has_events) => {
                        if has_events {
                            let frame = self.game.trace.frame();
                            let events = take.sightings.read(self.goals, frame, before + played);
                            self.work += events * EVENT_WORK;
                        }
                        enough = is_enough(&take.sightings);
                    }
                    Err((stop, tick)) => (take.stop, played) = (Some(stop), tick + 1 - start),
                }
                if take.stop.is_none() && self.runs().all(|run| run.machine.ended()) {
                    take.stop = Some(Stop::Ended);
                }
            }
            let ticks = (self.game.tick() - from + 1) * self.runs().count() as u64;
            self.work += match self.meter().zip(metered) {
                Some((now, then)) => now.saturating_sub(then) + ticks * TICK_WORK,
                None => ticks * UNMETERED_TICK_WORK,
            };
            stride = if self.work - work < STRIDE_WORK { stride * 2 } else { stride.div_ceil(2) };
        }
        if take.stop.is_none() && !enough && played < clip.ticks {
            take.stop = Some(Stop::Ended);
        }
        take.clip.append(clip);
        take.clip.cut(before + played);
    }

    fn meter(&self) -> Option<u64> {
        self.runs().map(|run| run.machine.explore()?.work()).sum()
    }

    /// Runs to the next tick with events, and says whether there was one; or gives why and on
    /// which tick play stopped.
    fn advance(&mut self, pending: &mut [&[Timed]; 2], until: u64) -> Result<bool, (Stop, u64)> {
        let stopped = |error: Error| {
            let tick = error.tick().unwrap_or_default();
            let refused = error.location() == Some(&self.input_place);
            (if refused { Stop::Refused } else { Stop::Fault(error) }, tick)
        };
        let ours = self.game.advance(&mut pending[0], until).map_err(stopped);
        let Some(twin) = &mut self.twin else { return ours.map(|frame| frame.is_some()) };
        let until = match &ours {
            Ok(None) => until,
            Ok(Some(Frame { tick, .. })) | Err((_, tick)) => tick + 1,
        };
        match (ours, twin.advance(&mut pending[1], until).map_err(stopped)) {
            (Ok(None), Ok(None)) => Ok(false),
            (Ok(Some(a)), Ok(Some(b))) if (a.tick, a.bytes) == (b.tick, b.bytes) => Ok(true),
            // An input that names what only one version has cannot be in a recording of both.
            (Err(stop @ (Stop::Refused, _)), _) | (_, Err(stop @ (Stop::Refused, _))) => Err(stop),
            (Err(stop), Err(_)) => Err(stop),
            (_, Ok(Some(Frame { tick, .. })) | Err((_, tick))) => Err((Stop::Parted, tick)),
            (_, Ok(None)) => Err((Stop::Parted, until - 1)),
        }
    }
}
