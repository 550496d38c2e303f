//! A compiled expression or template, and the ways to give it inputs.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::input_plan::{InputPath, InputPlan};
use super::result_type::ResultType;
use super::variables::Variables;
use super::{Evaluation, demand};
use crate::check::Compiled;
use crate::diagnostic::{Diagnostic, Error, Fault, Source};
use crate::module::{Environment, redact};
use crate::syntax::{self, Expr, Reference};
use crate::types::Type;
use crate::value::{Demand, Value};

/// An expression or a template that has passed the checker. It owns its data, and threads can share it.
pub struct Program {
    pub(super) environment: Arc<Environment>,
    pub(super) expr: Expr,
    pub(super) compiled: Compiled,
    pub(super) variables: Variables,
    /// The checker's own warnings.
    pub(super) findings: Vec<Diagnostic>,
    /// Those and the risks, which are looked for only if someone asks.
    pub(super) warnings: OnceLock<Vec<Diagnostic>>,
    pub(super) has_strict_inputs: bool,
    pub(super) required: Option<ResultType>,
    /// The plan for the parts of an input that the program can read.
    pub(super) read_input: OnceLock<InputPlan>,
    /// The plan for all of each variable that it uses.
    pub(super) whole_input: OnceLock<InputPlan>,
}

impl Program {
    /// Evaluates with the fields of a struct, or the entries of a map, as the variables.
    ///
    /// Only what the program can read is converted and checked: for `user.name`, no other field of `user`.
    /// [`Program::validate`] checks the rest. If the program uses no variable, pass `&()`.
    #[inline]
    pub fn eval(&self, input: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
        let slots = self.read_input().encode(input, &self.environment.limits)?;
        Evaluation::new(self, slots).run()
    }

    /// Converts the input as [`Program::eval`] does, for an evaluation that can be set up and repeated.
    #[inline]
    pub fn bind(&self, input: &(impl Serialize + ?Sized)) -> Result<Evaluation<'_>, Error> {
        Ok(Evaluation::new(self, self.read_input().encode(input, &self.environment.limits)?))
    }

    /// Asks `lookup` once for each variable that the program uses. The values may be unknown or sensitive.
    pub fn bind_with(&self, lookup: impl FnMut(&str) -> Option<Value>) -> Result<Evaluation<'_>, Error> {
        let slots = self.read_input().variables.accept_variables(lookup, &self.environment.limits);
        Ok(Evaluation::new(self, slots.map_err(Fault::from)?))
    }

    /// Checks all of each variable that the program uses, the parts that it never reads included.
    pub fn validate(&self, input: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        self.whole_input().encode(input, &self.environment.limits)?;
        Ok(())
    }

    #[inline]
    fn read_input(&self) -> &InputPlan {
        if !self.environment.shortcuts {
            return self.whole_input();
        }
        self.read_input.get_or_init(|| self.plan(|| demand::of_slots(&self.compiled, self.variables.len())))
    }

    fn whole_input(&self) -> &InputPlan {
        self.whole_input.get_or_init(|| self.plan(|| (vec![Demand::Whole; self.variables.len()], Vec::new())))
    }

    fn plan(&self, demands: impl FnOnce() -> (Vec<Demand>, Vec<InputPath>)) -> InputPlan {
        let limits = &self.environment.limits;
        let (demands, keys) = limits.with_stack_for(self.compiled.height, demands);
        limits.with_stack(|| InputPlan::new(&self.variables, &demands, keys, self.has_strict_inputs))
    }

    /// The type that every result has.
    pub fn result_type(&self) -> &Type {
        self.required.as_ref().map_or(&self.compiled.facts.ty, ResultType::ty)
    }

    /// Each use of a variable with the steps that follow it, in source order.
    pub fn references(&self) -> Vec<Reference<'_>> {
        self.environment.limits.with_stack(|| syntax::references(&self.expr))
    }

    /// What the checker finds doubtful, such as a comparison that is never true, or a use of an
    /// optional attribute that fails on null.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.warnings
            .get_or_init(|| [self.findings.clone(), redact(self.risks(), &self.environment.limits)].concat())
    }

    /// The text that was compiled, which the spans of references and diagnostics point into.
    pub fn source(&self) -> &Source {
        &self.compiled.source
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut program = f.debug_struct("Program");
        program
            .field("source", self.source())
            .field("result_type", self.result_type())
            .finish_non_exhaustive()
    }
}
