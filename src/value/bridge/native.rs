//! Rust's own types as values: `From` and `TryFrom`, and the traits that give a closure its signature.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Display;
use std::hash::BuildHasher;

use ecow::eco_format;

use super::Misfit;
use crate::diagnostic::{Code, Error, Fault};
use crate::text::{Keys, Str};
use crate::types::Type;
use crate::value::{Number, NumberError, Value};

/// A Rust type that stands for a type of the language.
pub trait Typed {
    /// That type. [`Type::Dynamic`] stands for any.
    fn ty() -> Type;
}

/// A Rust type that a host function can take as an argument.
pub trait FromValue: Typed {
    /// The type itself, borrowing for `'a` if it borrows.
    type Borrowed<'a>;

    /// Whether the argument may be null.
    const IS_NULLABLE: bool = false;

    /// Reads a value that has been converted to [`Typed::ty`], and holds no unknown and no mark.
    fn from_value(value: &Value) -> Result<Self::Borrowed<'_>, Fault>;
}

/// A Rust type that a host function can give. A `Result` of one is one too.
pub trait IntoValue: Typed {
    /// The value, which must be of [`Typed::ty`].
    fn into_value(self) -> Result<Value, Fault>;
}

macro_rules! typed {
    ($($ty:expr => $($rust:ty),+;)*) => {$($(
        impl Typed for $rust {
            fn ty() -> Type {
                $ty
            }
        }
    )+)*};
}

/// Scalars are read as serde reads them, which checks each number's range.
macro_rules! scalars {
    ($ty:expr => $($rust:ty),+) => {$(
        typed!($ty => $rust;);

        impl FromValue for $rust {
            type Borrowed<'a> = Self;

            fn from_value(value: &Value) -> Result<Self, Fault> {
                Ok(value.decode()?)
            }
        }

        converts!($rust);
    )+};
}

macro_rules! converts {
    ($($rust:ty),+) => {$(
        impl TryFrom<&Value> for $rust {
            type Error = Error;

            fn try_from(value: &Value) -> Result<Self, Error> {
                value.deserialize()
            }
        }

        impl TryFrom<Value> for $rust {
            type Error = Error;

            fn try_from(value: Value) -> Result<Self, Error> {
                value.deserialize()
            }
        }

        gives!($rust);
    )+};
}

macro_rules! gives {
    ($($rust:ty),+) => {$(
        impl IntoValue for $rust {
            #[inline]
            fn into_value(self) -> Result<Value, Fault> {
                Value::try_from(self).map_err(|error| Fault::call("the function failed").detail(error))
            }
        }
    )+};
}

scalars!(Type::Number => i8, i16, i32, i128, u8, u16, u32, u64, u128, usize, f32, f64);
scalars!(Type::String => String);
converts!(bool, i64);
gives!(&str, Str, Number, Value);

typed! {
    Type::Bool => bool;
    Type::String => &str, Str, &Str;
    Type::Number => i64, Number, &Number;
    Type::list(Type::Dynamic) => &[Value];
    Type::Dynamic => Value, &Value;
}

/// Types that a value holds as they are.
macro_rules! borrowed {
    ($($rust:ty => $borrowed:ty, $read:ident, $wanted:literal;)*) => {$(
        impl FromValue for $rust {
            type Borrowed<'a> = $borrowed;

            #[inline]
            fn from_value(value: &Value) -> Result<Self::Borrowed<'_>, Fault> {
                value.$read().ok_or_else(|| wrong_kind(value, $wanted))
            }
        }
    )*};
}

borrowed! {
    bool => bool, as_bool, "a bool";
    &str => &'a str, as_str, "a string";
    &Str => &'a Str, as_string, "a string";
    &Number => &'a Number, as_number, "a number";
    &[Value] => &'a [Value], as_sequence, "a list";
}

impl FromValue for i64 {
    type Borrowed<'a> = Self;

    #[inline]
    fn from_value(value: &Value) -> Result<Self, Fault> {
        <&Number>::from_value(value)?.to_i64().ok_or_else(|| {
            Fault::new(Code::InvalidArgument, "the argument must be a whole number that fits 64 bits")
                .detail(format_args!("this is {}", value.brief()))
        })
    }
}

impl FromValue for Number {
    type Borrowed<'a> = Self;

    fn from_value(value: &Value) -> Result<Self, Fault> {
        <&Number>::from_value(value).cloned()
    }
}

impl FromValue for Value {
    type Borrowed<'a> = Self;
    const IS_NULLABLE: bool = true;

    fn from_value(value: &Value) -> Result<Self, Fault> {
        Ok(value.clone())
    }
}

impl FromValue for &Value {
    type Borrowed<'a> = &'a Value;
    const IS_NULLABLE: bool = true;

    #[inline]
    fn from_value(value: &Value) -> Result<&Value, Fault> {
        Ok(value)
    }
}

macro_rules! from_integers {
    ($($rust:ty),*) => {$(
        impl From<$rust> for Value {
            fn from(number: $rust) -> Self {
                i64::try_from(number).map_or_else(
                    |_| Number::from_ibig(number.into()).expect("128 bits are in range").into(),
                    Value::from,
                )
            }
        }
    )*};
}

from_integers!(i8, i16, i128, u8, u16, u128);

macro_rules! from_floats {
    ($($rust:ty: $short:expr),*) => {$(
        /// The number that the float prints as, so that Rust's `0.1` is the language's `0.1`. NaN is an error.
        impl TryFrom<$rust> for Value {
            type Error = NumberError;

            #[inline]
            fn try_from(number: $rust) -> Result<Self, NumberError> {
                if number.is_nan() {
                    return Err(NumberError::NotANumber);
                }
                if let Some(short) = $short(number) {
                    return Ok(short.into());
                }
                Ok(eco_format!("{number:?}").parse::<Number>()?.into())
            }
        }
    )*};
}

from_floats!(f32: |_| None::<Number>, f64: short_decimal);

/// The decimal of at most 15 digits that reads as `float`, if it has few places. No other as short does.
#[inline]
fn short_decimal(float: f64) -> Option<Number> {
    const PLACES: u32 = 6;
    const SCALE: f64 = 10u32.pow(PLACES) as f64;
    let digits = (float * SCALE + 0.5f64.copysign(float)) as i64;
    // Both operands are exact, so the quotient is rounded once, as it is when the decimal is parsed.
    let reads_back =
        digits.unsigned_abs() < 10u64.pow(15) && (digits as f64 / SCALE).to_bits() == float.to_bits();
    reads_back.then(|| Number::from_decimal(digits, PLACES))
}

impl<T: Typed> Typed for Option<T> {
    fn ty() -> Type {
        T::ty()
    }
}

impl<T: FromValue> FromValue for Option<T> {
    type Borrowed<'a> = Option<T::Borrowed<'a>>;
    const IS_NULLABLE: bool = true;

    fn from_value(value: &Value) -> Result<Self::Borrowed<'_>, Fault> {
        (!value.is_null()).then(|| T::from_value(value)).transpose()
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Result<Value, Fault> {
        self.map_or_else(|| Ok(Value::null(&T::ty())), T::into_value)
    }
}

/// `None` is a null of the type that `T` stands for.
impl<T: Typed + Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or_else(|| Value::null(&T::ty()), T::into)
    }
}

impl<T: Typed, E> Typed for Result<T, E> {
    fn ty() -> Type {
        T::ty()
    }
}

/// A [`Fault`] is reported as it is. The text of any other error is withheld if an argument was sensitive.
impl<T: IntoValue, E: Display + 'static> IntoValue for Result<T, E> {
    fn into_value(self) -> Result<Value, Fault> {
        let fault = |error: E| {
            (&error as &dyn Any).downcast_ref().cloned().unwrap_or_else(|| Fault::from(error.to_string()))
        };
        self.map_err(fault)?.into_value()
    }
}

/// The collection `ty` of a Rust collection's elements. Where its element type is open, it may be a structure.
fn collect(ty: &Type, keys: Option<Keys>, items: Vec<Value>) -> Value {
    if ty.has_placeholder() {
        return Value::inferred(keys, items);
    }
    if let (Type::List(element), None) = (ty, &keys)
        && items.iter().all(|item| item.plainly_is(element))
    {
        return Value::list_of((**element).clone(), items);
    }
    let structure = match keys {
        Some(keys) => Value::object_from(keys, items.into_iter()),
        None => Value::tuple(items),
    };
    // Only a `Typed` that belies its own values leaves a structure here, and its user's check refuses that.
    structure.convert(ty).unwrap_or(structure)
}

/// The type of a collection of `T`. One of values may be a tuple or an object, so nothing is promised.
fn collection_of<T: Typed>(kind: fn(Type) -> Type) -> Type {
    let element = T::ty();
    if element.has_placeholder() { Type::Dynamic } else { kind(element) }
}

#[cold]
fn wrong_kind(value: &Value, wanted: &str) -> Fault {
    match value.is_null() {
        true => Fault::new(Code::NullValue, "the argument must not hold null"),
        false => {
            Misfit::new(format_args!("{wanted} is needed, but this is {}", value.ty().in_words())).into()
        }
    }
}

macro_rules! sequences {
    ($($rust:ident<T $(, $hasher:ident)?>: $kind:expr;)*) => {$(
        impl<T: Typed $(, $hasher)?> Typed for $rust<T $(, $hasher)?> {
            fn ty() -> Type {
                collection_of::<T>($kind)
            }
        }

        impl<T: IntoValue $(, $hasher)?> IntoValue for $rust<T $(, $hasher)?> {
            fn into_value(self) -> Result<Value, Fault> {
                Ok(collect(&Self::ty(), None, self.into_iter().map(T::into_value).collect::<Result<_, _>>()?))
            }
        }

        /// The element type is the one that `T` stands for, even if there are no elements.
        impl<T: Typed + Into<Value> $(, $hasher)?> From<$rust<T $(, $hasher)?>> for Value {
            fn from(items: $rust<T $(, $hasher)?>) -> Self {
                collect(&collection_of::<T>($kind), None, items.into_iter().map(T::into).collect())
            }
        }
    )*};
}

sequences! {
    Vec<T>: Type::list;
    BTreeSet<T>: Type::set;
    HashSet<T, S>: Type::set;
}

impl<T: FromValue> FromValue for Vec<T> {
    type Borrowed<'a> = Vec<T::Borrowed<'a>>;

    fn from_value(value: &Value) -> Result<Self::Borrowed<'_>, Fault> {
        value.as_sequence().ok_or_else(|| wrong_kind(value, "a list"))?.iter().map(T::from_value).collect()
    }
}

macro_rules! mappings {
    ($($rust:ident $(<$hasher:ident>)?),*) => {$(
        impl<K, T: Typed $(, $hasher)?> Typed for $rust<K, T $(, $hasher)?> {
            fn ty() -> Type {
                collection_of::<T>(Type::map)
            }
        }

        impl<T: FromValue $(, $hasher: BuildHasher + Default)?> FromValue for $rust<String, T $(, $hasher)?> {
            type Borrowed<'a> = $rust<String, T::Borrowed<'a> $(, $hasher)?>;

            fn from_value(value: &Value) -> Result<Self::Borrowed<'_>, Fault> {
                let entries = value.as_mapping().ok_or_else(|| wrong_kind(value, "a map"))?.iter();
                entries.map(|(key, value)| Ok((key.to_string(), T::from_value(value)?))).collect()
            }
        }

        impl<K: Into<Str>, T: IntoValue $(, $hasher)?> IntoValue for $rust<K, T $(, $hasher)?> {
            fn into_value(self) -> Result<Value, Fault> {
                let entries = self.into_iter().map(|(key, value)| Ok((key.into(), value.into_value()?)));
                let (keys, values) = Keys::split(entries.collect::<Result<_, Fault>>()?);
                Ok(collect(&Self::ty(), Some(keys), values))
            }
        }

        /// The element type is the one that `T` stands for, even if there are no entries.
        impl<K: Into<Str>, T: Typed + Into<Value> $(, $hasher)?> From<$rust<K, T $(, $hasher)?>> for Value {
            fn from(entries: $rust<K, T $(, $hasher)?>) -> Self {
                let (keys, values) = Keys::split(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect());
                collect(&collection_of::<T>(Type::map), Some(keys), values)
            }
        }
    )*};
}

mappings!(BTreeMap, HashMap<S>);
