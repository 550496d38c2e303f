//! What can be told from the calls that an expression makes, without running any.

use crate::syntax::{self, Expr, ExprKind, Visitor};

/// Whether `expr` calls a function whose name `matches`.
pub(crate) fn has_call(expr: &Expr, matches: fn(&str) -> bool) -> bool {
    struct Search(fn(&str) -> bool, bool);

    impl Visitor<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            self.1 |= matches!(&expr.kind, ExprKind::Call(call) if self.0(&call.name.text));
            syntax::walk_expr(self, expr);
        }
    }

    let mut search = Search(matches, false);
    search.visit_expr(expr);
    search.1
}
