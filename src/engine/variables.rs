//! The variables that an engine declares, and those of them that one program uses.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::check::{Binding, Facts, Scope, undeclared};
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Source, Span};
use crate::function::Context;
use crate::module::parse_type;
use crate::syntax::Reference;
use crate::text::Str;
use crate::types::{PathStep, Type};
use crate::value::{TypeConstraint, Value};

/// A variable's type: a [`Type`], or text as a `variable` block writes it.
#[derive(Clone, Debug)]
pub struct VariableType(Spelling);

#[derive(Clone, Debug)]
enum Spelling {
    Text(String),
    Type(Type),
}

impl From<&str> for VariableType {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for VariableType {
    fn from(text: String) -> Self {
        Self(Spelling::Text(text))
    }
}

impl From<Type> for VariableType {
    fn from(ty: Type) -> Self {
        Self(Spelling::Type(ty))
    }
}

pub(super) struct Variable {
    pub name: Str,
    constraint: TypeConstraint,
    /// The type of an input that needs no conversion.
    pub ty: Type,
    facts: Facts,
}

impl Variable {
    pub fn new(name: &str, ty: VariableType, limits: &Limits) -> Result<Self, Diagnostic> {
        let constraint = match ty.0 {
            Spelling::Text(text) => parse_type(&Source::new(format!("<type of {name}>"), text), limits)?,
            Spelling::Type(ty) => ty.into(),
        };
        let facts = Facts::declared(constraint.static_type());
        Ok(Self { name: name.into(), ty: constraint.ty().required(), constraint, facts })
    }

    /// The value converted to the declared type, which the evaluator's shortcuts rely on.
    pub fn accept(&self, value: Option<Value>, context: &Context<'_>) -> Result<Value, Fault> {
        let name = &self.name;
        let value = value.ok_or_else(|| {
            Fault::new(Code::MissingVariable, "a variable has no value")
                .detail(format_args!("the input has no `{name}`"))
        })?;
        context.admit(&value, 0)?;
        if !self.constraint.has_defaults() && value.plainly_is(&self.ty) {
            return Ok(value);
        }
        context.limits.with_stack(|| self.constraint.apply(&value)).map_err(|mismatch| {
            let (path, part) = value.follow_in_the_open(mismatch.path());
            let place = format!("{name}{}", PathStep::spell(path));
            let (problem, is_secret) = (mismatch.problem().to_string(), part.deep_marks().any());
            let fault =
                mismatch.into_fault(Code::InvalidVariable, "the input does not fit its variable's type");
            fault.detail(problem).withheld_if(is_secret).within(place)
        })
    }
}

/// Variables by name. In a program, each one's slot is its position.
pub(super) type Variables = IndexMap<Str, Arc<Variable>, foldhash::fast::RandomState>;

pub(super) type VariableLookup = dyn Fn(&str) -> Option<VariableType> + Send + Sync;

/// Gives a slot to each variable that a program uses.
pub(super) struct Slots<'a> {
    pub declared: &'a Variables,
    pub lookup: Option<&'a VariableLookup>,
    pub limits: &'a Limits,
    pub used: Variables,
}

impl Slots<'_> {
    fn find(&self, name: &str) -> Result<Arc<Variable>, Fault> {
        if let Some(variable) = self.declared.get(name) {
            return Ok(variable.clone());
        }
        let ty = (self.lookup.and_then(|lookup| lookup(name)))
            .ok_or_else(|| undeclared("the name is not declared", name, self.declared.keys()))?;
        Variable::new(name, ty, self.limits).map(Arc::new).map_err(|error| {
            Fault::new(Code::Undeclared, "the variable's type is malformed").caused_by([error])
        })
    }
}

impl Scope for Slots<'_> {
    fn resolve(&mut self, reference: Reference<'_>) -> Result<Binding, (Fault, Span)> {
        let slot = match self.used.get_index_of(reference.root) {
            Some(slot) => slot,
            None => {
                let variable = self.find(reference.root).map_err(|fault| (fault, reference.span))?;
                self.used.insert_full(variable.name.clone(), variable).0
            }
        };
        Ok(Binding { slot, steps: 0, facts: self.used[slot].facts.clone(), is_constant: false })
    }
}
