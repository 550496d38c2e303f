//! Evaluating an expression to a term, and gathering its hazards.

use super::collection::{Entry, Kind};
use super::hazard::{Hazard, Origin, OriginKind, Place, Risks, Symbols, Use};
use super::term::{Operation, Term, Terms};
use crate::diagnostic::{Source, Span, descend};
use crate::function::{Form, Registry};
use crate::syntax::{self, BinaryOp, Expr, ExprKind, Step, StepKind, UnaryOp};
use crate::text::Str;
use crate::value::Number;

/// An expression below this many others, counting those of the definitions that read it, is opaque.
const MOST_DEPTH: usize = 200;

pub(super) struct Walker<'r, 'a> {
    pub risks: &'r mut Risks,
    pub symbols: &'r mut dyn Symbols,
    pub source: &'a Source,
    /// The names that blocks and loops bind, outermost first.
    pub names: Vec<(&'a str, Term)>,
    /// The hazards so far. Their conditions are relative to the innermost guard.
    pub hazards: Vec<Hazard>,
    /// Whether `try` or `can` catches failures here, and so needs to know of all kinds.
    pub is_caught: bool,
    /// Whether this is a validation or a precondition. One that fails on a null refuses it, announced or not.
    pub is_assumed: bool,
    /// How many times the current expression is walked.
    pub rounds: usize,
}

impl<'r, 'a> Walker<'r, 'a> {
    pub fn new(
        risks: &'r mut Risks,
        symbols: &'r mut dyn Symbols,
        source: &'a Source,
        place: &'a Place,
    ) -> Self {
        let names = place.names.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        let (hazards, rounds) = (Vec::new(), place.rounds);
        Self { risks, symbols, source, names, hazards, is_caught: false, is_assumed: false, rounds }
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

    pub fn branches<B>(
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
}

/// True if nothing in the expression uses a value in a way that fails on null, as in `try(var.a.b, var.c)`.
pub(super) fn has_no_hazard(expr: &Expr, registry: &Registry) -> bool {
    let is_safe = |inner: &Expr| descend(usize::MAX, || has_no_hazard(inner, registry));
    match &expr.kind {
        ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) => true,
        ExprKind::Path(root, steps) => {
            matches!(&root.kind, ExprKind::Name(name) if matches!(&**name, "var" | "local" | "each"))
                && matches!(&steps[..], [Step { kind: StepKind::Attribute(_), .. }])
        }
        ExprKind::Wrapped(inner) => is_safe(inner),
        ExprKind::Tuple(items) => items.iter().all(is_safe),
        ExprKind::Object(items) => {
            items.iter().all(|item| matches!(item.key.kind, ExprKind::String(_)) && is_safe(&item.value))
        }
        ExprKind::Call(call) if matches!(call.name.text.as_str(), "try" | "can") => {
            registry.find(&call.name.text).is_ok_and(|function| match function.form {
                Form::Try => call.arguments.last().is_some_and(is_safe),
                form => form == Form::Can,
            })
        }
        _ => false,
    }
}
