//! Guesses at the attributes of a value whose type does not name them, such as `any` or a map.

use indexmap::IndexSet;

use super::{Completion, CompletionContext};
use crate::check::Index;
use crate::ide::cursor::Place;
use crate::ide::describe::Kind;
use crate::ide::tree::{for_each_expr, innermost, literal_text, split_path};
use crate::module::model::attribute_name;
use crate::schema::ArgumentKind;
use crate::syntax::{self, Expr, ExprKind, Step};
use crate::types::Type;

impl CompletionContext<'_> {
    /// Likely names after the dot, if the value before it may have more attributes than the `known` ones.
    pub(super) fn guesses(&self, index: &Index, known: &[Completion]) -> Vec<Completion> {
        let Some((term, steps)) = self.cursor.path() else { return Vec::new() };
        let Some((step, before)) = steps.split_last() else { return Vec::new() };
        let is_open =
            |ty: &Type| matches!(ty, Type::Any | Type::Map(_)) || (ty.is_mapping() && ty.length().is_none());
        if !index.owner_of(step.span).is_some_and(|owner| owner.alternatives().iter().any(is_open)) {
            return Vec::new();
        }
        let (beside, elsewhere) = self.names_in_module(subject(term, before));
        // Values are often passed on under their own names: `days = rule.value.days`.
        let mut names = IndexSet::<String>::from_iter(self.destinations().map(Into::into));
        names.extend(beside);
        let schema = self.file.provider_schema(&self.cursor.blocks);
        names.extend(
            schema
                .iter()
                .flat_map(|schema| schema.arguments.keys().chain(schema.blocks.keys()))
                .map(ToString::to_string),
        );
        names.extend(elsewhere);
        names.retain(|name| {
            syntax::is_identifier(name)
                && !name.contains(super::MARKER)
                && known.iter().all(|known| known.label != *name)
        });
        names
            .iter()
            .map(|name| Completion { detail: "a guess".into(), ..self.offer(name, Kind::Guess) })
            .collect()
    }

    /// The names that the value at the cursor is given to: keys around it, and its argument or dynamic block.
    fn destinations(&self) -> impl Iterator<Item = &str> {
        let keys = self.cursor.exprs.windows(2).rev().filter_map(|pair| {
            let ExprKind::Object(items) = &pair[0].kind else { return None };
            literal_text(&items.iter().find(|item| std::ptr::eq(&item.value, pair[1]))?.key)
        });
        let argument = match self.cursor.place {
            Place::Value(_) if self.cursor.block().is("dynamic") => Some(self.cursor.block().name()),
            Place::Value(argument) => Some(argument.name.text.as_str()),
            _ => None,
        };
        keys.chain(argument)
    }

    /// First the attributes that the module reads from a path whose [`subject`] is `wanted`, and then all others that
    /// it reads or declares. The keys of object literals are left out, since they may be those of a secret.
    fn names_in_module(&self, wanted: Option<&str>) -> (Vec<String>, Vec<String>) {
        let (mut beside, mut elsewhere) = (IndexSet::<&str>::new(), IndexSet::<&str>::new());
        let files = Vec::from_iter(self.file.module_files());
        for file in &files {
            file.for_each_argument(|blocks, argument| {
                let meaning = innermost(blocks).meaning_of(&argument.name.text);
                if meaning.is_some_and(|meaning| meaning.kind == ArgumentKind::Type) {
                    return elsewhere.extend(declared_keys(&argument.value.expr));
                }
                for_each_expr(&argument.value.expr, |expr| {
                    let (term, steps) = split_path(expr);
                    // The step after `var` or a resource's type is no attribute, nor is an iterator's `value`.
                    let is_declared = matches!(&term.kind, ExprKind::Name(root) if file.module.declares(root))
                        || steps.first().is_some_and(|step| attribute_name(step) == Some("value"));
                    for (position, step) in steps.iter().enumerate().skip(is_declared.into()) {
                        let is_beside = subject(term, &steps[..position]) == wanted;
                        if is_beside { &mut beside } else { &mut elsewhere }.extend(attribute_name(step));
                    }
                });
            });
        }
        let owned = |names: IndexSet<&str>| names.into_iter().map(Into::into).collect();
        (owned(beside), owned(elsewhere))
    }
}

/// What a path is called: its last name, or for `rule.value` the iterator's.
fn subject<'a>(term: &'a Expr, steps: &[&'a Step]) -> Option<&'a str> {
    let root = if let ExprKind::Name(root) = &term.kind { Some(root.as_str()) } else { None };
    steps.iter().rev().filter_map(|step| attribute_name(step)).find(|name| *name != "value").or(root)
}

/// The keys in each `object({…})` of a written type.
fn declared_keys(ty: &Expr) -> Vec<&str> {
    let mut keys = Vec::new();
    for_each_expr(ty, |expr| {
        if let ExprKind::Call(call) = &expr.kind
            && let ("object", [Expr { kind: ExprKind::Object(items), .. }]) =
                (call.name.text.as_str(), &call.arguments[..])
        {
            keys.extend(items.iter().filter_map(|item| literal_text(&item.key)));
        }
    });
    keys
}
