//! How tall a tree is. Operators make several nodes for each level that the nesting limit counts.

use super::ast::{Expr, Part, Step};
use super::visit::{Visitor, walk_expr, walk_part, walk_step};

impl Expr {
    /// The length of the longest path down through expressions, steps and template parts.
    pub(crate) fn height(&self) -> usize {
        let mut height = Height::default();
        height.visit_expr(self);
        height.most
    }
}

#[derive(Default)]
struct Height {
    current: usize,
    most: usize,
}

impl Height {
    fn below(&mut self, walk: impl FnOnce(&mut Self)) {
        self.current += 1;
        self.most = self.most.max(self.current);
        walk(self);
        self.current -= 1;
    }
}

impl Visitor<'_> for Height {
    fn visit_expr(&mut self, expr: &Expr) {
        self.below(|height| walk_expr(height, expr));
    }

    fn visit_step(&mut self, step: &Step) {
        self.below(|height| walk_step(height, step));
    }

    fn visit_part(&mut self, part: &Part) {
        self.below(|height| walk_part(height, part));
    }
}
