//! Functions that convert a value to another type.

use super::control::same_type;
use crate::diagnostic::{Code, Fault};
use crate::function::{Call, Query, Rest};
use crate::types::{Mismatch, Type};
use crate::value::Value;

builtins! {
    /// Converts a number or a bool to a string. Null stays null.
    #[example("tostring(1.50)" => r#""1.5""#)]
    #[returns(|query| converted_type(query, Type::String))]
    #[gives(Type::String)]
    #[selects]
    #[nullable]
    fn tostring(call: &Call, #[nullable, untyped, shallow] value: &Value) -> Value {
        converted(call, value, &Type::String)
    }

    /// Converts a string that spells a decimal number to that number. Null stays null.
    #[example(r#"tonumber("1e3")"# => "1000")]
    #[returns(|query| converted_type(query, Type::Number))]
    #[gives(Type::Number)]
    #[selects]
    #[nullable]
    fn tonumber(call: &Call, #[nullable, untyped, shallow] value: &Value) -> Value {
        converted(call, value, &Type::Number)
    }

    /// Converts `"true"` or `"1"` to true, and `"false"` or `"0"` to false. Null stays null.
    #[example(r#"tobool("true")"# => "true")]
    #[returns(|query| converted_type(query, Type::Bool))]
    #[gives(Type::Bool)]
    #[selects]
    #[nullable]
    fn tobool(call: &Call, #[nullable, untyped, shallow] value: &Value) -> Value {
        converted(call, value, &Type::Bool)
    }

    /// Converts a tuple or a set to a list, and its elements to a common type. Null stays null.
    #[example(r#"tolist(["a", 1])"# => r#"split(",", "a,1")"#)]
    #[returns(|query| converted_type(query, Type::list(Type::Dynamic)))]
    #[gives(Type::list(Type::Any))]
    #[selects]
    #[nullable]
    fn tolist(call: &Call, #[nullable, untyped, shallow] value: &Value) -> Value {
        converted(call, value, &Type::list(Type::Dynamic))
    }

    /// Converts a tuple or a list to a set, which drops repeats and sorts the rest. Null stays null.
    #[example(r#"toset(["b", 1, "b"])"# => r#"toset(["1", "b"])"#)]
    #[returns(|query| converted_type(query, Type::set(Type::Dynamic)))]
    #[gives(Type::set(Type::Any))]
    #[selects]
    #[nullable]
    fn toset(call: &Call, #[nullable, untyped, shallow] value: &Value) -> Value {
        converted(call, value, &Type::set(Type::Dynamic))
    }

    /// Converts an object to a map, and its values to a common type. Null stays null.
    #[example(r#"tomap({ a = "x", b = 1 }).b"# => r#""1""#)]
    #[returns(|query| converted_type(query, Type::map(Type::Dynamic)))]
    #[gives(Type::map(Type::Any))]
    #[selects]
    #[nullable]
    fn tomap(call: &Call, #[nullable, untyped, shallow] value: &Value) -> Value {
        converted(call, value, &Type::map(Type::Dynamic))
    }

    /// Replaces each ephemeral part of a value by a null of the same type.
    #[example("ephemeralasnull({ a = 1 })" => "{ a = 1 }")]
    #[returns(same_type)]
    #[unions]
    #[nullable]
    fn ephemeralasnull(#[nullable, unknown, untyped, marked] value: &Value) -> Value {
        Ok(value.ephemeral_as_null())
    }

    /// Always fails: the language no longer has it. Write `tolist([a, b])`.
    #[example(r#"try(list("a"), "gone")"# => r#""gone""#)]
    #[returns(|_| Err(Fault::call("the `list` function no longer exists").help("write `tolist([a, b])`")))]
    fn list(call: &Call, #[nullable, unknown, untyped] _values: Rest<&Value>) -> Value {
        Err(call.misfit())
    }

    /// Always fails: the language no longer has it. Write `tomap({ key = value })`.
    #[example(r#"try(map("a", 1), "gone")"# => r#""gone""#)]
    #[returns(|_| Err(Fault::call("the `map` function no longer exists").help("write `tomap({ k = v })`")))]
    fn map(call: &Call, #[nullable, unknown, untyped] _entries: Rest<&Value>) -> Value {
        Err(call.misfit())
    }
}

fn not_convertible(mismatch: Mismatch) -> Fault {
    mismatch.into_fault(Code::InvalidArgument, "the value cannot be converted").blame(0)
}

/// A value that has the type already costs nothing, so the work is counted here and not by the wrapper.
fn converted(call: &Call, value: &Value, to: &Type) -> Result<Value, Fault> {
    let cost = value.conversion_cost(to);
    call.context.spend_on_bytes(cost)?;
    let converted = value.convert(to).map_err(not_convertible)?;
    if cost > 0 {
        call.context.spend_on_bytes(converted.own_weight())?;
        call.context.allocate(converted.own_weight())?;
    }
    Ok(converted)
}

/// OpenTofu gives an unknown just the type that was asked for, where the checker keeps its element type.
fn converted_type(query: &Query, to: Type) -> Result<Type, Fault> {
    let converted = query.ty(0).converted(&to).map_err(not_convertible)?;
    // A loop's result may be empty, and then the collection has no element type.
    let may_be_untyped =
        |ty: &Type| ty.length().is_none() && ty.collection_element().is_none() && ty.parts().count() == 1;
    Ok(match query.is_checking() {
        true if to.collection_element().is_some()
            && query.ty(0).alternatives().iter().any(may_be_untyped) =>
        {
            converted.join(to)
        }
        true => converted,
        false => to,
    })
}
