//! Any serde value as bytes that are quick to write and are only ever compared or hashed.
//!
//! Writing the state is most of what a sweep does on each tick. postcard spends that time making
//! numbers short, so here they have a fixed width.

use std::fmt;

use serde::ser::{self, Serialize, Serializer};

pub(super) struct Flat<'a>(pub &'a mut Vec<u8>);

/// A sequence or map, whose length in bytes is filled in at its end.
pub(super) struct Counted<'a> {
    out: &'a mut Vec<u8>,
    start: usize,
}

macro_rules! numbers {
    ($($method:ident: $number:ty,)*) => {$(
        #[inline]
        fn $method(self, number: $number) -> fmt::Result {
            self.0.extend_from_slice(&number.to_le_bytes());
            Ok(())
        }
    )*};
}

type Name = &'static str;

impl<'a> Flat<'a> {
    #[inline]
    fn tagged(self, tag: u32) -> Self {
        self.0.extend_from_slice(&tag.to_le_bytes());
        self
    }

    #[inline]
    fn counted(self) -> Counted<'a> {
        let out = self.tagged(0).0;
        Counted { start: out.len(), out }
    }
}

impl<'a> Serializer for Flat<'a> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Counted<'a>;
    type SerializeMap = Counted<'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
        serialize_i128: i128, serialize_u128: u128, serialize_f32: f32, serialize_f64: f64,
    }

    #[inline]
    fn serialize_bool(self, truth: bool) -> fmt::Result {
        self.serialize_u8(truth.into())
    }

    #[inline]
    fn serialize_char(self, character: char) -> fmt::Result {
        self.serialize_u32(character.into())
    }

    #[inline]
    fn serialize_str(self, text: &str) -> fmt::Result {
        self.serialize_bytes(text.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        self.tagged(bytes.len() as u32).0.extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> fmt::Result {
        self.serialize_u8(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        self.0.push(1);
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> fmt::Result {
        Ok(())
    }

    #[inline]
    fn serialize_unit_struct(self, _: Name) -> fmt::Result {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: Name, index: u32, _: Name) -> fmt::Result {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_struct<T>(self, _: Name, value: &T) -> fmt::Result
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T>(self, _: Name, index: u32, _: Name, value: &T) -> fmt::Result
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self.tagged(index))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Counted<'a>, fmt::Error> {
        Ok(self.counted())
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Counted<'a>, fmt::Error> {
        Ok(self.counted())
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: Name, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: Name,
        index: u32,
        _: Name,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        Ok(self.tagged(index))
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: Name,
        index: u32,
        _: Name,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        Ok(self.tagged(index))
    }
}

/// Implements the traits whose items are written one after another, with or without names.
macro_rules! items {
    ($($trait:ident :: $method:ident ($($name:ty)?),)*) => {$(
        impl ser::$trait for Flat<'_> {
            type Ok = ();
            type Error = fmt::Error;

            #[inline]
            fn $method<T>(&mut self, $(_: $name,)? value: &T) -> fmt::Result
            where
                T: Serialize + ?Sized,
            {
                value.serialize(Flat(self.0))
            }

            $(fn skip_field(&mut self, name: $name) -> fmt::Result {
                Flat(self.0).serialize_str(name)
            })?

            #[inline]
            fn end(self) -> fmt::Result {
                Ok(())
            }
        }
    )*};
}

items! {
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(Name),
    SerializeStructVariant::serialize_field(Name),
}

macro_rules! counted_items {
    ($($trait:ident :: $($method:ident)*,)*) => {$(
        impl ser::$trait for Counted<'_> {
            type Ok = ();
            type Error = fmt::Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> fmt::Result {
                item.serialize(Flat(self.out))
            })*

            #[inline]
            fn end(self) -> fmt::Result {
                let length = (self.out.len() - self.start) as u32;
                self.out[self.start - 4..self.start].copy_from_slice(&length.to_le_bytes());
                Ok(())
            }
        }
    )*};
}

counted_items! {
    SerializeSeq::serialize_element,
    SerializeMap::serialize_key serialize_value,
}

#[cfg(test)]
mod tests {
    use serde::Serialize;

    use super::Flat;

    fn bytes(value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        value.serialize(Flat(&mut bytes)).unwrap();
        bytes
    }

    #[test]
    fn moving_a_value_to_its_neighbour_changes_the_bytes() {
        #[derive(Serialize)]
        struct Sparse {
            #[serde(skip_serializing_if = "Option::is_none")]
            a: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            b: Option<u8>,
        }
        assert_ne!(bytes(&(vec![1], vec![2, 3])), bytes(&(vec![1, 2], vec![3])));
        assert_ne!(bytes(&("a", "bc")), bytes(&("ab", "c")));
        assert_ne!(bytes(&(Some(0_u8), None::<u8>)), bytes(&(None::<u8>, Some(0_u8))));
        assert_ne!(bytes(&Ok::<u8, u8>(1)), bytes(&Err::<u8, u8>(1)));
        assert_ne!(bytes(&Sparse { a: Some(1), b: None }), bytes(&Sparse { a: None, b: Some(1) }));
    }
}
