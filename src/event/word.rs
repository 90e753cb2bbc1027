//! How names and values are spelt in text: bare where that is unambiguous, else as JSON strings.

use std::borrow::Cow;
use std::fmt;

use super::Value;

/// A name as a trace spells it.
pub(crate) struct Word<'a>(pub &'a str);

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write_word(&mut text, self.0);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

#[inline]
fn is_bare(byte: u8) -> bool {
    byte.is_ascii_graphic() && byte != b'"' && byte != b'='
}

#[inline]
pub(crate) fn write_word(out: &mut Vec<u8>, word: &str) {
    // A word that starts with `#` would start a comment.
    if !word.is_empty() && !word.starts_with('#') && word.bytes().all(is_bare) {
        out.extend_from_slice(word.as_bytes());
    } else {
        write_quoted(out, word);
    }
}

/// Unlike `serde_json`, this also escapes DEL and the C1 controls, which terminals obey.
fn write_quoted(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend_from_slice(&[b'\\', character as u8]),
            '\n' => out.extend_from_slice(b"\\n"),
            _ if character.is_control() => {
                out.extend_from_slice(format!("\\u{:04x}", character as u32).as_bytes());
            }
            _ => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    out.push(b'"');
}

#[inline]
pub(crate) fn write_value(out: &mut Vec<u8>, value: &Value<'_>) {
    match value {
        Value::Int(number) => {
            let mut digits = itoa::Buffer::new();
            let digits = match i64::try_from(*number) {
                Ok(narrow) => digits.format(narrow),
                Err(_) => digits.format(*number),
            };
            out.extend_from_slice(digits.as_bytes());
        }
        Value::Bool(truth) => out.extend_from_slice(if *truth { b"true" } else { b"false" }),
        Value::Float(number) => out.extend_from_slice(format!("{number:?}").as_bytes()),
        Value::Text(text) if literal(text).is_some() => write_quoted(out, text),
        Value::Text(text) => write_word(out, text),
    }
}

/// The number or truth value that a bare word spells.
#[inline(always)]
fn literal(word: &str) -> Option<Value<'static>> {
    match word.as_bytes().first()? {
        b't' | b'f' => word.parse().ok().map(Value::Bool),
        b'0'..=b'9' | b'-' | b'i' | b'N' => (word.parse::<i64>().map(Value::from))
            .or_else(|_| word.parse().map(Value::Int))
            .or_else(|_| word.parse().map(Value::Float))
            .ok(),
        _ => None,
    }
}

/// Takes a word from the front of `text`, after any spaces.
#[inline(always)]
pub(crate) fn take_word<'a>(text: &mut &'a str) -> Option<Cow<'a, str>> {
    let rest = text.trim_ascii_start();
    if rest.starts_with('"') {
        let (word, length) = read_quoted(rest)?;
        *text = &rest[length..];
        return Some(word.into());
    }
    let end = rest.bytes().position(|byte| byte <= b' ' || byte == b'=').unwrap_or(rest.len());
    *text = &rest[end..];
    (end > 0).then(|| rest[..end].into())
}

#[cold]
fn read_quoted(text: &str) -> Option<(String, usize)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter();
    Some((strings.next()?.ok()?, strings.byte_offset()))
}

/// Takes a value from the front of `text`, after any spaces.
#[inline(always)]
pub(crate) fn take_value<'a>(text: &mut &'a str) -> Option<Value<'a>> {
    Some(match take_word(text)? {
        Cow::Borrowed(bare) => literal(bare).unwrap_or(bare.into()),
        quoted => quoted.into(),
    })
}
