//! What an author expects of a run, written in the recording so that no golden can erase it.

use std::fmt;

use crate::event::word::{Word, take_value, take_word};
use crate::{Error, Result, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expectation {
    /// A trigger's subject or label, or a variable's name.
    pub name: String,
    pub claim: Claim,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// Fires exactly so many times or else at least once, on or before a tick or else in all.
    Fires {
        times: Option<u64>,
        by: Option<u64>,
    },
    /// Fires, and does so before the other trigger's first firing, if that has one.
    FiresBefore(String),
    EndsAt(Value<'static>),
}

const FORMS: &str = "write `NAME fires`, `NAME fires by TICK`, `NAME fires N times`, \
    `NAME never fires`, `NAME fires before NAME` or `NAME ends at VALUE`, \
    with quotes around a name that has spaces";

impl Expectation {
    pub fn parse(text: &str, line: Option<u32>) -> Result<Self> {
        let mut rest = text;
        let read = take_word(&mut rest).zip(claim(rest));
        let (name, claim) = read.ok_or_else(|| {
            Error::new(format!("the expectation `{}` cannot be read", text.trim())).help(FORMS)
        })?;
        Ok(Self { name: name.into_owned(), claim, line })
    }
}

/// Takes a keyword, in any letter case, from the front of `text`.
fn keyword(text: &mut &str, wanted: &str) -> bool {
    let mut rest = *text;
    let found = take_word(&mut rest).is_some_and(|word| word.eq_ignore_ascii_case(wanted));
    if found {
        *text = rest;
    }
    found
}

fn claim(mut rest: &str) -> Option<Claim> {
    let text = &mut rest;
    let claim = if keyword(text, "ends") {
        keyword(text, "at").then_some(())?;
        Claim::EndsAt(take_value(text)?.into_owned())
    } else {
        let never = keyword(text, "never");
        keyword(text, "fires").then_some(())?;
        if !never && keyword(text, "before") {
            Claim::FiresBefore(take_word(text)?.into_owned())
        } else {
            let times = if never { Some(0) } else { times(text) };
            let mut by = None;
            if keyword(text, "by") {
                keyword(text, "tick");
                by = Some(take_word(text)?.parse().ok()?);
            }
            Claim::Fires { times, by }
        }
    };
    text.trim().is_empty().then_some(claim)
}

fn times(text: &mut &str) -> Option<u64> {
    if keyword(text, "once") {
        return Some(1);
    }
    let mut rest = *text;
    let times = take_word(&mut rest)?.parse().ok()?;
    (keyword(&mut rest, "times") || keyword(&mut rest, "time")).then(|| {
        *text = rest;
        times
    })
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", Word(&self.name))?;
        match &self.claim {
            Claim::FiresBefore(other) => write!(f, "fires before {}", Word(other)),
            Claim::EndsAt(value) => write!(f, "ends at {value}"),
            Claim::Fires { times, by } => {
                match times {
                    None => write!(f, "fires"),
                    Some(0) => write!(f, "never fires"),
                    Some(1) => write!(f, "fires once"),
                    Some(times) => write!(f, "fires {times} times"),
                }?;
                by.map_or(Ok(()), |tick| write!(f, " by {tick}"))
            }
        }
    }
}
