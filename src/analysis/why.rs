//! Why a trigger fired, or did not.

use std::collections::BTreeSet;

use serde::Serialize;

use super::names::Names;
use crate::replay::Script;
use crate::trace::{Cause, Miss, Watch};
use crate::{Finding, Kind, Location, Rate, Replay, Result};

/// One event in a chain of causes.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Link {
    pub tick: u64,
    pub kind: Kind,
    pub subject: String,
    /// The event in a few words.
    pub text: String,
    /// The step from the link before to this one, in the author's words.
    pub note: Option<String>,
    pub location: Option<Location>,
    /// Whether a long chain was cut just before this link.
    pub after_gap: bool,
}

impl Link {
    pub fn new(cause: &Cause, names: &Names<'_>) -> Self {
        let event = cause.event();
        let is_trigger = matches!(event.kind, Kind::Fire | Kind::Queue);
        Self {
            tick: event.tick,
            kind: event.kind,
            text: names.brief(&event),
            note: cause.note.clone(),
            location: names.location(&event.subject).filter(|_| is_trigger),
            after_gap: cause.after_gap,
            subject: event.subject,
        }
    }
}

fn chain(cause: &Cause, names: &Names<'_>) -> Vec<Link> {
    cause.chain().into_iter().map(|link| Link::new(link, names)).collect()
}

/// The chain of causes of one event, which is its last link.
pub(crate) fn causes_of(
    script: &Script,
    tick: u64,
    index: usize,
    names: &Names<'_>,
) -> Result<Vec<Link>> {
    let mut replay = script.replay()?;
    replay.run.trace.explain();
    replay.skip_to(tick + 1)?;
    Ok(replay.run.trace.causes().get(index).map(|cause| chain(cause, names)).unwrap_or_default())
}

/// The trigger's nearest miss from the replay's next tick until another.
fn watch_until(
    replay: &mut Replay,
    subject: &str,
    until: u64,
    around: u64,
) -> Result<Option<Miss>> {
    replay.run.trace.watch(Watch { triggers: [subject.to_owned()].into_iter().collect(), around });
    replay.skip_to(until)?;
    Ok(replay.run.trace.take_misses().remove(subject))
}

/// Why a trigger did not fire on one tick, if the engine can say.
pub(crate) fn miss_on(script: &Script, subject: &str, tick: u64) -> Result<Option<Miss>> {
    let mut replay = script.replay()?;
    replay.skip_to(tick)?;
    watch_until(&mut replay, subject, tick + 1, tick)
}

#[derive(Debug, Serialize)]
pub(crate) struct Answer {
    pub subject: String,
    pub label: String,
    pub location: Option<Location>,
    /// Whether it fired: on the tick asked about or, if none was, at all.
    pub fired: bool,
    /// How many times it fired in the whole run.
    pub firings: u64,
    /// The firing nearest to the tick asked about, or else the first.
    pub tick: Option<u64>,
    /// The causes of that firing, earliest first, ending with the firing.
    pub because: Vec<Link>,
    /// If it did not fire: why not on the tick asked about, and the run's nearest miss.
    pub misses: Vec<Miss>,
    /// If it did not fire: the tick on which the game ended, unless that is after the one asked about.
    pub ended: Option<u64>,
    /// If it did not fire: what `lint` has against it.
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub rate: Rate,
}

/// Explains a trigger, given by subject or label, on one tick or over the whole run.
pub(crate) fn why(script: &Script, name: &str, asked: Option<u64>) -> Result<Answer> {
    let start = script.start()?;
    let catalog = start.machine.catalog();
    let names = Names::new(catalog);
    let listed = names.find(name)?;
    let subject = listed.unwrap_or(name);
    let around = asked.unwrap_or(0);

    let mut replay = script.replay()?;
    if let Some(tick) = asked.filter(|tick| *tick >= replay.ticks()) {
        let ticks = replay.ticks();
        return Err(crate::Error::new(format!(
            "tick {tick} is past the end of the run, which has {ticks}"
        )));
    }
    let (mut firings, mut nearest) = (0, None::<(u64, usize)>);
    let (mut others, mut ended) = (BTreeSet::new(), None);
    while let Some(frame) = replay.next_frame()? {
        let tick = frame.tick;
        for (index, event) in
            frame.events().enumerate().filter(|(_, event)| event.kind == Kind::Fire)
        {
            if event.subject == subject.as_bytes() {
                firings += 1;
                if nearest
                    .is_none_or(|(best, _)| frame.tick.abs_diff(around) < best.abs_diff(around))
                {
                    nearest = Some((frame.tick, index));
                }
            } else if listed.is_none() && !others.contains(event.subject()) {
                others.insert(event.subject().to_owned());
            }
        }
        if asked.is_none_or(|asked| tick <= asked) {
            ended = ended.or(Some(tick)).filter(|_| replay.run.machine.ended());
        }
    }
    if listed.is_none() && firings == 0 {
        return Err(names.unknown(name, others.iter().map(String::as_str)));
    }

    let tick = nearest.map(|(tick, _)| tick);
    let fired = tick.is_some() && asked.is_none_or(|asked| tick == Some(asked));
    let because =
        nearest.map(|(tick, index)| causes_of(script, tick, index, &names)).transpose()?;
    let (mut misses, mut findings) = (Vec::new(), Vec::new());
    if !fired {
        misses.extend(asked.map(|tick| miss_on(script, subject, tick)).transpose()?.flatten());
    }
    if firings == 0 {
        let nearest = watch_until(&mut script.replay()?, subject, u64::MAX, around)?;
        let is_nearer = |miss: &Miss| misses.iter().all(|asked| miss.closeness > asked.closeness);
        misses.extend(nearest.filter(is_nearer));
        findings = catalog.and_then(|catalog| catalog.lint()).unwrap_or_default();
        findings.retain(|finding| finding.subject == subject);
        // The other findings may be about anything, so they are a last resort.
        if !misses.is_empty() || findings.iter().any(|finding| finding.dead) {
            findings.retain(|finding| finding.dead);
        }
    }
    Ok(Answer {
        subject: subject.to_owned(),
        label: names.label(subject).unwrap_or_else(|| subject.to_owned()),
        location: names.location(subject),
        fired,
        firings,
        tick,
        because: because.unwrap_or_default(),
        misses,
        ended: ended.filter(|_| !fired),
        findings,
        rate: start.machine.rate(),
    })
}
