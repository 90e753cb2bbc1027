//! Triggers that cannot work, found without running them.

mod expiry;
mod findings;
pub(super) mod reach;

use std::collections::BTreeSet;

use expiry::{Expiry, Missed};
use findings::Reporter;
use reach::Reach;

use super::links::Links;
use super::program::{Persistence, Program};
use crate::Finding;

/// What can be told about a mission under one set of rules. It is worked out on first use.
pub(super) struct Analysis {
    pub links: Links,
    /// For each difficulty, whether each trigger type might fire.
    pub might_fire: [Vec<bool>; 3],
    pub findings: Vec<Finding>,
}

impl Analysis {
    pub fn new(program: &Program, is_original: bool) -> Self {
        let links = Links::new(program);
        let nothing = BTreeSet::new();
        let missed =
            Expiry::new(program, &links, &Reach::of(program, None, &nothing).fires).missed();
        let excluded = lost_tags(program, &missed);
        let levels =
            [0, 1, 2].map(|level| Reach::of(program, (!is_original).then_some(level), &excluded));
        let fires: Vec<_> = (0..program.triggers.len())
            .map(|t| levels.iter().any(|level| level.fires[t]))
            .collect();
        let reporter = Reporter { program, links: &links, fires: &fires };
        let mut findings = program.flaws.clone();
        findings.extend(missed.iter().map(|missed| reporter.missed(missed)));
        let explained: BTreeSet<_> = missed.iter().map(|missed| missed.trigger).collect();
        let dead = (0..fires.len()).filter(|index| !fires[*index] && !explained.contains(index));
        findings.extend(dead.map(|index| reporter.dead(index, &levels)));
        let never_lifts = |&tag: &usize| {
            let tag_type = &program.tags[tag];
            // A tag that dies with an unfired trigger in its chain lifts its block too.
            let can_die_holding =
                tag_type.chain.len() > 1 && tag_type.persistence != Persistence::Persistent;
            let lifters = links.tag_destroyers[tag]
                .iter()
                .chain(tag_type.chain.iter().filter(|_| can_die_holding));
            tag_type.teams.is_empty()
                && !(tag_type.shared.is_some() && lifters.clone().any(|&lifter| fires[lifter]))
        };
        findings
            .extend(program.win_blocks().filter(never_lifts).map(|tag| reporter.allow_win(tag)));
        findings.sort_by(|one, other| one.location.cmp(&other.location));
        Self { might_fire: levels.map(|level| level.fires), findings, links }
    }
}

/// The tags none of whose triggers can ever catch the timer's expiry.
fn lost_tags(program: &Program, missed: &[Missed]) -> BTreeSet<usize> {
    let lost: BTreeSet<_> =
        missed.iter().filter(|missed| missed.is_final).map(|m| (m.tag, m.trigger)).collect();
    let is_lost = |&tag: &usize| {
        let mut chain = program.tags[tag].chain.iter();
        chain.all(|&index| {
            lost.contains(&(tag, index))
                || !program.triggers[index].waits_on(super::events::TIMER_EXPIRED)
        })
    };
    lost.iter().map(|&(tag, _)| tag).filter(is_lost).collect()
}
