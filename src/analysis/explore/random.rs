//! Plain random input, which is what the search is measured against.

use foldhash::HashSet;
use rayon::prelude::*;

use super::Budget;
use super::dice::Dice;
use super::marks::Mark;
use super::probe::{Probe, Stop, Take};
use super::search::Search;
use super::walk::random_play;
use crate::{Harness, Recording, Result};

const PLAYERS: u64 = 16;
/// How many inputs are drawn from one list of candidates.
const BURST: u64 = 8;

/// The subjects of the triggers that fire when the engine's candidate inputs are picked at random,
/// in games of the default length under each variant of the settings, for a whole budget.
pub(crate) fn play_at_random(
    harness: &Harness,
    base: &Recording,
    budget: Budget,
) -> Result<Vec<String>> {
    let mut search = Search::new(harness, base, None, budget)?;
    let dice: Vec<_> = (0..PLAYERS).map(|_| search.dice.split()).collect();
    let marks: HashSet<_> = dice.into_par_iter().flat_map_iter(|d| play(&search, d)).collect();
    let triggers = search.goals.triggers.iter().enumerate();
    let fired = triggers.filter(|(index, _)| marks.contains(&Mark::Fired(*index)));
    Ok(fired.map(|(_, trigger)| trigger.subject.clone()).collect())
}

fn play(search: &Search, mut dice: Dice) -> HashSet<Mark> {
    let roots = &search.tree.nodes;
    let mut probe = Probe::new(&search.goals, &roots[0].spot, search.budget / PLAYERS);
    let rate = probe.rate();
    let mut marks = HashSet::default();
    while probe.work < probe.work_max {
        let mut spot = dice.pick(roots).map(|root| root.spot.clone());
        let mut ticks = 0;
        while let Some(from) = spot.take().filter(|_| ticks < search.idle_ticks) {
            probe.go_to(&from);
            let mut take = Take::default();
            let candidates = probe.candidates(&mut take);
            probe.play(&random_play(&mut dice, &candidates, BURST, rate.ticks_in(2)), &mut take);
            marks.extend(take.sightings.marks().filter(|mark| mark.is_firing()));
            ticks += take.clip.ticks.max(1);
            spot = match take.stop {
                None => probe.spot(),
                Some(Stop::Refused) => Some(from),
                Some(_) => None,
            };
        }
    }
    marks
}
