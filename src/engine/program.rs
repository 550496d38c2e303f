//! A compiled expression or template, and its evaluation.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::variables::Variables;
use crate::check::Compiled;
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limits, Source};
use crate::function::Context;
use crate::module::Environment;
use crate::syntax::{self, Expr, Reference};
use crate::types::Type;
use crate::value::Value;

/// An expression or a template that has passed the checker. It owns its data, and threads can share it.
pub struct Program {
    pub(super) environment: Arc<Environment>,
    pub(super) expr: Expr,
    pub(super) compiled: Compiled,
    pub(super) variables: Variables,
    pub(super) warnings: Vec<Diagnostic>,
    /// An object of the variables, made when serde input first comes.
    pub(super) input_type: OnceLock<Type>,
}

impl Program {
    /// Evaluates with the fields of a struct, or the entries of a map, as the variables.
    ///
    /// Only the variables that the program uses are read. If it uses none, pass `&()`.
    pub fn eval(&self, input: &(impl Serialize + ?Sized)) -> Result<Value, Error> {
        self.bind(input)?.run()
    }

    /// Converts the input as [`Program::eval`] does, for an evaluation that can be set up and repeated.
    pub fn bind(&self, input: &(impl Serialize + ?Sized)) -> Result<Evaluation<'_>, Error> {
        let ty = self.input_type.get_or_init(|| {
            Type::object(self.variables.iter().map(|(name, variable)| (name.clone(), variable.ty.clone())))
        });
        let input = Value::encode(input, ty, &self.environment.limits)?;
        let entries = input.as_mapping();
        if entries.is_none() && !input.is_null() {
            let fault = Fault::new(Code::InvalidVariable, "the input must be a struct or a map");
            return Err(fault.help("give each variable a field of its name").into());
        }
        self.bind_with(|name| entries?.get(name).cloned())
    }

    /// Asks `lookup` once for each variable that the program uses. The values may be unknown or sensitive.
    pub fn bind_with(&self, mut lookup: impl FnMut(&str) -> Option<Value>) -> Result<Evaluation<'_>, Error> {
        let Environment { host, limits, .. } = &*self.environment;
        let (context, mut slots) = (Context::new(&**host, *limits), Vec::with_capacity(self.variables.len()));
        for (name, variable) in &self.variables {
            slots.push(variable.accept(lookup(name), &context)?);
        }
        Ok(Evaluation { program: self, slots, limits: *limits, cancelled: None })
    }

    /// The type that every result has.
    pub fn result_type(&self) -> &Type {
        &self.compiled.facts.ty
    }

    /// Each use of a variable with the steps that follow it, in source order.
    pub fn references(&self) -> Vec<Reference<'_>> {
        self.environment.limits.with_stack(|| syntax::references(&self.expr))
    }

    /// What the checker finds doubtful, such as a comparison that is never true.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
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

/// A program with inputs of the declared types, ready to run any number of times.
#[derive(Clone, Debug)]
#[must_use = "nothing is evaluated before `run`"]
pub struct Evaluation<'a> {
    program: &'a Program,
    slots: Vec<Value>,
    limits: Limits,
    cancelled: Option<&'a AtomicBool>,
}

impl<'a> Evaluation<'a> {
    /// Gives each run these limits in place of the engine's.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes a run end with [`Code::Cancelled`] soon after `flag` is set.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    /// Evaluates the program.
    pub fn run(&self) -> Result<Value, Error> {
        let Program { environment, compiled, .. } = self.program;
        let context = Context::new(&*environment.host, self.limits)
            .with_shortcuts(environment.shortcuts)
            .cancelled_by(self.cancelled);
        compiled.run(&self.slots, &context)
    }
}
