//! `[a, b]` and `{ key = value }`.

use std::sync::Arc;

use super::checker::{Checker, Typed};
use super::{Facts, NodeKind};
use crate::diagnostic::{Code, Fault, Location, Span};
use crate::syntax::{Expr, ExprKind, Item, KeyForm, StepKind};
use crate::text::{Keys, Str};
use crate::types::{Mismatch, ObjectType, PathStep, Type};
use crate::value::Value;

impl<'a> Checker<'a> {
    pub fn tuple(&mut self, items: &'a [Expr], span: Span) -> Typed {
        let mut items: Vec<Typed> = items.iter().map(|item| self.expression(item)).collect();
        let mut arms = Vec::new();
        items
            .iter_mut()
            .enumerate()
            .for_each(|(index, item)| item.give_as_part(|| PathStep::Index(index), &mut arms));
        let ty = Type::tuple(items.iter().map(|item| item.facts.ty.clone()));
        let facts = self.of_parts(&items, ty, Value::tuple);
        let is_constant = items.iter().all(Typed::is_constant);
        let typed = self.fold(is_constant, span, facts, || {
            NodeKind::Tuple(items.into_iter().map(|item| item.node).collect())
        });
        Typed { arms, ..typed }
    }

    pub fn object(&mut self, items: &'a [Item], span: Span) -> Typed {
        let entries: Vec<_> =
            items.iter().map(|item| (self.key(&item.key), self.expression(&item.value))).collect();
        let literal_key = |(position, (key, _)): (usize, &(Typed, Typed))| {
            Some((key.node.constant()?.as_string()?.clone(), position))
        };
        let literal_keys: Option<Vec<_>> = entries.iter().enumerate().map(literal_key).collect();
        match literal_keys.map(Keys::split) {
            Some((keys, order)) if keys.len() == entries.len() => {
                let mut values: Vec<_> = entries.into_iter().map(|(_, value)| Some(value)).collect();
                let declarations =
                    order.iter().map(|&position| self.source.at(items[position].key.span)).collect();
                let sorted = order.into_iter().filter_map(|position| values[position].take());
                self.object_of_fixed_keys(keys, declarations, sorted.collect(), span)
            }
            _ => {
                let is_json = items.iter().any(|item| item.form == KeyForm::Property);
                self.object_of_computed_keys(entries, is_json, span)
            }
        }
    }

    fn object_of_fixed_keys(
        &mut self,
        keys: Keys,
        declarations: Arc<[Location]>,
        mut values: Vec<Typed>,
        span: Span,
    ) -> Typed {
        let types = values.iter().map(|value| value.facts.ty.clone()).collect();
        let brace = self.source.at(Span { end: span.start + 1, ..span });
        let ty = ObjectType::new(keys.clone(), types, Type::Never)
            .constructed_at(brace)
            .with_declarations(declarations)
            .into();
        let facts = self.of_parts(&values, ty, |known| Value::object_from(keys.clone(), known.into_iter()));
        let is_constant = values.iter().all(Typed::is_constant);
        let mut arms = Vec::new();
        for (key, value) in keys.iter().zip(&mut values) {
            value.give_as_part(|| PathStep::Attribute(key.clone()), &mut arms);
        }
        let typed = self.fold(is_constant, span, facts, || {
            NodeKind::Object(keys, values.into_iter().map(|value| value.node).collect())
        });
        Typed { arms, ..typed }
    }

    fn object_of_computed_keys(&mut self, entries: Vec<(Typed, Typed)>, is_json: bool, span: Span) -> Typed {
        // A computed key may replace any attribute written before it.
        let (mut fixed, mut rest) = (Vec::new(), Type::Never);
        for (key, value) in entries.iter().rev() {
            match known_key(&key.facts) {
                Some(name) => fixed.push((name, value.facts.ty.clone().join(rest.clone()))),
                None => rest = rest.join(value.facts.ty.clone()),
            }
        }
        let fails = entries.iter().any(|(key, value)| key.facts.always_fails() || value.facts.always_fails());
        let ty = if fails { Type::Never } else { Type::open_object(fixed.into_iter().rev(), rest) };
        let facts = Facts { is_present: true, ..Facts::of(ty) };
        let entries = entries.into_iter().map(|(key, value)| [key.node, value.node]);
        Typed::new(NodeKind::Entries { entries: entries.collect(), is_json }, span, facts)
    }

    /// The facts of a structure of type `ty`, which `make` builds from what is known of its `parts`.
    fn of_parts(&self, parts: &[Typed], ty: Type, make: impl FnOnce(Vec<Value>) -> Value) -> Facts {
        if parts.iter().any(|part| part.facts.always_fails()) {
            return Facts::FAILED;
        }
        let partials = || parts.iter().map(|part| part.facts.partial());
        let value = (parts.is_empty() || partials().any(|part| part.is_some()))
            .then(|| make(partials().map(|part| part.map_or(Value::UNKNOWN, Value::clone)).collect()));
        let facts = Facts { is_present: true, ..Facts::of(ty) };
        let is_rigid = facts.ty.is_exact() && parts.iter().all(|part| part.facts.is_rigid);
        match value.and_then(|value| self.affordable(value)) {
            Some(value) if value.is_wholly_known() => Facts { known: Some(value), is_rigid, ..facts },
            partial => Facts { is_rigid, ..facts }.among(partial.map(|value| vec![value])),
        }
    }

    fn key(&mut self, key: &'a Expr) -> Typed {
        let typed = self.computed_key(key);
        if !is_plain_path(key) || typed.facts.always_fails() {
            return typed;
        }
        let text = self.source.slice(key.span);
        let fault = Fault::new(Code::InvalidKey, "the key is ambiguous")
            .help(format_args!("write `({text})` to use its value, or `\"{text}\"` to use this text"));
        self.failing(fault, key.span)
    }

    /// Checks an expression whose value becomes an object's key.
    pub fn computed_key(&mut self, key: &'a Expr) -> Typed {
        let typed = self.expression(key);
        self.expect(typed, &Type::String, wrong_key)
    }
}

fn known_key(key: &Facts) -> Option<Str> {
    key.known.as_ref()?.converted(&Type::String).ok()?.as_string().cloned()
}

/// Whether it is a name followed only by attributes and literal indices, such as `var.names[0]`.
fn is_plain_path(expr: &Expr) -> bool {
    let ExprKind::Path(base, steps) = &expr.kind else { return false };
    matches!(base.kind, ExprKind::Name(_))
        && steps.iter().all(|step| match &step.kind {
            StepKind::Attribute(_) => true,
            StepKind::Index(key) => {
                matches!(
                    key.kind,
                    ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Bool(_) | ExprKind::Null
                )
            }
            _ => false,
        })
}

/// The fault of a key that does not convert to a string. `None` means that it is null.
pub(crate) fn wrong_key(mismatch: Option<Mismatch>) -> Fault {
    match mismatch {
        Some(mismatch) => mismatch.into_fault(Code::InvalidKey, "an object's key must be a string"),
        None => Fault::new(Code::NullValue, "an object's key must not be null").detail("this is null"),
    }
}
