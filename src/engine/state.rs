//! An engine's state by name.

use std::fmt::Display;
use std::io::Write;

use serde::Serialize;

use super::flat::Flat;
use crate::Value;
use crate::event::flatten;

/// Takes an engine's state, to be shown, compared or checked against an expectation.
///
/// ```
/// # use tickproof::State;
/// # fn example(state: &mut State, scores: &[i32]) {
/// state.put("gate.open", &true);
/// for (index, score) in scores.iter().enumerate() {
///     state.put(format_args!("player[{index}].score"), score);
/// }
/// # }
/// ```
pub struct State(Form);

enum Form {
    /// For comparing two states many times over.
    Bytes(Vec<u8>),
    Named(Vec<(String, Value<'static>)>),
}

impl State {
    /// Adds a value. The fields and items of a struct, map or list get names under this one.
    #[inline]
    pub fn put(&mut self, name: impl Display, value: &(impl Serialize + ?Sized)) {
        match &mut self.0 {
            Form::Bytes(bytes) => {
                // Entries can come and go, so the same values may stand under other names.
                let _ = write!(bytes, "{name}\0");
                append(bytes, value);
            }
            Form::Named(values) => flatten(name.to_string(), tree(value), values),
        }
    }

    /// Adds every field of a struct, each under its own name: `state.put_all(self)`.
    #[inline]
    pub fn put_all(&mut self, value: &impl Serialize) {
        match &mut self.0 {
            Form::Bytes(bytes) => append(bytes, value),
            Form::Named(_) => self.put("", value),
        }
    }

    /// Whether this state will only be compared with another, as `check` does on every tick. An
    /// engine whose names are costly to make may then put anything that determines them.
    #[inline]
    pub fn is_comparing(&self) -> bool {
        matches!(self.0, Form::Bytes(_))
    }

    /// The names and values that `list` puts.
    pub(crate) fn named(list: impl FnOnce(&mut Self)) -> Vec<(String, Value<'static>)> {
        let mut state = Self(Form::Named(Vec::new()));
        list(&mut state);
        match state.0 {
            Form::Named(values) => values,
            Form::Bytes(_) => Vec::new(),
        }
    }

    /// Replaces `bytes` with the values that `list` puts. Equal bytes mean equal values.
    pub(crate) fn bytes(bytes: &mut Vec<u8>, list: impl FnOnce(&mut Self)) {
        bytes.clear();
        let mut state = Self(Form::Bytes(std::mem::take(bytes)));
        list(&mut state);
        if let Form::Bytes(filled) = state.0 {
            *bytes = filled;
        }
    }
}

#[inline]
fn append(bytes: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    if value.serialize(Flat(bytes)).is_err() {
        bytes.extend(tree(value).to_string().into_bytes());
    }
}

/// JSON has no maps with tuple keys, so a value that holds one becomes a single RON text.
fn tree(value: &(impl Serialize + ?Sized)) -> serde_json::Value {
    let mut tree = serde_json::to_value(value)
        .unwrap_or_else(|_| ron::to_string(value).unwrap_or_else(|error| error.to_string()).into());
    name_empty_items(&mut tree);
    tree
}

/// Nulls get no name, but a list of empty slots is not an empty list.
fn name_empty_items(tree: &mut serde_json::Value) {
    for item in tree.as_array_mut().into_iter().flatten() {
        match item.is_null() {
            true => *item = "None".into(),
            false => name_empty_items(item),
        }
    }
    tree.as_object_mut()
        .into_iter()
        .flat_map(|fields| fields.values_mut())
        .for_each(name_empty_items);
}
