//! Finds where an attribute's name matters although it is not written, as in `jsonencode(var.server)`.
//!
//! The *owner* is the object type that declares the attribute. An expression *carries* the attribute if the
//! owner is part of its type. Renaming is safe only if every such value stays where types can follow it.

use super::Workspace;
use super::expected::Part;
use super::file::{File, holds_names};
use super::occurrences::narrow;
use super::tree::{for_each_expr, innermost, literal_text, loops_of, split_path};
use crate::check::Index;
use crate::diagnostic::{Location, Span};
use crate::module::model::{Argument, MergedBlock, literal_key};
use crate::schema::ArgumentKind;
use crate::syntax::{self, Expr, ExprKind, StepKind};
use crate::types::Type;

/// The functions that take an object without looking at its keys.
const KEY_BLIND: [&str; 7] = ["can", "coalesce", "length", "merge", "nonsensitive", "sensitive", "try"];

/// The first expression in `file` that depends on the name of the attribute at `declaration` without writing it.
pub(super) fn find(workspace: &Workspace, file: &File, declaration: &Location) -> Option<Location> {
    let (name, mut escapes) = (declaration.source.slice(declaration.span), Vec::new());
    let search = Search { workspace, index: file.index(|_| true), declaration, name };
    file.for_each_argument(|blocks, argument| {
        let block = innermost(blocks);
        file.for_each_typed_part(blocks, argument, &mut |part, ty| match part {
            Part::Computed(expr) if search.holds_owner(ty) && !search.carries(expr.span) => {
                escapes.push(expr.span)
            }
            _ => {}
        });
        let is_address = block
            .meaning_of(&argument.name.text)
            .is_some_and(|meaning| meaning.kind == ArgumentKind::Reference);
        if holds_names(block, argument) && !is_address {
            for_each_expr(&argument.value.expr, |expr| escapes.extend(search.escape_in(expr)));
            escapes.extend(search.escape_through(block, argument));
        }
    });
    escapes.into_iter().min().map(|span| file.source().at(span))
}

struct Search<'a> {
    workspace: &'a Workspace,
    index: Index,
    declaration: &'a Location,
    name: &'a str,
}

impl Search<'_> {
    fn ty(&self, span: Span) -> Type {
        self.index.type_of(span).map_or(Type::Never, |typed| typed.ty)
    }

    fn is_owner(&self, ty: &Type) -> bool {
        let mut declarations = ty.alternatives().iter().filter_map(|ty| ty.attribute_declaration(self.name));
        declarations.any(|found| self.workspace.is_same_place(&narrow(found, self.name), self.declaration))
    }

    /// Whether the owner is `ty` or a part of it.
    fn holds_owner(&self, ty: &Type) -> bool {
        has_part(ty, &|part| self.is_owner(part))
    }

    fn carries(&self, span: Span) -> bool {
        self.holds_owner(&self.ty(span))
    }

    /// Whether a type has another attribute of the same name, which one `.name` could mean as well.
    fn has_namesake(&self, ty: &Type) -> bool {
        has_part(ty, &|part| {
            matches!(part, Type::Object(object) if object.get(self.name).is_some()) && !self.is_owner(part)
        })
    }

    /// An argument's value escapes, unless it goes into a local, an untyped output or a `for_each`.
    fn escape_through(&self, block: &MergedBlock, argument: &Argument) -> Option<Span> {
        let span = Some(argument.value.expr.span).filter(|span| self.carries(*span))?;
        let is_kept = match argument.name.text.as_str() {
            _ if block.is("locals") => true,
            "value" if block.is("output") => block.get("type").is_none(),
            "for_each" => !self.is_owner(&self.ty(span)),
            _ => false,
        };
        (!is_kept).then_some(span)
    }

    /// The operand of `expr` that carries the attribute to where it cannot be followed.
    fn escape_in(&self, expr: &Expr) -> Option<Span> {
        let lost_in_loop = |head: &&syntax::Loop| {
            self.carries(head.collection.span)
                && (self.is_owner(&self.ty(head.collection.span)) || !self.carries(head.value.span))
        };
        if let Some(head) = loops_of(expr).into_iter().find(lost_in_loop) {
            return Some(head.collection.span);
        }
        let operands: Vec<&Expr> = match &expr.kind {
            ExprKind::Path(..) => return self.escape_in_path(expr),
            ExprKind::Tuple(items) => items.iter().collect(),
            ExprKind::Object(items) => items.iter().map(|item| &item.value).collect(),
            ExprKind::Conditional(parts) => parts[1..].iter().collect(),
            ExprKind::For(each) => vec![&each.value],
            ExprKind::Call(call) => call.arguments.iter().collect(),
            ExprKind::Binary(first, rest) => {
                std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            _ => return None,
        };
        let carrier = operands.iter().find(|operand| self.carries(operand.span))?.span;
        let is_mixed = operands.iter().any(|operand| self.has_namesake(&self.ty(operand.span)));
        let is_followed = self.carries(expr.span) && !is_mixed;
        let is_safe = match &expr.kind {
            ExprKind::Binary(..) => operands.iter().any(|operand| operand.kind == ExprKind::Null),
            ExprKind::Call(call) => match (call.name.text.as_str(), self.is_owner(&self.ty(carrier))) {
                ("can" | "length", _) | ("keys", false) => true,
                ("lookup", true) if carrier == operands[0].span => {
                    operands.get(1).is_some_and(|key| literal_text(key).is_some())
                }
                (name, true) if carrier == operands[0].span => KEY_BLIND.contains(&name) && is_followed,
                _ => is_followed,
            },
            _ => is_followed,
        };
        (!is_safe).then_some(carrier)
    }

    fn escape_in_path(&self, expr: &Expr) -> Option<Span> {
        let (term, steps) = split_path(expr);
        let mut before = term.span;
        steps.into_iter().find_map(|step| {
            let operand = std::mem::replace(&mut before, term.span.to(step.span));
            let is_computed = matches!(step.kind, StepKind::Index(_)) && literal_key(step).is_none();
            (is_computed
                && self.carries(operand)
                && (self.is_owner(&self.ty(operand)) || !self.carries(before)))
            .then_some(operand)
        })
    }
}

fn has_part(ty: &Type, is_wanted: &impl Fn(&Type) -> bool) -> bool {
    ty.alternatives().iter().any(|ty| is_wanted(ty) || ty.parts().any(|part| has_part(part, is_wanted)))
}
