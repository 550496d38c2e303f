//! A declared variable, and how a given value becomes its value.

use super::blueprint::Assertion;
use super::constant;
use super::declare::{read_assertions, read_flag, read_marks, read_type};
use super::names::attribute_name;
use super::section::{Section, Written};
use crate::check::Facts;
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location, Span};
use crate::syntax::{self, Expr, ExprKind};
use crate::types::{Mismatch, PathStep, Str, Type};
use crate::value::{Marks, TypeConstraint, Value};

const RESERVED: [&str; 8] =
    ["source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"];

pub(super) struct Variable {
    pub name: Str,
    pub location: Location,
    pub constraint: TypeConstraint,
    /// Where the type is written, if it is.
    pub type_location: Option<Location>,
    pub default: Option<Value>,
    pub is_nullable: bool,
    pub marks: Marks,
    /// The `validation` blocks, if they look at this variable alone. Then they run before anything uses it.
    pub rules: Vec<Assertion<Written>>,
}

impl Variable {
    /// Reads the block. Rules that look at more than the variable are given back apart.
    pub fn read(
        name: &str,
        section: &mut Section,
        limits: &Limits,
    ) -> Result<(Self, Vec<Assertion<Written>>), Diagnostic> {
        if RESERVED.contains(&name) {
            let fault = Fault::new(Code::InvalidBlock, "a variable cannot have this name");
            return Err(fault
                .detail(format_args!("`{name}` has its own meaning in a `module` block"))
                .at(section.location()));
        }
        let mut variable = Variable {
            name: name.into(),
            location: section.location(),
            constraint: section.get("type").map_or(Ok(Type::Dynamic.into()), |ty| read_type(ty, limits))?,
            type_location: section.get("type").map(first_word),
            default: None,
            is_nullable: read_flag(section, "nullable", limits)?.unwrap_or(true),
            marks: read_marks(section, limits)?,
            rules: Vec::new(),
        };
        if let Some(default) = section.get("default") {
            variable.default = Some(variable.read_default(default, limits)?);
        }
        let rules = read_assertions(section, "validation")?;
        if rules
            .iter()
            .try_fold(true, |all, rule| variable.looks_at_itself_alone(rule).map(|alone| all && alone))?
        {
            variable.rules = rules;
            return Ok((variable, Vec::new()));
        }
        Ok((variable, rules))
    }

    fn read_default(&self, default: &Written, limits: &Limits) -> Result<Value, Diagnostic> {
        let value = constant::evaluate(&default.expr, &default.source, limits)
            .map_err(|error| self.hiding(error, default))?;
        if value.is_null() && !self.is_nullable {
            let fault =
                Fault::new(Code::InvalidVariable, "the default is null, but the variable is not nullable");
            return Err(fault.at(default.location()));
        }
        self.constraint.apply(&value).map_err(|mismatch| self.misfit_at(mismatch, false, default))
    }

    fn looks_at_itself_alone(&self, rule: &Assertion<Written>) -> Result<bool, Diagnostic> {
        let is_itself = |reference: &syntax::Reference<'_>| {
            reference.root == "var" && reference.steps.first().and_then(attribute_name) == Some(&self.name)
        };
        let [condition, message] =
            [&rule.condition, &rule.message].map(|written| syntax::references(&written.expr));
        if !condition.iter().any(is_itself) {
            let fault = Fault::new(Code::InvalidBlock, "the condition does not look at its own variable");
            return Err(fault
                .detail(format_args!("it must use `var.{}`", self.name))
                .at(rule.condition.location()));
        }
        Ok(condition.iter().chain(&message).all(is_itself))
    }

    /// A variable's type comes from its declaration, never from its default.
    pub fn facts(&self) -> Facts {
        Facts::declared(self.constraint.static_type())
    }

    /// Whether text from a command line is the value itself, and not an expression.
    pub fn takes_text(&self) -> bool {
        self.type_location.is_none() || self.constraint.ty().is_primitive()
    }

    /// The variable's value for a given one. `None` is a null that the variable does not take.
    pub fn accept(&self, given: &Value) -> Result<Option<Value>, Mismatch> {
        let value = match self.constraint.apply(given)? {
            value if self.is_nullable => Some(value),
            value if value.is_null() => self.default.clone(),
            value => Some(value.assume_not_null()),
        };
        Ok(value.map(|value| value.with_marks(self.marks)))
    }

    pub fn null_refused(&self) -> Fault {
        Fault::new(Code::InvalidVariable, "the variable must not be null")
            .detail(format_args!("`{}` has `nullable = false`, and no default", self.name))
    }

    /// The error of a value that does not fit. Only of a secret does it tell no more than the variable's name.
    pub fn misfit(&self, mismatch: Mismatch, is_secret: bool) -> Diagnostic {
        let detail = format!("{}{}: {}", self.name, PathStep::spell(mismatch.path()), mismatch.problem());
        let fault = mismatch
            .into_fault(Code::InvalidVariable, "the value does not fit the variable's type")
            .detail(detail);
        let error = fault.withheld_if(is_secret || self.marks.any()).nowhere();
        let message = format!("the type of `{}` is declared here", self.name);
        error.with_related(self.type_location.clone().unwrap_or(self.location.clone()), message)
    }

    /// The same, shown at the part of `written` that is at fault.
    pub fn misfit_at(&self, mismatch: Mismatch, is_secret: bool, written: &Written) -> Diagnostic {
        let span = if is_secret || self.marks.any() {
            written.expr.span
        } else {
            locate(&written.expr, mismatch.path())
        };
        self.hiding(self.misfit(mismatch, is_secret).at(written.source.at(span)), written)
    }

    /// Keeps an error from showing the text that gives a sensitive variable its value.
    pub fn hiding(&self, error: Diagnostic, written: &Written) -> Diagnostic {
        if self.marks.any() {
            error.withheld().showing(&written.source.masked([written.expr.span]))
        } else {
            error
        }
    }
}

/// The innermost part of a written value that `path` leads to.
pub(super) fn locate(mut expr: &Expr, path: &[PathStep]) -> Span {
    for step in path {
        let part = match (&expr.kind, step) {
            (ExprKind::Tuple(items), PathStep::Index(index)) => items.get(*index),
            (ExprKind::Object(items), PathStep::Attribute(name) | PathStep::Key(name)) => items
                .iter()
                .rfind(|item| matches!(&item.key.kind, ExprKind::String(key) if key == name.as_str()))
                .map(|item| &item.value),
            _ => None,
        };
        let Some(part) = part else { break };
        expr = part;
    }
    expr.span
}

/// The start of a type expression, which may go on for many lines.
fn first_word(ty: &Written) -> Location {
    ty.source.at(if let ExprKind::Call(call) = &ty.expr.kind { call.name.span } else { ty.expr.span })
}
