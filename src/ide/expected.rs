//! The type that each part of a written value is converted to, as in a default or a module's input.

use super::cursor::{Cursor, Place};
use super::file::File;
use super::members::Form;
use super::tree::{innermost, literal_text};
use crate::module::model::{Argument, MergedBlock};
use crate::schema::ArgumentKind;
use crate::syntax::{Expr, ExprKind, Item};
use crate::types::Type;

/// The functions whose result has the shape of each argument.
const SHAPE_KEEPING: [&str; 8] =
    ["coalesce", "concat", "merge", "sensitive", "tolist", "tomap", "toset", "try"];

/// A part of a written value or of a written type.
pub(super) enum Part<'a> {
    /// An object constructor, with the type that it is converted to.
    Object(&'a [Item]),
    /// The braces of `object({…})`, with the type that they declare.
    Declaration(&'a [Item]),
    /// An expression whose keys are not written here.
    Computed(&'a Expr),
}

pub(super) type Visit<'a, 'v> = &'v mut dyn FnMut(Part<'a>, &Type);

impl File {
    /// Calls `visit` with the parts of an argument's value that are converted to a declared type, or declare one.
    pub fn for_each_typed_part<'a>(
        &self,
        blocks: &[&MergedBlock],
        argument: &'a Argument,
        visit: Visit<'a, '_>,
    ) {
        let (block, name, expr) = (innermost(blocks), argument.name.text.as_str(), &*argument.value.expr);
        let declares = block.meaning_of("type").is_some_and(|meaning| meaning.kind == ArgumentKind::Type);
        match (declares, name) {
            (true, "type") => self.declared_type(block).iter().for_each(|ty| type_parts(expr, ty, visit)),
            (true, "default" | "value") => {
                self.declared_type(block).iter().for_each(|ty| value_parts(expr, ty, visit))
            }
            _ if let Some(Form::Argument(Some(ty))) = self.member(blocks, name).map(|member| member.form) => {
                value_parts(expr, &ty, visit);
            }
            _ => {}
        }
    }

    /// The declared type of an object constructor at the cursor, or the type that the braces of `object(…)` declare.
    pub fn expected_object(&self, cursor: &Cursor<'_>, object: &Expr) -> Option<Type> {
        let (Place::Value(argument), ExprKind::Object(wanted)) = (cursor.place, &object.kind) else {
            return None;
        };
        let mut found = None;
        self.for_each_typed_part(&cursor.blocks, argument, &mut |part, ty| match part {
            Part::Object(items) | Part::Declaration(items) if std::ptr::eq(items, &wanted[..]) => {
                found = Some(ty.clone())
            }
            _ => {}
        });
        found
    }

    /// The type of a `variable` or an `output` block.
    fn declared_type(&self, block: &MergedBlock) -> Option<Type> {
        let module = self.blueprint();
        let loaded = module
            .variable_slot(block.name())
            .filter(|_| block.is("variable"))
            .and_then(|slot| module.variable(slot));
        // While a default is being typed, its variable does not load.
        let read =
            || block.get("type")?.to_type(module.registry.symbols(), &self.module.environment.limits).ok();
        Some(loaded.map(|variable| variable.constraint.clone()).or_else(read)?.ty().clone())
    }
}

fn value_parts<'a>(expr: &'a Expr, ty: &Type, visit: Visit<'a, '_>) {
    match (&expr.kind, ty) {
        (ExprKind::Null, _) => {}
        _ if !ty.is_mapping() && !ty.is_sequence() => {}
        (ExprKind::Wrapped(inner) | ExprKind::Error(Some(inner)), _) => value_parts(inner, ty, visit),
        (ExprKind::Conditional(parts), _) => {
            parts[1..].iter().for_each(|branch| value_parts(branch, ty, visit))
        }
        (ExprKind::Call(call), _) if SHAPE_KEEPING.contains(&call.name.text.as_str()) && !call.expands => {
            call.arguments.iter().for_each(|argument| value_parts(argument, ty, visit));
        }
        (ExprKind::Object(items), Type::Object(object)) => {
            visit(Part::Object(items), ty);
            for Item { key, value, .. } in items {
                match literal_text(key) {
                    Some(name) => object.get(name).into_iter().for_each(|ty| value_parts(value, ty, visit)),
                    None => visit(Part::Computed(key), ty),
                }
            }
        }
        (ExprKind::Object(items), Type::Map(element)) => {
            items.iter().for_each(|item| value_parts(&item.value, element, visit))
        }
        (ExprKind::Tuple(items), Type::Tuple(tuple)) => {
            items.iter().zip(tuple.items()).for_each(|(item, ty)| value_parts(item, ty, visit))
        }
        (ExprKind::Tuple(items), _) if let Some(element) = ty.collection_element() => {
            items.iter().for_each(|item| value_parts(item, element, visit));
        }
        (ExprKind::For(each), _) if let Some(element) = ty.collection_element().filter(|_| !each.groups) => {
            value_parts(&each.value, element, visit);
        }
        _ => visit(Part::Computed(expr), ty),
    }
}

fn type_parts<'a>(expr: &'a Expr, ty: &Type, visit: Visit<'a, '_>) {
    let ExprKind::Call(call) = &expr.kind else { return };
    let Some((first, defaults)) = call.arguments.split_first() else { return };
    match (&first.kind, ty) {
        _ if call.name.text == "optional" => {
            type_parts(first, ty, visit);
            defaults.iter().for_each(|default| value_parts(default, ty, visit));
        }
        (ExprKind::Object(items), Type::Object(object)) => {
            visit(Part::Declaration(items), ty);
            let typed =
                items.iter().filter_map(|item| Some((&item.value, object.get(literal_text(&item.key)?)?)));
            typed.for_each(|(value, ty)| type_parts(value, ty, visit));
        }
        (ExprKind::Tuple(items), Type::Tuple(tuple)) => {
            items.iter().zip(tuple.items()).for_each(|(item, ty)| type_parts(item, ty, visit))
        }
        _ => ty.collection_element().into_iter().for_each(|element| type_parts(first, element, visit)),
    }
}
