//! Rust types as parameters: they give a function's signature and unpack its arguments.
//!
//! Built-ins and a host's closures use the same traits. An `Option` is an argument that may be null, and an
//! [`Optional`] is one that may be left out.

use std::ops::Deref;

use super::{Arity, Call, Parameter};
use crate::diagnostic::Fault;
use crate::value::{FromValue, Value};

/// What a function's body can take. It is public only so that it can bound the implementations of `Closure`.
pub trait Argument {
    /// The type itself, borrowing for `'a` if it borrows.
    type Borrowed<'a>;

    /// Whether the Rust type can hold a null.
    const IS_NULLABLE: bool = false;

    /// The parameter that it adds to the signature, if any.
    fn parameter() -> Option<Parameter>;

    /// Reads the arguments at `next`, and moves `next` past those that it used.
    fn take<'a>(call: &'a Call<'a>, next: &mut usize) -> Result<Self::Borrowed<'a>, Fault>;
}

/// An argument that a call may leave out. Only more of these may follow it.
#[derive(Clone, Copy, Debug)]
pub struct Optional<T>(pub Option<T>);

/// All remaining arguments of a variadic function.
#[derive(Clone, Debug)]
pub struct Rest<T>(pub Vec<T>);

impl<T> Deref for Rest<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: FromValue> Argument for T {
    type Borrowed<'a> = T::Borrowed<'a>;
    const IS_NULLABLE: bool = T::IS_NULLABLE;

    fn parameter() -> Option<Parameter> {
        Some(Parameter::new("", T::ty()))
    }

    #[inline]
    fn take<'a>(call: &'a Call<'a>, next: &mut usize) -> Result<T::Borrowed<'a>, Fault> {
        let index = std::mem::replace(next, *next + 1);
        T::from_value(call.arguments().get(index).unwrap_or(const { &Value::NULL }))
            .map_err(|fault| fault.blame(index))
    }
}

impl<T: FromValue> Argument for Optional<T> {
    type Borrowed<'a> = Optional<T::Borrowed<'a>>;
    const IS_NULLABLE: bool = T::IS_NULLABLE;

    fn parameter() -> Option<Parameter> {
        T::parameter().map(|parameter| parameter.with_arity(Arity::Optional))
    }

    #[inline]
    fn take<'a>(call: &'a Call<'a>, next: &mut usize) -> Result<Self::Borrowed<'a>, Fault> {
        (*next < call.arguments().len()).then(|| T::take(call, next)).transpose().map(Optional)
    }
}

impl<T: FromValue> Argument for Rest<T> {
    type Borrowed<'a> = Rest<T::Borrowed<'a>>;
    const IS_NULLABLE: bool = T::IS_NULLABLE;

    fn parameter() -> Option<Parameter> {
        T::parameter().map(|parameter| parameter.with_arity(Arity::Variadic))
    }

    fn take<'a>(call: &'a Call<'a>, next: &mut usize) -> Result<Self::Borrowed<'a>, Fault> {
        let mut rest = Vec::with_capacity(call.arguments().len().saturating_sub(*next));
        while *next < call.arguments().len() {
            rest.push(T::take(call, next)?);
        }
        Ok(Rest(rest))
    }
}

impl Argument for &Call<'_> {
    type Borrowed<'a> = &'a Call<'a>;

    fn parameter() -> Option<Parameter> {
        None
    }

    #[inline]
    fn take<'a>(call: &'a Call<'a>, _next: &mut usize) -> Result<&'a Call<'a>, Fault> {
        Ok(call)
    }
}
