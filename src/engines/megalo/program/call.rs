//! A condition or an action with its operands, and the signatures that describe them.
//!
//! One signature drives the source reader, the decoder and the listing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::words::{NO_ONE, Wire, Words};
use super::{Ref, Type, Version};
use crate::Location;

pub struct Spec<K> {
    pub name: &'static str,
    pub kind: K,
    /// In source order.
    pub fields: &'static [Field],
    /// The order of the fields in a compiled gametype, if it differs.
    pub wire_order: &'static [usize],
    pub since: Version,
    pub until: Version,
}

impl<K: Copy> Spec<K> {
    pub const fn new(name: &'static str, kind: K, fields: &'static [Field]) -> Self {
        Self { name, kind, fields, wire_order: &[], since: Version::Alpha, until: Version::Mcc }
    }

    pub const fn wire(self, wire_order: &'static [usize]) -> Self {
        Self { wire_order, ..self }
    }

    pub const fn since(self, since: Version) -> Self {
        Self { since, ..self }
    }

    pub const fn until(self, until: Version) -> Self {
        Self { until, ..self }
    }

    /// Whether these operands are all that it takes: a progress bar for no one has no timer.
    pub fn ends_after(&self, args: &[Arg]) -> bool {
        self.name == "set_progress_bar" && matches!(args, [_, Arg::Word { index: NO_ONE, .. }])
    }

    pub fn versions(&self) -> RangeInclusive<Version> {
        self.since..=self.until
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    /// Its name in a trace and, if it is keyed, in the source.
    pub name: &'static str,
    pub param: Param,
    /// It is optional, and follows its name. Neighbours of this sort come in any order.
    pub keyed: bool,
}

pub const fn field(name: &'static str, param: Param) -> Field {
    Field { name, param, keyed: false }
}

pub const fn keyed(name: &'static str, param: Param) -> Field {
    Field { name, param, keyed: true }
}

#[derive(Clone, Copy)]
pub enum Param {
    In(Type),
    Out(Type),
    /// A reference of any type that goes with the call's other one.
    AnyIn,
    AnyOut,
    Word(&'static Words),
    /// A name that the gametype declares.
    Declared(Table, Wire),
    /// A name that cannot be checked, such as that of a map's script.
    Unchecked(&'static Words),
    /// Present or not.
    Flag,
    /// A literal `true` or `false`.
    Bool,
    Literal(Wire),
    Offset,
    Rate,
    Meter,
    Purchases,
    /// A percentage, which early versions write as a decimal factor.
    Scale,
    /// A string and the operands of its placeholders.
    Text,
    /// The same, but it stays on screen and reads its operands again.
    LastingText,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Filter,
    Traits,
    Widget,
    Requisition,
    /// A member variable of the object that the action is about.
    ObjectMember(Type),
}

#[derive(Clone)]
pub enum Arg {
    /// A keyed operand that was left out.
    Absent,
    Flag,
    Ref(Ref),
    Word {
        index: i32,
        name: Arc<str>,
        operands: Vec<Ref>,
    },
    Offset([i32; 3]),
    Text {
        text: Arc<str>,
        operands: Vec<Ref>,
    },
}

impl Arg {
    pub fn word(index: i32, name: impl Into<Arc<str>>) -> Self {
        Self::Word { index, name: name.into(), operands: Vec::new() }
    }

    /// An entry of a list, with the operands that follow it.
    pub fn listed(words: &Words, index: i32, operands: Vec<Ref>) -> Self {
        Self::Word { index, name: words.name(index).into(), operands }
    }

    #[inline]
    pub fn refs(&self) -> &[Ref] {
        match self {
            Self::Ref(reference) => std::slice::from_ref(reference),
            Self::Word { operands, .. } | Self::Text { operands, .. } => operands,
            _ => &[],
        }
    }
}

#[derive(Clone)]
pub struct Call<K: 'static> {
    pub spec: &'static Spec<K>,
    pub kind: K,
    pub args: Vec<Arg>,
    /// A condition that follows `not`.
    pub negated: bool,
    /// A digest of the name and of every operand that is not a reference.
    pub digest: u64,
    /// Which of its owner's settings an action makes.
    pub slot: usize,
    pub location: Location,
}

impl<K: Copy> Call<K> {
    pub fn new(spec: &'static Spec<K>, mut args: Vec<Arg>, location: Location) -> Self {
        let mut hasher = DefaultHasher::new();
        spec.name.hash(&mut hasher);
        for (arg, field) in args.iter_mut().zip(spec.fields) {
            // The compiled form cannot tell these from their absence.
            let is_blank = match arg {
                Arg::Ref(reference) => reference.is_none(),
                Arg::Word { index, .. } => *index < 0,
                Arg::Offset(offset) => *offset == [0; 3],
                _ => false,
            };
            if field.keyed && is_blank {
                *arg = Arg::Absent;
            }
            std::mem::discriminant(arg).hash(&mut hasher);
            match arg {
                Arg::Word { name: text, .. } | Arg::Text { text, .. } => text.hash(&mut hasher),
                Arg::Offset(offset) => offset.hash(&mut hasher),
                _ => {}
            }
        }
        Self {
            spec,
            kind: spec.kind,
            args,
            negated: false,
            digest: hasher.finish(),
            slot: 0,
            location,
        }
    }

    /// An operand that its signature makes a reference.
    #[inline]
    pub fn reference(&self, position: usize) -> &Ref {
        &self.args[position].refs()[0]
    }

    /// The index of an operand that is a word, or -1.
    #[inline]
    pub fn word(&self, position: usize) -> i32 {
        if let Arg::Word { index, .. } = self.args[position] { index } else { -1 }
    }

    pub fn has(&self, position: usize) -> bool {
        !matches!(self.args[position], Arg::Absent)
    }

    #[inline]
    pub fn refs(&self) -> impl Iterator<Item = &Ref> {
        self.args.iter().flat_map(Arg::refs)
    }

    /// The reference that it writes its result to.
    pub fn output(&self) -> Option<&Ref> {
        let is_output = |field: &Field| matches!(field.param, Param::Out(_) | Param::AnyOut);
        self.args[self.spec.fields.iter().position(is_output)?].refs().first()
    }
}

/// The type that each placeholder of a string asks for, with its place in the string.
pub fn placeholders(text: &str) -> impl Iterator<Item = (usize, Type)> {
    text.match_indices('%').filter_map(|(at, _)| {
        let letter = text.as_bytes().get(at + 1)?;
        Some((at, Type::ALL[b"nstpo".iter().position(|known| known == letter)?]))
    })
}
