//! JSON.

use crate::diagnostic::{Bounded, Code, Fault, Limit};
use crate::function::{Call, Context};
use crate::types::Type;
use crate::value::{JsonError, JsonOrigin, Unknown, Value};

builtins! {
    /// Writes a value as JSON, on one line and with sorted keys. `<`, `>` and `&` are written as escapes.
    #[example(r#"jsonencode({ b = [1, null], a = "x" })"# => r#""{\"a\":\"x\",\"b\":[1,null]}""#)]
    #[gives(Type::String)]
    fn jsonencode(call: &Call, #[nullable, unknown, untyped] value: &Value) -> Value {
        if !value.is_wholly_known() {
            return Ok(unknown_json(value));
        }
        to_json(value, call.context).map(Value::from).map_err(|fault| fault.blame(0))
    }

    /// Reads JSON. An array becomes a tuple, and numbers keep all their digits.
    #[example(r#"jsondecode("{\"ports\": [80, 443]}")"# => "{ ports = [80, 443] }")]
    #[nullable]
    fn jsondecode(call: &Call, #[of(Type::String), unknown] json: &Value) -> Value {
        let Some(text) = json.as_str() else { return unknown_starting_with(json.known_prefix()) };
        Value::from_json(text, JsonOrigin::Argument, &call.context.limits, call.context.memory_left())
            .map_err(|error| error.in_argument(text, NOT_JSON))
    }
}

const NOT_JSON: &str = "the string must be valid JSON";

/// The JSON for an argument that is wholly known.
pub(super) fn to_json(value: &Value, context: &Context) -> Result<String, Fault> {
    let mut outcome = Ok(());
    let text = Bounded::within(context.memory_left(), |out| {
        out.reserve(value.weight() / 2);
        outcome = value.write_json(out);
        Ok(())
    });
    match (outcome, text) {
        (Ok(()), Some(text)) => Ok(text),
        (Err(JsonError::Infinite), _) => {
            Err(Fault::new(Code::InvalidArgument, "JSON cannot hold an infinity"))
        }
        _ => Err(context.limits.exceeded(Limit::Memory)),
    }
}

/// The JSON for a value that is not wholly known. Its type may tell the first character.
fn unknown_json(value: &Value) -> Value {
    let opening = match value.ty() {
        _ if !value.is_certainly_not_null() => return Value::unknown(&Type::String),
        Type::String => "\"",
        Type::Map(_) | Type::Object(_) => "{",
        Type::List(_) | Type::Set(_) | Type::Tuple(_) => "[",
        _ => return Value::unknown(&Type::String),
    };
    Unknown::of(&Type::String).starting_with(opening).into()
}

/// The value of a JSON text of which only the start is known. That may tell its type.
fn unknown_starting_with(prefix: &str) -> Result<Value, Fault> {
    Ok(Value::unknown(&match prefix.trim_start().chars().next() {
        None | Some('{' | '[' | 'n') => Type::Dynamic,
        Some('"') => Type::String,
        Some('t' | 'f') => Type::Bool,
        Some('-' | '.' | '0'..='9') => Type::Number,
        Some(first) => {
            return Err(Fault::argument(0, NOT_JSON).detail(format_args!("no JSON starts with {first:?}")));
        }
    }))
}
