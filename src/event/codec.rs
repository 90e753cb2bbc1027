//! The canonical bytes of a tick's events, which are what gets hashed.
//!
//! They are a run of postcard tuples: `(kind, phase, subject)` opens an event, and each
//! `(type, name, value)` after it adds a value. The leading codes belong to the golden format and
//! never change. There are no counts, so an event is written in one pass as the engine gives it.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize, Serializer as _};

use super::value::float_bits;
use super::{Event, Kind, Value};

const INT: u8 = 16;
const BOOL: u8 = 17;
const FLOAT: u8 = 18;
const TEXT: u8 = 19;

struct Append<'a>(&'a mut Vec<u8>);

impl Flavor for Append<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        // Most calls bring a short varint, which is not worth a call to `memcpy`.
        match *bytes {
            [only] => self.0.push(only),
            [low, high] => self.0.extend_from_slice(&[low, high]),
            [low, middle, high] => self.0.extend_from_slice(&[low, middle, high]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    #[inline(always)]
    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Appends the postcard bytes of numbers, strings and tuples of them.
#[inline(always)]
pub(crate) fn append(out: &mut Vec<u8>, value: &impl Serialize) {
    postcard::serialize_with_flavor(value, Append(out))
        .expect("postcard takes numbers and strings");
}

/// Appends the fields of a tuple. Calling postcard field by field lets it be inlined into the
/// engine, where names are mostly constants; through `Serialize` it takes twice as long.
macro_rules! write_fields {
    ($out:expr, $($method:ident($value:expr)),+) => {{
        let mut serializer = postcard::Serializer { output: Append($out) };
        $(serializer.$method($value).expect("a vector takes any bytes");)+
    }};
}

#[inline(always)]
pub(crate) fn write_head(out: &mut Vec<u8>, phase: &str, kind: Kind, subject: &str) {
    write_fields!(out, serialize_u8(kind as u8), serialize_str(phase), serialize_str(subject));
}

#[inline(always)]
pub(crate) fn write_value(out: &mut Vec<u8>, name: &str, value: &Value<'_>) {
    let code = match value {
        Value::Int(_) => INT,
        Value::Bool(_) => BOOL,
        Value::Float(_) => FLOAT,
        Value::Text(_) => TEXT,
    };
    write_fields!(out, serialize_u8(code), serialize_str(name));
    match value {
        // Both widths give the same varint; the narrow one is quicker.
        Value::Int(number) => match i64::try_from(*number) {
            Ok(narrow) => write_fields!(out, serialize_i64(narrow)),
            Err(_) => append(out, number),
        },
        Value::Bool(truth) => write_fields!(out, serialize_bool(*truth)),
        Value::Float(number) => append(out, &float_bits(*number).to_le_bytes()),
        Value::Text(text) => write_fields!(out, serialize_str(text)),
    }
}

/// Appends a tick's number and its events, as the digest takes them.
#[inline(always)]
pub(crate) fn write_frame(out: &mut Vec<u8>, frame: Frame<'_>) {
    write_fields!(out, serialize_u64(frame.tick), serialize_bytes(frame.bytes));
}

#[inline(always)]
fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> T {
    let (value, rest) = postcard::take_from_bytes(bytes).expect("only this module writes events");
    *bytes = rest;
    value
}

/// The events of one tick that had any.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub tick: u64,
    pub bytes: &'a [u8],
}

impl<'a> Frame<'a> {
    pub fn events(self) -> impl Iterator<Item = EventRef<'a>> {
        events(self.bytes)
    }

    pub fn to_events(self) -> impl Iterator<Item = Event> {
        self.events().map(move |event| event.to_event(self.tick))
    }
}

/// One event, read in place. Names stay bytes until they are wanted as text.
#[derive(Clone, Copy)]
pub(crate) struct EventRef<'a> {
    pub kind: Kind,
    pub phase: &'a [u8],
    pub subject: &'a [u8],
    /// The bytes of the values alone.
    pub values: &'a [u8],
    /// The bytes of the whole event.
    pub bytes: &'a [u8],
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("names are written from strings")
}

impl<'a> EventRef<'a> {
    pub fn phase(&self) -> &'a str {
        text(self.phase)
    }

    pub fn subject(&self) -> &'a str {
        text(self.subject)
    }

    pub fn values(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let mut rest = self.values;
        std::iter::from_fn(move || {
            let (code, name): (u8, &str) = (!rest.is_empty()).then(|| take(&mut rest))?;
            let value = match code {
                INT => Value::Int(take(&mut rest)),
                BOOL => Value::Bool(take(&mut rest)),
                FLOAT => Value::Float(take(&mut rest)),
                _ => take::<&str>(&mut rest).into(),
            };
            Some((name, value))
        })
    }

    pub fn to_event(self, tick: u64) -> Event {
        Event {
            tick,
            phase: self.phase().to_owned(),
            kind: self.kind,
            subject: self.subject().to_owned(),
            values: self.values().map(|(name, value)| (name.into(), value.into_owned())).collect(),
        }
    }
}

/// Reads the events that [`write_head`] and [`write_value`] wrote.
#[inline]
pub(crate) fn events(mut rest: &[u8]) -> impl Iterator<Item = EventRef<'_>> {
    std::iter::from_fn(move || {
        let start = rest;
        let (code, phase, subject): (u8, _, _) = (!rest.is_empty()).then(|| take(&mut rest))?;
        let values = rest;
        while let Some(&code @ INT..) = rest.first() {
            take::<(u8, &[u8])>(&mut rest);
            let length = match code {
                TEXT => take(&mut rest),
                FLOAT => 8,
                // A bool, or a varint, whose last byte has its top bit clear.
                _ => rest.iter().take_while(|byte| **byte >= 0x80).count() + 1,
            };
            rest = &rest[length..];
        }
        Some(EventRef {
            kind: Kind::ALL[usize::from(code) - 1],
            phase,
            subject,
            values: &values[..values.len() - rest.len()],
            bytes: &start[..start.len() - rest.len()],
        })
    })
}
