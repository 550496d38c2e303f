//! Functions that act on evaluation itself: errors, types and marks.

use crate::diagnostic::Fault;
use crate::function::{Call, Form, Query, Rest};
use crate::types::Type;
use crate::value::{Marks, Value};

pub(super) fn same_type(query: &Query) -> Result<Type, Fault> {
    Ok(query.ty(0).clone())
}

// The checker compiles `try`, `can` and `convert` itself. Their bodies serve only for `f(values...)`,
// whose arguments have been evaluated already.
builtins! {
    /// Gives the first of its arguments that evaluates without an error. Null is no error, and a name
    /// that is not declared is one even here.
    #[example(r#"try({ a = 1 }.b, "none")"# => r#""none""#)]
    #[form(Form::Try)]
    #[nullable]
    fn r#try(
        #[nullable, unknown, untyped, marked] expression: &Value,
        #[nullable, unknown, untyped, marked] _fallbacks: Rest<&Value>,
    ) -> Value {
        Ok(if expression.is_wholly_known() { expression.clone() } else { Value::UNKNOWN })
    }

    /// Tells whether its argument evaluates without an error.
    #[example(r#"can(tonumber("ten"))"# => "false")]
    #[form(Form::Can)]
    #[gives(Type::Bool)]
    #[nullable]
    fn can(call: &Call, #[nullable, unknown, untyped, marked] expression: &Value) -> Value {
        if expression.is_wholly_known() { Ok(true.into()) } else { call.unknown() }
    }

    /// Converts a value to a type, which is written as in a `variable` block.
    #[example(r#"convert({ port = "80" }, object({ port = number, tls = optional(bool, true) }))"#
        => "{ port = 80, tls = true }")]
    #[form(Form::Convert)]
    fn convert(#[nullable, unknown, untyped] _value: &Value, _type: &Value) -> Value {
        Err(Fault::argument(1, "the type must be written out in the call"))
    }

    /// Shows the type of a value. It works only as a whole expression, in the REPL and in `hclx eval -e`.
    #[example("type(range(3))" => "type(tolist([0]))")]
    fn r#type(#[nullable, unknown, untyped] _value: &Value) -> Value {
        Err(Fault::call("`type` cannot be part of a larger expression, or stand in a file"))
    }

    /// Marks a value as sensitive, so that neither it nor anything computed from it is shown.
    #[example(r#"issensitive(upper(sensitive("key")))"# => "true")]
    #[returns(|query| Ok(query.ty(0).without_secret_keys()))]
    #[unions]
    #[marking]
    #[nullable]
    fn sensitive(#[nullable, unknown, untyped, marked] value: &Value) -> Value {
        Ok(value.clone().sensitive())
    }

    /// Removes the sensitive mark from a value. Marks on its elements stay.
    #[example(r#"nonsensitive(sensitive("key"))"# => r#""key""#)]
    #[returns(same_type)]
    #[unions]
    #[nullable]
    fn nonsensitive(#[nullable, unknown, untyped, marked] value: &Value) -> Value {
        Ok(value.bare().clone().with_marks(value.marks().without(Marks::SENSITIVE)))
    }

    /// Tells whether a value is itself sensitive. Marks on its elements do not count.
    #[example(r#"issensitive([sensitive("key")])"# => "false")]
    #[gives(Type::Bool)]
    #[impure]
    fn issensitive(call: &Call, #[nullable, unknown, untyped, marked] value: &Value) -> Value {
        if value.is_known() { Ok(value.is_sensitive().into()) } else { call.unknown() }
    }
}
