//! Unions: the type of a value that may come from either of two places.

use std::sync::Arc;

use super::{ObjectType, TupleType, Type};

/// A union of more members than this becomes `any`, which keeps checking linear.
const MOST_ALTERNATIVES: usize = 12;

impl Type {
    /// The narrowest type that the values of both fit.
    pub fn join(self, other: Type) -> Type {
        match (&self, &other) {
            (Type::Any, _) | (_, Type::Never) => return self,
            (_, Type::Any) | (Type::Never, _) => return other,
            _ if self == other => return self,
            _ => {}
        }
        let mut alternatives = self.alternatives().to_vec();
        for added in other.alternatives() {
            match alternatives.iter_mut().find_map(|known| Some((merge(known, added)?, known))) {
                Some((merged, known)) => *known = merged,
                None => alternatives.push(added.clone()),
            }
        }
        match alternatives.len() {
            1 => alternatives.remove(0),
            ..=MOST_ALTERNATIVES => Type::Union(Arc::new(alternatives)),
            _ => Type::Any,
        }
    }

    /// The narrowest type that the values of all fit. With none it is `Never`.
    pub fn join_all(types: impl IntoIterator<Item = Type>) -> Type {
        types.into_iter().fold(Type::Never, Type::join)
    }

    /// The type without a bare null among its alternatives.
    pub(crate) fn without_null(&self) -> Type {
        match self {
            Type::Union(alternatives) if alternatives.contains(&Type::Dynamic) => {
                Type::join_all(alternatives.iter().filter(|ty| **ty != Type::Dynamic).cloned())
            }
            _ => self.clone(),
        }
    }

    /// Applies `rule` to each alternative and joins the results. `Any` stays `Any`.
    ///
    /// It fails only if every alternative does. `[]` and `{}` do not count as a success beside a
    /// failing container of their own kind, since one of unknown length is taken to have elements.
    pub(crate) fn distribute<E>(&self, mut rule: impl FnMut(&Type) -> Result<Type, E>) -> Result<Type, E> {
        match self {
            Type::Any | Type::Never => Ok(self.clone()),
            Type::Union(alternatives) => {
                Type::join_outcomes(alternatives.iter().map(|ty| (ty.filler_among(alternatives), rule(ty))))
            }
            _ => rule(self),
        }
    }

    /// Whether this type, which is one of `alternatives`, only stands in for a missing value: `null`, `[]` or `{}`.
    pub(crate) fn filler_among(&self, alternatives: &[Type]) -> Filler {
        let is_fuller = |other: &Type| {
            other != self && if self.is_mapping() { other.is_mapping() } else { other.is_sequence() }
        };
        match self {
            _ if self.is_empty_structure() && alternatives.iter().any(is_fuller) => Filler::Empty,
            _ if self.is_empty_structure() || *self == Type::Dynamic => Filler::Fallback,
            _ => Filler::No,
        }
    }

    /// Joins what a rule gave for each of several possible inputs, as [`Type::distribute`] describes.
    pub(crate) fn join_outcomes<E>(
        outcomes: impl Iterator<Item = (Filler, Result<Type, E>)>,
    ) -> Result<Type, E> {
        let (mut joined, mut succeeded, mut excused) = (Type::Never, false, false);
        let mut failure: Option<(Filler, E)> = None;
        for (filler, outcome) in outcomes {
            match outcome {
                Ok(ty) => {
                    (joined, succeeded, excused) = (joined.join(ty), true, excused || filler != Filler::Empty)
                }
                Err(error) if failure.as_ref().is_none_or(|(kept, _)| filler < *kept) => {
                    failure = Some((filler, error))
                }
                Err(_) => {}
            }
        }
        match failure {
            Some((filler, error)) if !succeeded || (filler == Filler::No && !excused) => Err(error),
            _ => Ok(joined),
        }
    }
}

/// Whether an alternative is only a fallback, such as `null` or `[]`. If all alternatives fail, the failure
/// of one that is no fallback is reported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Filler {
    No,
    /// Null, or an empty structure that is unlike the other alternatives.
    Fallback,
    /// The empty case of another alternative.
    Empty,
}

/// One type that covers both, if they are of one kind and, for objects, have the same keys.
fn merge(a: &Type, b: &Type) -> Option<Type> {
    match (a, b) {
        _ if a == b => Some(a.clone()),
        (Type::List(_), Type::List(other))
        | (Type::Set(_), Type::Set(other))
        | (Type::Map(_), Type::Map(other)) => Some(a.map_parts(|element| join_refs(element, other))),
        (Type::Tuple(a), Type::Tuple(b)) => Some(merge_tuples(a, b)),
        (Type::Object(a), Type::Object(b)) => merge_objects(a, b),
        _ => None,
    }
}

fn join_refs(a: &Type, b: &Type) -> Type {
    a.clone().join(b.clone())
}

fn merge_tuples(a: &TupleType, b: &TupleType) -> Type {
    let shared = a.items().len().min(b.items().len());
    let rest = [a, b].into_iter().flat_map(|tuple| tuple.items()[shared..].iter().chain(tuple.rest()));
    Type::open_tuple(
        a.items().iter().zip(b.items()).map(|(a, b)| join_refs(a, b)),
        Type::join_all(rest.cloned()),
    )
}

/// Objects with different keys stay apart: that is what makes a misspelt attribute visible.
fn merge_objects(a: &ObjectType, b: &ObjectType) -> Option<Type> {
    let rest = || Type::join_all(a.rest().into_iter().chain(b.rest()).cloned());
    if a.keys() == b.keys() {
        let types = a.types().iter().zip(b.types()).map(|(a, b)| join_refs(a, b));
        return Some(a.with_types(types.collect(), rest()).into());
    }
    let both_open = a.rest().is_some() && b.rest().is_some();
    both_open
        .then(|| Type::object_of(Type::join_all(a.types().iter().chain(b.types()).cloned()).join(rest())))
}
