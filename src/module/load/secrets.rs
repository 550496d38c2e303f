//! Keeping the text that gives a secret its value out of diagnostics, even those about a neighbouring line.

use crate::diagnostic::{Code, Diagnostic};
use crate::module::model::{Blueprint, MARKING, MergedBlock, SourceExpr, Variable};
use crate::syntax::{Expr, ExprKind};

/// Whether an argument of a `variable` block may make it secret. One that is malformed counts.
fn may_mark(name: &str, value: &Expr) -> bool {
    MARKING.iter().any(|(marking, _)| *marking == name) && value.kind != ExprKind::Bool(false)
}

impl Variable {
    /// Hides the default in a `variable` block and its overrides, if one of them makes it secret.
    pub fn conceal_default(section: &MergedBlock) {
        let arguments = || section.with_overrides().flat_map(|block| &block.arguments);
        if arguments().any(|argument| may_mark(&argument.name.text, &argument.value.expr)) {
            // A misspelt `default` is no less secret.
            let is_public = |name: &str| {
                matches!(name, "type" | "description" | "sensitive" | "ephemeral" | "nullable" | "deprecated")
            };
            for argument in arguments().filter(|argument| !is_public(&argument.name.text)) {
                argument.value.source.conceal(argument.value.expr.span);
            }
        }
    }

    /// Keeps an error about the text that gives a sensitive variable its value from quoting it.
    pub fn hiding(&self, error: Diagnostic, written: &SourceExpr) -> Diagnostic {
        if !self.marks.any() {
            return error;
        }
        written.conceal_literals();
        error.withheld()
    }
}

/// Whether a secret variable's default may be anywhere in the text of a damaged block.
pub(crate) fn may_hold_secret_default(text: &str) -> bool {
    text.contains("variable")
        && text.contains("default")
        && MARKING.iter().any(|(name, _)| text.contains(name))
}

/// Keeps an error of the parser from quoting concealed text.
pub(crate) fn withhold_quotation(error: &mut Diagnostic) {
    if matches!(error.code(), Code::Syntax | Code::Duplicate)
        && error.location().is_some_and(|at| at.source.is_concealed(at.span))
    {
        *error = error.clone().withheld();
    }
}

impl Blueprint {
    /// Whether a value that is given for `name` must not be shown. A secret's name may be misspelt.
    pub fn may_be_secret(&self, name: &str) -> bool {
        match self.variable_slot(name) {
            Some(slot) => self.variable(slot).is_none_or(|variable| variable.marks.any()),
            None => self.has_secrets(),
        }
    }

    /// Whether some variable is secret, or could not be read and so may be.
    pub fn has_secrets(&self) -> bool {
        self.errors.iter().any(|error| error.code().leaves_text_unread())
            || self.variables().any(|(name, _)| self.may_be_secret(name))
    }
}

impl SourceExpr {
    pub fn conceal_literals(&self) {
        self.expr.conceal_literals(&self.source);
    }
}
