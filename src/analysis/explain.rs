//! Compares two versions, and adds what no golden stores: labels, places and causes.

use std::path::PathBuf;

use serde::Serialize;

use super::describe;
use super::names::Names;
use super::why::{self, Link};
use crate::diff::{self, Change, Class, Frames, Rejoin, Rosters};
use crate::replay::{Run, Script};
use crate::trace::Miss;
use crate::{Kind, Location, Rate, Result, golden};

/// One side of a comparison.
#[derive(Clone)]
pub(crate) enum Version {
    /// A `.trace` file.
    Stored(PathBuf),
    Live(Script),
}

impl Version {
    /// The version's busy ticks, from its start.
    pub fn open(&self) -> Result<Box<dyn Frames>> {
        Ok(match self {
            Self::Stored(path) => golden::frames(path)?,
            Self::Live(script) => Box::new(script.replay()?),
        })
    }

    pub fn start(&self) -> Result<Option<Run>> {
        match self {
            Self::Stored(_) => Ok(None),
            Self::Live(script) => script.start().map(Some),
        }
    }
}

/// A change, ready to show.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Explained {
    #[serde(flatten)]
    pub change: Change,
    pub message: String,
    /// The game time of its tick, if an engine was at hand to say.
    pub time: Option<String>,
    /// What the author calls each subject.
    pub labels: Vec<String>,
    pub location: Option<Location>,
    /// For the first change: the chain of causes of its event in the new run, earliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub because: Vec<Link>,
    /// For the first change: why its trigger did not fire on the tick that it used to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub miss: Option<Miss>,
    /// The trigger to ask `why` about, as it should be typed.
    #[serde(skip)]
    pub ask: Option<String>,
}

/// How two versions differ.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    /// The earliest first; empty if they are the same.
    pub changes: Vec<Explained>,
    pub rejoin: Rejoin,
}

pub(crate) fn difference(old: &Version, new: &Version) -> Result<Difference> {
    let runs = [new.start()?, old.start()?];
    let catalogs = runs.each_ref().map(|run| run.as_ref().and_then(|run| run.machine.catalog()));
    let [new_roster, old_roster] = catalogs.map(|catalog| {
        Some(catalog?.triggers().into_iter().map(|trigger| trigger.subject).collect())
    });
    let rosters = Rosters { old: old_roster, new: new_roster };
    let comparison = diff::compare(&|| old.open(), &|| new.open(), &rosters)?;

    let names = Names::new(catalogs.into_iter().flatten());
    let rate = runs.iter().flatten().next().map(|run| run.machine.rate());
    let mut changes: Vec<_> =
        comparison.changes.into_iter().map(|change| label(change, &names, rate)).collect();
    if let (Some(first), Version::Live(script)) = (changes.first_mut(), new) {
        add_causes(first, script, &names)?;
    }
    Ok(Difference { changes, rejoin: comparison.rejoin })
}

fn label(change: Change, names: &Names<'_>, rate: Option<Rate>) -> Explained {
    let label = |subject: &String| names.label(subject).unwrap_or_else(|| subject.clone());
    Explained {
        message: describe::sentence(&change, names),
        time: rate.map(|rate| rate.clock(change.tick)),
        labels: change.subjects.iter().map(label).collect(),
        location: change.event().and_then(|event| names.location(&event.subject)),
        because: Vec::new(),
        miss: None,
        ask: None,
        change,
    }
}

fn add_causes(explained: &mut Explained, script: &Script, names: &Names<'_>) -> Result<()> {
    let change = &explained.change;
    if change.class == Class::Renamed {
        return Ok(());
    }
    if let Some(new) = &change.new {
        explained.because = why::causes_of(script, new.tick, new.index as usize, names)?;
    }
    // The trigger that lost its place is the one that people ask about.
    let lost = change.old.as_ref().filter(|old| old.events[0].kind == Kind::Fire);
    if let Some(old) = lost.filter(|old| change.new.as_ref().is_none_or(|new| new.tick > old.tick))
    {
        explained.miss = why::miss_on(script, &old.events[0].subject, old.tick)?;
    }
    let fired = explained.because.iter().rev().find(|link| link.kind == Kind::Fire);
    let asked = lost.map(|old| &old.events[0].subject).or(fired.map(|link| &link.subject));
    let exists = |subject: &&String| change.new.is_some() || names.trigger(subject).is_some();
    explained.ask = asked.filter(exists).map(|subject| names.typed(subject));
    explained.location = explained.location.take().or_else(|| fired?.location.clone());
    Ok(())
}
