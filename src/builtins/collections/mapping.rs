//! Functions that read and make maps and objects.

use super::search::same_length;
use super::{NEEDS_MAPPING, not_ordered, same_for_all_alternatives, sequence_like};
use crate::diagnostic::Fault;
use crate::function::{Call, Optional, Query};
use crate::text::{Keys, Str};
use crate::types::{Mismatch, Type};
use crate::value::{FromValue, Value, View, access_rule};

builtins! {
    /// Lists the keys of a map or an object, sorted. A map gives a list, and an object a tuple.
    #[example("keys({ b = 2, a = 1 })" => r#"["a", "b"]"#)]
    #[returns(keys_type)]
    #[constant(|query| same_for_all_alternatives(query.ty(0), attribute_names))]
    #[partial]
    fn keys(call: &Call, #[unknown, shallow] map: &Value) -> Value {
        match map.view() {
            View::Map(entries) => Ok(Value::list_of_strings(entries.keys().iter().cloned())),
            View::Object(entries) => Ok(tuple_of_names(entries.keys())),
            _ => attribute_names(&map.ty()).map_or_else(|| call.unknown(), Ok),
        }
    }

    /// Lists the values of a map or an object in the order of their keys. A map gives a list, and an
    /// object a tuple.
    #[example("values({ b = 2, a = 1 })" => "[1, 2]")]
    #[returns(values_type)]
    #[partial]
    fn values(call: &Call, #[shallow] map: &Value) -> Value {
        let entries = map.as_mapping().ok_or_else(|| call.misfit())?;
        Ok(sequence_like(map, entries.values().to_vec()))
    }

    /// Takes the value under `key`, or `default` if there is no such key. A stored null is a value like any
    /// other. For a map, the default must convert to the type of its values.
    #[example(r#"lookup({ a = 1 }, "b", 0)"# => "0")]
    #[returns(lookup_type)]
    #[constant(certain_default)]
    #[selects]
    #[picks(plain_lookup)]
    #[nullable]
    #[partial]
    fn lookup(
        call: &Call,
        #[shallow] map: &Value,
        #[shallow] key: &Str,
        #[nullable, unknown, untyped, marked] default: Optional<&Value>,
    ) -> Value {
        let entries = map.as_mapping().ok_or_else(|| call.misfit())?;
        let element = map.element_type().unwrap_or(&Type::Dynamic);
        let default = default.0.map(|default| default.converted(element)).transpose().map_err(wrong_default)?;
        match (entries.get(key), default) {
            (Some(found), _) => Ok(found.clone()),
            (None, Some(default)) => Ok(default.into_owned()),
            (None, None) => Err(missing_key(key, entries.keys())),
        }
    }

    /// Pairs each key with the value at the same position. A list of values gives a map, and a tuple an
    /// object. Where keys repeat the last one wins.
    #[example(r#"zipmap(["a", "b"], [1, true])"# => "{ a = 1, b = true }")]
    #[returns(zipmap_type)]
    fn zipmap(call: &Call, #[wholly_known] keys: Vec<&Str>, #[shallow] values: &Value) -> Value {
        let (View::List(items) | View::Tuple(items)) = values.view() else { return Err(call.misfit()) };
        same_length(keys.len(), items.len())?;
        let (keys, items) = Keys::split(keys.into_iter().cloned().zip(items.iter().cloned()).collect());
        Ok(match values.element_type() {
            Some(element) => Value::map_of(element.clone(), keys, items),
            None => Value::object_from(keys, items.into_iter()),
        })
    }

    /// Turns a map of lists of strings inside out: each string becomes a key, and lists the keys that had it.
    #[example(r#"transpose({ a = ["x"], b = ["x"] })"# => r#"tomap({ x = tolist(["a", "b"]) })"#)]
    #[gives(lists_by_name())]
    fn transpose(#[of(lists_by_name()), wholly_known] map: &Value) -> Value {
        let mut owners = foldhash::HashMap::<&Str, Vec<Str>>::default();
        for (key, list) in map.as_mapping().into_iter().flat_map(|entries| entries.iter()) {
            let texts = Vec::<&Str>::from_value(list).map_err(|_| {
                Fault::argument(0, "no list may be null or hold null")
                    .detail(format_args!("there is one under the key {}", Value::from(key.clone()).brief()))
            })?;
            texts.into_iter().for_each(|text| owners.entry(text).or_default().push(key.clone()));
        }
        let entries = owners.into_iter().map(|(text, keys)| (text.clone(), Value::list_of_strings(keys)));
        let (keys, lists) = Keys::split(entries.collect());
        Ok(Value::map_of(Type::list(Type::String), keys, lists))
    }
}

/// `lookup` with a default that needs no conversion.
fn plain_lookup([map, key, default]: [&Value; 3]) -> Option<&Value> {
    let found = map.as_mapping()?.get(key.as_str()?);
    match map.element_type() {
        None => Some(found.unwrap_or(default)),
        Some(element) if element.is_primitive() && default.plainly_is(element) => {
            Some(found.unwrap_or(default))
        }
        Some(_) => found.filter(|_| default.is_untyped()),
    }
}

fn lists_by_name() -> Type {
    Type::map(Type::list(Type::String))
}

fn tuple_of_names(names: &[Str]) -> Value {
    Value::tuple(names.iter().cloned().map(Value::from))
}

/// The keys of an object whose type tells them all.
fn attribute_names(ty: &Type) -> Option<Value> {
    match ty {
        Type::Object(object) if object.rest().is_none() => Some(tuple_of_names(object.keys())),
        _ => None,
    }
}

fn keys_type(query: &Query) -> Result<Type, Fault> {
    Ok(Type::join_all(values_type(query)?.alternatives().iter().map(|ty| ty.map_parts(|_| Type::String))))
}

fn values_type(query: &Query) -> Result<Type, Fault> {
    match query.ty(0) {
        Type::Map(element) => Ok(Type::List(element.clone())),
        Type::Object(object) if object.rest().is_none() => Ok(Type::tuple(object.types().iter().cloned())),
        // Keys that are not known may sort anywhere, so no position is.
        open @ Type::Object(_) => Ok(Type::tuple_of(open.element())),
        Type::Any => Ok(Type::list(Type::Any).join(Type::tuple_of(Type::Any))),
        _ => Err(query.wrong(0, NEEDS_MAPPING)),
    }
}

/// Under `try` this fault is routine, so only a small map is searched for the key that was meant.
fn missing_key(key: &str, keys: &[Str]) -> Fault {
    access_rule::missing_key(key, if keys.len() <= 32 { keys } else { &[] }).blame(1)
}

fn wrong_default(mismatch: Mismatch) -> Fault {
    Fault::argument(2, "the default must convert to the type of the map's values").detail(mismatch)
}

fn lookup_type(query: &Query) -> Result<Type, Fault> {
    let (map, default) = (query.ty(0), query.ty(2));
    match (map, query.text(1)) {
        (Type::Map(element), _) => {
            if element.is_exact() {
                match query.value(2) {
                    Some(default) => default.convert(element).map(drop),
                    None => default.converted(element).map(drop),
                }
                .map_err(wrong_default)?;
            }
            Ok(element.loosened())
        }
        (Type::Object(object), Some(key)) => match object.get(key) {
            Some(certain) => Ok(certain.clone()),
            None if query.count() == 2 => {
                access_rule::attribute(map, key).map_err(|missing| missing.blame(1))
            }
            None => Ok(object.rest().map_or(Type::Never, Type::clone).join(default.clone())),
        },
        (Type::Object(_), None) => Ok(query.only_statically(map.element().join(default.clone()))),
        _ => Err(query.wrong(0, NEEDS_MAPPING)),
    }
}

/// The default of a `lookup` in an object that certainly lacks the key.
fn certain_default(query: &Query) -> Option<Value> {
    let key = query.text(1)?;
    same_for_all_alternatives(query.ty(0), |ty| match ty {
        Type::Object(object) if object.rest().is_none() && object.get(key).is_none() => {
            query.value(2).cloned()
        }
        _ => None,
    })
}

fn zipmap_type(query: &Query) -> Result<Type, Fault> {
    let values = query.ty(1);
    let tuple = match values {
        Type::List(element) => return Ok(Type::Map(element.clone())),
        Type::Tuple(tuple) => tuple,
        _ => return Err(not_ordered(query, 1)),
    };
    let Some(keys) = query.value(0).filter(|keys| keys.is_wholly_known()) else {
        return Ok(query.only_statically(Type::object_of(values.element())));
    };
    let keys = Vec::<&Str>::from_value(keys).map_err(|fault| fault.blame(0))?;
    if tuple.rest().is_none() || keys.len() < tuple.items().len() {
        same_length(keys.len(), tuple.items().len())?;
    }
    let types = (0..keys.len()).filter_map(|index| tuple.get(index).cloned());
    Ok(Type::object(keys.into_iter().cloned().zip(types)))
}
