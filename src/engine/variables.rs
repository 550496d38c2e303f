//! The variables that an engine declares, and those of them that one program uses.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::check::{Binding, Facts, Scope, undeclared};
use crate::diagnostic::{Code, Diagnostic, Fault, Location, Source, Span};
use crate::module::{Environment, parse_type};
use crate::syntax::Reference;
use crate::text::Str;
use crate::types::Type;
use crate::value::TypeConstraint;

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

impl VariableType {
    /// The type as a constraint. `name` is what a report calls its text.
    pub(super) fn parse(self, name: &str, environment: &Environment) -> Result<TypeConstraint, Diagnostic> {
        match self.0 {
            Spelling::Text(text) => parse_type(
                &Source::new(format!("<type of {name}>"), text),
                environment.registry.symbols(),
                &environment.limits,
            ),
            Spelling::Type(ty) => Ok(ty.into()),
        }
    }
}

pub(super) struct Variable {
    pub name: Str,
    pub constraint: TypeConstraint,
    facts: Facts,
}

impl Variable {
    pub fn new(name: &str, ty: VariableType, environment: &Environment) -> Result<Self, Diagnostic> {
        let constraint = ty.parse(name, environment)?;
        Ok(Self { name: name.into(), facts: Facts::declared(constraint.static_type()), constraint })
    }

    /// Its name and its type, with a text that reports can show as its declaration.
    pub fn declaration(&self) -> (Str, TypeConstraint, Location) {
        let source = Source::new(format!("<type of {}>", self.name), self.constraint.to_string());
        (self.name.clone(), self.constraint.clone(), source.at(source.span()))
    }
}

/// Variables by name. In a program, each one's slot is its position.
pub(super) type Variables = IndexMap<Str, Arc<Variable>, foldhash::fast::RandomState>;

pub(super) type VariableLookup = dyn Fn(&str) -> Option<VariableType> + Send + Sync;

/// Gives a slot to each variable that a program uses.
pub(super) struct Slots<'a> {
    pub declared: &'a Variables,
    pub lookup: Option<&'a VariableLookup>,
    pub environment: &'a Environment,
    pub used: Variables,
}

impl Slots<'_> {
    fn find(&self, name: &str) -> Result<Arc<Variable>, Fault> {
        if let Some(variable) = self.declared.get(name) {
            return Ok(variable.clone());
        }
        let ty = (self.lookup.and_then(|lookup| lookup(name)))
            .ok_or_else(|| undeclared("the name is not declared", name, self.declared.keys()))?;
        Variable::new(name, ty, self.environment).map(Arc::new).map_err(|error| {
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
