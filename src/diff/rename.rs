//! Recognises a subject under a new name, so that it is compared with its old self.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::tally::{Alone, SubjectTally, Tally};
use super::{Change, Class, Frames, Open};
use crate::engine::catalog::stem;
use crate::event::codec::{self, Frame};
use crate::{Kind, Result};

/// The subjects of the triggers that each version has, where that is known.
#[derive(Default)]
pub(crate) struct Rosters {
    pub old: Option<BTreeSet<String>>,
    pub new: Option<BTreeSet<String>>,
}

/// What two subjects must share to be one, from the strongest evidence to the weakest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness<'a> {
    Behaviour(Kind, u64, u64),
    /// Enough when the trigger lists show that one name went.
    Ticks(u64),
    Stem(&'a str),
}

/// The subjects that are in one run only and, as far as is known, in that version only.
fn strangers<'a>(
    tally: &'a Tally,
    side: fn(&SubjectTally) -> &Option<Box<Alone>>,
    others: &Option<BTreeSet<String>>,
) -> Vec<&'a Alone> {
    let alone = tally.by_subject.iter().filter(|subject| !subject.is_in_both);
    let mut strangers: Vec<_> = (alone.filter_map(|subject| side(subject).as_deref()))
        .filter(|alone| !others.iter().any(|others| others.contains(&alone.change.subjects[0])))
        .collect();
    strangers.sort_by_key(|alone| alone.change.rank());
    strangers
}

/// A `renamed` change for each subject that went and one like it that came.
pub(super) fn find(tally: &Tally, rosters: &Rosters) -> Vec<Change> {
    fn likeness<'a>(alone: &'a Alone, round: u8, rosters: &Rosters) -> Option<Likeness<'a>> {
        let event = alone.change.event()?;
        match (round, event.kind) {
            // Two effects or inputs at one moment are two things, not one under two names.
            (0, Kind::Fire | Kind::Set) => {
                Some(Likeness::Behaviour(event.kind, alone.ticks, alone.bodies))
            }
            (1, Kind::Fire) if rosters.old.is_some() && rosters.new.is_some() => {
                Some(Likeness::Ticks(alone.ticks))
            }
            (2, Kind::Fire) => stem(&event.subject).map(Likeness::Stem),
            _ => None,
        }
    }
    let gone = strangers(tally, |subject| &subject.dropped, &rosters.new);
    let come = strangers(tally, |subject| &subject.added, &rosters.old);
    let mut taken = BTreeSet::<&str>::new();
    let mut renames = Vec::new();
    for round in 0..3 {
        let mut waiting = BTreeMap::<Likeness<'_>, Vec<&Change>>::new();
        for alone in come.iter().rev().filter(|alone| !taken.contains(&*alone.change.subjects[0])) {
            if let Some(likeness) = likeness(alone, round, rosters) {
                waiting.entry(likeness).or_default().push(&alone.change);
            }
        }
        for alone in &gone {
            let old = &alone.change;
            let likeness =
                likeness(alone, round, rosters).filter(|_| !taken.contains(&*old.subjects[0]));
            let Some(new) = likeness.and_then(|likeness| waiting.get_mut(&likeness)?.pop()) else {
                continue;
            };
            taken.extend([&*old.subjects[0], &*new.subjects[0]]);
            renames.push(Change {
                subjects: vec![old.subjects[0].clone(), new.subjects[0].clone()],
                count: new.count,
                last_tick: new.last_tick,
                ..Change::new(Class::Renamed, old.old.clone(), new.new.clone())
            });
        }
    }
    renames
}

/// Drops the renames whose other name (0 is the old, 1 the new) occurs in a run. The tally cannot
/// know, because it passes over ticks that are the same in both.
pub(super) fn refute(renames: &mut Vec<Change>, run: Open<'_>, other: usize) -> Result<()> {
    if renames.is_empty() {
        return Ok(());
    }
    let mut unseen: HashSet<Vec<u8>> =
        renames.iter().map(|rename| rename.subjects[other].clone().into_bytes()).collect();
    let mut frames = run()?;
    while frames.advance()? {
        for event in frames.frame().events().filter(|event| is_renamable(event.kind)) {
            unseen.remove(event.subject);
        }
    }
    renames.retain(|rename| unseen.contains(rename.subjects[other].as_bytes()));
    Ok(())
}

/// An input or an effect that happens to share a trigger's name keeps it.
fn is_renamable(kind: Kind) -> bool {
    !matches!(kind, Kind::Input | Kind::Effect | Kind::Assume)
}

/// Adds the renames to the changes that remain under the new names. A hash that changed because
/// its trigger was edited is no news if the edit shows, so the old name joins that change instead.
pub(super) fn merge(renames: Vec<Change>, mut changes: Vec<Change>) -> Vec<Change> {
    let mut places = HashMap::<String, usize>::default();
    for (place, change) in changes.iter().enumerate().filter(|(_, c)| c.class != Class::Reordered) {
        places.extend(change.subjects.first().map(|subject| (subject.clone(), place)));
    }
    for rename in renames {
        let (old, new) = (&rename.subjects[0], &rename.subjects[1]);
        match places.get(new).filter(|_| stem(old).is_some() && stem(old) == stem(new)) {
            Some(&place) if changes[place].class == Class::Shifted => {}
            Some(&place) => changes[place].subjects.push(old.clone()),
            None => changes.push(rename),
        }
    }
    changes
}

/// The old run, with its subjects under their new names.
pub(super) struct Renamed {
    frames: Box<dyn Frames>,
    names: HashMap<String, String>,
    events: Vec<u8>,
}

impl Renamed {
    pub fn new(frames: Box<dyn Frames>, renames: &[Change]) -> Self {
        let pair = |rename: &Change| (rename.subjects[0].clone(), rename.subjects[1].clone());
        Self { frames, names: renames.iter().map(pair).collect(), events: Vec::new() }
    }
}

impl Frames for Renamed {
    fn ticks(&self) -> u64 {
        self.frames.ticks()
    }

    fn advance(&mut self) -> Result<bool> {
        if !self.frames.advance()? {
            return Ok(false);
        }
        self.events.clear();
        for event in self.frames.frame().events() {
            match self.names.get(event.subject()).filter(|_| is_renamable(event.kind)) {
                Some(name) => {
                    codec::write_head(&mut self.events, event.phase(), event.kind, name);
                    self.events.extend_from_slice(event.values);
                }
                None => self.events.extend_from_slice(event.bytes),
            }
        }
        Ok(true)
    }

    fn frame(&self) -> Frame<'_> {
        Frame { tick: self.frames.frame().tick, bytes: &self.events }
    }
}
