//! Finds the references that make an expression unknown.

use std::rc::Rc;

use super::{MOST_STEPS, Path, Place, Tracer};
use crate::diagnostic::Source;
use crate::module::eval::{OriginKind, Prepared};
use crate::module::model::{Mode, Slot, SourceExpr, attribute_name, literal_key};
use crate::syntax::{self, Expr, ExprKind, For, Reference, Step, StepKind, Visitor};
use crate::text::Str;
use crate::value::{Value, View};

/// The functions whose results a plan leaves unknown. `plantimestamp` is volatile too, but a plan knows it.
const CALLED_AT_APPLY: [&str; 3] = ["bcrypt", "timestamp", "uuid"];

/// A module's instance, and the names that loops and repeated blocks bind around an expression.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub place: Rc<Place<'a>>,
    bound: Option<Rc<Bound<'a>>>,
}

struct Bound<'a> {
    name: &'a str,
    role: Role,
    collection: Part<'a>,
    outer: Scope<'a>,
}

/// What a bound name takes from its collection.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Key,
    Element,
    /// An object with both, as `each` is.
    Entry,
}

/// An expression inside a [`SourceExpr`].
#[derive(Clone, Copy)]
pub(super) struct Part<'a>(&'a Source, &'a Expr);

impl<'a> From<&'a SourceExpr> for Part<'a> {
    fn from(written: &'a SourceExpr) -> Self {
        Self(&written.source, &written.expr)
    }
}

impl<'a> Scope<'a> {
    pub fn of(place: &Rc<Place<'a>>) -> Self {
        Self { place: place.clone(), bound: None }
    }

    /// The scope in the body of a block, which has `each` if `for_each` repeats it.
    pub fn in_block(place: &Rc<Place<'a>>, slot: Slot) -> Self {
        match place.instance.blueprint.definitions[slot].kind.repetition() {
            Some(Some((Mode::ForEach, written))) => Self::of(place).with("each", Role::Entry, written.into()),
            _ => Self::of(place),
        }
    }

    pub fn with(&self, name: &'a str, role: Role, collection: Part<'a>) -> Self {
        let bound = Bound { name, role, collection, outer: self.clone() };
        Self { place: self.place.clone(), bound: Some(Rc::new(bound)) }
    }

    fn find(&self, name: &str) -> Option<&Bound<'a>> {
        let mut all = std::iter::successors(self.bound.as_deref(), |bound| bound.outer.bound.as_deref());
        all.find(|bound| bound.name == name)
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn written(&mut self, scope: &Scope<'a>, written: &'a SourceExpr, path: &[Str]) {
        self.part(scope, written.into(), path);
    }

    fn part(&mut self, scope: &Scope<'a>, part: Part<'a>, path: &[Str]) {
        let value = self.value(scope, part);
        self.evaluated(scope, part, value.as_ref(), path);
    }

    /// The value of an expression, if it uses no bound name and all that it needs has been evaluated.
    pub(super) fn value(&self, scope: &Scope<'a>, part: Part<'a>) -> Option<Value> {
        let key = (std::ptr::from_ref(scope.place.instance), std::ptr::from_ref(part.1));
        let mut parts = (self.steps < MOST_STEPS).then(|| self.parts.borrow_mut())?;
        parts.entry(key).or_insert_with(|| self.evaluate(scope, part)).clone()
    }

    fn evaluate(&self, scope: &Scope<'a>, Part(source, expr): Part<'a>) -> Option<Value> {
        let (instance, mut is_free) = (scope.place.instance, true);
        syntax::for_each_reference(expr, |reference| {
            is_free &= scope.find(reference.root).is_none() && instance.blueprint.target(reference).is_some();
        });
        let written = is_free.then(|| SourceExpr::new(source, expr.clone()))?;
        let Prepared { compiled, needs, extra_views, .. } =
            Prepared::new(&instance.blueprint, &written, Vec::new(), self.run.checking);
        let is_ready = extra_views.is_empty() && needs.iter().all(|&slot| instance.has_value(slot));
        is_ready.then(|| compiled.run(&instance.values, self.run.context).ok())?
    }

    fn evaluated(&mut self, scope: &Scope<'a>, part: Part<'a>, value: Option<&Value>, path: &[Str]) {
        let Part(source, expr) = part;
        self.steps += 1;
        if value.is_some_and(Value::is_wholly_known) {
            return;
        }
        if self.steps > MOST_STEPS {
            return self.found(OriginKind::Other, &scope.place, "…", None);
        }
        // If a container is unknown as a whole, the cause lies in its keys or its length.
        let is_shapeless = value.is_some_and(|value| !value.is_known());
        self.run.context.limits.with_stack(|| match &expr.kind {
            ExprKind::Name(root) => self.reference(scope, Reference { root, span: expr.span, steps: &[] }, path),
            ExprKind::Path(base, steps) => self.path(scope, Part(source, base), steps, path),
            ExprKind::Conditional(parts) => {
                let [condition, yes, no] = parts.each_ref().map(|expr| Part(source, expr));
                let test = self.value(scope, condition);
                self.evaluated(scope, condition, test.as_ref(), &[]);
                match test.as_ref().map(|test| test.bare().view()) {
                    Some(View::Bool(holds)) => self.part(scope, if holds { yes } else { no }, path),
                    Some(View::Unknown) => {}
                    _ => [yes, no].into_iter().for_each(|arm| self.part(scope, arm, path)),
                }
            }
            ExprKind::For(each) => self.for_expression(scope, source, each, is_shapeless, path),
            ExprKind::Object(items) => {
                items.iter().for_each(|item| self.part(scope, Part(source, &item.key), &[]));
                let is_read = |item: &&syntax::Item| {
                    matches!((&item.key.kind, path), (ExprKind::String(key), [first, ..]) if key == first.as_str())
                };
                match items.iter().rfind(is_read) {
                    _ if is_shapeless => {}
                    Some(item) => self.part(scope, Part(source, &item.value), &path[1..]),
                    None => items.iter().for_each(|item| self.part(scope, Part(source, &item.value), path)),
                }
            }
            _ => self.operands(scope, part, is_shapeless, path),
        });
    }

    fn operands(
        &mut self,
        scope: &Scope<'a>,
        Part(source, expr): Part<'a>,
        is_shapeless: bool,
        path: &[Str],
    ) {
        let mut operands = Operands(Vec::new());
        syntax::walk_expr(&mut operands, expr);
        let values =
            Vec::from_iter(operands.0.iter().map(|operand| self.value(scope, Part(source, operand))));
        if let ExprKind::Call(call) = &expr.kind
            && is_shapeless
            && values.iter().all(|value| value.as_ref().is_some_and(Value::is_wholly_known))
        {
            let name = format!("{}(…)", call.name.text);
            let is_late = CALLED_AT_APPLY.contains(&call.name.text.trim_start_matches("core::"));
            let kind = if is_late { OriginKind::Computed } else { OriginKind::Other };
            return self.found(kind, &scope.place, &name, Some(source.at(expr.span)));
        }
        // An operand that is unknown as a whole explains more than one that only holds an unknown.
        let is_whole = |value: &Option<Value>| value.as_ref().is_some_and(|value| !value.is_known());
        let has_whole = is_shapeless && values.iter().any(is_whole);
        for (operand, value) in operands.0.into_iter().zip(&values) {
            if !has_whole || is_whole(value) || value.is_none() {
                self.evaluated(scope, Part(source, operand), value.as_ref(), path);
            }
        }
    }

    fn for_expression(
        &mut self,
        scope: &Scope<'a>,
        source: &'a Source,
        each: &'a For,
        is_shapeless: bool,
        path: &[Str],
    ) {
        let collection = Part(source, &each.head.collection);
        let value = self.value(scope, collection);
        if value.as_ref().is_some_and(|value| !value.is_known()) {
            return self.evaluated(scope, collection, value.as_ref(), &[]);
        }
        let mut inner = scope.with(&each.head.value.text, Role::Element, collection);
        if let Some(key) = &each.head.key {
            inner = inner.with(&key.text, Role::Key, collection);
        }
        each.key.iter().chain(&each.filter).for_each(|part| self.part(&inner, Part(source, part), &[]));
        if !is_shapeless {
            self.part(&inner, Part(source, &each.value), path);
        }
    }

    fn path(&mut self, scope: &Scope<'a>, base: Part<'a>, steps: &'a [Step], path: &[Str]) {
        let mut keys = Operands(Vec::new());
        steps.iter().for_each(|step| keys.visit_step(step));
        keys.0.into_iter().for_each(|key| self.part(scope, Part(base.0, key), &[]));
        match &base.1.kind {
            ExprKind::Name(root) => self.reference(scope, Reference { root, span: base.1.span, steps }, path),
            _ => self.part(scope, base, &extended(steps, path)),
        }
    }

    fn reference(&mut self, scope: &Scope<'a>, reference: Reference<'a>, path: &[Str]) {
        if let Some(Bound { role, collection, outer, .. }) = scope.find(reference.root) {
            let path = extended(reference.steps, path);
            let (role, path) = match (role, path.split_first()) {
                (Role::Entry, Some((first, _))) if first.as_str() == "key" => (Role::Key, &[][..]),
                (Role::Entry, Some((_, rest))) => (Role::Element, rest),
                _ => (*role, &path[..]),
            };
            let value = self.value(outer, *collection);
            // Only in a set can a key be unknown.
            if role != Role::Key
                || value.as_ref().is_none_or(|value| matches!(value.bare().view(), View::Set(_)))
            {
                self.evaluated(outer, *collection, value.as_ref(), path);
            }
        } else if let Some(target) = scope.place.instance.blueprint.target(reference) {
            let is_repeated =
                scope.place.instance.blueprint.definitions[target.slot].kind.repetition().is_some();
            let steps = match &reference.steps[target.steps..] {
                [key, rest @ ..] if is_repeated && literal_key(key).is_some() => rest,
                steps => steps,
            };
            self.follow(&scope.place, target.slot, &extended(steps, path));
        }
    }
}

/// The names that `steps` read, and then `path`.
fn extended(steps: &[Step], path: &[Str]) -> Path {
    let names = steps.iter().flat_map(|step| match &step.kind {
        StepKind::Splat(each) => extended(each, &[]),
        StepKind::Index(key) if let ExprKind::String(text) = &key.kind => vec![text.into()],
        _ => Vec::from_iter(attribute_name(step).map(Str::from)),
    });
    names.chain(path.iter().cloned()).collect()
}

/// Gathers the expressions directly inside another.
struct Operands<'a>(Vec<&'a Expr>);

impl<'a> Visitor<'a> for Operands<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.0.push(expr);
    }
}
