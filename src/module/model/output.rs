//! A declared output, and how its expression's value becomes its value.

use std::sync::OnceLock;

use super::arguments::Assertion;
use super::definition::Slot;
use super::merged_block::MergedBlock;
use super::source_expr::SourceExpr;
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location};
use crate::function::Symbols;
use crate::syntax::ExprKind;
use crate::text::Str;
use crate::types::{Mismatch, Type};
use crate::value::{Marks, TypeConstraint, Value};

/// The one way to expose a secret that is a mistake in a child module too.
const UNDECLARED_EPHEMERAL: &str = "the output holds an ephemeral value";

pub(crate) struct Output {
    pub value: SourceExpr,
    pub constraint: Option<(TypeConstraint, Location)>,
    pub marks: Marks,
    /// What to use instead, if it is deprecated.
    pub deprecation: Option<Str>,
    pub preconditions: Vec<Assertion<SourceExpr>>,
    /// The variables that it depends on, found when a caller first asks.
    pub inputs: OnceLock<Vec<Slot>>,
}

impl Output {
    pub fn read(block: &MergedBlock, symbols: &Symbols, limits: &Limits) -> Result<Self, Diagnostic> {
        let constraint =
            |ty: &SourceExpr| ty.to_type(symbols, limits).map(|constraint| (constraint, ty.location()));
        Ok(Self {
            value: block.require("value")?.clone(),
            constraint: block.get("type").map(constraint).transpose()?,
            marks: block.marks(Marks::NONE, limits)?,
            preconditions: block.assertions("precondition")?,
            deprecation: block.deprecation(limits)?,
            inputs: OnceLock::new(),
        })
    }

    /// True if it is secret and makes its own value, so that its keys are written nowhere in the open.
    pub fn has_secret_keys(&self) -> bool {
        let is_reference = matches!(&self.value.expr.kind, ExprKind::Path(root, _) if matches!(root.kind, ExprKind::Name(_)));
        self.marks.any() && !is_reference
    }

    /// The value converted to the declared type, if there is one.
    pub fn convert(&self, name: &str, value: Value, limits: &Limits) -> Result<Value, Diagnostic> {
        let Some((constraint, _)) = &self.constraint else { return Ok(value) };
        limits
            .with_stack(|| constraint.apply(&value))
            .map_err(|mismatch| self.misfit(name, &value.ty(), mismatch, value.deep_marks().any()))
    }

    /// The error of a value of type `found` that does not convert to the declared type.
    pub fn misfit(&self, name: &str, found: &Type, mismatch: Mismatch, is_secret: bool) -> Diagnostic {
        let whole = (!mismatch.path().is_empty()).then(|| format!("the value is {}", found.brief()));
        let fault = mismatch
            .into_fault(Code::InvalidOutput, "the value does not fit the output's type")
            .preceded_by_notes(Vec::from_iter(whole));
        let error = fault.withheld_if(is_secret || self.marks.any()).at(self.value.location());
        self.constraint.iter().fold(error, |error, (constraint, location)| {
            error.with_related(
                location.clone(),
                format!("output `{name}` is declared as {}", constraint.ty().brief()),
            )
        })
    }

    /// Whether a finding is about an output that only a root module may not have.
    pub fn concerns_only_a_root(finding: &Diagnostic) -> bool {
        finding.code() == Code::SensitiveOutput && finding.summary() != UNDECLARED_EPHEMERAL
    }

    /// Fails if the value holds a secret that the output does not declare, or that a root module cannot give.
    pub fn check_exposure(&self, name: &str, value: &Value, is_root: bool) -> Result<(), Diagnostic> {
        let undeclared = value.deep_marks().without(self.marks);
        let (summary, help) = if is_root && self.marks.has(Marks::EPHEMERAL) {
            ("a root module's output cannot be ephemeral", "remove `ephemeral = true` from the output")
        } else if is_root && undeclared.has(Marks::EPHEMERAL) {
            ("a root module's output cannot be ephemeral", "leave those parts out with `ephemeralasnull(…)`")
        } else if undeclared.has(Marks::EPHEMERAL) {
            (UNDECLARED_EPHEMERAL, "add `ephemeral = true` to the output")
        } else if is_root && undeclared.has(Marks::SENSITIVE) {
            (
                "the output would show a sensitive value",
                "add `sensitive = true` to the output, or use `nonsensitive(…)`",
            )
        } else {
            return Ok(());
        };
        Err(Fault::new(Code::SensitiveOutput, summary)
            .detail(format_args!("this is the value of output `{name}`"))
            .help(help)
            .at(self.value.location()))
    }
}
