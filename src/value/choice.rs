//! The conditional operator, whose result is shaped by both branches.

use std::cmp::{max_by, min_by};

use super::{Number, Unknown, Value, View};
use crate::diagnostic::{Code, Fault};
use crate::types::{Mismatch, PathStep, Type, difference, unify};

/// The two results of a conditional, and the type that they share.
pub(crate) struct Choice {
    then: Value,
    otherwise: Value,
    ty: Type,
}

impl Choice {
    /// Fails, with the two types, if the results have none in common.
    pub fn between(then: Value, otherwise: Value) -> Result<Self, [Type; 2]> {
        let types = [then.ty(), otherwise.ty()];
        let ty = match &types {
            [ty, other] if ty == other => ty.clone(),
            [_, ty] if then == Value::NULL => ty.clone(),
            [ty, _] if otherwise == Value::NULL => ty.clone(),
            [Type::Dynamic, _] | [_, Type::Dynamic] => Type::Dynamic,
            _ => unify(&types).ok_or_else(|| types.clone())?,
        };
        Ok(Self { then, otherwise, ty })
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    fn taken(&self, condition: Option<bool>) -> Option<&Value> {
        condition.map(|holds| if holds { &self.then } else { &self.otherwise })
    }

    /// Whether the branch that is taken has to be converted.
    pub fn converts(&self, condition: Option<bool>) -> bool {
        self.taken(condition).is_some_and(|taken| taken.ty() != self.ty)
    }

    /// The result for a condition, or for an unknown one. It has the outer marks of both branches.
    pub fn take(&self, condition: Option<bool>) -> Result<Value, Mismatch> {
        let taken = match self.taken(condition) {
            Some(taken) if self.converts(condition) => self.convert(taken)?,
            Some(taken) => taken.clone(),
            None => self.either(),
        };
        Ok(taken.with_marks(self.then.marks() | self.otherwise.marks()))
    }

    fn convert(&self, taken: &Value) -> Result<Value, Mismatch> {
        let has_collection =
            [&self.then, &self.otherwise].iter().any(|one| one.ty().collection_element().is_some());
        match (taken.bare().view(), &self.ty) {
            (View::Tuple(_), Type::List(_)) | (View::Object(_), Type::Map(_)) if has_collection => {
                taken.convert_in_two_steps(&self.ty)
            }
            _ => taken.convert(&self.ty),
        }
    }

    fn either(&self) -> Value {
        let (a, b) = (&self.then, &self.otherwise);
        if a.is_null() && b.is_null() {
            return Value::null(&self.ty);
        }
        let unknown =
            Unknown::of(&self.ty).not_null_if(a.is_certainly_not_null() && b.is_certainly_not_null());
        match &self.ty {
            ty if *ty != a.ty() || *ty != b.ty() => unknown,
            Type::Number => {
                let (a, b) = (a.number_bounds(), b.number_bounds());
                unknown.between(min_by(a.0, b.0, Number::compare), max_by(a.1, b.1, Number::compare))
            }
            ty if ty.collection_element().is_some() => {
                let (a, b) = (a.length_bounds(), b.length_bounds());
                unknown.of_length(a.0.min(b.0), a.1.max(b.1))
            }
            _ => unknown,
        }
        .into()
    }
}

pub(crate) fn inconsistent_branches(then: &Type, otherwise: &Type) -> Fault {
    let fault = Fault::new(Code::InconsistentBranches, "the results of the conditional have no common type")
        .detail(format_args!("this is {} if true, and {} if false", then.in_words(), otherwise.in_words()));
    match difference(then, otherwise) {
        (path, _, _) if path.is_empty() => fault,
        (path, a, b) => fault.note(format_args!(
            "they differ at {}: {} against {}",
            PathStep::spell(&path),
            a.brief(),
            b.brief()
        )),
    }
}
