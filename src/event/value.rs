//! The values that events and named state hold.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use serde_json::Value as Json;

/// A value in an event. Integers of every width hash alike, so a wider field changes no golden.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    /// A whole number.
    Int(i128),
    /// True or false.
    Bool(bool),
    /// A floating-point number, hashed by its bits. All NaNs count as one value.
    Float(f64),
    /// Text.
    Text(Cow<'a, str>),
}

impl Value<'_> {
    /// The number, if this is a whole one that fits.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => (*number).try_into().ok(),
            _ => None,
        }
    }

    /// The text, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Int(number) => Value::Int(number),
            Self::Bool(truth) => Value::Bool(truth),
            Self::Float(number) => Value::Float(number),
            Self::Text(text) => Value::Text(text.into_owned().into()),
        }
    }
}

/// The bits that stand for a float. Platforms differ in which NaN an operation gives.
pub(super) fn float_bits(number: f64) -> u64 {
    if number.is_nan() { 0x7ff8 << 48 } else { number.to_bits() }
}

/// Values are equal when they hash alike.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => float_bits(*a) == float_bits(*b),
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value<'_> {}

/// As a golden spells it: text is quoted where it could be taken for something else.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        super::word::write_value(&mut text, self);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Value<'_> {
            #[inline]
            fn from(number: $integer) -> Self {
                Self::Int(number as i128)
            }
        }
    )*};
}
from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

impl From<bool> for Value<'_> {
    #[inline]
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<f64> for Value<'_> {
    #[inline]
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<f32> for Value<'_> {
    #[inline]
    fn from(number: f32) -> Self {
        Self::Float(number.into())
    }
}

impl<'a> From<&'a str> for Value<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a String> for Value<'a> {
    #[inline]
    fn from(text: &'a String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<Cow<'a, str>> for Value<'a> {
    #[inline]
    fn from(text: Cow<'a, str>) -> Self {
        Self::Text(text)
    }
}

impl From<String> for Value<'_> {
    #[inline]
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a Value<'_>> for Value<'a> {
    fn from(value: &'a Value<'_>) -> Self {
        match value {
            Value::Text(text) => Self::Text(Cow::Borrowed(text)),
            other => other.clone(),
        }
    }
}

/// Lists the leaves of a JSON tree under names such as `player[0].score`.
///
/// Fields are sorted and nulls are left out, so reordering a struct or adding an optional field
/// to it changes nothing.
pub(crate) fn flatten(name: String, tree: Json, out: &mut Vec<(String, Value<'static>)>) {
    match tree {
        Json::Null => {}
        Json::Bool(truth) => out.push((name, truth.into())),
        Json::String(text) => out.push((name, text.into())),
        Json::Number(number) => {
            let float = || Value::Float(number.as_f64().unwrap_or(f64::NAN));
            out.push((name, number.as_i128().map_or_else(float, Value::Int)));
        }
        Json::Array(items) => {
            for (index, item) in items.into_iter().enumerate() {
                flatten(format!("{name}[{index}]"), item, out);
            }
        }
        Json::Object(mut fields) => {
            fields.sort_keys();
            for (key, field) in fields {
                flatten(if name.is_empty() { key } else { format!("{name}.{key}") }, field, out);
            }
        }
    }
}
