//! Turning an input's RON into JSON, with no Rust type to go by.
//!
//! `ron::Value` drops the names of variants, which are the point here, so this reads the outline
//! itself and leaves literals to `ron`. The result is what serde gives for the same Rust enum.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::wire::{Inputs, Request};
use crate::input::{Input, spell};
use crate::text::mark_quoted;
use crate::{Error, Result};

const DEPTH_MAX: usize = 32;

/// The `input` request that applies an input.
pub(super) struct Encoded(pub Arc<str>);

pub(super) fn parse(text: &str, known: &Inputs) -> Result<Input> {
    let text = &*with_known_name(text, known);
    let mut reader = Reader { text, rest: text };
    let (spelling, tree) = reader.value(0)?;
    if !reader.rest.trim().is_empty() {
        return Err(reader.expected("nothing more"));
    }
    let name = Reader { text, rest: &spelling }
        .name()
        .ok_or_else(|| Reader { text, rest: text }.expected("the name of an input"))?;
    let fields = known.get(name).ok_or_else(|| {
        let names: Vec<_> = known.keys().map(String::as_str).collect();
        let help = match names.len() {
            0 => "this engine lists no inputs".to_owned(),
            _ => format!("the inputs are {}", names.join(", ")),
        };
        Error::new(format!("there is no input `{name}`")).help(help).suggest(name, names)
    })?;
    let values = match tree.get(name) {
        None => json!({}),
        Some(object @ Json::Object(_)) => object.clone(),
        Some(other) => json!({ "value": other }),
    };
    let mut given = values.as_object().into_iter().flat_map(|values| values.keys());
    if let Some(field) = given.find(|field| !fields.contains(field)) {
        let help = match fields.len() {
            0 => format!("write it as `{name}`"),
            _ => format!("its fields are {}", fields.join(", ")),
        };
        let error = Error::new(format!("this input has no field `{field}`"));
        return Err(error.help(help).suggest(field, fields));
    }
    let line = Request::Input { name, values: &values }.line();
    Ok(Input::from_parts(&spelling, tree, Encoded(line.into())))
}

/// The input with its name in the engine's own letter case.
fn with_known_name(text: &str, known: &Inputs) -> String {
    let mut reader = Reader { text, rest: text };
    let typed = reader.name().filter(|typed| !known.contains_key(*typed));
    match typed.and_then(|typed| known.keys().find(|name| name.eq_ignore_ascii_case(typed))) {
        Some(name) => format!("{name}{}", reader.rest),
        None => text.into(),
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

/// A value's one spelling, and its JSON.
type Read = (String, Json);

impl<'a> Reader<'a> {
    fn expected(&self, what: &str) -> Error {
        let at = self.text.len() - self.rest.trim_start().len();
        Error::new(format!("this input cannot be read: expected {what}"))
            .excerpt(self.text, at..at + 1)
            .help("inputs look like `name`, `name(\"text\")` or `name(field: 1)`")
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        rest.starts_with(|first: char| first.is_alphabetic() || first == '_').then(|| {
            self.rest = &rest[end..];
            &rest[..end]
        })
    }

    fn value(&mut self, depth: usize) -> Result<Read> {
        if depth > DEPTH_MAX {
            return Err(self.expected(&format!("at most {DEPTH_MAX} levels of nesting")));
        }
        if self.eat('[') {
            let (spelling, items) = self.items(']', depth)?;
            return Ok((format!("[{spelling}]"), items));
        }
        let name = self.name();
        if !self.eat('(') {
            return match name {
                Some(truth @ ("true" | "false")) => Ok((truth.into(), (truth == "true").into())),
                Some("None") => Ok(("None".into(), Json::Null)),
                Some(name) => Ok((name.into(), name.into())),
                None => self.literal(),
            };
        }
        let (spelling, mut inner) = self.items(')', depth)?;
        let Some(name) = name else { return Ok((format!("({spelling})"), inner)) };
        match inner.as_array_mut().map(Vec::as_mut_slice) {
            Some([]) => return Ok((name.into(), name.into())),
            Some([only]) => inner = only.take(),
            _ => {}
        }
        Ok((format!("{name}({spelling})"), json!({ name: inner })))
    }

    /// Reads up to a closing bracket: an object if the items have names, else an array.
    fn items(&mut self, close: char, depth: usize) -> Result<Read> {
        let (mut spellings, mut items, mut fields) =
            (Vec::new(), Vec::new(), serde_json::Map::new());
        while !self.eat(close) {
            let before = self.rest;
            let field = self.name().filter(|_| close == ')' && self.eat(':'));
            let is_wrong = match field {
                Some(field) => !items.is_empty() || fields.contains_key(field),
                None => !fields.is_empty(),
            };
            if field.is_none() || is_wrong {
                self.rest = before;
            }
            if is_wrong {
                return Err(self.expected("a different name on each field, or no names"));
            }
            let (spelling, value) = self.value(depth + 1)?;
            match field {
                Some(field) => drop(fields.insert(field.into(), value)),
                None => items.push(value),
            }
            spellings.push(field.map(|field| format!("{field}: ")).unwrap_or_default() + &spelling);
            if !self.eat(',') && !self.rest.trim_start().starts_with(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok((spellings.join(", "), if fields.is_empty() { items.into() } else { fields.into() }))
    }

    fn literal(&mut self) -> Result<Read> {
        let is_end = |&(_, c, quoted): &(usize, char, bool)| !quoted && ",()[]{}".contains(c);
        let end = mark_quoted(self.rest).find(is_end).map_or(self.rest.len(), |(at, ..)| at);
        let word = self.rest[..end].trim();
        // Without a type, `ron` would read a short decimal as an `f32`.
        let value = (ron::from_str::<i64>(word).map(Json::from))
            .or_else(|_| ron::from_str::<u64>(word).map(Json::from))
            .or_else(|_| ron::from_str::<f64>(word).map(Json::from))
            .or_else(|_| ron::from_str::<String>(word).map(Json::from));
        let value = value.ok().filter(|value| !value.is_null());
        let value = value.ok_or_else(|| self.expected("a number, a name or text in quotes"))?;
        self.rest = &self.rest[end..];
        Ok((spell(&value)?, value))
    }
}
