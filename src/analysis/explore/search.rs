//! The search: rounds of walks, run side by side and merged in a fixed order, so that the result
//! does not depend on the number of threads.

use rayon::prelude::*;

use super::dice::Dice;
use super::marks::{Goals, Mark};
use super::probe::{Spot, Stop};
use super::tree::{Lead, Node, Tree};
use super::walk::{Haul, Incident, Walk};
use super::{Budget, Progress};
use crate::analysis::shrink::{Edition, is_same_error};
use crate::recording::TICKS_MAX;
use crate::replay::{Run, guarded, lacks};
use crate::{Harness, Recording, Result};

const WALKS_IN_A_ROUND: usize = 16;
/// The first tour of the triggers is split into this many.
const FIRST_TOURS: usize = 4;
/// The walks that are added to a round to try the other way at forks.
const DETOUR_WALKS: usize = 8;
const LEADS_IN_A_WALK: usize = 64;
/// The rest of the time goes on putting recordings in order.
const SEARCH_PERCENT: u64 = 70;
const FAULTS_MAX: usize = 4;

pub(super) struct Search {
    pub goals: Goals,
    /// An empty recording for each variant of the settings. The first is what the user asked for.
    pub variants: Vec<Recording>,
    pub tree: Tree,
    pub incidents: Vec<Incident>,
    pub has_saves: bool,
    /// The length of a run with no inputs.
    pub idle_ticks: u64,
    pub budget: u64,
    pub work: u64,
    pub dice: Dice,
    /// Whether two versions are played side by side.
    compares: bool,
    /// The work done when something was last found.
    work_at_gain: u64,
    efforts: Vec<Effort>,
}

/// The work spent on following one trigger's plans.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    pub work: u64,
    /// The part of it that ended in an error.
    pub faulty: u64,
}

impl Search {
    pub fn new(
        harness: &Harness,
        base: &Recording,
        twin: Option<Edition<'_>>,
        budget: Budget,
    ) -> Result<Self> {
        let start = |settings: &[(String, String)]| -> Result<(Run, Option<Run>)> {
            let start = |(harness, base): Edition<'_>| {
                harness.replay(&varied(base, settings)).map(|replay| replay.run)
            };
            Ok((start((harness, base))?, twin.map(start).transpose()?))
        };
        let (mut game, other) = start(&[])?;
        let mut goals = Goals::within(base.ticks.unwrap_or(TICKS_MAX));
        let mut choices = vec![Vec::new()];
        for run in std::iter::once(&game).chain(&other) {
            let explore = run.machine.explore().ok_or_else(|| lacks("inputs to try", "explore"))?;
            let catalog = run.machine.catalog().ok_or_else(|| lacks("triggers", "catalog"))?;
            guarded(|| {
                goals.add(catalog);
                choices.extend(explore.variants());
                Ok(())
            })?;
        }
        let (mut tree, mut variants) = (Tree::default(), Vec::<Recording>::new());
        for settings in &choices {
            let variant = varied(base, settings);
            if variants.iter().all(|known| known.settings != variant.settings) {
                let (game, twin) = start(settings)?;
                tree.push(Node::root(Spot::of(&game, twin.as_ref())?));
                variants.push(variant);
            }
        }
        Ok(Self {
            efforts: vec![Effort::default(); goals.triggers.len()],
            goals,
            variants,
            tree,
            incidents: Vec::new(),
            idle_ticks: harness.replay(base)?.ticks(),
            has_saves: game.machine.saves().is_some(),
            budget: budget.work(),
            work: 0,
            dice: Dice::new(base.seed),
            compares: twin.is_some(),
            work_at_gain: 0,
        })
    }

    pub fn root(&self, variant: usize) -> &Spot {
        &self.tree.nodes[variant].spot
    }

    /// The variants that have only some of this one's settings, those with the fewest first.
    pub fn plainer_variants(&self, variant: usize) -> Vec<usize> {
        let settings = |variant: usize| &self.variants[variant].settings;
        let is_part = |other: &usize| {
            settings(*other).iter().all(|(key, value)| settings(variant).get(key) == Some(value))
        };
        let mut plainer: Vec<_> = (0..self.variants.len()).filter(is_part).collect();
        plainer.retain(|other| *other != variant);
        plainer.sort_by_key(|other| settings(*other).len());
        plainer
    }

    /// The most work that one move may take.
    pub fn move_work_max(&self) -> u64 {
        (self.budget / 24).max(1_000_000)
    }

    /// Searches until the budget is spent, nothing new turns up, or two versions part.
    pub fn run(&mut self, progress: &dyn Fn(Progress)) {
        let share = self.budget / 8 / self.variants.len() as u64;
        let idle_work = |root| if root == 0 { self.move_work_max() } else { share };
        let roots = (0..self.variants.len()).map(|root| (root, idle_work(root))).collect();
        self.round(roots, |walk, work_max| walk.idle(work_max));

        // Neighbours in the content tend to belong together, and so make readable recordings.
        let wanted = self.unreached();
        let tours = wanted.chunks(wanted.len().div_ceil(FIRST_TOURS).max(1));
        let work_max = self.budget / 16;
        self.round(tours.map(|tour| (0, tour)).collect(), |walk, tour| walk.tour(tour, work_max));

        while !self.is_over() {
            progress(self.progress());
            let even = (self.budget - self.work) / WALKS_IN_A_ROUND as u64;
            let work_max = (self.work / 32).min(self.budget / 400).min(even).max(10_000);
            let starts = (0..WALKS_IN_A_ROUND).map(|_| {
                let node = self.tree.choose(&mut self.dice);
                (node, (self.by_promise(), self.tree.nodes[node].visits == 1))
            });
            let (starts, before) = (starts.collect(), self.work);
            self.round(starts, |walk, (wanted, is_fresh)| {
                walk.tour(&wanted, if is_fresh { work_max * 3 / 4 } else { work_max / 4 });
                walk.roam(&wanted, work_max);
            });
            let work_max = (self.work - before) / DETOUR_WALKS as u64;
            let shares = self.share_leads();
            self.round(shares, |walk, leads| walk.follow(leads, work_max));
        }
    }

    /// Deals out the first of the leads that are still open. Those that are not got to join the end.
    fn share_leads(&mut self) -> Vec<(usize, Vec<Lead>)> {
        let Tree { leads, reached, .. } = &mut self.tree;
        leads.retain(|lead| !reached.contains(&lead.turning.not_taken));
        let count = leads.len().min(DETOUR_WALKS * LEADS_IN_A_WALK);
        let mut shares: Vec<_> = (0..count.min(DETOUR_WALKS)).map(|_| (0, Vec::new())).collect();
        for (index, lead) in leads.drain(..count).enumerate().rev() {
            shares[index % DETOUR_WALKS].1.push(lead);
        }
        shares
    }

    fn round<T: Send>(&mut self, starts: Vec<(usize, T)>, go: impl Fn(&mut Walk<'_>, T) + Sync) {
        let walks: Vec<_> = starts.into_iter().map(|start| (start, self.dice.split())).collect();
        let walk = |((node, errand), dice)| {
            let mut walk = Walk::new(self, node, dice);
            go(&mut walk, errand);
            walk.finish()
        };
        let hauls: Vec<Haul> = walks.into_par_iter().with_max_len(1).map(walk).collect();
        let first = self.tree.nodes.len();
        for haul in hauls {
            self.work += haul.work;
            if self.tree.graft(haul.nodes, first) {
                self.work_at_gain = self.work;
            }
            self.tree.leads.extend(haul.leads);
            for (trigger, effort) in haul.efforts {
                self.efforts[trigger].work += effort.work;
                self.efforts[trigger].faulty += effort.faulty;
            }
            haul.incidents.into_iter().for_each(|incident| self.note(incident));
        }
    }

    fn note(&mut self, incident: Incident) {
        let is_same = |known: &Incident| match (&known.stop, &incident.stop) {
            (Stop::Fault(known), Stop::Fault(new)) => is_same_error(known, new),
            (known, new) => matches!((known, new), (Stop::Parted, Stop::Parted)),
        };
        let has_room = self.incidents.len() < FAULTS_MAX || matches!(incident.stop, Stop::Parted);
        if has_room && !self.incidents.iter().any(is_same) {
            self.incidents.push(incident);
        }
    }

    pub fn parting(&self) -> Option<&Incident> {
        self.incidents.iter().find(|incident| matches!(incident.stop, Stop::Parted))
    }

    /// The search gives up once it has gone several times as long without finding anything as it
    /// took to find the rest, and sooner if every trigger has fired. A difference between two
    /// versions can lie in any branch, so the search for one goes on for longer, as does one that
    /// follows code.
    fn is_over(&self) -> bool {
        let patience = match self.unreached().len() {
            _ if !self.tree.leads.is_empty() => self.budget,
            _ if self.compares => self.budget / 4 + self.work_at_gain * 6,
            _ if self.tree.has_code => self.budget / 10 + self.work_at_gain * 6,
            0 => self.budget / 40 + self.work_at_gain * 3,
            _ => self.budget / 40 + self.work_at_gain * 6,
        };
        self.work >= self.budget.min(patience) || self.parting().is_some()
    }

    fn unreached(&self) -> Vec<usize> {
        let live = self.goals.live.iter().copied();
        live.filter(|trigger| !self.tree.reached.contains(&Mark::Fired(*trigger))).collect()
    }

    /// Whether too much has gone on plans for a trigger that make the content run away.
    pub fn is_given_up(&self, trigger: usize) -> bool {
        self.efforts[trigger].faulty > self.budget / 50
    }

    /// The triggers left, shuffled so that those which have had the least work tend to be first.
    fn by_promise(&mut self) -> Vec<usize> {
        let mut wanted = self.unreached();
        wanted.retain(|trigger| !self.is_given_up(*trigger));
        wanted.sort_by_cached_key(|trigger| self.dice.below(self.efforts[*trigger].work + 1000));
        wanted
    }

    pub fn progress(&self) -> Progress {
        let live = self.goals.live.len();
        let percent = (self.work * SEARCH_PERCENT / self.budget).min(SEARCH_PERCENT);
        Progress { percent, reached: live - self.unreached().len(), live }
    }
}

/// A recording with more settings. Those that it has already are the user's, and stand.
pub(super) fn varied(base: &Recording, settings: &[(String, String)]) -> Recording {
    let mut varied = base.clone();
    for (key, value) in settings {
        varied.settings.entry(key.to_ascii_lowercase()).or_insert_with(|| value.clone());
    }
    varied
}
