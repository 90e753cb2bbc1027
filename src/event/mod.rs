//! The event model that all engines share, and its canonical bytes.

pub(crate) mod codec;
mod value;
pub(crate) mod word;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use value::Value;
pub(crate) use value::flatten;

/// What sort of thing happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A recorded input was applied. The harness emits these.
    Input = 1,
    /// A trigger was triggered, to run later.
    Queue = 2,
    /// A trigger starts to run.
    Fire = 3,
    /// Named state changed.
    Set = 4,
    /// Something was done to the world outside the model.
    Effect = 5,
    /// The logic read something that is not modelled, and got a recorded answer or a default.
    Assume = 6,
    /// A triggered script, a round or the game finished.
    End = 7,
}

impl Kind {
    pub(crate) const ALL: [Self; 7] =
        [Self::Input, Self::Queue, Self::Fire, Self::Set, Self::Effect, Self::Assume, Self::End];

    /// The kind as traces spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Queue => "queue",
            Self::Fire => "fire",
            Self::Set => "set",
            Self::Effect => "effect",
            Self::Assume => "assume",
            Self::End => "end",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One thing that happened in a run. It displays as `kind subject name=value…`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    /// The recording's tick, counted from 0.
    pub tick: u64,
    /// The part of the tick, as the engine names it.
    pub phase: String,
    /// What sort of thing happened.
    pub kind: Kind,
    /// The stable name of the trigger, variable or effect.
    pub subject: String,
    /// The details, in the order in which the engine gave them.
    #[serde(serialize_with = "as_map")]
    pub values: Vec<(String, Value<'static>)>,
}

impl Event {
    /// The value of that name. A `set` event's new value is named `value`.
    pub fn value(&self, name: &str) -> Option<&Value<'static>> {
        self.values.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, word::Word(&self.subject))?;
        self.values.iter().try_for_each(|(name, value)| write!(f, " {}={value}", word::Word(name)))
    }
}

/// Serialises pairs as a map, in their own order.
pub(crate) fn as_map<S: serde::Serializer>(
    pairs: &[(impl Serialize, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
