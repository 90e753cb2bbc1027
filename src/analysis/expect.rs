//! Checks a recording's expectations against its run.

use foldhash::HashMap;
use serde::Serialize;

use super::names::Names;
use crate::event::codec::Frame;
use crate::recording::{Claim, Expectation};
use crate::replay::Run;
use crate::text::counted;
use crate::{Error, Kind, Location, Recording, Result, Value};

/// An expectation that the run did not meet.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Unmet {
    /// Its place among the recording's expectations.
    #[serde(skip)]
    pub index: usize,
    pub expected: String,
    pub actual: String,
    pub location: Option<Location>,
    /// The trigger to ask `why` about, as it was typed.
    #[serde(skip)]
    pub ask: Option<String>,
}

#[derive(Default)]
struct Firings {
    /// The tick and the place in it.
    first: Option<(u64, usize)>,
    count: u64,
    /// How many there were up to each tick that an expectation names.
    count_by: Vec<(u64, u64)>,
}

/// Watches a run's ticks go by, and then judges it.
pub(crate) struct Expectations<'a> {
    recording: &'a Recording,
    /// The subject of each name in an expectation, if the engine lists it.
    listed: HashMap<&'a str, String>,
    firings: HashMap<Vec<u8>, Firings>,
    /// The latest value of each variable, for engines that do not list their state.
    variables: HashMap<Vec<u8>, Value<'static>>,
    wants_variables: bool,
}

fn trigger_names(expectation: &Expectation) -> Vec<&str> {
    match &expectation.claim {
        Claim::Fires { .. } => vec![&expectation.name],
        Claim::FiresBefore(other) => vec![&expectation.name, other],
        Claim::EndsAt(_) => Vec::new(),
    }
}

impl<'a> Expectations<'a> {
    /// `run` has not begun.
    pub fn new(recording: &'a Recording, run: &Run) -> Result<Self> {
        let (listed, firings, variables) = Default::default();
        let mut this = Self { recording, listed, firings, variables, wants_variables: false };
        let names =
            Names::new(run.machine.catalog().filter(|_| !recording.expectations.is_empty()));
        for expectation in &recording.expectations {
            this.wants_variables |= matches!(expectation.claim, Claim::EndsAt(_));
            for name in trigger_names(expectation) {
                let found = names
                    .find(name)
                    .map_err(|error| recording.locate_line(error, expectation.line))?;
                this.listed.extend(found.map(|subject| (name, subject.to_owned())));
                let firings = this.firings.entry(found.unwrap_or(name).into()).or_default();
                if let Claim::Fires { by: Some(tick), .. } = expectation.claim {
                    firings.count_by.push((tick, 0));
                }
            }
        }
        Ok(this)
    }

    #[inline]
    pub fn frame(&mut self, frame: Frame<'_>) {
        if !self.recording.expectations.is_empty() {
            self.watch(frame);
        }
    }

    fn watch(&mut self, frame: Frame<'_>) {
        for (index, event) in frame.events().enumerate() {
            if event.kind == Kind::Fire {
                if !self.firings.contains_key(event.subject) {
                    self.firings.insert(event.subject.into(), Firings::default());
                }
                let Some(firings) = self.firings.get_mut(event.subject) else { continue };
                firings.first.get_or_insert((frame.tick, index));
                firings.count += 1;
                for (by, count) in &mut firings.count_by {
                    *count += u64::from(frame.tick <= *by);
                }
            } else if event.kind == Kind::Set && self.wants_variables {
                let value = event.values().find(|(name, _)| *name == "value");
                self.variables
                    .extend(value.map(|(_, value)| (event.subject.into(), value.into_owned())));
            }
        }
    }

    /// The expectations that were not met. `run` has ended. An unknown name is an error.
    pub fn finish(&self, run: &Run) -> Result<Vec<Unmet>> {
        let mut unmet = Vec::new();
        for (index, expectation) in self.recording.expectations.iter().enumerate() {
            let line = expectation.line;
            let actual = self
                .judge(expectation, run)
                .map_err(|error| self.recording.locate_line(error, line))?;
            unmet.extend(actual.map(|actual| {
                Unmet {
                    index,
                    expected: expectation.to_string(),
                    actual,
                    location: (self.recording.file.as_deref())
                        .map(|file| Location { line, ..Location::file(file) }),
                    ask: trigger_names(expectation).first().map(|name| (*name).to_owned()),
                }
            }));
        }
        Ok(unmet)
    }

    /// What happened instead, if the expectation was not met.
    fn judge(&self, expectation: &Expectation, run: &Run) -> Result<Option<String>> {
        let name = &expectation.name;
        Ok(match &expectation.claim {
            Claim::EndsAt(expected) => {
                let actual = self.variable(name, run)?;
                (!is_same(&actual, expected)).then(|| format!("it ends at {actual}"))
            }
            Claim::FiresBefore(other) => {
                match (self.firings(name, run)?.first, self.firings(other, run)?.first) {
                    (None, _) => Some("it never fires".to_owned()),
                    (Some(own), Some(other)) if other <= own => Some(match other.0 == own.0 {
                        true => format!("it fires after it, on tick {}", own.0),
                        false => {
                            format!("it fires on tick {}, and the other on tick {}", own.0, other.0)
                        }
                    }),
                    _ => None,
                }
            }
            Claim::Fires { times, by } => {
                let firings = self.firings(name, run)?;
                let by_then = firings.count_by.iter().find(|(tick, _)| Some(*tick) == *by);
                let count = by_then.map_or(firings.count, |(_, count)| *count);
                let is_met = times.map_or(count > 0, |times| count == times);
                (!is_met).then(|| match (firings.first, count) {
                    (None, _) => "it never fires".to_owned(),
                    (Some((tick, _)), 0) => format!("it first fires on tick {tick}"),
                    (Some((tick, _)), _) => {
                        format!("it fires {}, first on tick {tick}", counted(count, "time"))
                    }
                })
            }
        })
    }

    fn firings(&self, name: &str, run: &Run) -> Result<&Firings> {
        let listed = self.listed.get(name);
        let firings = &self.firings[listed.map_or(name, String::as_str).as_bytes()];
        if listed.is_some() || firings.count > 0 {
            return Ok(firings);
        }
        let fired = self.firings.iter().filter(|(_, firings)| firings.count > 0);
        let mut fired: Vec<_> = fired.flat_map(|(subject, _)| str::from_utf8(subject)).collect();
        fired.sort_unstable();
        Err(Names::new(run.machine.catalog()).unknown(name, fired))
    }

    fn variable(&self, name: &str, run: &Run) -> Result<Value<'static>> {
        let mut set: Vec<_> = (self.variables.iter())
            .map(|(subject, value)| (String::from_utf8_lossy(subject).into_owned(), value.clone()))
            .collect();
        set.sort_by(|a, b| a.0.cmp(&b.0));
        let known = [run.state(), set].concat();
        run.machine.fault()?;
        let label = |subject: &str| run.machine.catalog()?.label(subject);
        let is_alike = |other: &str| other.to_lowercase() == name.to_lowercase();
        let found = (known.iter().find(|(subject, _)| subject == name))
            .or_else(|| known.iter().find(|(subject, _)| is_alike(subject)))
            .or_else(|| {
                known
                    .iter()
                    .find(|(subject, _)| label(subject).is_some_and(|label| is_alike(&label)))
            });
        found.map(|(_, value)| value.clone()).ok_or_else(|| {
            let names = known
                .iter()
                .flat_map(|(subject, _)| label(subject).into_iter().chain([subject.clone()]));
            Error::new(format!("there is no variable `{name}`")).suggest(name, names)
        })
    }
}

/// An author may write 1 for true, and 2 for 2.0.
fn is_same(actual: &Value<'_>, expected: &Value<'_>) -> bool {
    match (actual, expected) {
        (Value::Bool(truth), Value::Int(number)) | (Value::Int(number), Value::Bool(truth)) => {
            *number == i128::from(*truth)
        }
        (Value::Float(float), Value::Int(number)) => *float == *number as f64,
        (Value::Text(text), Value::Int(_) | Value::Bool(_) | Value::Float(_)) => {
            *text == expected.to_string()
        }
        _ => actual == expected,
    }
}
