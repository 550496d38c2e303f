//! Unification: the one type that several values convert to, as the results of `?:` must.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::{PathStep, Safety, Type, estimate};

/// The type that values of all `types` convert to, if there is one.
///
/// For exact types it is the one that OpenTofu picks. For others it covers every possible pick, and
/// is absent only if there can be none.
pub(crate) fn unify<'a>(types: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    let types: Vec<&Type> = types.into_iter().collect();
    if types.iter().all(|ty| ty.is_exact()) {
        unify_exact(types, Safety::Unsafe)
    } else {
        estimate::unify(&types)
    }
}

/// The type that OpenTofu picks for exact types, using only the conversions that `safety` allows.
pub(crate) fn unify_exact<'a>(types: impl IntoIterator<Item = &'a Type>, safety: Safety) -> Option<Type> {
    let mut types = types.into_iter();
    let first = types.next()?;
    let mut others = types.filter(|ty| *ty != first).peekable();
    if others.peek().is_none() {
        return Some(first.clone());
    }
    let distinct: IndexSet<_, foldhash::fast::RandomState> = std::iter::once(first).chain(others).collect();
    unify_distinct(&Vec::from_iter(distinct), safety)
}

fn unify_distinct(types: &[&Type], safety: Safety) -> Option<Type> {
    let count = |is: fn(&Type) -> bool| types.iter().filter(|ty| is(ty)).count();
    let (lists, sets) = (count(|ty| matches!(ty, Type::List(_))), count(|ty| matches!(ty, Type::Set(_))));
    let (maps, objects) = (count(|ty| matches!(ty, Type::Map(_))), count(|ty| matches!(ty, Type::Object(_))));
    let (tuples, untyped) = (count(|ty| matches!(ty, Type::Tuple(_))), count(|ty| *ty == Type::Dynamic));
    let typed = types.len() - untyped;

    if [lists, sets, maps, objects, tuples].contains(&typed) {
        return if untyped > 0 { Some(Type::Dynamic) } else { unify_one_kind(types, safety) };
    }
    let has_collection = lists + maps > 0;
    if has_collection
        && (maps + objects == typed || lists + tuples == typed)
        && let Some(collection) = unify_structures_with_collections(types, safety)
    {
        return Some(collection);
    }
    if objects > 0 && tuples > 0 {
        return None;
    }
    let primitives = count(Type::is_primitive);
    if primitives > 0 && primitives < typed {
        return (untyped > 0).then_some(Type::Dynamic);
    }
    by_preference(types).into_iter().find_map(|candidate| accepted_by_all(types, candidate.clone(), safety))
}

fn accepted_by_all(types: &[&Type], candidate: Type, safety: Safety) -> Option<Type> {
    types.iter().all(|ty| ty.converts_to(&candidate, safety)).then_some(candidate)
}

fn unify_one_kind(types: &[&Type], safety: Safety) -> Option<Type> {
    let first = types[0];
    if !types.iter().all(|ty| same_shape(ty, first)) {
        return as_collection(types, safety);
    }
    let mut parts: Vec<_> = types.iter().map(|ty| ty.parts()).collect();
    let mut unifiable = true;
    let unified = first.map_parts(|_| {
        let across: Vec<_> = parts.iter_mut().filter_map(Iterator::next).collect();
        unify_exact(across, safety).unwrap_or_else(|| {
            unifiable = false;
            Type::Dynamic
        })
    });
    if !unifiable {
        return None;
    }
    accepted_by_all(types, unified, safety)
        .or_else(|| first.length().and_then(|_| as_collection(types, safety)))
}

/// Whether the parts of both line up one to one.
pub(crate) fn same_shape(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Tuple(_), Type::Tuple(_)) => a.length().is_some() && a.length() == b.length(),
        (Type::Object(x), Type::Object(y)) => {
            a.length().is_some() && b.length().is_some() && x.keys() == y.keys()
        }
        _ => a.collection_element().is_some() && std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

/// Makes one list of tuples, or one map of objects.
pub(crate) fn as_collection(structures: &[&Type], safety: Safety) -> Option<Type> {
    let element = unify_exact(structures.iter().flat_map(|ty| ty.distinct_parts()), safety)?;
    let collection = if structures[0].is_mapping() { Type::map(element) } else { Type::list(element) };
    accepted_by_all(structures, collection, safety)
}

fn unify_structures_with_collections(types: &[&Type], safety: Safety) -> Option<Type> {
    let (structures, others): (Vec<_>, Vec<_>) = types.iter().partition(|ty| ty.length().is_some());
    let collection = as_collection(&structures, safety)?;
    unify_exact(others.into_iter().chain([&collection]), safety)
        .filter(|ty| ty.collection_element().is_some())
}

/// Orders types so that each stands before those that convert to it without loss.
fn by_preference<'a>(types: &[&'a Type]) -> Vec<&'a Type> {
    let outranks = |a: usize, b: usize| preference(types[a], types[b]) == Ordering::Less;
    let all = || 0..types.len();
    let mut waiting_for: Vec<usize> = all().map(|b| all().filter(|&a| outranks(a, b)).count()).collect();
    let mut order: Vec<usize> = all().filter(|&index| waiting_for[index] == 0).collect();
    let mut next = 0;
    while let Some(&a) = order.get(next) {
        for b in all().filter(|&b| outranks(a, b)) {
            waiting_for[b] -= 1;
            if waiting_for[b] == 0 {
                order.push(b);
            }
        }
        next += 1;
    }
    order.into_iter().map(|index| types[index]).collect()
}

/// `Less` if `a` is the better target of the two, and `Equal` if neither is.
fn preference(a: &Type, b: &Type) -> Ordering {
    let beats = |a: &Type, b: &Type| {
        matches!(
            (a, b),
            (Type::String, Type::Number | Type::Bool)
                | (Type::List(_), Type::Tuple(_) | Type::Set(_))
                | (Type::Tuple(_), Type::Set(_))
                | (Type::Map(_), Type::Object(_))
        ) || (*b == Type::Dynamic && *a != Type::Dynamic)
    };
    let (mut a_wins, mut b_wins) = (beats(a, b), beats(b, a));
    if same_shape(a, b) {
        for order in a.parts().zip(b.parts()).map(|(a, b)| preference(a, b)) {
            a_wins |= order.is_lt();
            b_wins |= order.is_gt();
        }
    }
    b_wins.cmp(&a_wins)
}

/// For two types that do not unify: the path to the first parts that do not, and those parts.
pub(crate) fn difference<'a>(mut a: &'a Type, mut b: &'a Type) -> (Vec<PathStep>, &'a Type, &'a Type) {
    let mut path = Vec::new();
    while same_shape(a, b)
        && let Some((index, parts)) =
            a.parts().zip(b.parts()).enumerate().find(|(_, (a, b))| unify([*a, *b]).is_none())
    {
        path.push(match a {
            Type::Object(object) => PathStep::Attribute(object.keys()[index].clone()),
            Type::Tuple(_) => PathStep::Index(index),
            _ => PathStep::Element,
        });
        (a, b) = parts;
    }
    (path, a, b)
}
