//! The parts of an expression that spell a value out.

use crate::diagnostic::Span;
use crate::syntax::{self, Expr, ExprKind, Visitor};

/// Adds the literals of each call of `sensitive` in `expr`.
pub(crate) fn in_sensitive_calls(expr: &Expr, spans: &mut Vec<Span>) {
    each_call(expr, |call| {
        let is_marking = matches!(call.name.text.as_str(), "sensitive" | "core::sensitive");
        call.arguments.iter().filter(|_| is_marking).for_each(|argument| all(argument, spans));
        is_marking
    });
}

/// Adds the default of each `optional(type, default)` in a type.
pub(super) fn optional_defaults(ty: &Expr, spans: &mut Vec<Span>) {
    each_call(ty, |call| {
        spans.extend(call.arguments.iter().skip(1).map(|default| default.span));
        false
    });
}

/// Adds every literal and key. References and calls give nothing away, and stay readable.
pub(super) fn all(expr: &Expr, spans: &mut Vec<Span>) {
    Literals { spans, loops: Vec::new() }.visit_expr(expr);
}

/// Calls `visit` for each call, outer ones first. If it returns true, the calls inside are skipped.
fn each_call(expr: &Expr, visit: impl FnMut(&syntax::Call) -> bool) {
    struct Calls<F>(F);

    impl<F: FnMut(&syntax::Call) -> bool> Visitor<'_> for Calls<F> {
        fn visit_expr(&mut self, expr: &Expr) {
            if !matches!(&expr.kind, ExprKind::Call(call) if self.0(call)) {
                syntax::walk_expr(self, expr);
            }
        }
    }

    Calls(visit).visit_expr(expr);
}

struct Literals<'a, 'e> {
    spans: &'a mut Vec<Span>,
    loops: Vec<&'e syntax::Loop>,
}

impl<'e> Visitor<'e> for Literals<'_, 'e> {
    fn visit_expr(&mut self, expr: &'e Expr) {
        match &expr.kind {
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Error(_) => {
                self.spans.push(expr.span)
            }
            // A lone word may be a secret whose quotes were forgotten.
            ExprKind::Name(name) if !self.loops.iter().any(|head| head.binds(name)) => {
                self.spans.push(expr.span)
            }
            ExprKind::Path(root, steps) if matches!(root.kind, ExprKind::Name(_)) => {
                steps.iter().for_each(|step| self.visit_step(step))
            }
            // A misplaced `}` makes its text a part of a name, so the interpolations go too.
            ExprKind::Template(_) => self.spans.push(expr.span),
            ExprKind::For(each) => {
                self.loops.push(&each.head);
                syntax::walk_expr(self, expr);
                self.loops.pop();
            }
            _ => syntax::walk_expr(self, expr),
        }
    }
}
