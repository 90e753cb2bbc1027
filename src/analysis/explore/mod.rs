//! Making recordings by search, guided by what the triggers do and by the engine's hints.
//!
//! [`search`] grows a tree of snapshots, and [`compose`] turns it into a few short recordings.
//! All work is counted, never timed, so a seed gives the same result on every machine.

mod compose;
mod dice;
mod marks;
mod names;
mod pieces;
mod probe;
mod random;
mod search;
mod tree;
mod walk;

use foldhash::HashSet;
use rayon::prelude::*;

pub(crate) use names::slug;
pub(crate) use random::play_at_random;

use super::shrink::{Edition, Spent, is_same_error, shrink};
use crate::{Error, Harness, Recording, Result};
use marks::Mark;
use probe::{Probe, Stop};
use search::Search;
use walk::Incident;

/// How much a search may do, in about as many seconds of two cores.
#[derive(Clone, Copy)]
pub(crate) struct Budget(pub f64);

impl Budget {
    /// Putting the recordings in order takes up to half as much again as finding them.
    fn work(self) -> u64 {
        const WORK_IN_A_SECOND: f64 = 120e6;
        (self.0 * WORK_IN_A_SECOND) as u64
    }
}

/// How far a search has got.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    /// The share of the work that is done.
    pub percent: u64,
    pub reached: usize,
    /// The triggers that `lint` does not prove dead.
    pub live: usize,
}

/// A recording that the search made, and a name for its file that others may share.
pub(crate) struct Found {
    pub name: String,
    pub recording: Recording,
    /// How many triggers it is the first to fire.
    pub firsts: usize,
}

/// An error that play can cause: an engine's panic, or content that runs away.
pub(crate) struct Fault {
    pub error: Error,
    /// There is none if it was the engine's hints that panicked.
    pub recording: Option<Recording>,
}

#[derive(Default)]
pub(crate) struct Explored {
    pub found: Vec<Found>,
    pub faults: Vec<Fault>,
}

/// Finds recordings for the content and settings of `base`. `fired` has the triggers that the
/// suite fires already, or is `None` if it has no recording of this content.
pub(crate) fn explore(
    harness: &Harness,
    base: &Recording,
    fired: Option<&[String]>,
    budget: Budget,
    progress: &dyn Fn(Progress),
) -> Result<Explored> {
    let mut search = Search::new(harness, base, None, budget)?;
    let subjects = fired.unwrap_or_default().iter();
    let covered: HashSet<_> =
        subjects.filter_map(|s| search.goals.index(s.as_bytes())).map(Mark::Fired).collect();
    let is_covered = |trigger: &usize| covered.contains(&Mark::Fired(*trigger));
    if fired.is_some() && search.goals.live.iter().all(is_covered) {
        return Ok(Explored::default());
    }
    // What is covered does not steer the search, so a second one finds only what the first did.
    search.run(progress);
    let composing = |percent| progress(Progress { percent, ..search.progress() });
    let drafts = compose::compose(&search, covered, fired.is_none(), &composing);
    let found = drafts.iter().map(|draft| names::describe(&search, draft)).collect();
    let faults =
        search.incidents.par_iter().filter_map(|incident| fault(harness, &search, incident));
    Ok(Explored { found, faults: faults.collect() })
}

/// Shrinks the play that led to an error, within a budget, since content that runs away takes
/// long to do so each time.
fn fault(harness: &Harness, search: &Search, incident: &Incident) -> Option<Fault> {
    let Stop::Fault(error) = &incident.stop else { return None };
    let root = search.root(incident.variant);
    let mut probe = Probe::new(&search.goals, root, search.budget / 8);
    let mut clip = incident.clip.clone();
    let _ = clip.minimise(|trial| {
        let take = probe.take(root, trial);
        match take.stop {
            Some(Stop::Fault(other)) if is_same_error(&other, error) => Ok(Some(take.clip.ticks)),
            Some(Stop::Spent) => Err(Spent),
            _ => Ok(None),
        }
    });
    let recording = clip.recorded(&search.variants[incident.variant]);
    Some(match harness.replay(&recording).and_then(|mut replay| replay.skip_to(clip.ticks)) {
        Err(error) => Fault { error, recording: Some(recording) },
        Ok(()) => Fault { error: error.clone(), recording: None },
    })
}

/// Searches for inputs on which two versions, each named by an empty recording, do different
/// things. Gives the smallest such recording of the new version that it can.
pub(crate) fn tell_apart(
    old: Edition<'_>,
    new: Edition<'_>,
    budget: Budget,
    progress: &dyn Fn(Progress),
) -> Result<Option<Recording>> {
    let mut search = Search::new(new.0, new.1, Some(old), budget)?;
    search.run(progress);
    let Some(parting) = search.parting() else { return Ok(None) };
    let after = parting.clip.recorded(&search.variants[parting.variant]);
    let added = after.settings.clone().into_iter();
    let added: Vec<_> = added.filter(|(key, _)| !new.1.settings.contains_key(key)).collect();
    let before = search::varied(old.1, &added);
    let shrunk = shrink((new.0, &after), Some((old.0, &before)), &|_| ()).ok().flatten();
    Ok(Some(shrunk.map_or(after, |(_, shrunk)| shrunk)))
}
