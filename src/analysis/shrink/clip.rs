//! A stretch of play, and making it smaller while it still shows something.

use crate::input::{Input, Timed};
use crate::recording::Recorded;
use crate::{Recording, Step};

/// Inputs in order, on ticks counted from the clip's own start.
#[derive(Clone, Default)]
pub(crate) struct Clip {
    pub inputs: Vec<Timed>,
    pub ticks: u64,
}

/// The work allowed for shrinking is used up. What was gained until then stands.
pub(crate) struct Spent;

/// How many of a clip's ticks it takes to show what is wanted, if the clip shows it.
pub(crate) type Verdict = Result<Option<u64>, Spent>;

impl Clip {
    pub fn wait(ticks: u64) -> Self {
        Self { inputs: Vec::new(), ticks }
    }

    /// A plan, made long enough for its last input to apply.
    pub fn of(plan: impl IntoIterator<Item = Step<Input>>) -> Self {
        let mut clip = Self::default();
        for step in plan {
            match step {
                Step::Input(input) => clip.inputs.push(Timed::new(clip.ticks, input)),
                Step::Wait(ticks) => clip.ticks = clip.ticks.saturating_add(ticks),
            }
        }
        let last = clip.inputs.last().map_or(0, |timed| timed.tick);
        clip.ticks = clip.ticks.max(last.saturating_add(1));
        clip
    }

    /// Clips one after another.
    pub fn join<'a>(clips: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut whole = Self::default();
        clips.into_iter().for_each(|clip| whole.append(clip));
        whole
    }

    pub fn append(&mut self, next: &Self) {
        self.inputs.extend(next.inputs_from(self.ticks));
        self.ticks = self.ticks.saturating_add(next.ticks);
    }

    /// Two clips at once. An input that both have on one tick is given once.
    pub fn overlay(&self, other: &Self) -> Self {
        let is_new = |timed: &&Timed| {
            let later = &self.inputs[self.inputs.partition_point(|own| own.tick < timed.tick)..];
            let mut same_tick = later.iter().take_while(|own| own.tick == timed.tick);
            same_tick.all(|own| own.input.text() != timed.input.text())
        };
        let added = other.inputs.iter().filter(is_new);
        let mut inputs: Vec<_> = self.inputs.iter().chain(added).cloned().collect();
        inputs.sort_by_key(|timed| timed.tick);
        Self { inputs, ticks: self.ticks.max(other.ticks) }
    }

    /// The inputs as they fall when the clip starts on a tick.
    pub fn inputs_from(&self, start: u64) -> impl Iterator<Item = Timed> + use<'_> {
        let moved =
            move |timed: &Timed| Timed { tick: timed.tick.saturating_add(start), ..timed.clone() };
        self.inputs.iter().map(moved)
    }

    /// Ends the clip after so many ticks.
    pub fn cut(&mut self, ticks: u64) {
        self.inputs.truncate(self.inputs.partition_point(|timed| timed.tick < ticks));
        self.ticks = ticks;
    }

    /// A recording with this clip in place of its own inputs and length.
    pub fn recorded(&self, header: &Recording) -> Recording {
        let mut recording = header.clone().ticks(self.ticks);
        let recorded = |timed: &Timed| Recorded::new(timed.tick, timed.input.text().clone());
        recording.inputs = self.inputs.iter().map(recorded).collect();
        recording
    }

    /// Makes the clip as small as it can be while it passes the test, which it does at first.
    pub fn minimise(&mut self, mut test: impl FnMut(&Self) -> Verdict) -> Result<(), Spent> {
        let size = |clip: &Self| {
            (clip.inputs.len(), clip.ticks, clip.inputs.iter().map(|timed| timed.tick).sum::<u64>())
        };
        let whole = self.ticks;
        self.cut(test(self)?.unwrap_or(whole));
        // Short trials are cheap, so only what survives them is tried at the full length.
        let mut ticks_max = 0;
        loop {
            let before = size(self);
            self.drop_inputs(ticks_max, &mut test)?;
            self.close_gaps(0, &mut test)?;
            self.shorten(self.ticks.saturating_sub(1), &mut test, |trial, by| {
                trial.cut(trial.ticks - by)
            })?;
            if size(self) == before && ticks_max == whole {
                return Ok(());
            }
            ticks_max = whole;
        }
    }

    /// Drops the inputs that are not needed. Without them the clip may run up to `ticks_max`.
    pub fn drop_inputs(
        &mut self,
        ticks_max: u64,
        mut test: impl FnMut(&Self) -> Verdict,
    ) -> Result<(), Spent> {
        let mut ticks = self.ticks;
        let outcome = drop_unneeded(&mut self.inputs, |inputs| {
            let mut trial = Self { inputs: inputs.to_vec(), ticks };
            trial.cut(ticks.max(ticks_max));
            Ok(test(&trial)?.map(|needed| ticks = needed).is_some())
        });
        self.cut(ticks);
        outcome
    }

    /// Shortens the wait before each input, to no less than `gap_min` ticks.
    pub fn close_gaps(
        &mut self,
        gap_min: u64,
        mut test: impl FnMut(&Self) -> Verdict,
    ) -> Result<(), Spent> {
        let mut index = 0;
        while let Some(timed) = self.inputs.get(index) {
            let earliest = index.checked_sub(1).map_or(0, |last| self.inputs[last].tick + gap_min);
            self.shorten(timed.tick.saturating_sub(earliest), &mut test, |trial, by| {
                trial.inputs.iter_mut().skip(index).for_each(|timed| timed.tick -= by);
            })?;
            index += 1;
        }
        Ok(())
    }

    /// Takes out as many as it can of `slack` ticks, in the way that `remove` does.
    fn shorten(
        &mut self,
        mut slack: u64,
        mut test: impl FnMut(&Self) -> Verdict,
        remove: impl Fn(&mut Self, u64),
    ) -> Result<(), Spent> {
        // Most waits are either needed whole or not at all, so both are tried before halving.
        let mut guesses = [slack, 1].into_iter();
        while slack > 0 {
            let by = guesses.next().unwrap_or(slack.div_ceil(2));
            let mut trial = self.clone();
            remove(&mut trial, by);
            match test(&trial)? {
                Some(needed) => {
                    trial.cut(needed);
                    *self = trial;
                    slack = (slack - by).min(needed.saturating_sub(1));
                }
                None => slack = by - 1,
            }
        }
        Ok(())
    }
}

/// Delta debugging: drops all the items, then halves, quarters and so on down to single ones,
/// wherever what is left still `holds`.
pub(crate) fn drop_unneeded<T: Clone>(
    items: &mut Vec<T>,
    mut holds: impl FnMut(&[T]) -> Result<bool, Spent>,
) -> Result<(), Spent> {
    let mut size = items.len();
    while size > 0 {
        let mut start = 0;
        while start < items.len() {
            let end = items.len().min(start + size);
            let rest = [&items[..start], &items[end..]].concat();
            if holds(&rest)? {
                *items = rest;
            } else {
                start = end;
            }
        }
        size = if size == 1 { 0 } else { size.div_ceil(2).min(items.len()) };
    }
    Ok(())
}
