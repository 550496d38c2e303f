//! Functions that state what an unknown value will turn out to be, and check it once it is known.

use super::control::same_type;
use super::{any_list, any_map, any_set};
use crate::diagnostic::Fault;
use crate::function::Call;
use crate::types::Type;
use crate::value::Value;

builtins! {
    /// Gives `expected` in place of a value that may not be known yet. It fails if the two are known to differ.
    #[example(r#"assumeequal(80, "80")"# => r#""80""#)]
    #[returns(|query| Ok(query.ty(1).clone()))]
    #[unions]
    #[nullable]
    fn assumeequal(
        call: &Call,
        #[nullable, unknown, untyped, marked] actual: &Value,
        #[nullable, unknown, untyped, marked] expected: &Value,
    ) -> Value {
        call.context.spend_on_bytes(actual.weight())?;
        let actual = actual.convert(&expected.ty()).map_err(|mismatch| {
            Fault::argument(0, "the value must convert to the type of the expected one").detail(mismatch)
        })?;
        if actual.equals(expected) == Some(false) { Err(false_assumption(&actual)) } else { Ok(expected.clone()) }
    }

    /// Promises that a value is not null, so that `== null` has an answer while the value is unknown.
    #[example(r#"assumenotnull("a")"# => r#""a""#)]
    #[returns(same_type)]
    #[unions]
    #[selects]
    fn assumenotnull(#[unknown, untyped, searched] value: &Value) -> Value {
        // OpenTofu refuses an unknown of no type. Here it may be an attribute that only lacks its schema.
        Ok(if value.is_untyped() { Value::unknown_object() } else { value.clone() })
    }

    /// Promises that a string starts with `prefix`, so that `startswith` and `==` may have an answer while
    /// the string is unknown.
    #[example(r#"assumestringprefix("vpc-123", "vpc-")"# => r#""vpc-123""#)]
    #[gives(Type::String)]
    #[nullable]
    fn assumestringprefix(#[of(Type::String), nullable, unknown, untyped] value: &Value, prefix: &str) -> Value {
        value.assume_prefix(prefix).ok_or_else(|| false_assumption(value))
    }

    /// Promises that a list has from `min` to `max` elements.
    #[example("assumelistlength([1, 2], 1, 3)" => "tolist([1, 2])")]
    #[returns(same_type)]
    #[gives(Type::list(Type::Any))]
    #[nullable]
    fn assumelistlength(call: &Call, #[of(any_list()), unknown] list: &Value, min: i64, max: i64) -> Value {
        with_length(call, list, min, max)
    }

    /// Promises that a list has at least `min` elements.
    #[example("assumelistlengthmin([1, 2], 1)" => "tolist([1, 2])")]
    #[returns(same_type)]
    #[gives(Type::list(Type::Any))]
    #[nullable]
    fn assumelistlengthmin(call: &Call, #[of(any_list()), unknown] list: &Value, min: i64) -> Value {
        with_length(call, list, min, i64::MAX)
    }

    /// Promises that a list has at most `max` elements.
    #[example("assumelistlengthmax([1, 2], 3)" => "tolist([1, 2])")]
    #[returns(same_type)]
    #[gives(Type::list(Type::Any))]
    #[nullable]
    fn assumelistlengthmax(call: &Call, #[of(any_list()), unknown] list: &Value, max: i64) -> Value {
        with_length(call, list, 0, max)
    }

    /// Promises that a set has from `min` to `max` elements.
    #[example("assumesetlength([1, 1], 1, 1)" => "toset([1])")]
    #[returns(same_type)]
    #[gives(Type::set(Type::Any))]
    #[nullable]
    fn assumesetlength(call: &Call, #[of(any_set()), unknown] set: &Value, min: i64, max: i64) -> Value {
        with_length(call, set, min, max)
    }

    /// Promises that a set has at least `min` elements.
    #[example("assumesetlengthmin([1, 2], 1)" => "toset([1, 2])")]
    #[returns(same_type)]
    #[gives(Type::set(Type::Any))]
    #[nullable]
    fn assumesetlengthmin(call: &Call, #[of(any_set()), unknown] set: &Value, min: i64) -> Value {
        with_length(call, set, min, i64::MAX)
    }

    /// Promises that a set has at most `max` elements.
    #[example("assumesetlengthmax([1, 2], 3)" => "toset([1, 2])")]
    #[returns(same_type)]
    #[gives(Type::set(Type::Any))]
    #[nullable]
    fn assumesetlengthmax(call: &Call, #[of(any_set()), unknown] set: &Value, max: i64) -> Value {
        with_length(call, set, 0, max)
    }

    /// Promises that a map has from `min` to `max` elements.
    #[example("assumemaplength({ a = 1 }, 1, 3)" => "tomap({ a = 1 })")]
    #[returns(same_type)]
    #[gives(Type::map(Type::Any))]
    #[nullable]
    fn assumemaplength(call: &Call, #[of(any_map()), unknown] map: &Value, min: i64, max: i64) -> Value {
        with_length(call, map, min, max)
    }

    /// Promises that a map has at least `min` elements.
    #[example("assumemaplengthmin({ a = 1 }, 1)" => "tomap({ a = 1 })")]
    #[returns(same_type)]
    #[gives(Type::map(Type::Any))]
    #[nullable]
    fn assumemaplengthmin(call: &Call, #[of(any_map()), unknown] map: &Value, min: i64) -> Value {
        with_length(call, map, min, i64::MAX)
    }

    /// Promises that a map has at most `max` elements.
    #[example("assumemaplengthmax({ a = 1 }, 3)" => "tomap({ a = 1 })")]
    #[returns(same_type)]
    #[gives(Type::map(Type::Any))]
    #[nullable]
    fn assumemaplengthmax(call: &Call, #[of(any_map()), unknown] map: &Value, max: i64) -> Value {
        with_length(call, map, 0, max)
    }
}

fn false_assumption(value: &Value) -> Fault {
    Fault::argument(0, "the assumption does not hold").detail(format_args!("this is {}", value.brief()))
}

fn with_length(call: &Call, collection: &Value, min: i64, max: i64) -> Result<Value, Fault> {
    let (min, max) =
        (usize::try_from(min).unwrap_or(0), usize::try_from(max).map_err(|_| false_assumption(collection))?);
    if !collection.is_known() {
        // An unknown list of one possible length becomes a list of that many unknowns.
        call.context.ensure_room(min.saturating_mul(size_of::<Value>()))?;
    }
    collection.assume_length(min, max).ok_or_else(|| false_assumption(collection))
}
