use super::possible_values::PossibleValues;
use crate::function::Operand;
use crate::text::Keys;
use crate::types::{Mismatch, Type};
use crate::value::Value;

/// What the checker knows about the value of an expression, provided that it has one.
#[derive(Clone)]
pub(crate) struct Facts {
    pub ty: Type,
    /// The value without its marks, if the checker can compute it. It holds no unknown and no secret.
    pub known: Option<Value>,
    /// True if it cannot fail and its type at run time is exactly `ty`. In `c ? 1 : x`, the 1 is certain
    /// to become a string only if `x` is such a string.
    pub is_rigid: bool,
    /// True if the value cannot be null, such as `[]` or `{ a = 1 }`.
    pub is_present: bool,
    pub possible: PossibleValues,
    /// The only keys that a loop's result can have, as in `{ for k, v in var.record : k => v }`.
    pub possible_keys: Option<Keys>,
    /// True if the expression holds a test that can never succeed. As a condition it may well have only one
    /// outcome, so the code that depends on it gets no report.
    pub is_doubtful: bool,
}

impl Facts {
    /// The facts of an expression that always fails. Nothing that uses its result is reported.
    pub const FAILED: Facts = Facts {
        ty: Type::Never,
        known: None,
        is_rigid: false,
        is_present: false,
        possible: PossibleValues::Blank,
        is_doubtful: false,
        possible_keys: None,
    };

    /// Nothing is known.
    pub const ANY: Facts = Facts {
        ty: Type::Any,
        known: None,
        is_rigid: false,
        is_present: false,
        possible: PossibleValues::Blank,
        is_doubtful: false,
        possible_keys: None,
    };

    /// Some value of the type. Only a bare null has the type `dynamic`, so that one is known.
    pub fn of(ty: Type) -> Self {
        Self { known: (ty == Type::Dynamic).then_some(Value::NULL), ty: ty.bounded(), ..Self::ANY }
    }

    /// A value that was converted to the type, as a variable's is.
    pub fn declared(ty: Type) -> Self {
        Self { is_rigid: ty.is_exact(), ..Self::of(ty) }
    }

    /// A value that has been computed already, so that reading it cannot fail.
    pub fn stored(&self) -> Self {
        Self { is_rigid: self.is_rigid || self.ty.is_primitive(), ..self.clone() }
    }

    /// The facts of a known value. One that holds a secret or an unknown gives `any`.
    pub fn constant(value: Value) -> Self {
        if !value.is_wholly_known() || value.deep_marks().any() {
            return Self::ANY;
        }
        Self { ty: value.ty().bounded(), known: Some(value), ..Self::ANY }
    }

    /// Adds the value. An exact type is kept, because it remembers where it was declared.
    pub(super) fn with_value(self, value: Value) -> Self {
        if self.ty.is_exact() { Self { known: Some(value), ..self } } else { Self::constant(value) }
    }

    pub fn always_fails(&self) -> bool {
        self.ty == Type::Never
    }

    /// The truth of a condition, if it is known.
    pub fn truth(&self) -> Option<bool> {
        self.known.as_ref()?.converted(&Type::Bool).ok()?.as_bool()
    }

    /// Whether code that runs only if this condition has the `outcome` may be dead, and so gets no report.
    pub(super) fn rules_out(&self, outcome: bool) -> bool {
        self.truth() == Some(!outcome) || (self.is_doubtful && self.known.is_none())
    }

    /// Whether it is known to be a container with no elements.
    pub fn is_empty(&self) -> bool {
        self.ty.is_empty_structure()
            || matches!(&self.possible, PossibleValues::Elements(elements) if elements.is_empty())
            || self.known.as_ref().and_then(Value::elements).is_some_and(<[Value]>::is_empty)
    }

    pub fn is_null(&self) -> bool {
        self.known.as_ref().is_some_and(Value::is_null)
    }

    /// Fails if the value is null, or with the mismatch if it cannot convert to the primitive type `wanted`.
    pub fn mismatch(&self, wanted: &Type) -> Result<(), Option<Mismatch>> {
        match &self.known {
            Some(value) if value.is_null() => Err(value.converted(wanted).err()),
            Some(value) => value.converted(wanted).map(drop).map_err(Some),
            None if self.ty == *wanted => Ok(()),
            None => self.ty.without_null().converted(wanted).map(drop).map_err(Some),
        }
    }

    /// The facts after a type error among `operands`. If one may be empty or of another type, the call
    /// may still succeed, so the result is `any`.
    pub(super) fn after_error<'a>(operands: impl IntoIterator<Item = &'a Type>) -> Self {
        let is_in_doubt = |ty: &Type| ty.has_open_part() || matches!(ty, Type::Union(_));
        if operands.into_iter().any(is_in_doubt) { Self::ANY } else { Self::FAILED }
    }

    pub(super) fn operand(&self) -> Operand {
        let may_be_null = self.candidates().map_or(!self.is_present, |all| all.iter().any(Value::is_null));
        Operand { ty: self.ty.clone(), value: self.known.clone(), may_be_null }
    }
}
