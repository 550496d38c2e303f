//! `provider::terraform::`, which OpenTofu also has built in.

mod schema;
mod write;

pub(super) use schema::{data_with_store, schema};

use super::Namespace;
use crate::check::{Checking, Names};
use crate::diagnostic::{Bounded, Code, Diagnostic, Error, Fault, Limit, Source};
use crate::function::{Call, Context, Function, Parameter, Query, Registry};
use crate::syntax::{Expr, is_identifier, lay_out, parse_body};
use crate::types::Type;
use crate::value::{Value, View};

pub(super) fn provider() -> Namespace {
    let anything = |name| [Parameter::new(name, Type::Dynamic).untyped().wholly_known()];
    Namespace::from_iter([
        Function::new("decode_tfvars", [Parameter::new("text", Type::String)], Type::Any, decode_tfvars)
            .documented("Reads the text of a `.tfvars` file as an object. It may use no name or function."),
        Function::new("encode_expr", anything("value"), Type::String, encode_expr)
            .documented("Writes a value as an expression that gives it."),
        Function::new("encode_tfvars", anything("values"), Type::String, encode_tfvars)
            .returns(encode_tfvars_type)
            .documented("Writes an object as the text of a `.tfvars` file, one variable for each attribute."),
    ])
}

fn decode_tfvars(call: &Call<'_>) -> Result<Value, Fault> {
    let source = Source::new("<tfvars>", call.arguments()[0].as_str().unwrap_or_default());
    let (body, errors) = parse_body(&source, &call.context.limits);
    Error::unless_clean(errors).map_err(invalid_tfvars)?;
    if let Some(block) = body.blocks.first() {
        let error = Diagnostic::error(Code::Syntax, "a `.tfvars` file cannot hold a block");
        return Err(invalid_tfvars(error.at(source.at(block.kind.span)).into()));
    }
    let variables = body
        .attributes
        .iter()
        .map(|attribute| Ok((&attribute.name.text, constant(&attribute.value, &source, call.context)?)));
    variables.collect::<Result<Vec<_>, _>>().map(Value::object).map_err(invalid_tfvars)
}

/// Evaluates with no name and no function. As in OpenTofu, only what the run reaches can fail.
fn constant(expr: &Expr, source: &Source, context: &Context<'_>) -> Result<Value, Error> {
    let (registry, checking) = (Registry::empty(), Context::for_checking(context.host, context.limits));
    let compiled =
        Checking::new(&registry, &checking, &mut Vec::new()).compile(expr, source, &mut &Names::default());
    compiled.run(&[], context)
}

fn invalid_tfvars(error: Error) -> Fault {
    let code = if error.code().is_fatal() { error.code() } else { Code::InvalidArgument };
    Fault::new(code, "the text cannot be read as a `.tfvars` file")
        .blame(0)
        .caused_by(error.diagnostics().to_vec())
}

fn encode_expr(call: &Call<'_>) -> Result<Value, Fault> {
    written(call, |out| write::expression(out, &call.arguments()[0]))
}

fn encode_tfvars_type(query: &Query<'_>) -> Result<Type, Fault> {
    match query.ty(0) {
        Type::Object(_) | Type::Dynamic => Ok(Type::String),
        _ => Err(query.wrong(0, "the argument must be an object")),
    }
}

fn encode_tfvars(call: &Call<'_>) -> Result<Value, Fault> {
    let View::Object(variables) = call.arguments()[0].view() else { return Err(call.misfit()) };
    if let Some(name) = variables.keys().iter().find(|name| !is_identifier(name)) {
        return Err(Fault::argument(0, "each attribute's name must be an identifier")
            .detail(format_args!("{} is not", Value::from(name.clone()).brief())));
    }
    written(call, |out| write::attributes(out, variables))
}

fn written(call: &Call<'_>, write: impl FnOnce(&mut Bounded) -> std::fmt::Result) -> Result<Value, Fault> {
    let room = call.context.memory_left();
    let text = Bounded::within(room, write).and_then(|flat| lay_out(&flat, room));
    text.map(Value::from).ok_or_else(|| call.context.limits.exceeded(Limit::Memory))
}
