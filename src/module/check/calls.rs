//! What can be told from the calls that an expression makes, without running any.

use crate::module::model::{Blueprint, Kind, Selection, Target};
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

impl Blueprint {
    /// Whether `expr`, or a local or output behind it, calls `sensitive` or is a sensitive output.
    pub fn conceals(&self, expr: &Expr) -> bool {
        let (mut pending, mut seen) = (vec![(self, expr)], foldhash::HashSet::default());
        while let Some((blueprint, expr)) = pending.pop() {
            if !seen.insert(std::ptr::from_ref(expr)) {
                continue;
            }
            if has_call(expr, |name| matches!(name, "sensitive" | "core::sensitive")) {
                return true;
            }
            let targets = syntax::references(expr).into_iter().filter_map(|found| blueprint.target(found));
            for Target { slot, outputs, .. } in targets {
                match &blueprint.definitions[slot].kind {
                    Kind::Local(value) => pending.push((blueprint, &value.expr)),
                    Kind::Call(call) => {
                        match outputs.and_then(Selection::only).and_then(|output| call.child.output(output)) {
                            Some(output) if output.marks.any() => return true,
                            output => {
                                pending.extend(output.map(|output| (&*call.child, &*output.value.expr)))
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        false
    }
}
