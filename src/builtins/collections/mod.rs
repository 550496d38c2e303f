//! Functions on lists, tuples, sets, maps and objects, and what their bodies and type rules share.

pub(super) mod coalesce;
pub(super) mod concat;
pub(super) mod mapping;
pub(super) mod merge;
pub(super) mod search;
pub(super) mod sequence;
pub(super) mod set;

use std::mem::discriminant;

use super::any_list;
use crate::diagnostic::{Code, Fault};
use crate::function::Query;
use crate::types::Type;
use crate::value::Value;

const NEEDS_SEQUENCE: &str = "the argument must be a list, a set or a tuple";
const NEEDS_MAPPING: &str = "the argument must be a map or an object";

fn no_arguments() -> Fault {
    Fault::new(Code::ArgumentCount, "the call needs at least one argument")
}

/// The fault of an argument that is neither a list nor a tuple.
fn not_ordered(query: &Query, index: usize) -> Fault {
    let is_set = query.ty(index).alternatives().iter().any(|ty| matches!(ty, Type::Set(_)));
    query
        .wrong(index, "the argument must be a list or a tuple")
        .maybe_help(is_set.then_some("a set has no order; `tolist(…)` gives its elements sorted"))
}

/// A list of `items` if `source` has an element type, and otherwise a tuple.
fn sequence_like(source: &Value, items: Vec<Value>) -> Value {
    match source.element_type() {
        Some(element) => Value::list_of(element.clone(), items),
        None => Value::tuple(items),
    }
}

/// The type of `items`, which were converted to `wanted`. They fill in each `dynamic` that it has.
fn settled_type(wanted: &Type, items: &mut [Value]) -> Result<Type, Fault> {
    if items.is_empty() || !wanted.has_placeholder() {
        return Ok(wanted.clone());
    }
    Value::share_type(items).map_err(|_| Fault::call("the elements have no common type"))
}

/// The alternative of `ty` that is of the same kind as `loosest`, which also stands in for `any`.
fn possible_collection(ty: &Type, loosest: Type) -> Option<Type> {
    match ty {
        Type::Any => Some(loosest),
        _ => ty.alternatives().iter().find(|ty| discriminant(*ty) == discriminant(&loosest)).cloned(),
    }
}

/// What `fact` says of a type, if it says the same of every alternative.
fn same_for_all_alternatives<T: PartialEq>(ty: &Type, fact: impl Fn(&Type) -> Option<T>) -> Option<T> {
    let mut facts = ty.alternatives().iter().map(fact);
    let first = facts.next()?;
    facts.all(|other| other == first).then_some(first)?
}

/// Applies `rule` to the arguments' types. An expansion counts once as none, and once as several.
fn with_any_spread(query: &Query, rule: impl Fn(&[&Type]) -> Result<Type, Fault>) -> Result<Type, Fault> {
    let mut types: Vec<_> = query.types().collect();
    let Some(spread) = types.pop_if(|_| query.is_spread()) else { return rule(&types) };
    let without = rule(&types).unwrap_or(Type::Never);
    types.extend([spread, spread]);
    Ok(rule(&types)?.join(without))
}
