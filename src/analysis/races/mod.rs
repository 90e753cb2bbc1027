//! Pairs of triggers that run on one tick, and whose order decides what happens.

mod trial;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use trial::{Firing, Outcome, Variable};

use crate::event::codec::Frame;
use crate::replay::{Checkpoint, Script, guarded, lacks};
use crate::{Footprint, Kind, Replay, Result};
use trial::Trial;

/// A pair that keeps running together is tried on this many different ticks.
pub(crate) const TRIES_MAX: usize = 200;
/// How many trials wait to be run side by side, each holding a snapshot.
const BATCH: usize = 256;

#[derive(Serialize)]
pub(crate) struct Race {
    /// The first tick on which their order matters.
    pub tick: u64,
    /// In the order in which they run as written.
    pub subjects: [String; 2],
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Default, Serialize)]
pub(crate) struct Races {
    pub races: Vec<Race>,
    /// How many pairs ran on one tick and touch the same state.
    pub pairs: usize,
    /// How many of those showed no race, and ran together on more ticks than were tried.
    pub pairs_cut_short: usize,
}

/// Two triggers by their numbers in a [`Cast`], in the order in which they ran.
type Pair = [usize; 2];

/// Tries the other order for each pair. `progress` is told the tick that has been reached.
pub(crate) fn races(script: &Script, progress: &dyn Fn(u64)) -> Result<Races> {
    let mut scout = script.replay()?;
    scout.run.machine.reorder().ok_or_else(|| lacks("reordering", "reorder"))?;
    scout.run.checkpoint()?;
    let mut cast = Cast::default();
    let Meetings { ticks, counts } = meetings(&mut scout, &mut cast)?;
    let trial = Trial::new(script, &scout, ticks.iter().map(|(_, pairs)| pairs.len()).sum());

    let mut found = Races { pairs: counts.len(), ..Races::default() };
    let mut settled = HashSet::<Pair>::default();
    let mut replay = script.replay()?;
    let mut ticks = ticks.into_iter().peekable();
    while ticks.peek().is_some() {
        let mut batch: Vec<(Pair, Vec<Checkpoint>)> = Vec::new();
        let mut places = HashMap::<Pair, usize>::default();
        for (tick, pairs) in ticks.by_ref().take(BATCH) {
            replay.skip_to(tick)?;
            let checkpoint = replay.run.checkpoint()?;
            for pair in pairs.into_iter().filter(|pair| !settled.contains(&unordered(*pair))) {
                let place = *places.entry(pair).or_insert(batch.len());
                batch.extend((place == batch.len()).then(|| (pair, Vec::new())));
                batch[place].1.push(checkpoint.clone());
            }
        }
        let first_race = |(pair, checkpoints): &(Pair, Vec<Checkpoint>)| {
            let subjects = pair.map(|trigger| cast.subjects[trigger].clone());
            let mut outcomes = checkpoints.iter().map(|at| (at.tick, trial.run(at, &subjects)));
            let (tick, outcome) = outcomes.find_map(|(tick, o)| Some((tick, o.transpose()?)))?;
            Some(outcome.map(|outcome| (*pair, Race { tick, subjects, outcome })))
        };
        let races: Vec<_> = batch.par_iter().with_max_len(1).filter_map(first_race).collect();
        let mut races = races.into_iter().collect::<Result<Vec<_>>>()?;
        races.sort_by_key(|(_, race)| race.tick);
        races.retain(|(pair, _)| settled.insert(unordered(*pair)));
        found.races.extend(races.into_iter().map(|(_, race)| race));
        progress(replay.tick());
    }
    let is_cut_short =
        |(pair, count): &(Pair, usize)| *count > TRIES_MAX && !settled.contains(pair);
    found.pairs_cut_short = counts.into_iter().filter(is_cut_short).count();
    Ok(found)
}

fn unordered([a, b]: Pair) -> Pair {
    [a.min(b), a.max(b)]
}

struct Meetings {
    /// The pairs to try on each tick that has any.
    ticks: Vec<(u64, Vec<Pair>)>,
    /// On how many ticks each pair meets.
    counts: HashMap<Pair, usize>,
}

/// Plays the run to its end, and notes who meets whom.
fn meetings(replay: &mut Replay, cast: &mut Cast) -> Result<Meetings> {
    let mut meetings = Meetings { ticks: Vec::new(), counts: HashMap::default() };
    // A tick whose events are those of the busy tick before it is a repeat, with nothing to add.
    let mut latest = Vec::new();
    while let Some(frame) = replay.next_frame()? {
        if frame.bytes == latest {
            continue;
        }
        frame.bytes.clone_into(&mut latest);
        let (tick, fired) = (frame.tick, cast.fired(frame));
        cast.learn_footprints(replay)?;
        let mut pairs = cast.conflicts(&fired);
        pairs.extend(cast.silent_pairs(replay, &fired)?);
        pairs.retain(|pair| {
            let count = meetings.counts.entry(unordered(*pair)).or_default();
            *count += 1;
            *count <= TRIES_MAX
        });
        meetings.ticks.extend((!pairs.is_empty()).then_some((tick, pairs)));
    }
    Ok(meetings)
}

/// The triggers that have fired, numbered.
#[derive(Default)]
struct Cast {
    subjects: Vec<String>,
    numbers: HashMap<String, usize>,
    footprints: Vec<Option<Footprint>>,
}

impl Cast {
    fn number(&mut self, subject: &str) -> usize {
        self.numbers.get(subject).copied().unwrap_or_else(|| {
            self.numbers.insert(subject.into(), self.subjects.len());
            self.subjects.push(subject.into());
            self.subjects.len() - 1
        })
    }

    /// Those that fire on a tick, once each, in order.
    fn fired(&mut self, frame: Frame<'_>) -> Vec<usize> {
        let mut fired = Vec::new();
        let mut seen = HashSet::default();
        for event in frame.events().filter(|event| event.kind == Kind::Fire) {
            let number = self.number(event.subject());
            fired.extend(seen.insert(number).then_some(number));
        }
        fired
    }

    fn learn_footprints(&mut self, replay: &mut Replay) -> Result<()> {
        for subject in &self.subjects[self.footprints.len()..] {
            let reorder = replay.run.machine.reorder();
            self.footprints.push(guarded(|| Ok(reorder.and_then(|r| r.footprint(subject))))?);
        }
        Ok(())
    }

    /// The engine's own pairs, in which only one of the two fired.
    fn silent_pairs(&mut self, replay: &mut Replay, fired: &[usize]) -> Result<Vec<Pair>> {
        let Some(reorder) = replay.run.machine.reorder() else { return Ok(Vec::new()) };
        let of = |trigger: &usize| reorder.silent_pairs(&self.subjects[*trigger]);
        let named: Vec<_> = guarded(|| Ok(fired.iter().flat_map(of).collect()))?;
        let pairs = named.iter().map(|pair| pair.each_ref().map(|name| self.number(name)));
        Ok(pairs.filter(|pair| !pair.iter().all(|trigger| fired.contains(trigger))).collect())
    }

    /// The pairs of which one writes what the other touches.
    fn conflicts(&self, fired: &[usize]) -> Vec<Pair> {
        let disturbs = |a: &Footprint, b: &Footprint| {
            !a.writes.is_disjoint(&b.reads) || !a.writes.is_disjoint(&b.writes)
        };
        let conflict = |[a, b]: &Pair| match (&self.footprints[*a], &self.footprints[*b]) {
            (Some(a), Some(b)) => disturbs(a, b) || disturbs(b, a),
            _ => true,
        };
        let later = |(at, a): (usize, &usize)| {
            let a = *a;
            fired[at + 1..].iter().map(move |b| [a, *b])
        };
        fired.iter().enumerate().flat_map(later).filter(conflict).collect()
    }
}
