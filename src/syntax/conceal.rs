//! Hiding the literals of an expression from diagnostics.

use super::ast::{Expr, ExprKind};
use super::visit::{Visitor, walk_expr};
use crate::diagnostic::Source;

impl Expr {
    /// Hides its strings, numbers and bools in `source`. Its names and calls give nothing away.
    pub(crate) fn conceal_literals(&self, source: &Source) {
        Concealing(source).visit_expr(self);
    }
}

struct Concealing<'a>(&'a Source);

impl Visitor<'_> for Concealing<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Bool(_)
            | ExprKind::Number(_)
            | ExprKind::String(_)
            | ExprKind::Template(_)
            | ExprKind::Error(_) => self.0.conceal(expr.span),
            _ => walk_expr(self, expr),
        }
    }
}
