//! Names, and the attributes, indices and splats that follow a value.

use super::collection::{Entry, Kind};
use super::hazard::Use;
use super::term::Term;
use super::walk::Walker;
use crate::diagnostic::Span;
use crate::syntax::{Expr, ExprKind, Reference, Step, StepKind};
use crate::text::Str;

impl<'a> Walker<'_, 'a> {
    pub fn path(&mut self, base: &'a Expr, steps: &'a [Step], whole: Span) -> Term {
        let ExprKind::Name(root) = &base.kind else {
            let value = self.expression(base);
            return self.follow(value, base.span, steps, whole);
        };
        let bound = self.names.iter().rfind(|(name, _)| name == root).map(|&(_, value)| (value, 0));
        let reference = Reference { root, span: base.span, steps };
        let Some((value, own_steps)) = bound.or_else(|| self.symbols.resolve(self.risks, reference)) else {
            return self.terms().opaque();
        };
        let (own, rest) = steps.split_at(own_steps);
        self.follow(value, own.last().map_or(base.span, |step| base.span.to(step.span)), rest, whole)
    }

    /// The value after `steps`, which follow the `value` at `span` in the path `whole`.
    fn follow(&mut self, mut value: Term, mut span: Span, steps: &'a [Step], whole: Span) -> Term {
        for step in steps {
            self.watch(value, span);
            let key = match &step.kind {
                StepKind::Attribute(name) => Some(self.terms().constant(Str::from(name).into())),
                StepKind::Index(key) => Some(self.required(key, Use::Key)),
                StepKind::Slice(start, end) => {
                    for bound in [start, end].into_iter().flatten() {
                        self.required(bound, Use::Key);
                    }
                    self.require(value, span, || Use::Access(whole));
                    value = self.terms().opaque_value();
                    None
                }
                StepKind::Splat(each) => {
                    value = self.splat(value, [span, span.to(step.span), whole], each);
                    None
                }
            };
            if let Some(key) = key {
                self.require(value, span, || Use::Access(whole));
                if matches!(step.kind, StepKind::Index(_)) {
                    self.require_instance(value, key, span.to(step.span), whole);
                }
                self.require_merged(value, key, span.to(step.span), whole);
                self.fail_unless(|terms| terms.has(value, key));
                value = self.terms().get(value, key);
            }
            span = span.to(step.span);
        }
        self.watch(value, span);
        value
    }

    /// The spans are those of `value`, of it with the splat, and of the whole path.
    fn splat(&mut self, value: Term, [span, with_splat, whole]: [Span; 3], steps: &'a [Step]) -> Term {
        let (kind, entries) = match self.risks.terms.kind(value) {
            Some(Kind::Mapping | Kind::Primitive) => {
                (Kind::Sequence, vec![Entry { guard: self.terms().is_set(value), ..Entry::item(value) }])
            }
            Some(_) => {
                self.require(value, span, || Use::Loop);
                (self.terms().kind_as_list(value), self.terms().entries(value))
            }
            // It may be a sequence or not. Only null is certain to give no elements.
            None => {
                let (is_set, elements) = (self.terms().is_set(value), self.terms().opaque_entry());
                (Kind::Sequence, vec![Entry { guard: self.terms().and(is_set, elements.guard), ..elements }])
            }
        };
        let entries = self.for_each_entry(entries, |walker, entry| Entry {
            value: walker.follow(entry.value, with_splat, steps, whole),
            ..entry
        });
        let block =
            self.risks.terms.as_collection(value).filter(|all| all.kind == kind).and_then(|all| all.block);
        self.terms().collection_for(block, kind, entries)
    }
}
