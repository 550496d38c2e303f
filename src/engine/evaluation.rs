//! A program together with its inputs.

use std::any::Any;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::Program;
use crate::diagnostic::{Error, Limits};
use crate::function::Context;
use crate::value::Value;

/// A program with inputs of the declared types, ready to run any number of times.
#[derive(Clone)]
#[must_use = "nothing is evaluated before `run`"]
pub struct Evaluation<'a> {
    program: &'a Program,
    slots: Vec<Value>,
    limits: Limits,
    cancelled: Option<&'a AtomicBool>,
    deadline: Option<Instant>,
    context: Option<&'a (dyn Any + Sync)>,
}

impl<'a> Evaluation<'a> {
    #[inline]
    pub(super) fn new(program: &'a Program, slots: Vec<Value>) -> Self {
        let limits = program.environment.limits;
        Self { program, slots, limits, cancelled: None, deadline: None, context: None }
    }

    /// Gives each run these limits in place of the engine's.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes a run end with [`Code::Cancelled`](crate::Code::Cancelled) soon after `flag` is set.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    /// Makes a run end with [`Code::Cancelled`](crate::Code::Cancelled) soon after `deadline`.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Gives your functions something to read with [`Call::context`](crate::Call::context), such as the
    /// request that is being served. The expression itself cannot see it.
    pub fn context(self, context: &'a (impl Any + Sync)) -> Self {
        Self { context: Some(context), ..self }
    }

    /// Evaluates the program.
    pub fn run(&self) -> Result<Value, Error> {
        let Program { environment, compiled, required, .. } = self.program;
        let mut context = Context::new(&*environment.host, self.limits)
            .with_shortcuts(environment.shortcuts)
            .cancelled_by(self.cancelled)
            .until(self.deadline);
        context.embedder_data = self.context.map(|data| data as &dyn Any);
        let result = compiled.run(&self.slots, &context);
        let result = match required {
            Some(required) => result.and_then(|value| required.accept(value, compiled, &self.limits)),
            None => result,
        };
        result.map_err(|error| error.redacted(&environment.limits))
    }
}

impl fmt::Debug for Evaluation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut evaluation = f.debug_struct("Evaluation");
        evaluation.field("program", self.program).field("limits", &self.limits).finish_non_exhaustive()
    }
}
