//! Keeping the text that gives a secret its value out of diagnostics, even those about a neighbouring line.

use super::arguments::MARKING;
use super::blueprint::Blueprint;
use super::section::{Section, Written};
use super::variable::Variable;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::syntax::{Block, Expr, ExprKind, Visitor, walk_expr};

/// Whether an argument of a `variable` block may make it secret. One that is malformed counts.
fn may_mark(name: &str, value: &Expr) -> bool {
    MARKING.iter().any(|(marking, _)| *marking == name) && value.kind != ExprKind::Bool(false)
}

impl Variable {
    /// Hides the default in a `variable` block and its overrides, if one of them makes it secret.
    pub fn conceal_default(section: &Section) {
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
    pub fn hiding(&self, error: Diagnostic, written: &Written) -> Diagnostic {
        if !self.marks.any() {
            return error;
        }
        written.conceal_literals();
        error.withheld()
    }
}

/// Hides the text around a syntax error if a secret variable's default may be anywhere in it.
pub(super) fn hide_in_broken_variables(error: Diagnostic, blocks: &[Block], source: &Source) -> Diagnostic {
    let Some(at) = error.location() else { return error };
    // The parser may have given up on a block early, or on all, so the text counts up to the next one.
    let next = blocks.partition_point(|block| block.span.start <= at.span.start);
    let around = Span {
        start: blocks[..next].last().map_or(0, |block| block.span.start),
        end: blocks.get(next).map_or(source.span().end, |block| block.span.start),
    };
    let has = |word: &str| source.slice(around).contains(word);
    if !(has("variable") && has("default") && MARKING.iter().any(|(name, _)| has(name))) {
        return error;
    }
    source.conceal(around);
    error.withheld()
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

impl Written {
    /// Hides the strings and numbers in the expression. Its names and calls give nothing away.
    pub fn conceal_literals(&self) {
        Concealing(&self.source).visit_expr(&self.expr);
    }
}

struct Concealing<'a>(&'a Source);

impl Visitor<'_> for Concealing<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Template(_) => {
                self.0.conceal(expr.span)
            }
            _ => walk_expr(self, expr),
        }
    }
}
