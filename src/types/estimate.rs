//! Unification of types that the checker knows only roughly.
//!
//! What OpenTofu picks depends on lengths and keys that exist only at run time, so the answer here
//! covers every pick, and a failure is declared only when it is certain.

use super::{Safety, Type, same_shape, unify_exact};

pub(super) fn unify(operands: &[&Type]) -> Option<Type> {
    let operands: Vec<&Type> = operands.iter().copied().filter(|ty| **ty != Type::Never).collect();
    if !may_unify(&operands) {
        return None;
    }
    if operands.contains(&&Type::String) {
        return Some(Type::String);
    }
    let certainly = |is: fn(&Type) -> bool| operands.iter().any(|ty| is(ty));
    let (list, map) =
        (certainly(|ty| matches!(ty, Type::List(_))), certainly(|ty| matches!(ty, Type::Map(_))));
    let empty = operands.iter().find(|ty| ty.is_empty_structure());
    let outcomes = outcomes(operands.iter().copied());
    let possible = outcomes.alternatives().iter().filter_map(|outcome| match outcome {
        Type::Tuple(_) | Type::Set(_) if list => None,
        Type::Object(_) if map => None,
        // Beside `[]`, a tuple stays one only if it is empty too.
        Type::Tuple(_) | Type::Object(_) if empty.is_some() => empty.copied(),
        _ => Some(outcome),
    });
    Some(Type::join_all(possible.cloned()))
}

/// A type that covers every result of unifying values of these types.
fn outcomes<'a>(types: impl Iterator<Item = &'a Type>) -> Type {
    let all: Vec<&Type> = types.flat_map(Type::alternatives).collect();
    if all.contains(&&Type::Any) {
        return Type::Any;
    }
    let only = |is: fn(&Type) -> bool| all.iter().copied().filter(|ty| is(ty)).collect::<Vec<_>>();
    let plain = only(|ty| !ty.is_sequence() && !ty.is_mapping());
    Type::join_all(plain.into_iter().cloned())
        .join(container_outcomes(&only(Type::is_sequence)))
        .join(container_outcomes(&only(Type::is_mapping)))
}

/// The same for containers that are all sequences, or all mappings.
fn container_outcomes(containers: &[&Type]) -> Type {
    let Some(&first) = containers.first() else { return Type::Never };
    if first.is_exact() && containers.iter().all(|ty| *ty == first) {
        return first.clone();
    }
    if containers.iter().all(|ty| same_shape(ty, first)) {
        let mut parts: Vec<_> = containers.iter().map(|ty| ty.parts()).collect();
        return first.map_parts(|_| outcomes(parts.iter_mut().filter_map(Iterator::next)));
    }
    let element = outcomes(containers.iter().flat_map(|ty| ty.parts()));
    let has = |is: fn(&Type) -> bool| containers.iter().any(|ty| is(ty));
    let structures: Vec<_> = containers.iter().filter(|ty| ty.collection_element().is_none()).collect();
    let structure = match structures.first() {
        None => Type::Never,
        Some(&&empty) if structures.iter().all(|ty| ty.is_empty_structure()) => empty.clone(),
        Some(_) if first.is_mapping() => Type::object_of(element.clone()),
        Some(_) => Type::tuple_of(element.clone()),
    };
    let collections = if first.is_mapping() {
        Type::map(element)
    } else {
        let has_set = has(|ty| matches!(ty, Type::Set(_)));
        let set = if has_set { Type::set(element.clone()) } else { Type::Never };
        let only_sets_and_fillers =
            has_set && !has(|ty| !matches!(ty, Type::Set(_)) && !ty.is_empty_structure());
        if only_sets_and_fillers { set } else { Type::list(element).join(set) }
    };
    collections.join(structure)
}

/// Whether some values of these types unify, given that no collection is empty.
fn may_unify(operands: &[&Type]) -> bool {
    let takes_any_type = |ty: &Type| matches!(ty, Type::Any | Type::Dynamic);
    if operands.len() < 2 || operands.iter().any(|ty| ty.alternatives().iter().any(takes_any_type)) {
        return true;
    }
    let all_may_be = |is: fn(&Type) -> bool| operands.iter().all(|ty| ty.alternatives().iter().any(is));
    if all_may_be(Type::is_primitive) {
        let some_string = operands.iter().any(|ty| ty.alternatives().contains(&Type::String));
        if some_string || all_may_be(|ty| *ty == Type::Number) || all_may_be(|ty| *ty == Type::Bool) {
            return true;
        }
    }
    if !all_may_be(Type::is_sequence) && !all_may_be(Type::is_mapping) {
        return false;
    }
    if operands.iter().all(|ty| same_shape(ty, operands[0])) {
        let mut parts: Vec<_> = operands.iter().map(|ty| ty.parts()).collect();
        return operands[0].parts().all(|_| {
            let across = parts.iter_mut().filter_map(Iterator::next).filter(|ty| **ty != Type::Never);
            may_unify(&across.collect::<Vec<_>>())
        });
    }
    // A structure may convert to a collection beside it where a collection of the same elements would not.
    [false, true].into_iter().any(|as_structure| {
        let typical: Option<Vec<Type>> = operands.iter().map(|ty| typical(ty, as_structure)).collect();
        typical.is_none_or(|types| unify_exact(&types, Safety::Unsafe).is_some())
    })
}

/// An exact type that unifies as a non-empty value of `ty` does, if there is one. A part of unknown length
/// becomes a structure of one element, or else a collection.
fn typical(ty: &Type, as_structure: bool) -> Option<Type> {
    match ty {
        _ if ty.has_placeholder() => None,
        _ if ty.is_exact() => Some(ty.clone()),
        Type::Union(_) | Type::Never => None,
        _ => {
            let mut parts =
                ty.parts().map(|part| typical(part, as_structure)).collect::<Option<Vec<_>>>()?.into_iter();
            match ty {
                _ if ty.collection_element().is_some() || ty.length().is_some() => {
                    Some(ty.map_parts(|_| parts.next().unwrap_or(Type::Dynamic)))
                }
                _ if parts.len() > 1 => None,
                Type::Object(_) if as_structure => Some(Type::object(parts.map(|part| ("", part)))),
                Type::Object(_) => parts.next().map(Type::map),
                _ if as_structure => Some(Type::tuple(parts)),
                _ => parts.next().map(Type::list),
            }
        }
    }
}
