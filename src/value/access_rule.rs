//! The type rules of attributes, indices and iteration, with their messages.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::Value;
use crate::diagnostic::{Code, Fault, Help, MOST_SEARCHED, closest, shorten, shortlist, suggest};
use crate::text::Str;
use crate::types::{ObjectType, Type};

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';
pub(super) const WITHOUT_BYTE_ORDER_MARK: &str = r#"save the file without a byte order mark, or remove it with `trimprefix(text, "\ufeff")` before decoding"#;

/// The type of `value.name`.
pub(crate) fn attribute(of: &Type, name: &str) -> Result<Type, Fault> {
    of.distribute(|ty| match ty {
        Type::Object(object) => named_attribute(object, name, of),
        Type::Map(_) => Ok(ty.element()),
        Type::Dynamic => Err(null_has_no_parts()),
        _ => {
            let help = match ty {
                Type::Set(_) => Some(format!("to read it from each element, write `[*].{name}`")),
                _ if ty.is_sequence() => Some(format!(
                    "write `[0].{name}` for the first element or instance, or `[*].{name}` for all of them"
                )),
                _ => None,
            };
            let fault = Fault::new(Code::MissingAttribute, "only objects and maps have attributes");
            Err(fault.detail(format_args!("{} has no attribute `{name}`", ty.noun())).maybe_help(help))
        }
    })
}

/// `object` is one alternative of `whole`.
fn named_attribute(object: &ObjectType, name: &str, whole: &Type) -> Result<Type, Fault> {
    object.get(name).or(object.rest()).cloned().ok_or_else(|| {
        if let Some(fault) = hidden_by_byte_order_mark(name, object.keys()) {
            return fault;
        }
        let fault = Fault::new(Code::MissingAttribute, "the object has no such attribute")
            .detail(format_args!("there is no attribute `{}`", shorten(name, 60)))
            .maybe_help(one_level_down(object, name).or_else(|| suggest(name, attribute_names(whole, name))));
        match object.origin() {
            Some(origin) => fault.related(origin.clone(), "its attributes are declared here"),
            None => fault,
        }
    })
}

/// As in OpenTofu, `csvdecode` keeps a byte order mark as a part of the first column's name.
fn hidden_by_byte_order_mark(name: &str, keys: &[Str]) -> Option<Fault> {
    let marked = format!("{BYTE_ORDER_MARK}{name}");
    keys.binary_search_by(|key| key.as_str().cmp(&marked)).is_ok().then(|| {
        Fault::new(Code::MissingAttribute, "the attribute's name starts with a byte order mark")
            .detail(format_args!("there is `\\ufeff{0}`, but no `{0}`", shorten(name, 60)))
            .help(WITHOUT_BYTE_ORDER_MARK)
    })
}

/// Advice for a step that was left out, as the `value` of a dynamic block's iterator often is.
fn one_level_down(object: &ObjectType, name: &str) -> Option<Help> {
    let is_iterator = object.is_iterator();
    let mut holders = object.attributes().take(MOST_SEARCHED).filter(|(holder, ty)| match ty {
        _ if is_iterator => holder.as_str() == "value",
        Type::Object(inner) => inner.get(name).is_some(),
        _ => false,
    });
    let ((holder, _), None) = (holders.next()?, holders.next()) else { return None };
    let is_likelier =
        closest(name, object.keys().iter()).is_none_or(|near| is_iterator && name.len() > near.len() + 1);
    is_likelier.then(|| Help::did_you_mean(name, &format!("{holder}.{name}")))
}

fn attribute_names<'t>(ty: &'t Type, wrong: &str) -> BTreeSet<Cow<'t, str>> {
    let objects =
        ty.alternatives().iter().filter_map(|ty| if let Type::Object(one) = ty { Some(one) } else { None });
    objects
        .flat_map(|object| shortlist(wrong, object.keys().iter(), |name| object.get(name).is_some()))
        .collect()
}

/// The type of `value[key]`. `constant` is the key, where it is known.
///
/// Any other key of an empty structure is no type error: it most often comes from a loop that is empty too.
pub(crate) fn index(of: &Type, key: &Type, constant: Option<&Value>) -> Result<Type, Fault> {
    let invalid = |summary| Fault::new(Code::InvalidIndex, summary);
    let key_as = |wanted: Type| {
        let converted = match constant {
            Some(constant) => constant.convert(&wanted).map(Some),
            None => key.converted(&wanted).map(|_| None),
        };
        converted.map_err(|mismatch| mismatch.into_fault(Code::InvalidIndex, "the index has the wrong type"))
    };
    of.distribute(|ty| match ty {
        Type::Dynamic => Err(null_has_no_parts()),
        _ if constant.is_some_and(Value::is_null) => Err(Fault::new(Code::NullValue, "the index is null")),
        Type::Set(_) => Err(invalid("a set has no indices").help(
            "convert it with `tolist(…)` to index its sorted elements, or take the only one with `one(…)`",
        )),
        Type::Map(_) | Type::Object(_) => {
            match (ty, key_as(Type::String)?.as_ref().and_then(Value::as_str)) {
                (Type::Object(object), Some(name)) => named_attribute(object, name, of),
                _ => Ok(ty.element()),
            }
        }
        Type::List(_) | Type::Tuple(_) => {
            let Some(index) = key_as(Type::Number)? else { return Ok(ty.element()) };
            let whole = index
                .as_number()
                .filter(|number| number.is_integer() && (!number.is_negative() || number.is_zero()));
            let Some(whole) = whole else {
                return Err(invalid("an index is a whole number, counted from 0")
                    .detail(format_args!("this is {}", index.brief())));
            };
            let position = whole.to_i64().and_then(|position| position.try_into().ok()).unwrap_or(usize::MAX);
            match ty {
                Type::Tuple(tuple) => {
                    tuple.get(position).cloned().ok_or_else(|| out_of_range(&index, tuple.items().len()))
                }
                _ => Ok(ty.element()),
            }
        }
        _ => Err(invalid("only lists, tuples, maps and objects can be indexed")
            .detail(format_args!("this indexes {}", ty.noun()))
            .maybe_help(
                (*ty == Type::String).then_some("use `substr(text, offset, length)` for a part of a string"),
            )),
    })
}

/// The types of the key and the element in a loop over `collection`.
pub(crate) fn iteration(collection: &Type) -> Result<(Type, Type), Fault> {
    let element = collection.distribute(|ty| match ty {
        _ if ty.is_sequence() || ty.is_mapping() => Ok(ty.element()),
        _ => Err(not_iterable(ty)),
    })?;
    let keys = collection.alternatives().iter().map(|ty| match ty {
        Type::Set(_) | Type::Any => ty.element(),
        _ if ty.is_empty_structure() => Type::Never,
        _ if ty.is_sequence() => Type::Number,
        _ if ty.is_mapping() => Type::String,
        _ => Type::Never,
    });
    Ok((Type::join_all(keys), element))
}

/// The fault of a loop over `ty`, where `dynamic` stands for null.
pub(crate) fn not_iterable(ty: &Type) -> Fault {
    let help = match ty {
        Type::Number => Some("to repeat something, loop over `range(n)`"),
        Type::String => Some("to loop over its pieces, use `split(separator, text)`"),
        _ => None,
    };
    let code = if *ty == Type::Dynamic { Code::NullValue } else { Code::NotIterable };
    Fault::new(code, "a loop needs a list, a set, a tuple, a map or an object")
        .detail(format_args!("this is {}", ty.noun()))
        .maybe_help(help)
}

pub(crate) fn null_has_no_parts() -> Fault {
    Fault::new(Code::NullValue, "null has no attributes or elements")
        .detail("the value before this is null")
        .help("test it first, as in `x == null ? … : x.name`, or give a fallback with `try(…, fallback)`")
}

pub(crate) fn missing_key(key: &str, available: &[Str]) -> Fault {
    hidden_by_byte_order_mark(key, available).unwrap_or_else(|| {
        Fault::new(Code::MissingAttribute, "the map has no such key")
            .detail(format_args!("there is no key {:?}", shorten(key, 60)))
            .maybe_help(suggest(key, available))
    })
}

pub(crate) fn out_of_range(index: &Value, length: usize) -> Fault {
    Fault::new(Code::InvalidIndex, "the index is out of range")
        .detail(format_args!("the index is {}, and the length is {length}", index.brief()))
}
