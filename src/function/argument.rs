//! Rust types as parameters and results: they give a function's signature and unpack its arguments.

use std::ops::Deref;

use super::{Arity, Call, Parameter};
use crate::diagnostic::{Code, Fault};
use crate::text::Str;
use crate::types::Type;
use crate::value::{Number, Value};

/// A Rust type that one argument can be read as.
pub(crate) trait Unpack<'a>: Sized {
    /// The parameter that such an argument has.
    fn parameter() -> Parameter;

    /// Reads a value that has been converted to the parameter's type.
    fn from_value(value: &'a Value) -> Result<Self, Fault>;
}

/// A Rust type that a function's body can take: a [`Unpack`], an `Option` or a [`Rest`] of one, or `&Call`.
pub(crate) trait Argument<'a>: Sized {
    /// The parameter that it adds to the signature, if any.
    fn declare() -> Option<Parameter>;

    /// Reads it from the arguments at `next`, and moves `next` past those that it used.
    fn take(call: &'a Call<'a>, next: &mut usize) -> Result<Self, Fault>;
}

/// A Rust type that a function's body can give.
pub(crate) trait Output {
    /// The type of such results. It is `any` for a [`Value`].
    fn ty() -> Type;

    /// The result as a value.
    fn into_value(self) -> Value;
}

/// All remaining arguments of a variadic function.
#[derive(Clone, Debug)]
pub struct Rest<T>(pub Vec<T>);

impl<T> Deref for Rest<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'a, T: Unpack<'a>> Argument<'a> for T {
    fn declare() -> Option<Parameter> {
        Some(T::parameter())
    }

    #[inline]
    fn take(call: &'a Call<'a>, next: &mut usize) -> Result<Self, Fault> {
        let index = std::mem::replace(next, *next + 1);
        T::from_value(call.arguments().get(index).unwrap_or(const { &Value::NULL }))
            .map_err(|fault| fault.blame(index))
    }
}

/// A last argument that may be left out.
impl<'a, T: Unpack<'a>> Argument<'a> for Option<T> {
    fn declare() -> Option<Parameter> {
        Some(T::parameter().with_arity(Arity::Optional))
    }

    #[inline]
    fn take(call: &'a Call<'a>, next: &mut usize) -> Result<Self, Fault> {
        (*next < call.arguments().len()).then(|| T::take(call, next)).transpose()
    }
}

impl<'a, T: Unpack<'a>> Argument<'a> for Rest<T> {
    fn declare() -> Option<Parameter> {
        Some(T::parameter().with_arity(Arity::Variadic))
    }

    fn take(call: &'a Call<'a>, next: &mut usize) -> Result<Self, Fault> {
        let mut rest = Vec::with_capacity(call.arguments().len().saturating_sub(*next));
        while *next < call.arguments().len() {
            rest.push(T::take(call, next)?);
        }
        Ok(Rest(rest))
    }
}

impl<'a> Argument<'a> for &'a Call<'a> {
    fn declare() -> Option<Parameter> {
        None
    }

    #[inline]
    fn take(call: &'a Call<'a>, _next: &mut usize) -> Result<Self, Fault> {
        Ok(call)
    }
}

macro_rules! from_value {
    ($($rust:ty: $ty:expr, $read:expr;)*) => {$(
        impl<'a> Unpack<'a> for $rust {
            fn parameter() -> Parameter {
                Parameter::new("value", $ty)
            }

            #[inline]
            fn from_value(value: &'a Value) -> Result<Self, Fault> {
                // The wrapper has dealt with everything else, so only a list's element can be absent.
                $read(value).ok_or_else(|| Fault::new(Code::NullValue, "the list must not hold null"))
            }
        }
    )*};
}

from_value! {
    &'a Value: Type::Dynamic, Some;
    &'a [Value]: Type::list(Type::Dynamic), Value::as_sequence;
    &'a str: Type::String, Value::as_str;
    &'a Str: Type::String, Value::as_string;
    &'a Number: Type::Number, Value::as_number;
    bool: Type::Bool, Value::as_bool;
}

impl<'a> Unpack<'a> for i64 {
    fn parameter() -> Parameter {
        Parameter::new("value", Type::Number)
    }

    #[inline]
    fn from_value(value: &'a Value) -> Result<Self, Fault> {
        <&Number>::from_value(value)?.to_i64().ok_or_else(|| {
            Fault::new(Code::InvalidArgument, "the argument must be a whole number that fits 64 bits")
                .detail(format_args!("this is {}", value.brief()))
        })
    }
}

/// A list whose elements are all known.
impl<'a, T: Unpack<'a>> Unpack<'a> for Vec<T> {
    fn parameter() -> Parameter {
        Parameter::new("values", Type::list(T::parameter().ty)).wholly_known()
    }

    fn from_value(value: &'a Value) -> Result<Self, Fault> {
        <&[Value]>::from_value(value)?.iter().map(T::from_value).collect()
    }
}

macro_rules! output {
    ($($ty:ident: $($rust:ty),*;)*) => {$($(
        impl Output for $rust {
            fn ty() -> Type {
                Type::$ty
            }

            #[inline]
            fn into_value(self) -> Value {
                self.into()
            }
        }
    )*)*};
}

output! {
    Any: Value;
    Bool: bool;
    Number: Number, i32, i64, u32, u64, usize;
    String: Str, String, &str;
}

impl Output for Vec<Str> {
    fn ty() -> Type {
        Type::list(Type::String)
    }

    fn into_value(self) -> Value {
        Value::list_of_strings(self)
    }
}
