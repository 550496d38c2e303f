//! Some value of whatever type is asked for. It fills a field that has failed, so that the others are read.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};

use super::stop::Stop;

/// A recursive type must not be filled for ever.
const MAX_DEPTH: usize = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct StandIn {
    depth: usize,
}

impl StandIn {
    fn inner(self) -> Result<Self, Stop> {
        if self.depth < MAX_DEPTH { Ok(Self { depth: self.depth + 1 }) } else { Err(Stop::Again) }
    }
}

impl IntoDeserializer<'_, Stop> for StandIn {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! answers {
    ($($($method:ident($($unused:ty),*)),+ => $visit:ident($($value:expr)?);)*) => {$(
        answers!(@each $visit($($value)?) $($method($($unused),*))+);
    )*};
    (@each $visit:ident $arguments:tt $($method:ident($($unused:ty),*))+) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Stop> {
            visitor.$visit $arguments
        }
    )+};
}

impl<'de> Deserializer<'de> for StandIn {
    type Error = Stop;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Stop> {
        Err(Stop::Again)
    }

    answers! {
        deserialize_bool() => visit_bool(false);
        deserialize_i8(), deserialize_i16(), deserialize_i32(), deserialize_i64(), deserialize_i128() => visit_u8(1);
        deserialize_u8(), deserialize_u16(), deserialize_u32(), deserialize_u64(), deserialize_u128() => visit_u8(1);
        deserialize_f32(), deserialize_f64() => visit_u8(1);
        deserialize_char(), deserialize_str(), deserialize_string(), deserialize_identifier() => visit_str("a");
        deserialize_bytes(), deserialize_byte_buf() => visit_bytes(&[]);
        deserialize_option() => visit_none();
        deserialize_unit(), deserialize_unit_struct(&str), deserialize_ignored_any() => visit_unit();
        deserialize_seq() => visit_seq(SeqDeserializer::new(std::iter::empty::<Self>()));
        deserialize_map() => visit_map(MapDeserializer::new(std::iter::empty::<(Self, Self)>()));
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self.inner()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(self.inner()?, length)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let first = (*variants.first().ok_or(Stop::Again)?, self.inner()?);
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(std::iter::once(first))))
    }
}
