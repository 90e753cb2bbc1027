//! Which triggers some recordings fire and, for the rest, why not.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::replay::{guarded, lacks};
use crate::trace::{Miss, Watch};
use crate::{Finding, Harness, Kind, Rate, Recording, Result, Trigger};

/// The coverage of one content.
pub(crate) struct Coverage {
    pub content: Option<PathBuf>,
    pub rate: Rate,
    pub triggers: usize,
    pub fired: usize,
    pub unreached: Vec<Unreached>,
}

pub(crate) struct Unreached {
    pub trigger: Trigger,
    pub why: Why,
}

pub(crate) enum Why {
    /// `lint` proves that it can never fire.
    Dead(Finding),
    /// It came nearest to firing in the recording of this file.
    Missed(Miss, Option<PathBuf>),
    /// The engine saw no moment at which it could have fired.
    Untouched,
}

impl Coverage {
    /// Plays recordings of one content, of which there is at least one.
    pub fn of(harness: &Harness, recordings: &[&Recording]) -> Result<Self> {
        let first = recordings[0];
        let replay = harness.replay(first)?;
        let catalog = replay.catalog().ok_or_else(|| lacks("triggers", "catalog"))?;
        let (triggers, findings) =
            guarded(|| Ok((catalog.triggers(), catalog.lint().unwrap_or_default())))?;
        let dead = findings.into_iter().rev().filter(|finding| finding.dead);
        let mut dead: HashMap<_, _> = dead.map(|found| (found.subject.clone(), found)).collect();

        let firings = recordings.par_iter().map(|recording| firings(harness, recording));
        let firings: Vec<_> = firings.collect();
        let firings = firings.into_iter().collect::<Result<Vec<_>>>()?;
        let firings: HashSet<_> = firings.into_iter().flatten().collect();
        let count = triggers.len();
        let (fired, rest): (Vec<_>, Vec<_>) =
            triggers.into_iter().partition(|trigger| firings.contains(&trigger.subject));
        let explained = |trigger: Trigger| {
            let why = dead.remove(&trigger.subject).map_or(Why::Untouched, Why::Dead);
            Unreached { trigger, why }
        };
        let mut coverage = Self {
            content: harness.script(first)?.setup.shared.content.clone(),
            rate: replay.run.machine.rate(),
            triggers: count,
            fired: fired.len(),
            unreached: rest.into_iter().map(explained).collect(),
        };
        coverage.find_misses(harness, recordings)?;
        Ok(coverage)
    }

    /// Plays the same recordings again, to learn how near each trigger that could fire came.
    fn find_misses(&mut self, harness: &Harness, recordings: &[&Recording]) -> Result<()> {
        let live = self.unreached.iter().filter(|unreached| !unreached.is_dead());
        let watch =
            Watch { triggers: live.map(|u| u.trigger.subject.clone()).collect(), around: 0 };
        if watch.triggers.is_empty() {
            return Ok(());
        }
        let misses = recordings.par_iter().map(|recording| misses(harness, recording, &watch));
        for (misses, recording) in misses.collect::<Vec<_>>().into_iter().zip(recordings) {
            let mut misses = misses?;
            for Unreached { trigger, why } in &mut self.unreached {
                let Some(miss) = misses.remove(&trigger.subject) else { continue };
                if !matches!(why, Why::Missed(best, _) if best.closeness >= miss.closeness) {
                    *why = Why::Missed(miss, recording.file.clone());
                }
            }
        }
        Ok(())
    }

    /// How many triggers can never fire.
    pub fn dead(&self) -> usize {
        self.unreached.iter().filter(|unreached| unreached.is_dead()).count()
    }
}

impl Unreached {
    pub fn is_dead(&self) -> bool {
        matches!(self.why, Why::Dead(_))
    }
}

/// The subjects that fire in a recording, in no order.
pub(crate) fn firings(harness: &Harness, recording: &Recording) -> Result<Vec<String>> {
    let mut replay = harness.replay(recording)?;
    let mut fired = HashSet::<Box<[u8]>>::default();
    while let Some(frame) = replay.next_frame().map_err(|error| recording.locate(error))? {
        for event in frame.events() {
            if event.kind == Kind::Fire && !fired.contains(event.subject) {
                fired.insert(event.subject.into());
            }
        }
    }
    Ok(fired.iter().map(|subject| String::from_utf8_lossy(subject).into_owned()).collect())
}

fn misses(
    harness: &Harness,
    recording: &Recording,
    watch: &Watch,
) -> Result<HashMap<String, Miss>> {
    let mut replay = harness.replay(recording)?;
    replay.run.trace.watch(watch.clone());
    replay.skip_to(replay.ticks()).map_err(|error| recording.locate(error))?;
    Ok(replay.run.trace.take_misses())
}
