//! Functions that choose the first argument that is not empty.

use super::{no_arguments, not_ordered, with_any_spread};
use crate::diagnostic::Fault;
use crate::function::{Call, Query, Rest};
use crate::types::{Type, unify};
use crate::value::{Unifier, Value, View};

builtins! {
    /// Converts its arguments to a common type, and gives the first that is neither null nor `""`.
    #[example(r#"coalesce(null, "", "b")"# => r#""b""#)]
    #[returns(coalesce_type)]
    #[unions]
    #[spreads]
    #[selects]
    fn coalesce(call: &Call, #[nullable, unknown, untyped, searched] values: Rest<&Value>) -> Value {
        let ty = shared_primitive(&values).map_or_else(|| shared_type(call, &values), Ok)?;
        let first = values.iter().find(|value| !value.is_null());
        call.context.spend_on_bytes(first.map_or(0, |value| value.conversion_cost(&ty)))?;
        let mut candidates =
            values.iter().filter(|value| !value.is_null()).filter_map(|value| value.convert(&ty).ok());
        match candidates.find(|value| ty != Type::String || value.as_str() != Some("")) {
            Some(value) if value.is_known() => Ok(value),
            Some(_) => Ok(Value::unknown(&ty)),
            None => Err(Fault::call("at least one argument must be neither null nor an empty string")),
        }
    }

    /// Gives the first list or tuple that has elements.
    #[example(r#"coalescelist([], ["a"])"# => r#"["a"]"#)]
    #[returns(coalescelist_type)]
    #[unions]
    #[spreads]
    #[selects]
    fn coalescelist(call: &Call, #[nullable, unknown, untyped, searched] lists: Rest<&Value>) -> Value {
        if !lists.iter().all(|list| matches!(list.view(), View::List(_) | View::Tuple(_))) {
            call.return_type()?;
        }
        match lists.iter().find(|list| !list.is_null() && list.elements() != Some(&[])) {
            Some(list) if list.is_known() => Ok(Value::clone(list)),
            Some(_) => Ok(Value::UNKNOWN),
            None => Err(Fault::call("at least one argument must be a list that has elements")),
        }
    }
}

/// The type of the values, bare nulls aside, if they are all strings, all numbers or all bools.
fn shared_primitive(values: &[&Value]) -> Option<Type> {
    let mut types = values.iter().filter(|value| !value.is_untyped()).map(|value| value.ty());
    let first = types.next().filter(Type::is_primitive)?;
    types.all(|ty| ty == first).then_some(first)
}

/// The type that the values unify to. A large fallback, as in `coalesce(row.tags, local.all_tags)`, is unified once.
fn shared_type(call: &Call, values: &[&Value]) -> Result<Type, Fault> {
    if let [a, b] = values
        && (a.is_large() || b.is_large())
        && !(a.is_untyped() || b.is_untyped())
    {
        let (choice, cost) = call.context.state::<Unifier>().choice(Value::clone(a), Value::clone(b));
        call.context.spend_on_bytes(cost)?;
        return choice.map(|choice| choice.ty().clone()).map_err(|_| call.misfit());
    }
    let typed = values.iter().filter(|value| !value.is_untyped());
    if typed.clone().count() > 1 {
        call.context.spend_on_bytes(typed.map(|value| value.weight()).fold(0, usize::saturating_add))?;
    }
    call.return_type()
}

fn coalesce_type(query: &Query) -> Result<Type, Fault> {
    with_any_spread(query, |types| {
        let common = if query.is_checking() { first_present(types) } else { unify(types.iter().copied()) };
        common.ok_or_else(|| no_common_type(types))
    })
}

fn no_common_type(types: &[&Type]) -> Fault {
    let Some(first) = types.first() else { return no_arguments() };
    let fault = Fault::call("the arguments must have a common type");
    match types.iter().position(|ty| unify([*first, *ty]).is_none()) {
        Some(index) => fault
            .detail(format_args!(
                "this is {}, and the first is {}",
                types[index].in_words(),
                first.in_words()
            ))
            .blame(index),
        None => fault,
    }
}

/// What the checker knows of the result of `coalesce`. A bare null among the arguments lets any others
/// pass, and may keep them from being converted.
fn first_present(types: &[&Type]) -> Option<Type> {
    let present: Vec<Type> = types
        .iter()
        .map(|ty| ty.without_null())
        .filter(|ty| !matches!(ty, Type::Dynamic | Type::Never))
        .collect();
    let common = unify(&present).map(|ty| ty.loosened());
    let has_bare_null = types
        .iter()
        .any(|ty| ty.alternatives().contains(&Type::Dynamic) || (**ty == Type::Any && types.len() > 2));
    match common {
        Some(common) if !has_bare_null || present.iter().all(Type::is_primitive) => Some(common),
        None if !has_bare_null && !types.contains(&&Type::Never) => None,
        _ => Some(Type::join_all(present.into_iter().chain(common))),
    }
}

fn coalescelist_type(query: &Query) -> Result<Type, Fault> {
    if query.count() == 0 {
        return Err(no_arguments());
    }
    let mut result = Type::Never;
    for (index, operand) in query.types().enumerate() {
        if !query.is_checking() && query.value(index).is_none() {
            return Ok(Type::Any);
        }
        result = result.join(operand.distribute(|ty| match ty {
            Type::Tuple(_) if ty.is_empty_structure() => Ok(Type::Never),
            Type::List(_) | Type::Tuple(_) => Ok(ty.clone()),
            _ => Err(not_ordered(query, index)),
        })?);
    }
    Ok(result)
}
