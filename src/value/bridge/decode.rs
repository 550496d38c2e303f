//! Reads a value as anything that implements `Deserialize`.

use std::borrow::Cow;
use std::iter::Enumerate;
use std::slice;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Error as _, Unexpected, Visitor};

use super::{Misfit, visit_newtype_at};
use crate::diagnostic::{Code, Error, Fault, Limit, Limits, Location};
use crate::text::Str;
use crate::types::{PathStep, Type};
use crate::value::{Mapping, Number, Value, View};

impl Value {
    /// Reads the value as a Rust type. Strings, numbers and bools convert as they do in the language.
    ///
    /// A part that is unknown or sensitive is an error, unless the type has no use for it.
    /// Use [`Value::revealed`] to read secrets.
    ///
    /// ```
    /// let ports: Vec<u16> = hclx::eval(r#"[80, "443"]"#)?.deserialize()?;
    /// assert_eq!(ports, [80, 443]);
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        Ok(self.decode().map_err(Fault::from)?)
    }

    pub(crate) fn decode<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Misfit> {
        let limits = Limits::default();
        match self.depth() {
            0 => T::deserialize(Decoder(self, None)),
            depth if depth > limits.depth => Err(limits.exceeded(Limit::Depth).into()),
            _ => limits.with_stack(|| T::deserialize(Decoder(self, None))),
        }
    }

    /// The same for a value that is written in a file, where `locate` finds its parts. The caller sees to the stack.
    pub(crate) fn decode_written<'a, S: DeserializeSeed<'a>>(
        &'a self,
        seed: S,
        locate: &dyn Fn(&[PathStep]) -> Location,
    ) -> Result<S::Value, Misfit> {
        seed.deserialize(Decoder(self, Some(&Place::Whole(locate))))
    }

    /// The value as serde describes it in an error.
    pub(crate) fn as_unexpected(&self) -> Option<Unexpected<'_>> {
        Some(match self.view() {
            View::Hidden | View::Unknown => return None,
            View::Null => Unexpected::Unit,
            View::Bool(flag) => Unexpected::Bool(flag),
            View::Number(number) => {
                number.to_i64().map_or_else(|| Unexpected::Float(number.to_f64()), Unexpected::Signed)
            }
            View::String(text) => Unexpected::Str(text),
            View::List(_) | View::Set(_) | View::Tuple(_) => Unexpected::Seq,
            View::Map(_) | View::Object(_) => Unexpected::Map,
        })
    }

    /// Why a value that is unknown or sensitive cannot be read.
    pub(super) fn unreadable(&self) -> Fault {
        if self.marks().any() {
            Fault::new(Code::SensitiveOutput, "a sensitive value must be revealed before it is read")
                .detail("this is sensitive")
        } else {
            Fault::new(Code::TypeMismatch, "an unknown value cannot be read").detail("this is not known yet")
        }
    }
}

/// The narrowest of Rust's numbers that holds a number, or else the nearest float.
pub(super) enum Primitive {
    I64(i64),
    U64(u64),
    I128(i128),
    U128(u128),
    F64(f64),
}

impl Primitive {
    pub fn of(number: &Number) -> Result<Self, &'static str> {
        let wide = || {
            let whole = number.to_ibig()?;
            (u64::try_from(&whole).map(Self::U64))
                .or_else(|_| i128::try_from(&whole).map(Self::I128))
                .or_else(|_| u128::try_from(&whole).map(Self::U128))
                .ok()
        };
        number.to_i64().map(Self::I64).or_else(wide).map_or_else(|| float(number).map(Self::F64), Ok)
    }
}

fn float(number: &Number) -> Result<f64, &'static str> {
    let nearest = number.to_f64();
    if nearest.is_infinite() == number.is_infinite() { Ok(nearest) } else { Err("the number is too large") }
}

#[derive(Clone, Copy)]
struct Decoder<'de, 'p>(&'de Value, Option<&'p Place<'p>>);

/// The way to a part of a value that is written in a file.
enum Place<'p> {
    /// The whole value, with what finds a part of it by its path.
    Whole(&'p dyn Fn(&[PathStep]) -> Location),
    Part(&'p Place<'p>, PathStep),
}

impl Place<'_> {
    fn location(&self) -> Location {
        let (mut place, mut path) = (self, Vec::new());
        loop {
            match place {
                Place::Whole(locate) => return locate(&path),
                Place::Part(outer, step) => {
                    path.insert(0, step.clone());
                    place = outer;
                }
            }
        }
    }
}

/// Reads the part of a value that `step` leads to from `outer`.
fn decode_part<'de, S: DeserializeSeed<'de>>(
    part: &'de Value,
    outer: Option<&Place<'_>>,
    step: impl Fn() -> PathStep,
    seed: S,
) -> Result<S::Value, Misfit> {
    let place = outer.map(|outer| Place::Part(outer, step()));
    seed.deserialize(Decoder(part, place.as_ref())).map_err(|misfit| misfit.within(step()))
}

impl<'de> Decoder<'de, '_> {
    /// Why the value is not of the kind that is wanted.
    fn wrong(self, wanted: &Type) -> Misfit {
        // The whole type would show the keys of a sensitive part.
        let found = match self.0.view() {
            View::Hidden | View::Unknown => return self.0.unreadable().into(),
            View::Null => "null",
            _ => self.0.ty().noun(),
        };
        Misfit::new(format_args!("{} is needed, but this is {found}", wanted.noun()))
    }

    fn converted(self, wanted: &Type) -> Result<Cow<'de, Value>, Misfit> {
        match self.0.view() {
            View::Bool(_) | View::Number(_) | View::String(_) => Ok(self.0.converted(wanted)?),
            _ => Err(self.wrong(wanted)),
        }
    }

    fn number(self) -> Result<Number, Misfit> {
        self.converted(&Type::Number)?.as_number().cloned().ok_or_else(|| self.wrong(&Type::Number))
    }

    fn sequence<V: Visitor<'de>>(self, items: &'de [Value], visitor: V) -> Result<V::Value, Misfit> {
        let mut elements = Elements(items.iter().enumerate(), self.1);
        let result = visitor.visit_seq(&mut elements)?;
        match elements.0.len() {
            0 => Ok(result),
            left => Err(Misfit::new(format_args!(
                "{} elements are needed, but there are {}",
                items.len() - left,
                items.len()
            ))),
        }
    }
}

fn visit_number<'de, V: Visitor<'de>>(number: &Number, visitor: V) -> Result<V::Value, Misfit> {
    match Primitive::of(number).map_err(Misfit::new)? {
        Primitive::I64(number) => visitor.visit_i64(number),
        Primitive::U64(number) => visitor.visit_u64(number),
        Primitive::I128(number) => visitor.visit_i128(number),
        Primitive::U128(number) => visitor.visit_u128(number),
        Primitive::F64(number) => visitor.visit_f64(number),
    }
}

/// Answers several of serde's requests as the one on the right.
macro_rules! alike {
    ($($($method:ident($($unused:ty),*)),+ => $answer:ident;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Misfit> {
            self.$answer(visitor)
        }
    )+)*};
}

impl<'de> Deserializer<'de> for Decoder<'de, '_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0.view() {
            View::Hidden | View::Unknown => Err(self.0.unreadable().into()),
            View::Null => visitor.visit_unit(),
            View::Bool(flag) => visitor.visit_bool(flag),
            View::Number(number) => visit_number(number, visitor),
            View::String(text) => visitor.visit_borrowed_str(text),
            View::List(items) | View::Set(items) | View::Tuple(items) => self.sequence(items, visitor),
            View::Map(entries) | View::Object(entries) => {
                visitor.visit_map(Entries { entries, next: 0, place: self.1 })
            }
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_bool(self.converted(&Type::Bool)?.as_bool() == Some(true))
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visit_number(&self.number()?, visitor)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let wide = float(&self.number()?).map_err(Misfit::new)?;
        if wide.is_finite() && (wide as f32).is_infinite() {
            return Err(Misfit::new("the number is too large"));
        }
        visitor.visit_f32(wide as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_f64(float(&self.number()?).map_err(Misfit::new)?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        match self.0.as_str() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visitor.visit_str(self.converted(&Type::String)?.as_str().unwrap_or_default()),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if matches!(self.0.view(), View::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visit_newtype_at(name, || self.1.map(Place::location), self, visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        self.sequence(self.0.as_sequence().ok_or_else(|| self.wrong(&Type::list(Type::Dynamic)))?, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Misfit> {
        self.sequence(self.0.as_sequence().ok_or_else(|| self.wrong(&Type::tuple([])))?, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        let entries = self.0.as_mapping().ok_or_else(|| self.wrong(&Type::object::<Str>([])))?;
        visitor.visit_map(Entries { entries, next: 0, place: self.1 })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        let needs_object =
            !matches!(self.0.view(), View::Map(_) | View::Object(_) | View::Hidden | View::Unknown);
        self.deserialize_map(visitor).map_err(|misfit| Misfit { needs_object, ..misfit })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match self.0.view() {
            View::String(name) => visitor.visit_enum(de::value::BorrowedStrDeserializer::new(name)),
            View::Map(entries) | View::Object(entries) if entries.len() == 1 => {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(Entries {
                    entries,
                    next: 0,
                    place: self.1,
                }))
            }
            View::Hidden | View::Unknown => Err(self.0.unreadable().into()),
            _ => Err(Misfit::custom("a string, or an object with one attribute, is needed")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }

    alike! {
        deserialize_i8(), deserialize_i16(), deserialize_i32(), deserialize_i128() => deserialize_i64;
        deserialize_u8(), deserialize_u16(), deserialize_u32(), deserialize_u64(), deserialize_u128() => deserialize_i64;
        deserialize_char(), deserialize_string(), deserialize_identifier() => deserialize_str;
        deserialize_bytes(), deserialize_byte_buf(), deserialize_unit(), deserialize_unit_struct(&str) => deserialize_any;
    }
}

struct Elements<'de, 'p>(Enumerate<slice::Iter<'de, Value>>, Option<&'p Place<'p>>);

impl<'de> de::SeqAccess<'de> for Elements<'de, '_> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        let Some((index, item)) = self.0.next() else { return Ok(None) };
        decode_part(item, self.1, || PathStep::Index(index), seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

struct Entries<'de, 'p> {
    entries: Mapping<'de>,
    next: usize,
    place: Option<&'p Place<'p>>,
}

impl<'de> de::MapAccess<'de> for Entries<'de, '_> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Misfit> {
        let Some(key) = self.entries.keys().get(self.next) else { return Ok(None) };
        decode_key(key, seed).map(Some).map_err(|misfit| misfit.within(PathStep::Attribute(key.clone())))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Misfit> {
        let (key, value) = (&self.entries.keys()[self.next], &self.entries.values()[self.next]);
        self.next += 1;
        decode_part(value, self.place, || PathStep::Attribute(key.clone()), seed)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.entries.len() - self.next)
    }
}

/// Reads a key or a label, which Rust may want as a number, a bool or an enum.
pub(crate) fn decode_key<'de, S: DeserializeSeed<'de>>(key: &'de Str, seed: S) -> Result<S::Value, Misfit> {
    seed.deserialize(Key(key))
}

struct Key<'de>(&'de Str);

impl<'de> Key<'de> {
    fn number<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visit_number(&Decoder(&self.0.clone().into(), None).number()?, visitor)
    }
}

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_bool(Value::from(self.0.clone()).decode()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_enum(de::value::BorrowedStrDeserializer::new(self.0))
    }

    alike! {
        deserialize_i8(), deserialize_i16(), deserialize_i32(), deserialize_i64(), deserialize_i128() => number;
        deserialize_u8(), deserialize_u16(), deserialize_u32(), deserialize_u64(), deserialize_u128() => number;
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
