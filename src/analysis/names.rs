//! The author's names for subjects, and the subjects of the names that an author types.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::engine::catalog::stem;
use crate::event::word::Word;
use crate::text::Plain;
use crate::{Catalog, Error, Event, Kind, Location, Result, Trigger};

/// Looks in one version's catalog, and then in those of older versions.
#[derive(Default)]
pub(crate) struct Names<'a> {
    catalogs: Vec<&'a dyn Catalog>,
    triggers: Vec<Trigger>,
    places: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub fn new(catalogs: impl IntoIterator<Item = &'a dyn Catalog>) -> Self {
        let catalogs: Vec<_> = catalogs.into_iter().collect();
        let triggers: Vec<_> = catalogs.iter().flat_map(|catalog| catalog.triggers()).collect();
        let places = triggers.iter().enumerate().rev();
        let places = places.map(|(place, trigger)| (trigger.subject.clone(), place)).collect();
        Self { catalogs, triggers, places }
    }

    pub fn trigger(&self, subject: &str) -> Option<&Trigger> {
        self.places.get(subject).map(|place| &self.triggers[*place])
    }

    pub fn location(&self, subject: &str) -> Option<Location> {
        self.trigger(subject)?.location.clone()
    }

    /// What the author calls a subject, if that is something else.
    pub fn label(&self, subject: &str) -> Option<String> {
        let label = match self.trigger(subject) {
            Some(trigger) => Some(trigger.label.clone()),
            None => self.catalogs.iter().find_map(|catalog| catalog.label(subject)),
        };
        label.filter(|label| !label.trim().is_empty() && label != subject)
    }

    /// A trigger's label in quotes.
    pub fn quoted(&self, subject: &str) -> String {
        format!("\"{}\"", Plain(self.label(subject).as_deref().unwrap_or(subject)))
    }

    /// The shortest thing to type for a trigger: its label, if nothing else has that.
    pub fn typed(&self, subject: &str) -> String {
        let is_its_own = |label: &String| self.find(label).ok().flatten() == Some(subject);
        let is_typable =
            |label: &String| !label.starts_with('-') && !label.contains(char::is_control);
        self.label(subject).filter(is_typable).filter(is_its_own).unwrap_or_else(|| subject.into())
    }

    /// An event in a few words: `"Reinforce"`, `timer_set(seconds: 30)` or `alarm = true`.
    pub fn brief(&self, event: &Event) -> String {
        let values = |separator: &str| {
            let value = |(name, value): &(String, crate::Value<'_>)| match value.as_text() {
                _ if name != "value" => format!("{}{separator}{value}", Word(name)),
                Some(text) if event.kind == Kind::Input => format!("{text:?}"),
                _ => value.to_string(),
            };
            event.values.iter().map(value).collect::<Vec<_>>().join(", ")
        };
        let subject = Plain(&event.subject);
        let call = match event.values.is_empty() {
            true => subject.to_string(),
            false => format!("{subject}({})", values(": ")),
        };
        match event.kind {
            Kind::Fire => self.quoted(&event.subject),
            Kind::Queue => format!("{} queued", self.quoted(&event.subject)),
            Kind::End if self.trigger(&event.subject).is_some() => {
                format!("the end of {}", self.quoted(&event.subject))
            }
            Kind::End => format!("the end of {call}"),
            Kind::Set => match self.label(&event.subject) {
                Some(label) => format!("{subject} \"{}\" = {}", Plain(&label), values("=")),
                None => format!("{subject} = {}", values("=")),
            },
            Kind::Assume => format!("assumed {call}"),
            Kind::Input | Kind::Effect => call,
        }
    }

    /// The subject of the listed trigger that has this subject or label, in any letter case. The
    /// hash of a `stem#hash` can be left out.
    pub fn find(&self, name: &str) -> Result<Option<&str>> {
        if let Some(trigger) = self.trigger(name) {
            return Ok(Some(&trigger.subject));
        }
        let folded = name.to_lowercase();
        let tests: [&dyn Fn(&Trigger) -> bool; 4] = [
            &|trigger| trigger.label == name,
            &|trigger| trigger.subject.to_lowercase() == folded,
            &|trigger| trigger.label.trim().to_lowercase() == folded,
            &|trigger| stem(&trigger.subject).is_some_and(|stem| stem.to_lowercase() == folded),
        ];
        for test in tests {
            let found = self.triggers.iter().filter(|trigger| test(trigger));
            let found: BTreeSet<_> = found.map(|trigger| trigger.subject.as_str()).collect();
            match Vec::from_iter(found)[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                ref several => {
                    return Err(Error::new(format!(
                        "{} triggers are called `{name}`",
                        several.len()
                    ))
                    .help(format!("name one of {}", several[..several.len().min(8)].join(", "))));
                }
            }
        }
        Ok(None)
    }

    /// The error for a name that is neither listed nor among the subjects that `fired`.
    pub fn unknown<'n>(&'n self, name: &str, fired: impl IntoIterator<Item = &'n str>) -> Error {
        if self.catalogs.iter().any(|catalog| catalog.listing(name).is_some()) {
            return Error::new(format!("`{name}` is only ever called, so it has no events"))
                .help("name a trigger that calls it");
        }
        let listed = self.triggers.iter().flat_map(|trigger| [&*trigger.label, &*trigger.subject]);
        let error = if self.catalogs.is_empty() {
            Error::new(format!("`{name}` never fires, and may not be a trigger at all"))
                .help("to tell, this needs a trigger list: implement `Engine::catalog`")
        } else {
            Error::new(format!("there is no trigger `{name}`"))
        };
        error.suggest(name, listed.chain(fired))
    }
}
