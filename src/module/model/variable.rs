//! A declared variable, and how a given value becomes its value.

use super::arguments::Assertion;
use super::constant;
use super::merged_block::MergedBlock;
use super::names::attribute_name;
use super::source_expr::SourceExpr;
use crate::check::Facts;
use crate::diagnostic::{Code, Diagnostic, Fault, Help, Limits, Location, Setting, Span};
use crate::function::Symbols;
use crate::syntax::{self, Expr, ExprKind, Reference};
use crate::text::Str;
use crate::types::{Mismatch, PathStep, Type};
use crate::value::{Marks, TypeConstraint, Value};

const RESERVED: [&str; 10] = [
    "source",
    "version",
    "providers",
    "provider",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
    "_",
];

pub(crate) struct Variable {
    pub name: Str,
    pub location: Location,
    pub constraint: TypeConstraint,
    /// Where the type is written, if it is.
    pub type_location: Option<Location>,
    pub default: Option<Value>,
    pub is_nullable: bool,
    pub marks: Marks,
    /// What to use instead, if it is deprecated.
    pub deprecation: Option<Str>,
    /// The `validation` blocks. They run before anything uses the variable.
    pub rules: Vec<Assertion<SourceExpr>>,
}

impl Variable {
    /// A required variable that has no more than a type.
    pub fn typed(name: Str, constraint: TypeConstraint, location: Location) -> Self {
        Self {
            name,
            constraint,
            type_location: Some(location.clone()),
            location,
            default: None,
            is_nullable: true,
            marks: Marks::NONE,
            deprecation: None,
            rules: Vec::new(),
        }
    }

    pub fn read(block: &MergedBlock, symbols: &Symbols, limits: &Limits) -> Result<Self, Diagnostic> {
        let name = Str::from(block.name());
        if RESERVED.contains(&name.as_str()) {
            return Err(Fault::new(Code::InvalidBlock, "a variable cannot have this name")
                .detail(format_args!("`{name}` has its own meaning in a `module` block"))
                .at(block.location()));
        }
        let marks = block.with_overrides().try_fold(Marks::NONE, |marks, part| part.marks(marks, limits))?;
        let mut variable = Variable {
            name,
            location: block.location(),
            constraint: Type::Dynamic.into(),
            type_location: None,
            default: None,
            is_nullable: true,
            marks,
            deprecation: block.deprecation(limits)?,
            rules: block.assertions("validation")?,
        };
        variable.read_type_and_default(block, symbols, limits)?;
        for change in &block.overrides {
            variable.override_with(change, symbols, limits)?;
        }
        variable.rules.iter().try_for_each(|rule| variable.expect_own_name(&rule.condition))?;
        Ok(variable)
    }

    fn read_type_and_default(
        &mut self,
        block: &MergedBlock,
        symbols: &Symbols,
        limits: &Limits,
    ) -> Result<(), Diagnostic> {
        self.is_nullable = block.flag("nullable", limits)?.unwrap_or(self.is_nullable);
        if let Some(ty) = block.get("type") {
            (self.constraint, self.type_location) = (ty.to_type(symbols, limits)?, Some(first_word(ty)));
        }
        let Some(default) = block.get("default") else { return Ok(()) };
        let value = constant::evaluate_with(&default.expr, &default.source, Some(symbols), limits)?;
        let value =
            self.constraint.apply(&value).map_err(|mismatch| self.misfit_at(mismatch, false, default))?;
        self.set_default(value).map_err(|fault| fault.at(default.location()))
    }

    /// As in OpenTofu, an earlier default is converted a second time, and `optional(…)` keeps its first default.
    fn override_with(
        &mut self,
        change: &MergedBlock,
        symbols: &Symbols,
        limits: &Limits,
    ) -> Result<(), Diagnostic> {
        let earlier = self.constraint.clone();
        self.read_type_and_default(change, symbols, limits)?;
        self.constraint = earlier.retyped(self.constraint.ty());
        let Some(default) = &self.default else { return Ok(()) };
        let value = self
            .constraint
            .apply(default)
            .map_err(|mismatch| self.misfit(mismatch, false).at(change.location()))?;
        self.set_default(value).map_err(|fault| fault.at(change.location()))
    }

    fn set_default(&mut self, value: Value) -> Result<(), Fault> {
        if value.is_null() && !self.is_nullable {
            return Err(Fault::new(
                Code::InvalidVariable,
                "the default is null, but the variable is not nullable",
            ));
        }
        self.default = Some(value);
        Ok(())
    }

    fn expect_own_name(&self, condition: &SourceExpr) -> Result<(), Diagnostic> {
        let is_own = |reference: &Reference<'_>| {
            reference.root == "var" && reference.steps.first().and_then(attribute_name) == Some(&self.name)
        };
        if syntax::references(&condition.expr).iter().any(is_own) {
            return Ok(());
        }
        Err(Fault::new(Code::InvalidBlock, "the condition does not look at its own variable")
            .detail(format_args!("it must use `var.{}`", self.name))
            .at(condition.location()))
    }

    /// A variable's type comes from its declaration, never from its default.
    pub fn facts(&self) -> Facts {
        Facts { is_present: !self.is_nullable, ..Facts::declared(self.constraint.static_type()) }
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
    pub fn misfit_at(&self, mismatch: Mismatch, is_secret: bool, written: &SourceExpr) -> Diagnostic {
        let span = if is_secret || self.marks.any() {
            written.expr.span
        } else {
            locate(&written.expr, mismatch.path())
        };
        self.misfit(mismatch, is_secret).at(written.source.at(span))
    }

    /// The error of a required variable that is given no value.
    pub fn unset(&self) -> Diagnostic {
        let name = &self.name;
        Fault::new(Code::MissingVariable, "a required variable has no value")
            .detail(format_args!("`{name}` has no default"))
            .help(
                Help::new("give it one, or allow unset variables to be unknown")
                    .about(Setting::Variable(name.to_string())),
            )
            .at(self.location.clone())
    }

    /// A value of which only the declaration is known.
    pub fn unknown(&self) -> Value {
        let unknown = Value::unknown(self.constraint.ty());
        if self.is_nullable { unknown } else { unknown.assume_not_null() }.with_marks(self.marks)
    }

    /// The variable's value for that of a call's argument, which is `written` there.
    pub fn accept_argument(&self, given: &Value, written: &SourceExpr) -> Result<Value, Diagnostic> {
        if given.deep_marks().without(self.marks).has(Marks::EPHEMERAL) {
            return Err(Fault::new(Code::InvalidVariable, "the variable does not take an ephemeral value")
                .related(self.location.clone(), "add `ephemeral = true` here")
                .at(written.location()));
        }
        self.accept(given)
            .map_err(|mismatch| self.misfit_at(mismatch, given.deep_marks().any(), written))?
            .ok_or_else(|| self.null_refused().at(written.location()))
    }
}

/// The innermost part of a written value that `path` leads to.
pub(crate) fn locate(mut expr: &Expr, path: &[PathStep]) -> Span {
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
fn first_word(ty: &SourceExpr) -> Location {
    ty.source.at(if let ExprKind::Call(call) = &ty.expr.kind { call.name.span } else { ty.expr.span })
}
