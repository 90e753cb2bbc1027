//! The lines of the protocol.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::event::{codec, flatten};
use crate::{Kind, Trace};

pub(super) const VERSION: u32 = 1;

/// What the harness sends. `op` comes first and there are no spaces, so that an engine with no JSON
/// library can match on prefixes.
#[derive(Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(super) enum Request<'a> {
    Hello { protocol: u32 },
    Start { seed: u64, content: Option<&'a str>, settings: &'a BTreeMap<&'a str, String> },
    Input { name: &'a str, values: &'a Json },
    Step { tick: u64, ticks: u64 },
    Flush,
    State,
    Snapshot,
    Restore { data: &'a RawValue },
    Save,
    Load { data: &'a RawValue },
    Candidates,
}

impl Request<'_> {
    pub fn write(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(&mut *out, self).expect("a request is plain JSON");
        out.push(b'\n');
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a request is plain JSON") + "\n"
    }
}

/// An optional part of the protocol.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Ability {
    State,
    Snapshots,
    Saves,
    Candidates,
}

/// Each input's name, with the names of its fields.
pub(super) type Inputs = BTreeMap<String, Vec<String>>;

/// The answer to `hello`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hello {
    #[serde(rename = "protocol")]
    _protocol: u32,
    pub engine: String,
    #[serde(default = "number::<1>")]
    pub revision: u32,
    /// Ticks in a second.
    #[serde(default = "number::<60>")]
    pub rate: u32,
    /// Whether it runs content. One that does not is given none, which it would silently ignore.
    #[serde(default)]
    pub content: bool,
    #[serde(default)]
    pub inputs: Inputs,
    #[serde(default)]
    pub settings: Vec<String>,
    #[serde(default)]
    pub can: Vec<Ability>,
    /// How the names start of the state that a load forgets by design.
    #[serde(default)]
    pub forgets: Vec<String>,
}

fn number<const N: u32>() -> u32 {
    N
}

impl Hello {
    /// Looks at the version first, because another version may have other fields.
    pub fn read(answer: Json) -> Result<Self, String> {
        if let Some(version) = answer.get("protocol").filter(|version| **version != VERSION) {
            return Err(format!(
                "it speaks version {version}, and this tickproof version {VERSION}"
            ));
        }
        let hello: Self = serde_json::from_value(answer).map_err(|why| why.to_string())?;
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
        if hello.engine.is_empty() || !hello.engine.chars().all(is_plain) {
            return Err("an engine's name is made of letters, digits, `-`, `_` and `.`".into());
        }
        Ok(hello)
    }
}

/// The answer to `start`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Started {
    pub triggers: Option<Vec<Listed>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Listed {
    pub subject: String,
    pub label: Option<String>,
    pub line: Option<u32>,
}

/// A string that is borrowed from the line unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// What the engine sends: an event, or the `ok` or `error` that ends an answer.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(super) struct Line<'a> {
    #[serde(default, borrow, deserialize_with = "even_null")]
    ok: Option<&'a RawValue>,
    pub error: Option<String>,
    tick: Option<u64>,
    #[serde(borrow)]
    phase: Option<Text<'a>>,
    kind: Option<Kind>,
    #[serde(borrow)]
    subject: Option<Text<'a>>,
    #[serde(default, borrow)]
    values: Values<'a>,
    #[serde(default)]
    because: Vec<(Kind, String)>,
    note: Option<String>,
}

fn even_null<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

#[derive(Default)]
struct Values<'a>(Vec<(Text<'a>, Json)>);

impl<'de: 'a, 'a> Deserialize<'de> for Values<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Values<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of values")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

fn brief(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    let message = message.strip_suffix(&place).unwrap_or(&message);
    // The message may quote a string of any length.
    let message: String = message.chars().take(200).collect();
    if error.is_data() { message } else { format!("a line is not JSON ({message})") }
}

impl<'a> Line<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let text = str::from_utf8(bytes).map_err(|_| "a line is not UTF-8")?;
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|why| brief(&why))
    }

    fn ok(&self) -> Result<Option<&'a RawValue>, String> {
        if self.ok.is_some() && (self.kind.is_some() || self.subject.is_some()) {
            return Err("an event and its request's `ok` go on separate lines".into());
        }
        Ok(self.ok)
    }

    /// What an `ok` holds, or `None` if this is an event.
    pub fn answer<T: DeserializeOwned>(self) -> Result<Option<T>, String> {
        self.ok()?.map(|ok| serde_json::from_str(ok.get()).map_err(|why| brief(&why))).transpose()
    }

    /// Puts an event in `out`, or gives `false` if this is an `ok`. `phase` is the default.
    pub fn event(mut self, phase: &str, out: &mut Received) -> Result<bool, String> {
        if self.ok()?.is_some() {
            return Ok(false);
        }
        let (Some(kind), Some(subject)) = (self.kind, &self.subject) else {
            return Err("a line needs `ok`, `error`, or both `kind` and `subject`".into());
        };
        if kind == Kind::Input {
            return Err(
                "the harness traces inputs itself, so an engine sends no `input` event".into()
            );
        }
        let phase = self.phase.as_ref().map_or(phase, |phase| &phase.0);
        out.bytes.clear();
        codec::write_head(&mut out.bytes, phase, kind, &subject.0);
        // The order of an object's members means nothing in JSON, and many libraries vary it.
        let values = &mut self.values.0;
        values.sort_by(|(a, _), (b, _)| (a.0 != "value", &a.0).cmp(&(b.0 != "value", &b.0)));
        for (name, value) in self.values.0 {
            write_values(&mut out.bytes, &name.0, value);
        }
        (out.tick, out.because, out.note) = (self.tick, self.because, self.note);
        Ok(true)
    }
}

fn write_values(out: &mut Vec<u8>, name: &str, value: Json) {
    // The common cases, without the allocations of `flatten`.
    if let Some(number) = value.as_i64() {
        return codec::write_value(out, name, &number.into());
    }
    if let Some(text) = value.as_str() {
        return codec::write_value(out, name, &text.into());
    }
    let mut leaves = Vec::new();
    flatten(name.to_owned(), value, &mut leaves);
    leaves.iter().for_each(|(name, value)| codec::write_value(out, name, value));
}

/// An event that has been read, and may have to wait for its tick.
#[derive(Default)]
pub(super) struct Received {
    pub tick: Option<u64>,
    pub bytes: Vec<u8>,
    because: Vec<(Kind, String)>,
    note: Option<String>,
}

impl Received {
    pub fn emit(&mut self, trace: &mut Trace) {
        // A new phase ends the work of the trigger before, which only causes care about.
        if trace.explaining() {
            let phase = codec::events(&self.bytes).next().map_or("", |event| event.phase());
            if phase != trace.current_phase() {
                trace.phase(phase.to_owned());
            }
        }
        let mut emitted = trace.emit_bytes(&self.bytes);
        for (kind, subject) in &self.because {
            emitted = emitted.because(*kind, subject);
        }
        if let Some(note) = self.note.take() {
            emitted.note(|| note);
        }
    }
}
