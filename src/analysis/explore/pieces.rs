//! Turns paths through the search's tree into a few short clips that reach the same marks.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::marks::Mark;
use super::probe::{Probe, Take};
use super::search::Search;
use super::walk::SETTLE_SECONDS;
use crate::analysis::shrink::{Clip, Spent, drop_unneeded};

/// A recording gets no longer than this, unless one trigger needs more.
const INPUTS_MAX: usize = 48;
/// Nor does its golden get more events than this, besides those of its busiest tick.
pub(super) const EVENTS_MAX: u64 = 20_000;
/// Of the paths that fire nothing new, only this many are worked on for every three recordings.
const BRANCH_ROUTES_MAX: usize = 16;
/// How many clips one is tried together with before it becomes a recording of its own.
const HOSTS_MAX: usize = 6;

/// Play from the start of a game that is there for certain marks.
struct Piece {
    variant: usize,
    clip: Clip,
    wanted: Vec<Mark>,
}

/// A path through the tree.
struct Route {
    /// From a root on.
    path: Vec<usize>,
    /// The nodes whose marks are wanted. The others are kept only if these depend on them.
    needed: Vec<usize>,
    wanted: Vec<Mark>,
}

pub(super) struct Workshop<'a> {
    pub search: &'a Search,
    /// The work that one call of [`make`](Self::make) may spend on making clips better.
    pub work: u64,
    /// How many recordings that fire nothing new there is room for.
    pub branches: usize,
}

impl Workshop<'_> {
    /// Whole games, each with its variant, that between them have the wanted marks of the tree.
    pub fn make(&self, is_wanted: impl Fn(Mark) -> bool) -> Vec<(usize, Take)> {
        let routes = self.routes(is_wanted);
        let work_max = self.work * 2 / 3 / routes.len().max(1) as u64;
        let routes = routes.into_par_iter().with_max_len(1);
        let pieces = self.pack(routes.map(|route| self.tighten(route, work_max)).collect());
        pieces
            .par_iter()
            .with_max_len(1)
            .map(|piece| (piece.variant, self.play_out(piece)))
            .collect()
    }

    fn probe(&self, work_max: u64) -> Probe<'_> {
        Probe::new(&self.search.goals, self.search.root(0), work_max)
    }

    /// Shares out the nodes that reach something among paths, from the leaves up. Those that
    /// reach the most come first.
    fn routes(&self, is_wanted: impl Fn(Mark) -> bool) -> Vec<Route> {
        let nodes = &self.search.tree.nodes;
        let is_wanted = |mark: &Mark| is_wanted(*mark);
        let mut unclaimed: Vec<Vec<Mark>> =
            nodes.iter().map(|n| n.marks.iter().copied().filter(is_wanted).collect()).collect();
        let mut routes = Vec::new();
        for leaf in (0..nodes.len()).rev() {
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
        routes.sort_by_key(|route| Reverse(route.wanted.len()));
        let mut places = 0..self.branches * BRANCH_ROUTES_MAX / 3;
        routes.retain(|route| route.wanted[0].is_firing() || places.next().is_some());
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
            Ok(probe.shows(self.search.root(variant), &clip_with(extras), &wanted)?.is_some())
        });
        let mut clip = clip_with(&extras);
        let mut polish = || -> Result<(), Spent> {
            for plainer in self.search.plainer_variants(variant) {
                if probe.shows(self.search.root(plainer), &clip, &wanted)?.is_some() {
                    variant = plainer;
                    break;
                }
            }
            let mut test = |trial: &Clip| probe.shows(self.search.root(variant), trial, &wanted);
            clip.drop_inputs(0, &mut test)?;
            clip.close_gaps(1, &mut test)
        };
        let _ = polish();
        Piece { variant, clip, wanted }
    }

    /// Puts pieces together wherever all that is wanted of them still happens.
    fn pack(&self, pieces: Vec<Piece>) -> Vec<Piece> {
        let mut work_left = self.work / 3;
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
        let clip = ways.into_iter().find_map(|clip| {
            let take = probe.reach(self.search.root(host.variant), &clip, &wanted).ok()??;
            (take.sightings.events <= EVENTS_MAX).then_some(take.clip)
        })?;
        Some(Piece { variant: host.variant, clip, wanted })
    }

    /// A game without the inputs that come after so many ticks.
    pub fn trim(&self, variant: usize, take: Take, ticks: u64) -> Take {
        if take.clip.inputs.last().is_none_or(|last| last.tick < ticks) {
            return take;
        }
        let mut clip = take.clip;
        clip.cut(ticks);
        self.play_out(&Piece { variant, clip, wanted: Vec::new() })
    }

    /// Plays a piece, and on for a little, so that its golden has what follows from it.
    fn play_out(&self, piece: &Piece) -> Take {
        let mut probe = self.probe(u64::MAX);
        let mut take = probe.take(self.search.root(piece.variant), &piece.clip);
        probe.work_max = probe.work + self.search.move_work_max() / 8;
        probe.play(&Clip::wait(probe.rate().ticks_in(SETTLE_SECONDS)), &mut take);
        take
    }
}
