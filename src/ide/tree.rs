//! Small questions about the syntax tree that several features ask.

use crate::diagnostic::Span;
use crate::module::model::MergedBlock;
use crate::syntax::{self, Expr, ExprKind, Loop, Name, Part, Step, StepKind, Visitor};

/// The last of a chain of blocks that starts at a file's body.
pub(super) fn innermost<'a>(blocks: &[&'a MergedBlock]) -> &'a MergedBlock {
    blocks[blocks.len() - 1]
}

/// The text of a string that has no interpolation.
pub(super) fn literal_text(expr: &Expr) -> Option<&str> {
    if let ExprKind::String(text) = &expr.kind { Some(text) } else { None }
}

/// The steps of a path in the order in which they are written, with those inside splats.
fn flat_steps(mut steps: &[Step]) -> Vec<&Step> {
    let (mut flat, mut later) = (Vec::new(), Vec::new());
    loop {
        match steps.split_first() {
            Some((step, rest)) => {
                flat.push(step);
                steps = rest;
                if let StepKind::Splat(each) = &step.kind {
                    later.push(std::mem::replace(&mut steps, each));
                }
            }
            None if let Some(rest) = later.pop() => steps = rest,
            None => return flat,
        }
    }
}

/// The term of a path and its steps. Any other expression has no steps.
pub(super) fn split_path(expr: &Expr) -> (&Expr, Vec<&Step>) {
    if let ExprKind::Path(term, steps) = &expr.kind { (term, flat_steps(steps)) } else { (expr, Vec::new()) }
}

/// Calls `visit` with an expression and with each one inside it, outer ones first.
pub(super) fn for_each_expr<'a>(expr: &'a Expr, visit: impl FnMut(&'a Expr)) {
    struct Each<F>(F);

    impl<'a, F: FnMut(&'a Expr)> Visitor<'a> for Each<F> {
        fn visit_expr(&mut self, expr: &'a Expr) {
            self.0(expr);
            crate::diagnostic::descend(usize::MAX, || syntax::walk_expr(self, expr));
        }
    }

    Each(visit).visit_expr(expr);
}

/// The span from a path's term to the last of `steps`.
pub(super) fn path_span(term: &Expr, steps: &[&Step]) -> Span {
    steps.last().map_or(term.span, |last| term.span.to(last.span))
}

/// The head of a `for` expression, or those of a template's own `%{ for }` directives.
pub(super) fn loops_of(expr: &Expr) -> Vec<&Loop> {
    let (mut heads, mut pending) = match &expr.kind {
        ExprKind::For(each) => return vec![&each.head],
        ExprKind::Template(parts) => (Vec::new(), Vec::from_iter(parts)),
        _ => return Vec::new(),
    };
    while let Some(part) = pending.pop() {
        match part {
            Part::For { head, body } => {
                heads.push(&**head);
                pending.extend(body);
            }
            Part::If { then, otherwise, .. } => pending.extend(then.iter().chain(otherwise)),
            _ => {}
        }
    }
    heads
}

/// The names that the [loops of](loops_of) an expression declare.
pub(super) fn loop_variables(expr: &Expr) -> impl Iterator<Item = &Name> {
    loops_of(expr).into_iter().flat_map(|head| head.key.iter().chain([&head.value]))
}
