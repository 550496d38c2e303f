use std::fmt;
use std::sync::Arc;

use super::Value;
use crate::types::{Mismatch, Type};

/// A type as a `variable` block writes it: with `any`, `optional(…)` and the defaults of optional attributes.
#[derive(Clone, Debug)]
pub(crate) struct TypeConstraint {
    ty: Type,
    defaults: Option<Defaults>,
}

/// The defaults within a type, with one entry for each of the type's [parts](Type::parts).
#[derive(Clone, Debug)]
pub(crate) struct Defaults(Arc<[(Option<Value>, Option<Defaults>)]>);

/// Defaults are equal only if they come from one declaration.
impl PartialEq for Defaults {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Defaults {
    /// The default of the attribute at `index`, already of its type.
    pub fn value(&self, index: usize) -> Option<&Value> {
        self.0[index].0.as_ref()
    }

    pub fn within(&self, index: usize) -> Option<&Defaults> {
        self.0[index].1.as_ref()
    }
}

impl TypeConstraint {
    /// The constraint `ty`, whose parts are the given constraints, in order, each with its own default.
    pub(crate) fn composed(
        ty: Type,
        parts: impl IntoIterator<Item = (TypeConstraint, Option<Value>)>,
    ) -> Self {
        let parts: Vec<_> = parts.into_iter().map(|(part, default)| (default, part.defaults)).collect();
        let has_defaults = parts.iter().any(|(default, within)| default.is_some() || within.is_some());
        Self { ty, defaults: has_defaults.then(|| Defaults(parts.into())) }
    }

    /// The constraint `ty` with the defaults of this one, wherever it still has a place for them.
    pub(crate) fn retyped(&self, ty: &Type) -> Self {
        let parts = ty.parts().enumerate().map(|(index, part)| {
            let step = ty.step_to_part(index);
            let earlier = self.ty.parts().enumerate().find(|(own, _)| self.ty.step_to_part(*own) == step);
            let Some(((own, earlier), defaults)) = earlier.zip(self.defaults.as_ref()) else {
                return (part.clone().into(), None);
            };
            let (default, within) = defaults.0[own].clone();
            let earlier = Self { ty: earlier.clone(), defaults: within };
            (earlier.retyped(part), default.and_then(|default| default.convert(part).ok()))
        });
        Self::composed(ty.clone(), parts)
    }

    /// The constraint on one of the type's [parts](Type::parts), and that part's default.
    pub(crate) fn part(&self, index: usize) -> (Self, Option<&Value>) {
        let (default, within) = self.defaults.as_ref().map_or(&(None, None), |defaults| &defaults.0[index]);
        let ty = self.ty.parts().nth(index).cloned().unwrap_or(Type::Dynamic);
        (Self { ty, defaults: within.clone() }, default.as_ref())
    }

    /// The type as written, with `optional` markers, and `dynamic` for `any`.
    pub(crate) fn ty(&self) -> &Type {
        &self.ty
    }

    /// What the checker knows about a value that meets the constraint.
    pub fn static_type(&self) -> Type {
        self.ty.loosened()
    }

    pub(crate) fn has_defaults(&self) -> bool {
        self.defaults.is_some()
    }

    /// Fills in the defaults and converts the value.
    pub(crate) fn apply(&self, value: &Value) -> Result<Value, Mismatch> {
        value.convert_with(&self.ty, self.defaults.as_ref())
    }
}

impl From<Type> for TypeConstraint {
    fn from(ty: Type) -> Self {
        Self { ty: ty.erased(), defaults: None }
    }
}

impl fmt::Display for TypeConstraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ty.fmt(f)
    }
}
