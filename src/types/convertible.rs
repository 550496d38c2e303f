//! Whether OpenTofu has a conversion between two exact types, and what it makes of a null or an unknown.

use super::unify::{same_shape, unify_exact};
use super::{Mismatch, Problem, Type};

/// Which conversions may be used. The terms are those of go-cty.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Safety {
    /// Only those that work for every value, as from number to string.
    Safe,
    /// Also those that may fail or lose something, as from string to number, or from list to set.
    Unsafe,
}

impl Type {
    /// Whether there is a conversion. Each part is judged alone, so the converted parts may still disagree.
    pub(super) fn converts_to(&self, to: &Type, safety: Safety) -> bool {
        let converts = |from: &Type, to: &Type| from.converts_to(to, safety);
        match (self, to) {
            (_, Type::Dynamic) | (Type::Number | Type::Bool, Type::String) => true,
            _ if self == to => true,
            (Type::Dynamic, _) | (Type::String, Type::Number | Type::Bool) => safety == Safety::Unsafe,
            (Type::List(_), Type::Set(_)) | (Type::Map(_), Type::Object(_)) if safety == Safety::Safe => {
                false
            }
            _ if same_shape(self, to) => self.parts().zip(to.parts()).all(|(from, to)| converts(from, to)),
            (Type::Object(from), Type::Object(to)) => {
                to.attributes().enumerate().all(|(index, (name, ty))| {
                    from.get(name).map_or(to.is_optional(index), |given| converts(given, ty))
                })
            }
            (Type::Map(element), Type::Object(to)) => to
                .types()
                .iter()
                .enumerate()
                .all(|(index, ty)| to.is_optional(index) || converts(element, ty)),
            _ => self.is_of_family(to) && self.element_in(to, safety).is_some(),
        }
    }

    /// Fails unless there is a conversion, which may be an unsafe one.
    pub(crate) fn check_conversion(&self, to: &Type) -> Result<(), Mismatch> {
        match self.converts_to(to, Safety::Unsafe) {
            true => Ok(()),
            false => Err(self.converted(to).err().unwrap_or_else(|| Problem::Mixed.into())),
        }
    }

    /// The type to which the parts of this container are converted for the collection `to`, if they all can be.
    /// For a tuple or an object, an element type of `dynamic` asks for the type that the parts unify to.
    pub(crate) fn element_in(&self, to: &Type, safety: Safety) -> Option<Type> {
        let (wanted, parts) = (to.collection_element()?, self.distinct_parts());
        let is_inferred = *wanted == Type::Dynamic && self.length().is_some_and(|length| length > 0);
        let element = if is_inferred { unify_exact(parts, safety)? } else { wanted.clone() };
        // `[null, {}]` unifies to `dynamic`. A map takes such elements, but a list or a set does not.
        let is_mixed = is_inferred && element == Type::Dynamic && to.is_sequence() && parts.len() > 1;
        (!is_mixed && parts.iter().all(|part| part.converts_to(&element, safety))).then_some(element)
    }

    /// The type that a null or an unknown of this type gets when it is converted to `to`.
    pub(crate) fn converted_without_value(&self, to: &Type) -> Result<Type, Mismatch> {
        self.check_conversion(to)?;
        Ok(if to.has_placeholder() { to.filled_from(self) } else { to.clone() })
    }

    /// The type with each `dynamic` replaced by what `source` has in that place. The two need not be convertible.
    pub(crate) fn filled_from(&self, source: &Type) -> Type {
        match (self, source) {
            (_, Type::Dynamic) => self.clone(),
            (Type::Dynamic, _) => source.clone(),
            _ if self == source => self.clone(),
            (Type::Object(object), Type::Object(given)) => {
                let types =
                    object.attributes().map(|(name, ty)| ty.filled_from(given.get(name).unwrap_or(ty)));
                object.with_types(types.collect(), Type::Never).into()
            }
            (Type::Object(_), Type::Map(element)) => self.map_parts(|ty| ty.filled_from(element)),
            // OpenTofu keeps no attribute where the source has none to compare.
            (Type::Object(_), _) => Type::object::<&str>([]),
            (Type::Tuple(_), _) if same_shape(self, source) => {
                Type::tuple(self.parts().zip(source.parts()).map(|(ty, given)| ty.filled_from(given)))
            }
            _ if self.collection_element().is_some() && self.is_of_family(source) => {
                let given = unify_exact(source.distinct_parts(), Safety::Unsafe).unwrap_or(Type::Dynamic);
                self.map_parts(|element| element.filled_from(&given))
            }
            _ => self.clone(),
        }
    }
}
