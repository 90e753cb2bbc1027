//! The shape of an input type, learnt by watching what it asks of a deserializer.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, MapAccess, VariantAccess,
    Visitor,
};

/// Deep enough for a choice in a field of a variant, and a bound on types that contain themselves.
const DEPTH_MAX: usize = 4;

type Names = &'static [&'static str];

/// What can be written in some place of an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Nothing follows the variant's name.
    Unit,
    Bool,
    Number,
    Text,
    /// An enum's variants.
    Choice(Vec<(String, Shape)>),
    /// A struct's fields.
    Fields(Vec<(String, Shape)>),
    /// A list, a tuple, or a type that looks at the data before it decides.
    Unknown,
}

impl Shape {
    pub fn of<T: DeserializeOwned>() -> Self {
        Self::at::<T>(&[])
    }

    /// The shape of inputs that are known only by their names and those of their fields.
    pub fn listed(inputs: &BTreeMap<String, Vec<String>>) -> Self {
        let shape = |fields: &[String]| match fields {
            [] => Self::Unit,
            _ => Self::Fields(fields.iter().map(|field| (field.clone(), Self::Unknown)).collect()),
        };
        Self::Choice(inputs.iter().map(|(name, fields)| (name.clone(), shape(fields))).collect())
    }

    /// The shape of a variant or field.
    pub fn part(&self, name: &str) -> Option<&Self> {
        let (Self::Choice(parts) | Self::Fields(parts)) = self else { return None };
        parts.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, shape)| shape)
    }

    fn at<T: DeserializeOwned>(path: &[&'static str]) -> Self {
        let parts = |names: Names| {
            names
                .iter()
                .map(|name| ((*name).into(), Self::at::<T>(&[path, &[name]].concat())))
                .collect()
        };
        match T::deserialize(Probe(path)) {
            Err(Asked::Plain(shape)) => shape,
            Err(Asked::Variants(names)) if path.len() < DEPTH_MAX => Self::Choice(parts(names)),
            Err(Asked::Fields(names)) if path.len() < DEPTH_MAX => Self::Fields(parts(names)),
            _ => Self::Unknown,
        }
    }
}

/// What the type asked for at the end of the path. It travels as an error, which ends the reading.
#[derive(Debug)]
enum Asked {
    Plain(Shape),
    Variants(Names),
    Fields(Names),
}

impl fmt::Display for Asked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Asked {}

impl de::Error for Asked {
    fn custom<T: fmt::Display>(_message: T) -> Self {
        Self::Plain(Shape::Unknown)
    }
}

/// Leads a type along a path of variant and field names.
#[derive(Clone, Copy)]
struct Probe<'a>(&'a [&'static str]);

impl Probe<'_> {
    fn name<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Asked> {
        let (name, rest) = self.0.split_first().ok_or(Asked::Plain(Shape::Unknown))?;
        self.0 = rest;
        seed.deserialize(StrDeserializer::new(name))
    }
}

macro_rules! plain {
    ($shape:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, _visitor: V) -> Result<V::Value, Asked> {
            Err(Asked::Plain(Shape::$shape))
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Asked;

    plain!(Unknown: deserialize_any);
    plain!(Bool: deserialize_bool);
    plain!(Text: deserialize_str deserialize_string);
    plain!(Number: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_f32);
    plain!(Number: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_f64);
    serde::forward_to_deserialize_any! {
        char bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier ignored_any
        newtype_struct
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Asked> {
        visitor.visit_some(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Asked> {
        self.struct_variant(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Asked> {
        if self.0.is_empty() { Err(Asked::Variants(variants)) } else { visitor.visit_enum(self) }
    }
}

impl<'de> EnumAccess<'de> for Probe<'_> {
    type Error = Asked;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self), Asked> {
        Ok((self.name(seed)?, self))
    }
}

impl<'de> VariantAccess<'de> for Probe<'_> {
    type Error = Asked;

    fn unit_variant(self) -> Result<(), Asked> {
        Err(Asked::Plain(Shape::Unit))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Asked> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _length: usize, visitor: V) -> Result<V::Value, Asked> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Asked> {
        if self.0.is_empty() { Err(Asked::Fields(fields)) } else { visitor.visit_map(self) }
    }
}

impl<'de> MapAccess<'de> for Probe<'_> {
    type Error = Asked;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Asked> {
        self.name(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Asked> {
        seed.deserialize(*self)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::Shape::{self, Bool, Choice, Fields, Number, Text, Unit, Unknown};

    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    #[expect(dead_code, reason = "only the shape is read")]
    enum Order {
        Halt,
        Say(String),
        Go(i32, i32),
        Guard { post: u8, armed: Option<bool> },
        Twice(Box<Order>),
    }

    #[test]
    fn variants_and_fields_are_found_even_in_a_type_that_contains_itself() {
        let shape = Shape::of::<Order>();
        let Choice(variants) = &shape else { panic!("{shape:?}") };
        let guard = Fields(vec![("post".into(), Number), ("armed".into(), Bool)]);
        assert_eq!(
            variants[..4],
            [
                ("halt".into(), Unit),
                ("say".into(), Text),
                ("go".into(), Unknown),
                ("guard".into(), guard)
            ]
        );
        assert_eq!(shape.part("twice").and_then(|inner| inner.part("say")), Some(&Text));
    }
}
