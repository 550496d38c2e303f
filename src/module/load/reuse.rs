//! How widely a loaded module can be shared, as far as its own text tells.

use crate::module::model::{ParsedFile, attribute_name};
use crate::syntax::{self, Expr, ExprKind, Reference, Visitor};

/// Which other calls of a module's folder can take the same blueprint.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reuse {
    /// None: it depends on the call's inputs or name, or on the chain of calls that led to it.
    Never,
    /// Those under the same root, with the same `path.module`.
    #[default]
    InTree,
    /// Those with the same providers and the same `path.module`, as from `examples/a` and `examples/b`.
    AtPath,
    /// Those with the same providers.
    InGroup,
}

impl Reuse {
    pub fn of(file: &ParsedFile) -> Self {
        let mut reuse = Self::InGroup;
        file.body.for_each_argument(&mut |argument| reuse.visit_expr(&argument.value.expr));
        reuse
    }
}

impl Visitor<'_> for Reuse {
    fn visit_expr(&mut self, expr: &Expr) {
        let allowed = match &expr.kind {
            // The checker reads the template. A path that is written out starts at the root.
            ExprKind::Call(call) if call.name.text.ends_with("templatefile") => {
                let names = call.arguments.first().map(syntax::references).unwrap_or_default();
                let is_written_out = names.iter().all(|name| name.root == "path" && !is_module_path(name));
                if is_written_out { Self::InTree } else { Self::AtPath }
            }
            ExprKind::Path(root, steps)
                if let ExprKind::Name(name) = &root.kind
                    && is_module_path(&Reference { root: name, span: root.span, steps }) =>
            {
                Self::AtPath
            }
            _ => Self::InGroup,
        };
        *self = allowed.min(*self);
        syntax::walk_expr(self, expr);
    }
}

fn is_module_path(reference: &Reference<'_>) -> bool {
    reference.root == "path" && reference.steps.first().and_then(attribute_name) == Some("module")
}
