//! Evaluating an expression to a term, and gathering its hazards.

use std::rc::Rc;

use super::collection::{Entry, Kind};
use super::hazard::{Hazard, Nullness, Origin, OriginKind, Place, Risk, Risks, Symbols, Use};
use super::repetition::affordable_rounds;
use super::term::{Operation, Term, Terms};
use crate::diagnostic::{Source, Span, descend};
use crate::syntax::{self, BinaryOp, Expr, ExprKind, Part, Reference, Step, StepKind, UnaryOp};
use crate::text::Str;
use crate::value::Number;

/// An expression below this many others, counting those of the definitions that read it, is opaque.
const MOST_DEPTH: usize = 200;

pub(super) struct Walker<'r, 'a> {
    pub risks: &'r mut Risks,
    pub symbols: &'r mut dyn Symbols,
    pub source: &'a Source,
    /// The names that blocks and loops bind, outermost first.
    names: Vec<(&'a str, Term)>,
    /// The hazards so far. Their conditions are relative to the innermost guard.
    pub hazards: Vec<Hazard>,
    /// Whether `try` or `can` catches failures here, and so needs to know of all kinds.
    pub is_caught: bool,
    /// How many times the current expression is walked.
    rounds: usize,
}

impl<'r, 'a> Walker<'r, 'a> {
    pub fn new(
        risks: &'r mut Risks,
        symbols: &'r mut dyn Symbols,
        source: &'a Source,
        place: &'a Place,
    ) -> Self {
        let names = place.names.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        Self { risks, symbols, source, names, hazards: Vec::new(), is_caught: false, rounds: place.rounds }
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.risks.terms
    }

    pub fn expression(&mut self, expr: &'a Expr) -> Term {
        if self.risks.depth == MOST_DEPTH || !self.terms().spend(1) {
            return self.terms().opaque();
        }
        self.risks.depth += 1;
        let value = descend(self.risks.depth, || self.value(expr));
        self.risks.depth -= 1;
        value
    }

    fn value(&mut self, expr: &'a Expr) -> Term {
        match &expr.kind {
            ExprKind::Null => self.null(OriginKind::Literal, expr.span),
            ExprKind::Bool(flag) => self.terms().constant((*flag).into()),
            ExprKind::String(text) => self.terms().constant(Str::from(text).into()),
            ExprKind::Number(digits) => {
                digits.parse::<Number>().map_or(Term::FAILED, |number| self.terms().constant(number.into()))
            }
            ExprKind::Name(_) => self.path(expr, &[], expr.span),
            ExprKind::Path(base, steps) => self.path(base, steps, expr.span),
            ExprKind::Wrapped(inner) => self.expression(inner),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Tuple(items) => {
                let entries = items.iter().map(|item| Entry::item(self.expression(item))).collect();
                self.terms().collection(Kind::Sequence, entries)
            }
            ExprKind::Object(items) => {
                let entry = |item: &'a syntax::Item| {
                    Entry::new(self.required(&item.key, Use::Key), self.expression(&item.value))
                };
                let entries = items.iter().map(entry).collect();
                self.terms().collection(Kind::Mapping, entries)
            }
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Binary(first, rest) => self.binary(first, rest),
            ExprKind::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                self.branches(condition, [then, otherwise], Self::expression)
            }
            ExprKind::For(each) => self.for_expression(each),
            ExprKind::Error(_) => self.terms().opaque(),
        }
    }

    pub fn null(&mut self, kind: OriginKind, span: Span) -> Term {
        self.risks.terms.null(Origin::named(kind, "", self.source.at(span)))
    }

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
        if self.is_caught {
            return self.fail_if(|terms| terms.is_null(value));
        }
        if !self.risks.terms.may_be_announced_null(value) {
            return;
        }
        let usage = usage();
        let fallback = match self.risks.terms.kind(value) {
            Some(Kind::Mapping) => Some("{}"),
            Some(Kind::Primitive) | None => None,
            Some(_) => Some("[]"),
        };
        for Nullness { origin, condition, cause } in self.terms().announced_nulls(value) {
            let risk = Risk { location: self.source.at(span), usage: usage.clone(), origin, cause, fallback };
            self.hazards.push(Hazard { reached: Term::TRUE, fails: condition, risk: Some(Rc::new(risk)) });
        }
    }

    /// Notes a failure that is no risk, and matters only to `try` and `can`.
    pub fn fail_if(&mut self, condition: impl FnOnce(&mut Terms) -> Term) {
        if self.is_caught {
            let fails = condition(self.terms());
            self.hazards.push(Hazard { reached: Term::TRUE, fails, risk: None });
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
        let risk = Risk {
            location: self.source.at(span),
            usage: Use::Instance(whole),
            origin,
            cause: fails,
            fallback: None,
        };
        self.hazards.push(Hazard { reached: Term::TRUE, fails, risk: Some(Rc::new(risk)) });
    }

    /// Notes that `object[key]` must exist, if it comes from an argument of `merge` that may be null.
    fn require_merged(&mut self, object: Term, key: Term, span: Span, whole: Span) {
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
            let risk = Risk {
                location: self.source.at(span),
                usage: Use::Merged(whole),
                origin,
                cause,
                fallback: None,
            };
            let fails = terms.select(exists, Term::FALSE, condition);
            self.hazards.push(Hazard { reached: Term::TRUE, fails, risk: Some(Rc::new(risk)) });
        }
    }

    /// Runs `work`, and gives its hazards apart from those so far.
    pub fn isolated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Hazard>) {
        let outer = std::mem::take(&mut self.hazards);
        let result = work(self);
        (result, std::mem::replace(&mut self.hazards, outer))
    }

    /// Keeps hazards that count only if `condition` holds, but for those that it rules out.
    fn keep_if(&mut self, condition: Term, hazards: Vec<Hazard>) {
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

    fn branches<B>(
        &mut self,
        condition: &'a Expr,
        [then, otherwise]: [B; 2],
        walk: fn(&mut Self, B) -> Term,
    ) -> Term {
        let condition = self.condition(condition);
        let [then, otherwise] =
            [(condition, then), (self.terms().not(condition), otherwise)].map(|(guard, branch)| {
                self.guarded(guard, |walker| walk(walker, branch)).unwrap_or(Term::FAILED)
            });
        self.terms().choice(condition, then, otherwise)
    }

    fn path(&mut self, base: &'a Expr, steps: &'a [Step], whole: Span) -> Term {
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

    fn unary(&mut self, op: UnaryOp, operand: &'a Expr) -> Term {
        let operand = self.required(operand, Use::Operand(op.symbol()));
        let terms = self.terms();
        match op {
            UnaryOp::Negate => terms.apply(Operation::Arithmetic(BinaryOp::Subtract), &[Term::ZERO, operand]),
            UnaryOp::Not => {
                let is_true = terms.is_true(operand);
                terms.not(is_true)
            }
        }
    }

    fn binary(&mut self, first: &'a Expr, rest: &'a [(BinaryOp, Expr)]) -> Term {
        let ((mut left, mut hazards), mut span) =
            (self.isolated(|walker| walker.expression(first)), first.span);
        for (op, operand) in rest {
            (left, hazards) = self.isolated(|walker| match op {
                BinaryOp::And | BinaryOp::Or => walker.logical(*op, (left, span, hazards), operand),
                _ => {
                    walker.hazards = hazards;
                    walker.operation(*op, (left, span), operand)
                }
            });
            span = span.to(operand.span);
        }
        self.hazards.extend(hazards);
        left
    }

    /// Either operand of `&&` and `||` can decide the result, and then the other one's failure is dropped.
    /// Null counts as false, but `||` needs a true operand beside it.
    fn logical(
        &mut self,
        op: BinaryOp,
        (left, span, left_hazards): (Term, Span, Vec<Hazard>),
        operand: &'a Expr,
    ) -> Term {
        let (right, right_hazards) = self.isolated(|walker| walker.expression(operand));
        let mut sides = [(left, span, left_hazards), (right, operand.span, right_hazards)];
        let truths = [left, right].map(|side| self.terms().is_true(side));
        for (value, span, hazards) in sides.iter_mut().filter(|_| op == BinaryOp::Or) {
            hazards.extend(self.isolated(|walker| walker.require(*value, *span, || Use::Operand("||"))).1);
        }
        let [left_goes_on, right_goes_on] =
            truths.map(|truth| if op == BinaryOp::And { truth } else { self.terms().not(truth) });
        let [(.., left_hazards), (.., right_hazards)] = sides;
        let right_fails = self.terms().any_failure(&right_hazards);
        let right_leaves_it = self.terms().or(right_fails, right_goes_on);
        self.keep_if(right_leaves_it, left_hazards);
        self.keep_if(left_goes_on, right_hazards);
        if op == BinaryOp::And { self.terms().all(truths) } else { self.terms().any(truths) }
    }

    fn operation(&mut self, op: BinaryOp, (left, span): (Term, Span), operand: &'a Expr) -> Term {
        let right = self.expression(operand);
        if !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            self.require(left, span, || Use::Operand(op.symbol()));
            self.require(right, operand.span, || Use::Operand(op.symbol()));
        }
        let terms = self.terms();
        let test = match op {
            BinaryOp::Equal | BinaryOp::NotEqual => terms.compared(left, right),
            BinaryOp::Less | BinaryOp::GreaterOrEqual => terms.less(left, right),
            BinaryOp::Greater | BinaryOp::LessOrEqual => terms.less(right, left),
            _ => return terms.apply(Operation::Arithmetic(op), &[left, right]),
        };
        if matches!(op, BinaryOp::Equal | BinaryOp::Less | BinaryOp::Greater) {
            test
        } else {
            terms.not(test)
        }
    }

    fn template(&mut self, parts: &'a [Part]) -> Term {
        let piece = |part: &'a Part| match part {
            Part::Text(text) => self.terms().constant(Str::from(text).into()),
            Part::Interpolation(expr) => self.required(expr, Use::Interpolation),
            Part::If { condition, then, otherwise } => {
                self.branches(condition, [&then[..], otherwise], Self::template)
            }
            Part::For { head, body } => {
                self.looping(head, |walker, entry| Entry { value: walker.template(body), ..entry });
                self.terms().opaque_value()
            }
        };
        let pieces: Vec<Term> = parts.iter().map(piece).collect();
        self.terms().apply(Operation::Template, &pieces)
    }

    fn for_expression(&mut self, each: &'a syntax::For) -> Term {
        let (collection, entries) = self.looping(&each.head, |walker, entry| {
            let is_kept = each.filter.as_ref().map_or(Term::TRUE, |filter| walker.condition(filter));
            let made = walker.guarded(is_kept, |walker| {
                let key = each.key.as_ref().map_or(Term::FAILED, |key| walker.required(key, Use::Key));
                (key, walker.expression(&each.value))
            });
            let (key, mut value) = made.unwrap_or((Term::FAILED, Term::FAILED));
            if each.groups {
                value = walker
                    .terms()
                    .collection(Kind::Reordered, vec![Entry { size: entry.size, ..Entry::item(value) }]);
            }
            Entry { guard: walker.terms().and(entry.guard, is_kept), key, value, size: entry.size }
        });
        let kind = match self.risks.terms.kind(collection) {
            _ if each.key.is_some() => Kind::Mapping,
            Some(Kind::Sequence) => Kind::Sequence,
            _ => Kind::Reordered,
        };
        self.terms().collection(kind, entries)
    }

    /// Walks `body` for each entry of a loop's collection, and gives that collection with the results.
    fn looping(
        &mut self,
        head: &'a syntax::Loop,
        mut body: impl FnMut(&mut Self, Entry) -> Entry,
    ) -> (Term, Vec<Entry>) {
        let collection = self.required(&head.collection, Use::Loop);
        let (entries, outer) = (self.terms().distinct_entries(collection), self.names.len());
        let results = self.for_each_entry(entries, |walker, entry| {
            walker.names.extend(head.key.iter().map(|key| (key.text.as_str(), entry.key)));
            walker.names.push((&head.value.text, entry.value));
            let result = body(walker, entry);
            walker.names.truncate(outer);
            result
        });
        (collection, results)
    }

    /// Walks `body` under the guard of each entry, for as many as can be afforded. The others become opaque.
    fn for_each_entry(
        &mut self,
        entries: Vec<Entry>,
        mut body: impl FnMut(&mut Self, Entry) -> Entry,
    ) -> Vec<Entry> {
        let (outer, walked) = (self.rounds, affordable_rounds(self.rounds, entries.len()));
        self.rounds *= walked.max(1);
        let round = |&entry: &Entry| self.guarded(entry.guard, |walker| body(walker, entry));
        let mut results: Vec<Entry> = entries[..walked].iter().filter_map(round).collect();
        self.rounds = outer;
        results.extend((walked < entries.len()).then(|| self.terms().opaque_entry()));
        results
    }
}
