//! Inputs of any serde type: their one spelling in RON, and the event that traces them.

use std::any::Any;
use std::sync::Arc;

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::engine::erased::Model;
use crate::event::{codec, flatten};
use crate::text::mark_quoted;
use crate::{Error, Kind, Location, Result};

/// The inputs that the harness adds to every engine's.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SlotInput {
    Save(String),
    Load(String),
}

/// An input that is ready to apply. Clones are cheap.
#[derive(Clone)]
pub(crate) struct Input(Arc<Parsed<dyn Any + Send + Sync>>);

struct Parsed<T: ?Sized> {
    text: Arc<str>,
    event: Vec<u8>,
    value: T,
}

/// An input, and the tick before whose step it applies.
#[derive(Clone)]
pub(crate) struct Timed {
    pub tick: u64,
    pub input: Input,
    /// Where it was written, for errors.
    pub location: Option<Location>,
}

impl Timed {
    pub fn new(tick: u64, input: Input) -> Self {
        Self { tick, input, location: None }
    }
}

fn options() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions)
}

/// An input as recordings spell it: RON on one line.
pub(crate) fn spell(input: &impl Serialize) -> Result<String> {
    let style = ron::ser::PrettyConfig::new().depth_limit(0).indentor("").new_line("");
    options().to_string_pretty(input, style).map_err(Error::new)
}

impl Input {
    pub fn new(value: impl Serialize + Any + Send + Sync) -> Result<Self> {
        let text = spell(&value)?;
        let tree = serde_json::to_value(&value).map_err(Error::new)?;
        Ok(Self::from_parts(&text, tree, value))
    }

    /// An input with its spelling, the JSON tree that gives its event, and what the engine takes.
    pub fn from_parts(text: &str, tree: Json, value: impl Any + Send + Sync) -> Self {
        Self(Arc::new(Parsed { event: event(text, tree), text: text.into(), value }))
    }

    /// Reads an input of one type.
    pub fn parse<T>(text: &str) -> Result<Self>
    where
        T: Serialize + DeserializeOwned + Any + Send + Sync,
    {
        let mut ignored = None;
        let read = options().from_str_seed(text, Strict::<T>(&mut ignored, Default::default()));
        match (read, ignored) {
            (Ok(value), None) => Self::new(value),
            (_, Some(field)) => Err(Error::new(format!("this input has no field `{field}`"))),
            (Err(error), None) => Err(explain(text, &error)),
        }
    }

    /// Reads any input that an engine takes, the harness's own included.
    pub fn read(model: &dyn Model, text: &str) -> Result<Self> {
        let parse = |text: &str| Self::parse::<SlotInput>(text).or_else(|_| model.parse(text));
        parse(text).or_else(|error| {
            let fold = |(_, letter, quoted): (usize, char, bool)| {
                if quoted { letter } else { letter.to_ascii_lowercase() }
            };
            let folded: String = mark_quoted(text).map(fold).collect();
            parse(&folded).map_err(|_| match folded.split('(').next().map(str::trim) {
                Some(name @ ("save" | "load")) => Error::new(format!(
                    "`{name}` takes the name of a slot in quotes, as in `{name}(\"a\")`"
                )),
                _ => error,
            })
        })
    }

    /// The one spelling of this input, however it was typed.
    pub fn text(&self) -> &Arc<str> {
        &self.0.text
    }

    /// The canonical bytes of its `input` event.
    pub fn event(&self) -> &[u8] {
        &self.0.event
    }

    pub fn value(&self) -> &dyn Any {
        &self.0.value
    }
}

/// Notes a field that the type does not have. Serde would skip it, and a misspelt optional field
/// would then silently change what the recording means.
struct Strict<'a, T>(&'a mut Option<String>, std::marker::PhantomData<T>);

impl<'de, T: Deserialize<'de>> serde::de::DeserializeSeed<'de> for Strict<'_, T> {
    type Value = T;

    fn deserialize<D: serde::Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        serde_ignored::deserialize(deserializer, |path| {
            let field = path.to_string();
            self.0.get_or_insert(field.trim_start_matches(['?', '.']).to_owned());
        })
    }
}

fn explain(text: &str, error: &ron::error::SpannedError) -> Error {
    let offset = |column: usize| {
        text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(offset, _)| offset)
    };
    let span = offset(error.span.start.col)..offset(error.span.end.col);
    let explained = match &error.code {
        ron::Error::NoSuchEnumVariant { expected, found, .. } => {
            let what = if span.start == 0 { "input" } else { "choice" };
            Error::new(format!("there is no {what} `{found}`"))
                .help(format!("the {what}s are {}", expected.join(", ")))
                .suggest(found, *expected)
        }
        ron::Error::MissingStructField { field, .. } => {
            Error::new(format!("this input needs the field `{field}`"))
        }
        ron::Error::ExpectedIdentifier
            if text[span.start..].trim_start_matches([':', ' ']).starts_with('"') =>
        {
            Error::new("this is one of a few fixed words, so it takes no quotes")
        }
        ron::Error::ExpectedString => {
            Error::new("this is a name or a text, so it needs double quotes")
        }
        other => Error::new(format!("this input cannot be read: {other}"))
            .help("inputs look like `name`, `name(\"text\")` or `name(field: 1)`"),
    };
    explained.excerpt(text, span)
}

/// A variant's name is the subject, and its fields are the values.
fn event(text: &str, tree: Json) -> Vec<u8> {
    let is_variant = text.starts_with(|first: char| first.is_alphabetic() || first == '_');
    let (subject, fields) = match tree {
        Json::String(name) if is_variant => (name, Json::Null),
        Json::Object(variant) if is_variant && variant.len() == 1 => {
            variant.into_iter().next().unwrap_or_default()
        }
        other => ("input".to_owned(), other),
    };
    let mut values = Vec::new();
    flatten(if fields.is_object() { "" } else { "value" }.into(), fields, &mut values);
    let mut bytes = Vec::new();
    codec::write_head(&mut bytes, "input", Kind::Input, &subject);
    for (name, value) in &values {
        codec::write_value(&mut bytes, name, value);
    }
    bytes
}
