//! Runs one tick in the other order, and follows both runs until they rejoin or end.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::input::{SlotInput, Timed};
use crate::replay::{Checkpoint, Script, guarded};
use crate::{Kind, Replay, Result, Value};

/// An engine need not list all of its state, so every trial is played to the end if all of them
/// together take no more work than this: about a second.
const THOROUGH_WORK_MAX: u64 = 100_000_000;

/// How the run with a pair exchanged differs from the run as written.
#[derive(Default, Serialize)]
pub(crate) struct Outcome {
    pub firings: Option<Firings>,
    /// The variables that end with different values.
    pub state: Vec<Variable>,
    /// What stopped the exchanged run, if it did not reach the end.
    pub error: Option<String>,
}

/// The first tick on which different triggers fire, and those that only fire in one of the runs.
#[derive(Serialize)]
pub(crate) struct Firings {
    pub tick: u64,
    pub written: Vec<Firing>,
    pub swapped: Vec<Firing>,
}

#[derive(Serialize)]
pub(crate) struct Firing {
    pub subject: String,
    /// The next tick on which it fires in the other run.
    pub otherwise: Option<u64>,
}

#[derive(Serialize)]
pub(crate) struct Variable {
    pub name: String,
    pub written: Option<Value<'static>>,
    pub swapped: Option<Value<'static>>,
}

pub(super) struct Trial<'a> {
    script: &'a Script,
    final_state: Vec<(String, Value<'static>)>,
    /// From this tick on, two runs whose listed state is the same are taken to have rejoined.
    rejoin_from: u64,
}

impl<'a> Trial<'a> {
    /// `finished` is the run as written, at its end.
    pub fn new(script: &'a Script, finished: &Replay, trials: usize) -> Self {
        let is_load =
            |timed: &&Timed| matches!(timed.input.value().downcast_ref(), Some(SlotInput::Load(_)));
        // Until the last `load`, a save may hold a difference that the state no longer shows.
        let after_loads = script.inputs.iter().rfind(is_load).map_or(0, |timed| timed.tick + 1);
        let work = finished.run.machine.explore().and_then(|explore| explore.work());
        let work = work.unwrap_or(0).saturating_add(finished.ticks() * 4);
        let is_affordable = work.saturating_mul(trials as u64) <= THOROUGH_WORK_MAX;
        let rejoin_from = if is_affordable { u64::MAX } else { after_loads };
        Self { script, final_state: finished.state(), rejoin_from }
    }

    fn resume(&self, from: &Checkpoint) -> Result<Replay> {
        let mut replay = self.script.replay()?;
        replay.restore(from);
        Ok(replay)
    }

    /// Gives `None` if the order makes no difference, or is not the author's to choose.
    pub fn run(&self, from: &Checkpoint, [first, second]: &[String; 2]) -> Result<Option<Outcome>> {
        let mut swapped = self.resume(from)?;
        let reorder = swapped.run.machine.reorder();
        if !guarded(|| Ok(reorder.is_some_and(|reorder| reorder.swap(first, second))))? {
            return Ok(None);
        }
        let mut outcome = Outcome::default();
        outcome.error = self
            .follow(self.resume(from)?, swapped, &mut outcome)
            .err()
            .map(|error| error.to_string());
        let differs = outcome.firings.is_some() || !outcome.state.is_empty();
        Ok((differs || outcome.error.is_some()).then_some(outcome))
    }

    fn follow(
        &self,
        mut written: Replay,
        mut swapped: Replay,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        // Most runs rejoin at once, so the state is compared after 1, 2, 4… more ticks.
        let mut stride = 1;
        while outcome.firings.is_none() && written.tick() < written.ticks() {
            let until = written.tick().saturating_add(stride);
            outcome.firings = compare_firings(&mut written, &mut swapped, until)?;
            written.run.state_bytes(&mut ours);
            swapped.run.state_bytes(&mut theirs);
            let may_rejoin = written.tick() >= self.rejoin_from;
            if outcome.firings.is_none() && ours == theirs && !ours.is_empty() && may_rejoin {
                return Ok(());
            }
            stride *= 2;
        }
        if let Some(firings) = &mut outcome.firings {
            find_later(&mut written, firings.tick, &mut firings.swapped)?;
            find_later(&mut swapped, firings.tick, &mut firings.written)?;
        }
        swapped.skip_to(swapped.ticks())?;
        let mut others: BTreeMap<_, _> = swapped.state().into_iter().collect();
        for (name, value) in &self.final_state {
            let swapped = others.remove(name);
            if swapped.as_ref() != Some(value) {
                outcome.state.push(Variable {
                    name: name.clone(),
                    written: Some(value.clone()),
                    swapped,
                });
            }
        }
        let added = |(name, value)| Variable { name, written: None, swapped: Some(value) };
        outcome.state.extend(others.into_iter().map(added));
        Ok(())
    }
}

/// Runs both up to a tick, or to the first on which they fire different triggers, in any order.
fn compare_firings(
    written: &mut Replay,
    swapped: &mut Replay,
    until: u64,
) -> Result<Option<Firings>> {
    loop {
        let ours = written.next_frame_before(until)?;
        let limit = ours.map_or(until, |frame| frame.tick + 1);
        let mut ours = ours.map(|frame| (frame.tick, frame));
        while let Some(theirs) = swapped.next_frame_before(limit)? {
            let same_tick = ours.take_if(|(tick, _)| *tick == theirs.tick).map(|(_, frame)| frame);
            let written = same_tick.map_or(&[][..], |frame| frame.bytes);
            if let Some(firings) = Firings::between(theirs.tick, written, theirs.bytes) {
                return Ok(Some(firings));
            }
        }
        let unmatched = ours.and_then(|(tick, frame)| Firings::between(tick, frame.bytes, &[]));
        if unmatched.is_some() || limit == until || written.tick() == written.ticks() {
            return Ok(unmatched);
        }
    }
}

/// Plays on until each trigger that this run did not fire on a tick has fired after it.
fn find_later(replay: &mut Replay, tick: u64, missing: &mut [Firing]) -> Result<()> {
    // The run may have gone one busy tick further already.
    let mut frame = Some(replay.run.trace.frame());
    while let Some(now) = frame {
        for event in now.events().filter(|event| event.kind == Kind::Fire && now.tick > tick) {
            let firing = missing.iter_mut().find(|one| one.subject.as_bytes() == event.subject);
            firing.into_iter().for_each(|one| one.otherwise = one.otherwise.or(Some(now.tick)));
        }
        let is_done = missing.iter().all(|firing| firing.otherwise.is_some());
        frame = if is_done { None } else { replay.next_frame()? };
    }
    Ok(())
}

impl Firings {
    fn between(tick: u64, written: &[u8], swapped: &[u8]) -> Option<Self> {
        if written == swapped {
            return None;
        }
        let mut surplus = BTreeMap::<&str, i64>::new();
        for (bytes, sign) in [(written, 1), (swapped, -1)] {
            for event in crate::event::codec::events(bytes).filter(|event| event.kind == Kind::Fire)
            {
                *surplus.entry(event.subject()).or_default() += sign;
            }
        }
        let side = |sign: i64| -> Vec<Firing> {
            let more = surplus.iter().filter(|(_, count)| count.signum() == sign);
            more.map(|(subject, _)| Firing { subject: (*subject).into(), otherwise: None })
                .collect()
        };
        let (written, swapped) = (side(1), side(-1));
        (!written.is_empty() || !swapped.is_empty()).then_some(Self { tick, written, swapped })
    }
}
