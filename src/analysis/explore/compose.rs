//! Chooses the recordings of a suite: first one with no inputs, then those that fire the other
//! triggers, then a few for what those triggers do only on other branches.

use foldhash::HashSet;

use super::marks::Mark;
use super::pieces::{EVENTS_MAX, Workshop};
use super::probe::{Probe, Take};
use super::search::Search;
use crate::analysis::shrink::Clip;

/// How many recordings may fire nothing new, and only take other branches.
const BRANCH_RECORDINGS_MAX: usize = 12;
/// Content whose code is followed may have one more for so many triggers.
const TRIGGERS_FOR_A_RECORDING: usize = 12;
/// Such a recording must run new code, or add one part in this many to all that the suite reaches.
const BRANCH_SHARE: usize = 64;

/// A recording to be.
pub(super) struct Draft {
    pub variant: usize,
    pub clip: Clip,
    pub is_idle: bool,
    /// The triggers that no earlier recording fires, each with the tick on which it does.
    pub firsts: Vec<(usize, u64)>,
    /// The triggers that do something which they do in no earlier recording, each with its tick.
    pub branches: Vec<(usize, u64)>,
}

/// Makes drafts for whatever is not `covered`. Unless the suite is new they are for triggers
/// alone, so that it does not grow each time that the same content is explored.
pub(super) fn compose(
    search: &Search,
    covered: HashSet<Mark>,
    is_new: bool,
    progress: &dyn Fn(u64),
) -> Vec<Draft> {
    progress(75);
    let mut suite = Drafts { covered, drafts: Vec::new() };
    if is_new {
        let mut probe = Probe::new(&search.goals, search.root(0), search.move_work_max());
        let mut idle = Take::default();
        probe
            .play_until(&Clip::wait(search.idle_ticks), &mut idle, |seen| seen.events > EVENTS_MAX);
        if idle.sound_ticks() > 0 {
            suite.add(0, idle);
            suite.drafts[0].is_idle = true;
        }
    }

    let with_code = if search.tree.has_code { search.goals.live.len() } else { 0 };
    let recordings_max = BRANCH_RECORDINGS_MAX + with_code / TRIGGERS_FOR_A_RECORDING;
    let workshop = Workshop { search, work: search.budget / 3, branches: recordings_max };
    for (variant, take) in workshop.make(|mark| mark.is_firing() && suite.lacks(mark)) {
        // An earlier recording may have happened to fire what the end of this one was for.
        let mut sightings = take.sightings.list.iter();
        if let Some(&(_, ticks)) =
            sightings.rfind(|(mark, _)| mark.is_firing() && suite.lacks(*mark))
        {
            suite.add(variant, workshop.trim(variant, take, ticks));
        }
    }
    progress(85);
    if !is_new {
        return suite.drafts;
    }

    let mut takes = workshop.make(|mark| suite.lacks(mark));
    takes.retain(|(_, take)| take.sightings.events <= EVENTS_MAX);
    let gain_min = suite.covered.len() / BRANCH_SHARE + 1;
    for _ in 0..recordings_max {
        let worth = |mark: Mark| if mark.is_code() { gain_min } else { 1 };
        let gain = |take: &Take| -> usize {
            take.sightings.marks().filter(|mark| suite.lacks(*mark)).map(worth).sum()
        };
        let gains = takes.iter().map(|(_, take)| gain(take)).enumerate().rev();
        let best = gains.filter(|(_, gain)| *gain >= gain_min).max_by_key(|(_, gain)| *gain);
        let Some((variant, take)) = best.map(|(index, _)| takes.remove(index)) else { break };
        suite.add(variant, take);
    }
    suite.drafts
}

struct Drafts {
    covered: HashSet<Mark>,
    drafts: Vec<Draft>,
}

impl Drafts {
    fn lacks(&self, mark: Mark) -> bool {
        mark.is_worth_keeping() && !self.covered.contains(&mark)
    }

    fn add(&mut self, variant: usize, mut take: Take) {
        take.clip.cut(take.sound_ticks());
        let (mut firsts, mut branches) = (Vec::new(), Vec::new());
        for &(mark, ticks) in &take.sightings.list {
            match (mark.is_worth_keeping() && self.covered.insert(mark), mark) {
                (true, Mark::Fired(trigger)) => firsts.push((trigger, ticks - 1)),
                (true, _) => {
                    branches.extend(take.sightings.doer(mark).map(|doer| (doer, ticks - 1)))
                }
                _ => {}
            }
        }
        self.drafts.push(Draft { variant, clip: take.clip, is_idle: false, firsts, branches });
    }
}
