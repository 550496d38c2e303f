//! `provider::terraform::`, which OpenTofu also has built in.

mod write;

use super::Namespace;
use crate::diagnostic::{Bounded, Fault, Limit};
use crate::function::{Call, Function, Parameter, Query};
use crate::syntax::is_identifier;
use crate::types::Type;
use crate::value::Value;

const NEEDS_OBJECT: &str = "the argument must be an object";

pub(super) fn provider() -> Namespace {
    let anything = |name| [Parameter::new(name, Type::Dynamic).untyped().wholly_known()];
    Namespace::from_iter([
        Function::new("encode_expr", anything("value"), Type::String, encode_expr)
            .documented("Writes a value as an expression that gives it."),
        Function::new("encode_tfvars", anything("values"), Type::String, encode_tfvars)
            .returns(encode_tfvars_type)
            .documented(
                "Writes an object as the text of a `.tfvars` file, with one variable for each attribute.",
            ),
    ])
}

fn encode_expr(call: &Call<'_>) -> Result<Value, Fault> {
    written(call, |out| write::expression(out, &call.arguments()[0], 0))
}

fn encode_tfvars_type(query: &Query<'_>) -> Result<Type, Fault> {
    let may_be_object = matches!(query.ty(0), Type::Object(_) | Type::Dynamic);
    if may_be_object || query.value(0).is_none() && !query.is_checking() {
        return Ok(Type::String);
    }
    Err(query.wrong(0, NEEDS_OBJECT))
}

fn encode_tfvars(call: &Call<'_>) -> Result<Value, Fault> {
    let crate::value::View::Object(variables) = call.arguments()[0].view() else { return Err(call.misfit()) };
    if let Some(name) = variables.keys().iter().find(|name| !is_identifier(name)) {
        return Err(Fault::argument(0, "each attribute's name must be an identifier")
            .detail(format_args!("{} is not", Value::from(name.clone()).brief())));
    }
    written(call, |out| write::attributes(out, variables, 0))
}

fn written(call: &Call<'_>, write: impl FnOnce(&mut Bounded) -> std::fmt::Result) -> Result<Value, Fault> {
    let text = Bounded::within(call.context.memory_left(), write);
    text.map(Value::from).ok_or_else(|| call.context.limits.exceeded(Limit::Memory))
}
