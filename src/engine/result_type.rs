//! The type that an embedder requires of a program's result.

use std::sync::Arc;

use crate::check::Compiled;
use crate::diagnostic::{Code, Error, Fault, Limits};
use crate::types::Type;
use crate::value::{Demand, Plan, TypeConstraint, Value};

const WRONG_RESULT: &str = "the result has the wrong type";

pub(super) struct ResultType {
    ty: Type,
    plan: Arc<Plan>,
}

impl ResultType {
    /// Fails if the checker can tell that a result may not meet `constraint`.
    pub fn require(constraint: &TypeConstraint, compiled: &Compiled) -> Result<Self, Error> {
        let plan = Plan::new(constraint, &Demand::Whole, true);
        plan.check_type(&compiled.facts.ty).map_err(|mismatch| {
            mismatch.into_fault(Code::TypeMismatch, WRONG_RESULT).at(compiled.location())
        })?;
        let required = Self { ty: constraint.static_type(), plan };
        if let Some(constant) = compiled.constant() {
            required.accept(constant.clone(), compiled, &Limits::default())?;
        }
        Ok(required)
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The result, converted to the type.
    pub fn accept(&self, result: Value, compiled: &Compiled, limits: &Limits) -> Result<Value, Error> {
        self.plan.accept(result, limits).map_err(|misfit| {
            Fault::from(misfit).restate(Code::TypeMismatch, WRONG_RESULT).at(compiled.location()).into()
        })
    }
}
