//! Finds the paired units that changed places.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffOp};

use super::align::Fate;
use super::tally::Tally;
use super::units::Window;

/// Aligning a shuffled tick is quadratic. Past this many units, neighbours are compared instead.
const ALIGNED_MAX: usize = 2048;

/// The indexes of a unit in the old run and the new.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub old: u32,
    pub new: u32,
}

/// Tallies the reorderings. Gives the old units that changed ticks only to exchange places with
/// another, which are therefore not shifts.
pub(super) fn find_moves(window: &Window, old_fates: &[Fate], tally: &mut Tally) -> HashSet<u32> {
    let ticks = |pair: &Pair| {
        (window.old.units[pair.old as usize].tick, window.new.units[pair.new as usize].tick)
    };
    let mut pairs: Vec<_> = (old_fates.iter().zip(0..))
        .filter_map(|(fate, old)| match *fate {
            Fate::Paired(new) => Some(Pair { old, new }),
            _ => None,
        })
        .collect();
    pairs.sort_by_key(ticks);
    let groups = || pairs.chunk_by(|a, b| ticks(a) == ticks(b));

    // A busy run repeats a few permutations many times.
    let mut known = HashMap::<Vec<u32>, Vec<(usize, usize)>>::default();
    let mut places = Vec::new();
    for group in groups().filter(|group| !group.is_sorted_by_key(|pair| pair.new)) {
        let first = group.iter().map(|pair| pair.new).min().unwrap_or(0);
        places.clear();
        places.extend(group.iter().map(|pair| pair.new - first));
        if !known.contains_key(&places) {
            known.insert(places.clone(), overtakings(&places));
        }
        for &(ahead, passed) in &known[&places] {
            tally.reordered(window, group[ahead], group[passed]);
        }
    }

    let is_earlier = |group: &&[Pair]| ticks(&group[0]).1 < ticks(&group[0]).0;
    let earlier: BTreeMap<_, _> = groups().filter(is_earlier).map(|g| (ticks(&g[0]), g)).collect();
    let mut exchanged = HashSet::default();
    for later in groups() {
        let (from, to) = ticks(&later[0]);
        let Some(earlier) = earlier.get(&(to, from)) else { continue };
        for (ahead, passed) in earlier.iter().zip(later) {
            tally.reordered(window, *ahead, *passed);
            exchanged.extend([ahead.old, passed.old]);
        }
    }
    exchanged
}

/// Given each old unit's new place, says for each one that moved which comes before which now.
fn overtakings(places: &[u32]) -> Vec<(usize, usize)> {
    if places.len() > ALIGNED_MAX {
        let after = (1..places.len()).filter(|&index| places[index] < places[index - 1]);
        return after.map(|index| (index, index - 1)).collect();
    }
    let mut sorted = places.to_vec();
    sorted.sort_unstable();
    let ops = similar::capture_diff_slices(Algorithm::Myers, places, &sorted);
    let moved =
        ops.iter().filter(|op| !matches!(op, DiffOp::Equal { .. })).flat_map(DiffOp::old_range);
    // The farthest unit that it crossed is the other half of a swap, if there was one.
    let mut found: Vec<_> = moved
        .filter_map(|index| {
            let passed = (0..index).filter(|&other| places[other] > places[index]);
            let ahead = (index + 1..places.len()).filter(|&other| places[other] < places[index]);
            let crossings =
                passed.map(|other| (index, other)).chain(ahead.map(|other| (other, index)));
            crossings.max_by_key(|&(ahead, passed)| {
                (
                    ahead - passed + (places[passed] - places[ahead]) as usize,
                    std::cmp::Reverse(passed),
                )
            })
        })
        .collect();
    found.sort_unstable();
    found.dedup();
    found
}
