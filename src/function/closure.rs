//! Ordinary closures as functions. Their Rust types give the signature.

use std::sync::Arc;

use super::{Argument, Function, Parameter};
use crate::diagnostic::{Code, Fault};
use crate::types::Type;
use crate::value::{IntoValue, Value};

/// A closure that can be a function: up to eight arguments that are [`FromValue`](crate::FromValue), and an
/// [`IntoValue`] result.
///
/// An `Option` takes null. A last [`Optional`](crate::Optional) may be left out, a last [`Rest`](crate::Rest)
/// takes any number of arguments, and a [`&Call`](crate::Call) takes none. The closure never sees an unknown or
/// a mark: with an unknown argument the result is unknown, and with a sensitive one it is sensitive.
pub trait Closure<Signature>: Send + Sync + 'static {
    /// The function of that name that calls the closure.
    fn into_function(self, name: &str) -> Function;
}

/// A closure is never given an unknown, and is given a null wherever its Rust type can hold one.
fn parameter<T: Argument>() -> Option<Parameter> {
    let parameter = T::parameter()?.wholly_known();
    Some(if T::IS_NULLABLE { parameter.nullable().untyped() } else { parameter })
}

fn unfit(fault: Fault) -> Fault {
    fault.restate(Code::InvalidArgument, "the function cannot take this argument")
}

macro_rules! closures {
    ($(($($argument:ident),*))*) => {$(
        // The first `Fn` lets the compiler infer the types, and the second lets them borrow from any call.
        impl<Body, Output: IntoValue, $($argument: Argument),*> Closure<fn($($argument),*) -> Output> for Body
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
                Function::new(name, numbered([$(parameter::<$argument>()),*]), Output::ty(), move |_call| {
                    let _next = &mut 0;
                    invoke::<Output, $($argument::Borrowed<'_>),*>(&self, ($($argument::take(_call, _next).map_err(unfit)?,)*)).into_value()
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
