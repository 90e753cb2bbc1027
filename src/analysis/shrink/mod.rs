//! The fewest inputs and ticks that still show what is wrong.

mod clip;

pub(crate) use clip::{Clip, Spent, Verdict, drop_unneeded};

use super::expect::{Expectations, Unmet};
use crate::recording::Claim;
use crate::replay::Script;
use crate::{Error, Harness, Recording, Replay, Result};

/// One version of some content: how to read it, and a recording that names it.
pub(crate) type Edition<'a> = (&'a Harness, &'a Recording);

/// What is wrong with a run.
pub(crate) enum Symptom {
    /// It stops with an error, such as a panic.
    Error(Error),
    /// It misses an expectation, which the old version meets if there is one.
    Unmet(Unmet),
    /// The old version does something else.
    Difference,
}

/// Shrinks a recording for the first symptom that it has, in the order of [`Symptom`], or gives
/// `None` if it has none. No single input of the result can be dropped. The inputs of `old` are
/// ignored. `progress` is told how many inputs are left.
pub(crate) fn shrink(
    (harness, recording): Edition<'_>,
    old: Option<Edition<'_>>,
    progress: &dyn Fn(usize),
) -> Result<Option<(Symptom, Recording)>> {
    let new = harness.script(recording)?;
    let old = old.map(|(harness, recording)| harness.script(recording)).transpose()?;
    if old.iter().any(|old| old.model.about().name != new.model.about().name) {
        return Err(Error::new("the two versions are for different engines"));
    }
    let mut clip = Clip { inputs: new.inputs.to_vec(), ticks: new.replay()?.ticks() };
    let mut patient = Patient { header: recording.clone(), new, old };
    let Some(symptom) = patient.diagnose(&clip)? else { return Ok(None) };
    // A trial can be bad input, as a `load` is without its `save`. It then shows nothing.
    let test = |trial: &Clip| {
        let shown = patient.shows(trial, &symptom).ok().flatten();
        Ok(shown.map(|(_, ticks)| ticks).inspect(|_| progress(trial.inputs.len())))
    };
    let _ = clip.minimise(test);
    let symptom = patient.shows(&clip, &symptom)?.map_or(symptom, |(shown, _)| shown);
    patient.header.comments.clear();
    Ok(Some((symptom, clip.recorded(&patient.header))))
}

struct Patient {
    header: Recording,
    new: Script,
    old: Option<Script>,
}

impl Patient {
    /// Finds the symptom, and drops the expectations that have no part in it.
    fn diagnose(&mut self, clip: &Clip) -> Result<Option<Symptom>> {
        let symptom = match (unmet(&self.new, &self.header, clip), &self.old) {
            (Err(error), _) if error.tick().is_some() => Some(Symptom::Error(error)),
            (Err(error), _) => return Err(error),
            (Ok(now), None) => now.into_iter().next().map(Symptom::Unmet),
            (Ok(now), Some(old)) => {
                let held = |now: &Unmet| {
                    let before = unmet(old, &self.header, clip);
                    before.is_ok_and(|before| before.iter().all(|unmet| unmet.index != now.index))
                };
                match now.into_iter().find(held) {
                    Some(broken) => Some(Symptom::Unmet(broken)),
                    None => self.shows(clip, &Symptom::Difference)?.map(|(shown, _)| shown),
                }
            }
        };
        self.header.expectations = match &symptom {
            Some(Symptom::Unmet(unmet)) => vec![self.header.expectations.swap_remove(unmet.index)],
            _ => Vec::new(),
        };
        Ok(symptom)
    }

    /// The same symptom as this clip has it, and how many ticks it takes to show.
    fn shows(&self, clip: &Clip, symptom: &Symptom) -> Result<Option<(Symptom, u64)>> {
        Ok(match (symptom, &self.old) {
            (Symptom::Error(wanted), _) => {
                let error = replay(&self.new, clip)?.skip_to(clip.ticks).err();
                let error = error.filter(|error| is_same_error(error, wanted));
                error
                    .and_then(|error| Some((error.tick()? + 1, error)))
                    .map(|(ticks, error)| (Symptom::Error(error), ticks))
            }
            (Symptom::Unmet(wanted), old) => {
                let is_same = |now: &Unmet| match self.header.expectations[0].claim {
                    Claim::EndsAt(_) => now.actual == wanted.actual,
                    // A run that stops before the deadline has not missed it.
                    Claim::Fires { times: None | Some(1..), by: Some(by) } if clip.ticks <= by => {
                        false
                    }
                    _ => outline(&now.actual) == outline(&wanted.actual),
                };
                let now = unmet(&self.new, &self.header, clip)?.pop().filter(is_same);
                let held = |_: &Unmet| {
                    old.iter().all(|old| unmet(old, &self.header, clip).is_ok_and(|u| u.is_empty()))
                };
                now.filter(held).map(|now| (Symptom::Unmet(now), clip.ticks))
            }
            (Symptom::Difference, Some(old)) => {
                let ticks = parting(replay(old, clip)?, replay(&self.new, clip)?)?;
                ticks.map(|ticks| (Symptom::Difference, ticks))
            }
            (Symptom::Difference, None) => None,
        })
    }
}

fn replay(script: &Script, clip: &Clip) -> Result<Replay> {
    Script { inputs: clip.inputs[..].into(), ticks: Some(clip.ticks), ..script.clone() }.replay()
}

fn unmet(script: &Script, header: &Recording, clip: &Clip) -> Result<Vec<Unmet>> {
    let mut replay = replay(script, clip)?;
    let mut expectations = Expectations::new(header, &replay.run)?;
    while let Some(frame) = replay.next_frame()? {
        expectations.frame(frame);
    }
    expectations.finish(&replay.run)
}

/// How many ticks it takes for two runs to differ.
fn parting(mut old: Replay, mut new: Replay) -> Result<Option<u64>> {
    loop {
        let before = old.next_frame()?.map(|frame| (frame.tick, frame.bytes));
        let until = before.map_or(u64::MAX, |(tick, _)| tick + 1);
        let after = new.next_frame_before(until)?.map(|frame| (frame.tick, frame.bytes));
        if before != after {
            return Ok(Some(new.tick()));
        }
        if before.is_none() {
            return Ok(None);
        }
    }
}

/// Whether two errors are one fault: they read alike and, if they are panics, have one place.
pub(crate) fn is_same_error(a: &Error, b: &Error) -> bool {
    let parts = |error: &Error| {
        let (text, place) = error.message().rsplit_once(" (at ").unwrap_or((error.message(), ""));
        (error.is_panic(), outline(text), place.to_owned())
    };
    parts(a) == parts(b)
}

/// A message without its numbers, which a shorter run changes, or the plurals that follow them.
fn outline(message: &str) -> String {
    message.replace(|c: char| c.is_ascii_digit() || c == 's', "")
}
