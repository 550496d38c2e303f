//! The parts of an expression that spell a value out.

use crate::diagnostic::Span;
use crate::syntax::{self, Expr, ExprKind, Visitor};

/// Adds the literals of each call of `sensitive` in `expr`, which stands in `text`.
pub(crate) fn in_sensitive_calls(expr: &Expr, text: &str, spans: &mut Vec<Span>) {
    each_call(expr, |call| {
        let is_marking = matches!(call.name.text.as_str(), "sensitive" | "core::sensitive");
        call.arguments.iter().filter(|_| is_marking).for_each(|argument| all(argument, text, spans));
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
pub(super) fn all(expr: &Expr, text: &str, spans: &mut Vec<Span>) {
    Literals { text, spans, loops: Vec::new() }.visit_expr(expr);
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
    text: &'a str,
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
            ExprKind::Template(parts) => self.template(expr.span, parts),
            ExprKind::For(each) => {
                self.loops.push(&each.head);
                syntax::walk_expr(self, expr);
                self.loops.pop();
            }
            _ => syntax::walk_expr(self, expr),
        }
    }
}

impl<'e> Literals<'_, 'e> {
    /// Hides all of a template but its interpolations.
    fn template(&mut self, span: Span, parts: &'e [syntax::Part]) {
        let mut start = span.start;
        for part in parts {
            let syntax::Part::Interpolation(inner) = part else { continue };
            let before = self.text.get(..inner.span.start as usize).unwrap_or_default();
            let after = self.text.get(inner.span.end as usize..).unwrap_or_default();
            self.spans
                .push(Span { start, end: inner.span.start - if before.ends_with("${") { 2 } else { 0 } });
            self.visit_expr(inner);
            start = inner.span.end + u32::from(after.starts_with('}'));
        }
        self.spans.push(Span { start, end: span.end });
    }
}
