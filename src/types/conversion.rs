//! The type that a conversion gives, as far as the checker can tell it, or the reason why it must fail.

use super::{Mismatch, ObjectType, PathStep, Problem, TupleType, Type, unify};
use crate::text::{Keys, Str};

impl Type {
    /// The type that a value of this type has once it is converted to the constraint `to`.
    ///
    /// It fails if no such value converts. Some conversions, as from string to number, depend on the value.
    pub(crate) fn converted(&self, to: &Type) -> Result<Type, Mismatch> {
        match (self, to) {
            (_, Type::Dynamic | Type::Any) | (Type::Never, _) => Ok(self.clone()),
            _ if self == to => Ok(self.clone()),
            (Type::Dynamic, _) => Ok(to.required()),
            (Type::Any, _) => Ok(to.loosened()),
            (Type::Union(_), _) => self.distribute(|alternative| alternative.converted(to)),
            (Type::String, Type::Number | Type::Bool) | (Type::Number | Type::Bool, Type::String) => {
                Ok(to.clone())
            }
            (Type::Tuple(from), Type::Tuple(to)) => to_tuple(from, to),
            (Type::Map(_) | Type::Object(_), Type::Object(to)) => to_object(self, to),
            (_, Type::List(element) | Type::Set(element)) if self.is_sequence() => {
                to_collection(self, to, element)
            }
            (_, Type::Map(element)) if self.is_mapping() => to_collection(self, to, element),
            _ => Err(Mismatch::kind(to, self)),
        }
    }

    /// The step from a value of this type to its part at `index` of [`Type::parts`].
    pub(crate) fn step_to_part(&self, index: usize) -> PathStep {
        match self {
            Type::Tuple(tuple) if index < tuple.items().len() => PathStep::Index(index),
            Type::Object(object) if index < object.types().len() => {
                PathStep::Key(object.keys()[index].clone())
            }
            _ => PathStep::Element,
        }
    }
}

fn to_tuple(from: &TupleType, to: &TupleType) -> Result<Type, Mismatch> {
    let (wanted, found) = (to.items().len(), from.items().len());
    let wrong_length = || Mismatch::from(Problem::Length { wanted, found });
    if found > wanted {
        return Err(wrong_length());
    }
    let items = to.items().iter().enumerate().map(|(index, to)| {
        from.get(index)
            .ok_or_else(wrong_length)?
            .converted(to)
            .map_err(|inner| inner.within(PathStep::Index(index)))
    });
    Ok(Type::tuple(items.collect::<Result<Vec<_>, _>>()?))
}

fn to_object(from: &Type, to: &ObjectType) -> Result<Type, Mismatch> {
    let (fixed, rest) = match from {
        Type::Object(object) => (Some(object), object.rest()),
        _ => (None, from.collection_element()),
    };
    let types = to.attributes().enumerate().map(|(index, (name, wanted))| {
        let convert =
            |ty: &Type| ty.converted(wanted).map_err(|inner| inner.within(PathStep::Attribute(name.clone())));
        match (fixed.and_then(|object| object.get(name)), rest) {
            (Some(given), _) => convert(given),
            (None, Some(possible)) if to.is_optional(index) => {
                Ok(convert(possible).unwrap_or(wanted.required()))
            }
            (None, Some(possible)) => convert(possible),
            (None, None) if to.is_optional(index) => Ok(wanted.required()),
            (None, None) => Err(to.missing(name, fixed.map(|object| object.keys()))),
        }
    });
    Ok(to.with_types(types.collect::<Result<_, _>>()?, Type::Never).into())
}

impl ObjectType {
    /// The mismatch of a value that has the keys `given`, but not the required attribute `name`.
    pub(crate) fn missing(&self, name: &Str, given: Option<&Keys>) -> Mismatch {
        let unused = given.into_iter().flat_map(|keys| keys.iter()).filter(|key| self.get(key).is_none());
        Problem::Missing { name: name.clone(), found: unused.take(100).cloned().collect() }.into()
    }
}

fn to_collection(from: &Type, to: &Type, element: &Type) -> Result<Type, Mismatch> {
    let parts = from
        .parts()
        .enumerate()
        .map(|(index, part)| part.converted(element).map_err(|inner| inner.within(from.step_to_part(index))));
    let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
    if parts.is_empty() || !element.has_placeholder() {
        return Ok(to.required());
    }
    if from.collection_element().is_some() {
        return Ok(to.map_parts(|_| parts[0].clone()));
    }
    if from.length().is_none() {
        // The rest stands for many elements, which must also agree with each other.
        parts.extend(parts.last().cloned());
    }
    let common = match unify(&parts).ok_or(Problem::Mixed)? {
        Type::Dynamic => common_beside_null(to, &parts).ok_or(Problem::Mixed)?,
        // As for values, unifying again after conversion replaces each `dynamic` that is left.
        common if common.is_exact() && common.has_placeholder() => {
            let converted: Result<Vec<_>, _> = parts.iter().map(|part| part.converted(&common)).collect();
            converted.ok().and_then(|converted| unify(&converted)).unwrap_or(common)
        }
        common => common,
    };
    // Where the rest turns out to be empty, the other elements keep a type of their own.
    let without_rest = parts.len().checked_sub(2).filter(|_| from.length().is_none());
    let common = common.join(without_rest.and_then(|fixed| unify(&parts[..fixed])).unwrap_or(Type::Never));
    Ok(to.map_parts(|_| common.clone()))
}

/// A bare null beside a structure breaks a list or a set. In a map it takes the type of the others,
/// and if those differ too, only a known value fails to convert.
fn common_beside_null(to: &Type, parts: &[Type]) -> Option<Type> {
    let mut typed = parts.iter().filter(|&part| *part != Type::Dynamic);
    match typed.next() {
        None => Some(Type::Dynamic),
        Some(_) if !to.is_mapping() => None,
        Some(first) if typed.all(|part| part == first) => Some(first.clone()),
        Some(_) => Some(if parts.iter().all(Type::is_exact) { Type::Dynamic } else { Type::Any }),
    }
}
