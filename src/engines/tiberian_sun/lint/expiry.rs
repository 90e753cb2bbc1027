//! Triggers that miss the one frame on which the timer expires, for reasons of order and timing.

use std::collections::BTreeSet;

use super::super::actions::{Op, TimerEdit};
use super::super::events::{ELAPSED, Event, TIMER_EXPIRED, Test};
use super::super::links::Links;
use super::super::program::{Persistence, Program};
use super::reach::{Fact, Obstacle, Reach};

/// A trigger that misses the timer's first expiry under one tag.
pub(super) struct Missed {
    pub trigger: usize,
    pub tag: usize,
    pub how: How,
    /// Whether that is the only chance that it has.
    pub is_final: bool,
}

pub(super) enum How {
    /// The tag before it fires and dies.
    Skipped { by: usize },
    /// What it needs comes only from the expiry itself, after its turn.
    TooLate(Fact),
    /// It also waits for a time that is after the timer has run out, at so many seconds.
    Outlasts(Event, i64),
}

/// What is known of when the timer first expires, in seconds.
struct Timing {
    earliest: i64,
    latest: Option<i64>,
    expires_once: bool,
}

pub(super) struct Expiry<'a> {
    program: &'a Program,
    links: &'a Links,
    fires: &'a [bool],
}

impl<'a> Expiry<'a> {
    pub fn new(program: &'a Program, links: &'a Links, fires: &'a [bool]) -> Self {
        Self { program, links, fires }
    }

    pub fn missed(&self) -> Vec<Missed> {
        let (program, timing) = (self.program, self.timing());
        let nothing = BTreeSet::new();
        let mut before = Reach::before_expiry(program, None, &nothing);
        let general =
            program.layout.general().map(|slot| program.layout.shared[program.layout.slots[slot]]);
        let mut missed = Vec::new();
        // The last tag that may die of the expiry, and whether it is sure to have its turn.
        let mut dying: Option<(usize, bool)> = None;
        for tag in general.filter(|&tag| !self.is_gone_before(tag, timing.earliest)) {
            before.offer_expiry(tag);
            let previous = dying.take();
            for trigger in self.waiting(tag) {
                let skipper = previous.filter(|&(by, _)| self.dies_whenever(by, trigger, &timing));
                let outlasts = timing.latest.and_then(|latest| {
                    let events = &program.triggers[trigger].events;
                    Some((
                        *events.iter().find(|event| wait(event).is_some_and(|n| n > latest))?,
                        latest,
                    ))
                });
                let (how, is_sure) = match (before.obstacle(trigger, tag), outlasts, skipper) {
                    (Some(Obstacle::Lacks(fact, _)), ..) if timing.expires_once => {
                        (How::TooLate(fact), true)
                    }
                    (_, Some((event, latest)), _) => (How::Outlasts(event, latest), true),
                    (.., Some((by, is_sure))) => (How::Skipped { by }, is_sure),
                    _ => {
                        let is_volatile = program.tags[tag].persistence == Persistence::Volatile;
                        dying = is_volatile.then_some((tag, previous.is_none()));
                        continue;
                    }
                };
                let is_final = is_sure && timing.expires_once && program.tags[tag].teams.is_empty();
                missed.push(Missed { trigger, tag, how, is_final });
            }
        }
        missed
    }

    /// The triggers of a tag that wait on the timer and might fire.
    fn waiting(&self, tag: usize) -> impl Iterator<Item = usize> {
        let chain = self.program.tags[tag].chain.iter().copied();
        chain.filter(|&index| {
            self.fires[index] && self.program.triggers[index].waits_on(TIMER_EXPIRED)
        })
    }

    fn live(&self, triggers: &[usize]) -> Vec<usize> {
        triggers.iter().copied().filter(|&index| self.fires[index]).collect()
    }

    /// Whether a trigger is on at every difficulty, and nothing stops it once it is enabled.
    fn is_unstoppable(&self, index: usize) -> bool {
        self.program.triggers[index].difficulties == [true; 3]
            && self.live(&self.links.stoppers[index]).is_empty()
    }

    /// Whether a trigger is sure to be armed on a given second.
    fn is_armed_at(&self, index: usize, second: i64) -> bool {
        let mut enablers = self.live(&self.links.enablers[index]).into_iter();
        let is_enabled = enablers.any(|by| self.clockwork(by).is_some_and(|due| due < second));
        self.is_unstoppable(index) && (self.program.triggers[index].starts_enabled || is_enabled)
    }

    /// The second on which a trigger is sure to be ready, if it waits for nothing but time.
    fn clockwork(&self, index: usize) -> Option<i64> {
        let waits = self.program.triggers[index].events.iter().map(wait);
        let longest = waits.collect::<Option<Vec<_>>>()?.into_iter().max();
        longest
            .filter(|_| self.program.triggers[index].starts_enabled && self.is_unstoppable(index))
    }

    fn is_gone_before(&self, tag: usize, second: i64) -> bool {
        let tag = &self.program.tags[tag];
        tag.persistence == Persistence::Volatile
            && tag.chain.iter().any(|&index| self.clockwork(index).is_some_and(|due| due < second))
    }

    /// Whether a tag is sure to fire on the timer's expiry whenever a trigger is ready to.
    fn dies_whenever(&self, tag: usize, other: usize, timing: &Timing) -> bool {
        let (links, theirs) = (self.links, &self.program.triggers[other]);
        self.waiting(tag).any(|index| {
            let ours = &self.program.triggers[index];
            let is_switched_alike = (ours.starts_enabled, ours.difficulties)
                == (theirs.starts_enabled, theirs.difficulties)
                && [&links.enablers, &links.stoppers]
                    .iter()
                    .all(|by| self.live(&by[index]) == self.live(&by[other]));
            let never_restarts =
                ours.starts_enabled && ours.events.iter().all(|event| event.variable().is_none());
            let holds = |event: &Event| match wait(event) {
                Some(seconds) => {
                    seconds <= timing.earliest && (never_restarts || event.id != ELAPSED)
                }
                None if event.test == Test::Countdown => false,
                None => {
                    theirs
                        .events
                        .iter()
                        .any(|same| (same.id, same.number) == (event.id, event.number))
                        && self.program.house_of(ours, event).filter(|_| event.is_about_a_house())
                            == self
                                .program
                                .house_of(theirs, event)
                                .filter(|_| event.is_about_a_house())
                }
            };
            (self.is_armed_at(index, timing.earliest) || is_switched_alike)
                && ours.events.iter().all(|event| event.id == TIMER_EXPIRED || holds(event))
        })
    }

    fn timing(&self) -> Timing {
        let program = self.program;
        let starters = self.live(&self.links.timer_starters);
        let edits = |index: usize| {
            program.triggers[index].actions.iter().filter_map(|action| match action.op {
                Op::Timer(edit) => Some((edit, i64::from(action.number))),
                _ => None,
            })
        };
        // The seconds that a trigger leaves on a timer that held none.
        let length = |index: usize| {
            edits(index).fold(0, |left, (edit, seconds)| match edit {
                TimerEdit::Set => seconds,
                TimerEdit::Add => left + seconds,
                TimerEdit::Subtract => left - seconds,
                TimerEdit::Start | TimerEdit::Stop => left,
            })
        };
        let inherits = program.rules.inherits_timer;
        let only = match starters[..] {
            [only] if !inherits && self.fires_once(only) => Some(only),
            _ => None,
        };
        Timing {
            earliest: starters
                .iter()
                .map(|&index| length(index))
                .min()
                .filter(|_| !inherits)
                .unwrap_or(0),
            // The spare second allows for frames lost to skipping.
            latest: only.and_then(|only| Some(self.clockwork(only)? + length(only).max(0) + 1)),
            expires_once: only.is_some() || starters.is_empty(),
        }
    }

    fn fires_once(&self, index: usize) -> bool {
        let [tag] = self.program.triggers[index].tags[..] else { return false };
        let tag = &self.program.tags[tag];
        tag.persistence == Persistence::Volatile
            && tag.teams.is_empty()
            && self.live(&self.links.forcers[index]).is_empty()
    }
}

/// The seconds that an event waits, if it waits for a fixed time alone.
fn wait(event: &Event) -> Option<i64> {
    match event.test {
        Test::Always => Some(0),
        Test::ScenarioTime => Some(event.number.into()),
        _ => (event.id == ELAPSED).then_some(event.number.into()),
    }
}
