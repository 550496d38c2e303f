//! Finds the names that start with `symbols::`, which stand for functions or for types.

use crate::function::split_symbol;
use crate::syntax::{self, Expr, ExprKind, Visitor};

/// Calls `visit` with each name that starts with `symbols::`, and tells whether it stands for a type.
pub(crate) fn for_each_symbol_call<'a>(
    expr: &'a Expr,
    is_type: bool,
    visit: impl FnMut(&'a syntax::Name, bool),
) {
    struct Calls<F> {
        visit: F,
        is_type: bool,
    }

    impl<'a, F: FnMut(&'a syntax::Name, bool)> Visitor<'a> for Calls<F> {
        fn visit_expr(&mut self, expr: &'a Expr) {
            let ExprKind::Call(call) = &expr.kind else { return syntax::walk_expr(self, expr) };
            let (name, is_type) = (call.name.text.as_str(), self.is_type);
            if split_symbol(name).is_some() {
                (self.visit)(&call.name, is_type);
            }
            for (position, argument) in call.arguments.iter().enumerate() {
                // The second argument of `convert` is a type, and that of `optional` a value.
                let switches =
                    if is_type { name == "optional" } else { matches!(name, "convert" | "core::convert") };
                self.is_type = is_type != (switches && position == 1);
                self.visit_expr(argument);
            }
            self.is_type = is_type;
        }
    }

    Calls { visit, is_type }.visit_expr(expr);
}
