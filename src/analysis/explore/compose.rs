//! Turns the search's tree into a few short clips that between them reach what it reached.

use std::cmp::Reverse;

use foldhash::HashSet;
use rayon::prelude::*;

use super::marks::Mark;
use super::probe::{Probe, Spot, Take};
use super::search::Search;
use super::walk::SETTLE_SECONDS;
use crate::analysis::shrink::{Clip, Spent, drop_unneeded};

/// A recording gets no longer than this, unless one trigger needs more.
const INPUTS_MAX: usize = 48;
/// How many recordings may fire nothing that the others do not, and only take other branches.
const BRANCH_RECORDINGS_MAX: usize = 8;
/// How many clips one is tried together with before it becomes a recording of its own.
const HOSTS_MAX: usize = 4;

/// Play from the start of a game that is there for certain marks.
struct Piece {
    variant: usize,
    clip: Clip,
    wanted: Vec<Mark>,
}

/// A recording to be.
pub(super) struct Draft {
    pub variant: usize,
    pub clip: Clip,
    /// The triggers that no earlier recording fires, each with the tick on which it does.
    pub firsts: Vec<(usize, u64)>,
}

/// Makes drafts for whatever is not `covered`. Unless the suite is new they are for triggers
/// alone, so that it does not grow each time that the same content is explored.
pub(super) fn compose(search: &Search, mut covered: HashSet<Mark>, is_new: bool) -> Vec<Draft> {
    let composer = Composer { search };
    let mut drafts = Vec::new();
    if is_new {
        let mut probe = composer.probe(search.move_work_max());
        let idle = probe.take(composer.root(0), &Clip::wait(search.idle_ticks));
        drafts.extend((idle.sound_ticks() > 0).then(|| draft(0, idle, &mut covered)));
    }
    let routes = composer.routes(&covered, is_new);
    let work_max = search.budget / 4 / routes.len().max(1) as u64;
    let tightened = routes.into_par_iter().with_max_len(1);
    let pieces = tightened.map(|route| composer.tighten(route, work_max)).collect();
    let pieces = composer.pack(pieces).into_par_iter().with_max_len(1);
    let takes: Vec<_> = pieces.map(|piece| (piece.variant, composer.play_out(&piece))).collect();
    let mut branch_recordings = if is_new { 0..BRANCH_RECORDINGS_MAX } else { 0..0 };
    for (variant, take) in takes {
        let fires = take.sightings.marks().any(|mark| mark.is_firing() && !covered.contains(&mark));
        let adds = |mark: Mark| mark.is_worth_keeping() && !covered.contains(&mark);
        if fires || take.sightings.marks().any(adds) && branch_recordings.next().is_some() {
            drafts.push(draft(variant, take, &mut covered));
        }
    }
    drafts
}

fn draft(variant: usize, mut take: Take, covered: &mut HashSet<Mark>) -> Draft {
    take.clip.cut(take.sound_ticks());
    let firsts = take.sightings.list.iter().filter_map(|&(mark, ticks)| {
        match (covered.insert(mark), mark) {
            (true, Mark::Fired(trigger)) => Some((trigger, ticks - 1)),
            _ => None,
        }
    });
    Draft { variant, firsts: firsts.collect(), clip: take.clip }
}

/// A path through the tree.
struct Route {
    /// From a root on.
    path: Vec<usize>,
    /// The nodes whose marks are wanted. The others are kept only if these depend on them.
    needed: Vec<usize>,
    wanted: Vec<Mark>,
}

struct Composer<'a> {
    search: &'a Search,
}

impl Composer<'_> {
    fn probe(&self, work_max: u64) -> Probe<'_> {
        Probe::new(&self.search.goals, self.root(0), work_max)
    }

    fn root(&self, variant: usize) -> &Spot {
        &self.search.tree.nodes[variant].spot
    }

    /// Shares out the nodes that reach something among paths, from the leaves up.
    fn routes(&self, covered: &HashSet<Mark>, with_branches: bool) -> Vec<Route> {
        let nodes = &self.search.tree.nodes;
        let is_wanted = |mark: &Mark| {
            !covered.contains(mark)
                && (mark.is_firing() || with_branches && mark.is_worth_keeping())
        };
        let mut unclaimed: Vec<Vec<Mark>> =
            nodes.iter().map(|n| n.marks.iter().copied().filter(is_wanted).collect()).collect();
        let mut leaves: Vec<_> = (0..nodes.len()).rev().collect();
        leaves.sort_by_key(|leaf| !unclaimed[*leaf].iter().any(|mark| mark.is_firing()));
        let mut routes = Vec::new();
        for leaf in leaves {
            if unclaimed[leaf].is_empty() {
                continue;
            }
            let path = self.search.tree.path(leaf);
            let (mut needed, mut wanted, mut inputs) = (Vec::new(), Vec::new(), 0);
            for &node in path.iter().rev() {
                if unclaimed[node].is_empty() {
                    continue;
                }
                inputs += nodes[node].clip.inputs.len();
                if inputs > INPUTS_MAX && node != leaf {
                    break;
                }
                needed.push(node);
                wanted.append(&mut unclaimed[node]);
            }
            routes.push(Route { path, needed, wanted });
        }
        routes
    }

    /// Drops the moves, inputs, waits and settings that a route can do without.
    fn tighten(&self, Route { path, needed, wanted }: Route, work_max: u64) -> Piece {
        let tree = &self.search.tree;
        let mut probe = self.probe(work_max);
        let mut variant = path[0];
        let mut extras: Vec<_> = path[1..].iter().filter(|n| !needed.contains(n)).collect();
        let clip_with = |extras: &[&usize]| {
            let mut nodes: Vec<_> = extras.iter().copied().chain(&needed).copied().collect();
            nodes.sort_unstable();
            tree.clip(&nodes)
        };
        let _ = drop_unneeded(&mut extras, |extras| {
            Ok(probe.shows(self.root(variant), &clip_with(extras), &wanted)?.is_some())
        });
        let mut clip = clip_with(&extras);
        let mut polish = || -> Result<(), Spent> {
            if variant != 0 && probe.shows(self.root(0), &clip, &wanted)?.is_some() {
                variant = 0;
            }
            let mut test = |trial: &Clip| probe.shows(self.root(variant), trial, &wanted);
            clip.drop_inputs(0, &mut test)?;
            clip.close_gaps(1, &mut test)
        };
        let _ = polish();
        Piece { variant, clip, wanted }
    }

    /// Puts pieces together wherever all that is wanted of them still happens.
    fn pack(&self, mut pieces: Vec<Piece>) -> Vec<Piece> {
        let firings = |piece: &Piece| piece.wanted.iter().filter(|mark| mark.is_firing()).count();
        pieces.sort_by_cached_key(|piece| Reverse((firings(piece), piece.wanted.len())));
        let mut work_left = self.search.budget / 6;
        // Each with how often it has failed to take another piece in.
        let mut packed: Vec<(Piece, u32)> = Vec::new();
        for piece in pieces {
            let fits = |host: &Piece| {
                let inputs = host.clip.inputs.len() + piece.clip.inputs.len();
                host.variant == piece.variant && inputs <= INPUTS_MAX
            };
            let mut hosts: Vec<_> = (0..packed.len()).filter(|at| fits(&packed[*at].0)).collect();
            hosts.sort_by_key(|at| (packed[*at].1, packed[*at].0.clip.ticks));
            hosts.truncate(HOSTS_MAX);
            let merged = hosts.into_iter().find_map(|at| {
                let mut probe = self.probe(work_left.min(self.search.move_work_max()));
                let merged = self.merge(&mut probe, &packed[at].0, &piece);
                work_left = work_left.saturating_sub(probe.work);
                packed[at].1 += u32::from(merged.is_none());
                Some((at, merged?))
            });
            match merged {
                Some((at, merged)) => packed[at].0 = merged,
                None => packed.push((piece, 0)),
            }
        }
        packed.into_iter().map(|(piece, _)| piece).collect()
    }

    fn merge(&self, probe: &mut Probe<'_>, host: &Piece, guest: &Piece) -> Option<Piece> {
        let wanted = [&host.wanted[..], &guest.wanted[..]].concat();
        let (first, second) = (&host.clip, &guest.clip);
        let ways =
            [Clip::join([first, second]), Clip::join([second, first]), first.overlay(second)];
        let clip = ways.into_iter().find_map(|mut clip| {
            clip.cut(probe.shows(self.root(host.variant), &clip, &wanted).ok()??);
            Some(clip)
        })?;
        Some(Piece { variant: host.variant, clip, wanted })
    }

    /// Plays a piece, and on for a little, so that its golden has what follows from it.
    fn play_out(&self, piece: &Piece) -> Take {
        let mut probe = self.probe(u64::MAX);
        let mut take = probe.take(self.root(piece.variant), &piece.clip);
        probe.work_max = probe.work + self.search.move_work_max() / 8;
        probe.play(&Clip::wait(probe.rate().ticks_in(SETTLE_SECONDS)), &mut take);
        take
    }
}
