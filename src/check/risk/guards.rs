//! Noting hazards, and putting them under the conditions that guard them.

use super::collection::Kind;
use super::hazard::{Hazard, Nullness, OriginKind, Risk, Use};
use super::term::{Term, Terms};
use super::walk::Walker;
use crate::diagnostic::Span;
use crate::syntax::Expr;

impl<'a> Walker<'_, 'a> {
    /// The value of an expression that must not be null.
    pub fn required(&mut self, expr: &'a Expr, usage: Use) -> Term {
        let value = self.expression(expr);
        self.require(value, expr.span, || usage);
        value
    }

    pub fn condition(&mut self, expr: &'a Expr) -> Term {
        let value = self.required(expr, Use::Condition);
        self.terms().is_true(value)
    }

    /// Notes that the value at `span` must not be null.
    pub fn require(&mut self, value: Term, span: Span, usage: impl FnOnce() -> Use) {
        if self.is_caught || self.is_assumed {
            let is_null = self.terms().is_null(value);
            self.hazards.push(Hazard::new(is_null, None));
        }
        if !self.is_caught && self.risks.terms.may_be_announced_null(value) {
            self.note_nulls(value, span, usage());
        }
    }

    /// Notes the nulls of the value at `span`, if that is the place that an editor asks about.
    pub fn watch(&mut self, value: Term, span: Span) {
        if self.risks.watched.as_ref().is_some_and(|at| at.span == span && at.source == *self.source) {
            self.note_nulls(value, span, Use::Watched);
        }
    }

    fn note_nulls(&mut self, value: Term, span: Span, usage: Use) {
        let fallback = match self.risks.terms.kind(value) {
            Some(Kind::Mapping) => Some("{}"),
            Some(Kind::Primitive) | None => None,
            Some(_) => Some("[]"),
        };
        for Nullness { origin, condition, cause } in self.terms().announced_nulls(value) {
            // Modules that wrap a resource pass `try(…, null)` to every argument, and leave the rest to the provider.
            if matches!(usage, Use::Required(_))
                && self.risks.terms.origins[origin].kind == OriginKind::Literal
            {
                continue;
            }
            let risk = Risk { fallback, ..Risk::new(self.source.at(span), usage.clone(), origin, cause) };
            self.hazards.push(Hazard::new(condition, Some(risk)));
        }
    }

    /// Notes a failure that is no risk, and matters only to `try` and `can`.
    pub fn fail_if(&mut self, condition: impl FnOnce(&mut Terms) -> Term) {
        if self.is_caught {
            let fails = condition(self.terms());
            self.hazards.push(Hazard::new(fails, None));
        }
    }

    pub fn fail_unless(&mut self, condition: impl FnOnce(&mut Terms) -> Term) {
        self.fail_if(|terms| {
            let holds = condition(terms);
            terms.not(holds)
        });
    }

    /// Notes that `collection[key]` must exist, if `collection` holds the instances of a block.
    pub fn require_instance(&mut self, collection: Term, key: Term, span: Span, whole: Span) {
        let terms = &mut self.risks.terms;
        let Some(instances) = terms.as_collection(collection).filter(|_| !self.is_caught) else { return };
        // A key from unrelated data can be wrong in too many ways for a report to help.
        let is_followed =
            terms.as_constant(key).is_some() || instances.entries.iter().any(|entry| entry.key == key);
        let Some(origin) = instances.block.filter(|_| is_followed) else { return };
        let exists = terms.has(collection, key);
        let fails = terms.not(exists);
        let risk = Risk::new(self.source.at(span), Use::Instance(whole), origin, fails);
        self.hazards.push(Hazard::new(fails, Some(risk)));
    }

    /// Notes that `object[key]` must exist, if it comes from an argument of `merge` that may be null.
    pub fn require_merged(&mut self, object: Term, key: Term, span: Span, whole: Span) {
        let terms = &mut self.risks.terms;
        let Some(merged) = terms.as_collection(object).filter(|_| !self.is_caught).cloned() else { return };
        let Some(entry) =
            merged.entries.iter().find(|entry| entry.key == key && merged.kind == Kind::Mapping)
        else {
            return;
        };
        let Some(argument) = terms.tested_for_null(entry.guard).filter(|&value| value != entry.value) else {
            return;
        };
        for Nullness { origin, condition, cause } in terms.announced_nulls(argument) {
            let exists = terms.has(object, key);
            let risk = Risk::new(self.source.at(span), Use::Merged(whole), origin, cause);
            let fails = terms.select(exists, Term::FALSE, condition);
            self.hazards.push(Hazard::new(fails, Some(risk)));
        }
    }

    /// Runs `work`, and gives its hazards apart from those so far.
    pub fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Hazard>) {
        let outer = std::mem::take(&mut self.hazards);
        let result = work(self);
        (result, std::mem::replace(&mut self.hazards, outer))
    }

    /// Keeps hazards that count only if `condition` holds, but for those that it rules out.
    pub fn keep_if(&mut self, condition: Term, hazards: Vec<Hazard>) {
        for hazard in hazards {
            let reached = self.terms().and(condition, hazard.reached);
            if self.terms().and(reached, hazard.fails) != Term::FALSE {
                self.hazards.push(Hazard { reached, ..hazard });
            }
        }
    }

    /// Walks code that runs only if `condition` holds. If it never does, the result is `None`.
    pub fn guarded<T>(&mut self, condition: Term, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (condition != Term::FALSE).then(|| {
            let (result, hazards) = self.isolated(work);
            self.keep_if(condition, hazards);
            result
        })
    }
}
