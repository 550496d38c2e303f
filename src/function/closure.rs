//! Ordinary closures as functions. Their Rust types give the signature.

use std::sync::Arc;

use super::{Arity, Call, Function, Parameter, Rest};
use crate::diagnostic::{Code, Fault};
use crate::types::Type;
use crate::value::{FromValue, IntoValue, Value};

/// A closure that can be a function: up to eight arguments that are [`FromValue`], and an [`IntoValue`] result.
///
/// An `Option` takes null. A last argument of type [`Rest`] takes any number of arguments, and one of
/// type [`&Call`](Call) takes none. The closure never sees an unknown or a mark: with an unknown argument
/// the result is unknown, and with a sensitive one it is sensitive.
pub trait Closure<Signature>: Send + Sync + 'static {
    /// The function of that name that calls the closure.
    fn into_function(self, name: &str) -> Function;
}

/// What a closure can take. It is public only so that it can bound the implementations of [`Closure`].
pub trait Take {
    type Borrowed<'a>;

    fn parameter() -> Option<Parameter>;

    /// Reads the arguments at `next`, and moves `next` past those that it used.
    fn take<'a>(call: &'a Call<'a>, next: &mut usize) -> Result<Self::Borrowed<'a>, Fault>;
}

impl<T: FromValue> Take for T {
    type Borrowed<'a> = T::Borrowed<'a>;

    fn parameter() -> Option<Parameter> {
        let parameter = Parameter::new("", T::ty()).wholly_known();
        Some(if T::IS_NULLABLE { parameter.nullable().untyped() } else { parameter })
    }

    fn take<'a>(call: &'a Call<'a>, next: &mut usize) -> Result<T::Borrowed<'a>, Fault> {
        let index = std::mem::replace(next, *next + 1);
        T::from_value(call.arguments().get(index).unwrap_or(const { &Value::NULL })).map_err(|fault| {
            fault.restate(Code::InvalidArgument, "the function cannot take this argument").blame(index)
        })
    }
}

impl<T: FromValue> Take for Rest<T> {
    type Borrowed<'a> = Rest<T::Borrowed<'a>>;

    fn parameter() -> Option<Parameter> {
        T::parameter().map(|parameter| parameter.with_arity(Arity::Variadic))
    }

    fn take<'a>(call: &'a Call<'a>, next: &mut usize) -> Result<Self::Borrowed<'a>, Fault> {
        (*next..call.arguments().len()).map(|_| T::take(call, next)).collect::<Result<_, _>>().map(Rest)
    }
}

impl Take for &Call<'_> {
    type Borrowed<'a> = &'a Call<'a>;

    fn parameter() -> Option<Parameter> {
        None
    }

    fn take<'a>(call: &'a Call<'a>, _next: &mut usize) -> Result<&'a Call<'a>, Fault> {
        Ok(call)
    }
}

macro_rules! closures {
    ($(($($argument:ident),*))*) => {$(
        // The first `Fn` lets the compiler infer the types, and the second lets them borrow from any call.
        impl<Body, Output: IntoValue, $($argument: Take),*> Closure<fn($($argument),*) -> Output> for Body
        where
            Body: Fn($($argument),*) -> Output + for<'a> Fn($($argument::Borrowed<'a>),*) -> Output,
            Body: Send + Sync + 'static,
        {
            fn into_function(self, name: &str) -> Function {
                fn invoke<Output, $($argument),*>(body: impl Fn($($argument),*) -> Output, arguments: ($($argument,)*)) -> Output {
                    #[allow(non_snake_case)]
                    let ($($argument,)*) = arguments;
                    body($($argument),*)
                }
                Function::new(name, numbered([$($argument::parameter()),*]), Output::ty(), move |_call| {
                    let _next = &mut 0;
                    invoke::<Output, $($argument::Borrowed<'_>),*>(&self, ($($argument::take(_call, _next)?,)*)).into_value()
                })
            }
        }
    )*};
}

closures!(()(A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F)(A, B, C, D, E, F, G)(
    A, B, C, D, E, F, G, H
));

/// A closure's parameters have no names that a signature could show.
fn numbered(parameters: impl IntoIterator<Item = Option<Parameter>>) -> impl Iterator<Item = Parameter> {
    parameters
        .into_iter()
        .flatten()
        .zip(1..)
        .map(|(parameter, number)| parameter.named(format!("arg{number}")))
}

impl Function {
    /// A function that calls a closure, whose Rust types give the signature.
    ///
    /// A generic one takes and gives [`Value`]s, and has a [rule](Function::returns) for its result's type:
    ///
    /// ```
    /// use hclx::{Call, Engine, Fault, Function, Value};
    ///
    /// let first = Function::from_closure("first", |call: &Call, items: Vec<Value>| {
    ///     Ok::<_, Fault>(items.first().cloned().unwrap_or(Value::null(&call.return_type()?)))
    /// });
    /// let first = first.returns(|query| Ok(query.ty(0).element()));
    /// let engine = Engine::builder().variable("names", "list(string)").define(first).build()?;
    /// assert_eq!(engine.compile("first(names)")?.result_type().to_string(), "string");
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn from_closure<Signature>(name: &str, closure: impl Closure<Signature>) -> Self {
        closure.into_function(name)
    }

    /// The same function, held to its declared result type. The checker's soundness rests on that.
    pub(crate) fn held_to_its_type(self) -> Self {
        Arc::new(self).intercepted(|call, body| {
            let (result, declared): (Value, Type) = (body()?, call.declared_type()?);
            call.context.admit(&result, 0)?;
            if result.fits(&declared) {
                return Ok(result);
            }
            let fault = Fault::new(Code::ProviderFailure, "the function's result has the wrong type")
                .detail(format_args!("it declares {}, but gave {}", declared.brief(), result.ty().brief()));
            Err(fault.withheld_if(result.deep_marks().any()))
        })
    }
}
