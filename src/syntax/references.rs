//! Finds the names that an expression takes from its scope.

use super::ast::{Expr, ExprKind, Loop, Part, Step};
use super::visit::{Visitor, walk_expr, walk_part};
use crate::diagnostic::Span;

/// A use of a name that no `for` around it binds, such as `var.zones[0]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference<'a> {
    /// The name, such as `var`.
    pub root: &'a str,
    /// Where the name stands, without its steps.
    pub span: Span,
    /// The steps that follow the name.
    pub steps: &'a [Step],
}

/// Every reference in `expr`, in source order.
///
/// ```
/// use hclx::{Limits, Source, syntax};
///
/// let source = Source::new("example", "[for zone in var.zones : local.ids[zone]]");
/// let expr = syntax::parse_expression(&source, &Limits::default())?;
/// let roots: Vec<_> = syntax::references(&expr).iter().map(|found| found.root).collect();
/// assert_eq!(roots, ["var", "local"]);
/// # Ok::<(), hclx::Error>(())
/// ```
pub fn references(expr: &Expr) -> Vec<Reference<'_>> {
    let mut found = Vec::new();
    for_each_reference(expr, |reference| found.push(reference));
    found
}

/// Calls `report` with each of the [`references`] in `expr`, and allocates nothing.
pub fn for_each_reference<'a>(expr: &'a Expr, mut report: impl FnMut(Reference<'a>)) {
    Finder { report: &mut report, scope: None }.visit_expr(expr);
}

struct Finder<'f, F> {
    report: &'f mut F,
    scope: Option<&'f Scope<'f>>,
}

/// The loops around an expression, from the innermost.
struct Scope<'f> {
    head: &'f Loop,
    outer: Option<&'f Scope<'f>>,
}

impl<'a, F: FnMut(Reference<'a>)> Finder<'_, F> {
    fn found(&mut self, reference: Reference<'a>) {
        let mut scopes = std::iter::successors(self.scope, |scope| scope.outer);
        if !scopes.any(|scope| scope.head.binds(reference.root)) {
            (self.report)(reference);
        }
    }

    fn visit_loop(&mut self, head: &'a Loop, visit_body: impl FnOnce(&mut Finder<F>)) {
        self.visit_expr(&head.collection);
        visit_body(&mut Finder { report: self.report, scope: Some(&Scope { head, outer: self.scope }) });
    }
}

impl<'a, F: FnMut(Reference<'a>)> Visitor<'a> for Finder<'_, F> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(root) => self.found(Reference { root, span: expr.span, steps: &[] }),
            ExprKind::Path(term, steps) if let ExprKind::Name(root) = &term.kind => {
                self.found(Reference { root, span: term.span, steps });
                steps.iter().for_each(|step| self.visit_step(step));
            }
            ExprKind::For(each) => {
                self.visit_loop(&each.head, |inner| {
                    each.per_element().for_each(|part| inner.visit_expr(part))
                });
            }
            _ => walk_expr(self, expr),
        }
    }

    fn visit_part(&mut self, part: &'a Part) {
        match part {
            Part::For { head, body } => {
                self.visit_loop(head, |inner| body.iter().for_each(|part| inner.visit_part(part)));
            }
            _ => walk_part(self, part),
        }
    }
}
