//! Finds a map's key among those of a plan, without copying it.

use std::fmt;

use serde::ser::{self, Impossible, Serialize, Serializer};

/// Gives the position that its function finds for a key that is a string.
pub(super) struct KeyFinder<F>(pub F);

/// The key is something else, such as a number, and has to be converted first.
#[derive(Debug)]
pub(super) struct NotAString;

impl fmt::Display for NotAString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the key is not a string")
    }
}

impl std::error::Error for NotAString {}

impl ser::Error for NotAString {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

type Position = Option<usize>;
type Never = Impossible<Position, NotAString>;

macro_rules! refuse {
    ($($($method:ident $(<$data:ident>)? ($($argument:ty),*)),+ -> $output:ty;)*) => {$($(
        fn $method $(<$data: Serialize + ?Sized>)? (self, $(_: $argument),*) -> Result<$output, NotAString> {
            Err(NotAString)
        }
    )+)*};
}

impl<F: FnOnce(&str) -> Position> Serializer for KeyFinder<F> {
    type Ok = Position;
    type Error = NotAString;
    type SerializeSeq = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStruct = Never;
    type SerializeStructVariant = Never;

    #[inline]
    fn serialize_str(self, key: &str) -> Result<Position, NotAString> {
        Ok(self.0(key))
    }

    refuse! {
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64) -> Position;
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64) -> Position;
        serialize_bool(bool), serialize_f32(f32), serialize_f64(f64), serialize_char(char) -> Position;
        serialize_bytes(&[u8]), serialize_none(), serialize_some<T>(&T), serialize_unit() -> Position;
        serialize_unit_struct(&str), serialize_newtype_struct<T>(&str, &T) -> Position;
        serialize_unit_variant(&str, u32, &str), serialize_newtype_variant<T>(&str, u32, &str, &T) -> Position;
        serialize_seq(Option<usize>), serialize_tuple(usize), serialize_tuple_struct(&str, usize) -> Never;
        serialize_map(Option<usize>), serialize_struct(&str, usize) -> Never;
        serialize_tuple_variant(&str, u32, &str, usize), serialize_struct_variant(&str, u32, &str, usize) -> Never;
    }
}
