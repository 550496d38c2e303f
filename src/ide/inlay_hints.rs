//! Hints inside the text: the types of locals and loop variables, and the number of a block's instances.

use std::cell::LazyCell;
use std::path::Path;

use super::Workspace;
use super::cursor::{extent, within};
use super::describe::{self, Kind};
use super::document_kind::DocumentKind;
use super::tree::{for_each_expr, innermost, loop_variables};
use crate::diagnostic::Span;
use crate::module::model::Syntax;
use crate::syntax::{Expr, ExprKind, Name};
use crate::types::Type;

/// A longer type would push the code out of sight. Hover has all of it.
const WIDTH: usize = 36;

/// Text to show at a place, which is not part of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlayHint {
    /// Where it is shown.
    pub offset: usize,
    /// Such as `: list(string)` or `3 instances`.
    pub label: String,
    /// Whether it is a type.
    pub is_type: bool,
}

impl Workspace {
    /// The hints within `span`, in the order of the text.
    pub fn inlay_hints(&self, path: impl AsRef<Path>, span: Span) -> Vec<InlayHint> {
        let Some(file) = self.open(path.as_ref()).filter(|file| file.parsed.body.syntax == Syntax::Native)
        else {
            return Vec::new();
        };
        let overlaps = |other: Span| other.start <= span.end && span.start <= other.end;
        let (index, mut hints) = (file.index(|argument| overlaps(extent(argument))), Vec::new());
        let mut add_type = |name: &Name, of: Span| {
            let ty = index
                .type_of(of)
                .map(|typed| typed.ty)
                .filter(|ty| !matches!(ty, Type::Any | Type::Never | Type::Dynamic));
            let label = ty.map(|ty| format!(": {}", describe::short(&ty, WIDTH)));
            hints.extend(label.map(|label| InlayHint {
                offset: name.span.end as usize,
                label,
                is_type: true,
            }));
        };
        file.for_each_argument(|blocks, argument| {
            let (block, expr) = (innermost(blocks), &*argument.value.expr);
            if (file.kind == DocumentKind::Plain || (block.is("locals") && block.schema.is_some()))
                && !shows_its_type(expr)
            {
                add_type(&argument.name, expr.span);
            }
            for_each_expr(expr, |expr| {
                loop_variables(expr).for_each(|name| add_type(name, name.span));
            });
        });
        let mut values = LazyCell::new(|| self.values(&file));
        for definition in &file.blueprint().definitions {
            if let (Some(place), Some(Some((_, repetition)))) =
                (&definition.location, definition.kind.repetition())
                && matches!(Kind::of(definition), Kind::Resource | Kind::Module)
                && overlaps(place.span)
                && place.source == *file.source()
                && let Some(count) =
                    values.as_mut().and_then(|values| values.count(&definition.address(), repetition))
            {
                let label = format!("{count} instance{}", if count == 1 { "" } else { "s" });
                hints.push(InlayHint { offset: place.span.end as usize, label, is_type: false });
            }
        }
        hints.retain(|hint| within(span, hint.offset));
        hints.sort_by_key(|hint| hint.offset);
        hints
    }
}

/// Whether a reader sees the type at a glance.
fn shows_its_type(expr: &Expr) -> bool {
    use ExprKind::{Bool, Number, Object, String, Template, Tuple};
    matches!(expr.kind, Bool(_) | Number(_) | String(_) | Template(_) | Tuple(_) | Object(_))
}
