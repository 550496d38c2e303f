//! Unary and binary operators.

use super::checker::{Checker, Reach, Typed};
use super::possible_values::combined;
use super::{Facts, Node, NodeKind, Operation};
use crate::diagnostic::{Code, Fault, Span};
use crate::syntax::{BinaryOp, Expr, UnaryOp};
use crate::types::{Mismatch, Type};
use crate::value::operators;

impl<'a> Checker<'a> {
    pub fn unary(&mut self, op: UnaryOp, operand: &'a Expr, span: Span) -> Typed {
        let (operand, ty) = (self.expression(operand), operators::unary_type(op));
        let operand = self.expect(operand, &ty, wrong_operand);
        let facts = match &operand.facts.known {
            _ if operand.facts.always_fails() => Facts::FAILED,
            known => Facts {
                known: known.as_ref().and_then(|value| operators::unary(op, value).ok()),
                ty,
                is_rigid: true,
                ..Facts::ANY
            },
        };
        self.fold(operand.is_constant(), span, facts, || NodeKind::Unary(op, Box::new(operand.node)))
    }

    pub fn binary(&mut self, first: &'a Expr, rest: &'a [(BinaryOp, Expr)], span: Span) -> Typed {
        let (Typed { node, mut facts, .. }, mut failures) =
            self.with_failures(|checker| checker.expression(first));
        let (mut is_constant, mut left_span) = (node.constant().is_some(), first.span);
        let mut operations = Vec::with_capacity(rest.len());
        for &(op, ref operand) in rest {
            let (right, right_failures) = self.with_failures(|checker| match op {
                BinaryOp::And | BinaryOp::Or => {
                    let is_dead = settles(op, &facts) || facts.rules_out(op == BinaryOp::And);
                    checker.branch(operand, Reach::dead_if(is_dead))
                }
                _ => checker.expression(operand),
            });
            // A right operand that decides the result drops the failure of the left one.
            if settles(op, &right.facts) && facts.always_fails() {
                failures.clear();
            }
            let (result, own_failures) = self.with_failures(|checker| {
                checker.operation(op, [&facts, &right.facts], [left_span, operand.span])
            });
            failures.extend(right_failures.into_iter().chain(own_failures));
            facts = Facts { is_doubtful: self.has_hopeless_part, ..result };
            is_constant &= right.is_constant();
            left_span = left_span.to(operand.span);
            let is_skippable = self.context.shortcuts && right.facts.ty == Type::Bool;
            operations.push(Operation { op, operand: right.node, is_skippable });
        }
        self.failures.append(&mut failures);
        self.fold(is_constant, span, facts, || chain(node, operations, self.context.shortcuts))
    }

    fn operation(&mut self, op: BinaryOp, operands: [&Facts; 2], spans: [Span; 2]) -> Facts {
        let (takes, ty) = operators::signature(op);
        let (is_logical, whole) = (takes == Type::Bool, spans[0].to(spans[1]));
        let always_differ = takes == Type::Dynamic && never_equal(operands);
        if always_differ {
            self.warn(never_equal_warning(op, operands), whole);
        } else if takes != Type::Dynamic {
            for (operand, span) in operands.into_iter().zip(spans) {
                match operand.mismatch(&takes) {
                    // Null is no error in `&&` and `||` as long as the other operand can decide.
                    Err(None) if is_logical => {}
                    Err(Some(_)) if is_logical && may_be_bare_null(operand) => {}
                    Err(mismatch) => {
                        self.report(wrong_operand(mismatch), span);
                        // An operand that fails has no wrong type, and the other one may still decide.
                        return if is_logical && !operand.is_rigid { Facts::of(ty) } else { Facts::FAILED };
                    }
                    Ok(()) => {}
                }
            }
        }
        let known = match (&operands[0].known, &operands[1].known) {
            _ if operands.iter().any(|operand| settles(op, operand)) => Some((op == BinaryOp::Or).into()),
            _ if !is_logical && operands.iter().any(|operand| operand.always_fails()) => {
                return Facts::FAILED;
            }
            (Some(left), Some(right)) => match operators::binary(op, left, right) {
                Ok(value) => Some(value),
                Err(fault) => {
                    self.report(fault, whole);
                    return Facts::FAILED;
                }
            },
            // Nulls of any two types are equal, but a known operand is not null here.
            (Some(_), _) | (_, Some(_)) if always_differ => Some((op != BinaryOp::Equal).into()),
            _ => None,
        };
        let choices = operands[0].candidates().zip(operands[1].candidates()).filter(|_| known.is_none());
        let possible = choices.and_then(|(left, right)| {
            combined(&[left, right], |pair| operators::binary(op, &pair[0], &pair[1]).ok())
        });
        Facts { ty, known, is_rigid: true, ..Facts::ANY }.among(possible)
    }
}

fn chain(mut first: Node, mut rest: Vec<Operation>, may_be_plain: bool) -> NodeKind {
    let is_plain = may_be_plain && is_plain(&first) && rest.iter().all(|next| is_plain(&next.operand));
    if is_plain {
        // When the shortcut gives up on this chain, no chain inside tries again.
        rest.iter_mut().map(|next| &mut next.operand).chain([&mut first]).for_each(unmark);
    }
    NodeKind::Binary { first: Box::new(first), rest: rest.into(), is_plain }
}

fn is_plain(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Constant { .. } | NodeKind::Slot(_) | NodeKind::Element(_) | NodeKind::Key(_) => true,
        NodeKind::Path(inner, _) | NodeKind::Unary(UnaryOp::Not, inner) => is_plain(inner),
        NodeKind::Binary { is_plain, .. } => *is_plain,
        NodeKind::Conditional(choice) => choice.branches.iter().chain([&choice.condition]).all(is_plain),
        NodeKind::Call(call) => {
            (call.function.test.is_some() || call.function.pick.is_some())
                && call.arguments.iter().all(is_plain)
        }
        _ => false,
    }
}

fn unmark(node: &mut Node) {
    match &mut node.kind {
        NodeKind::Path(inner, _) | NodeKind::Unary(_, inner) => unmark(inner),
        NodeKind::Binary { is_plain, .. } => *is_plain = false,
        _ => {}
    }
}

fn never_equal([left, right]: [&Facts; 2]) -> bool {
    !left.ty.may_equal(&right.ty) && !left.is_null() && !right.is_null()
}

fn never_equal_warning(op: BinaryOp, [left, right]: [&Facts; 2]) -> Fault {
    let outcome = if op == BinaryOp::Equal { "false" } else { "true" };
    let help = match left.ty.is_empty_structure() || right.ty.is_empty_structure() {
        true if op == BinaryOp::Equal => "to test for emptiness, write `length(…) == 0`",
        true => "to test for elements, write `length(…) > 0`",
        false => "`==` never converts; use `tostring`, `tonumber`, `tolist`, `toset` or `tomap` on one side",
    };
    let (left, right) = (left.ty.in_words(), right.ty.in_words());
    Fault::new(Code::NeverEqual, "values of these types are never equal")
        .detail(format_args!("this compares {left} with {right}, so it is always {outcome}"))
        .help(help)
}

/// Whether an operand is known to decide `&&` or `||`, so that errors in the other one are dropped.
fn settles(op: BinaryOp, operand: &Facts) -> bool {
    match op {
        BinaryOp::And => operand.truth() == Some(false) || operand.is_null(),
        BinaryOp::Or => operand.truth() == Some(true),
        _ => false,
    }
}

fn may_be_bare_null(operand: &Facts) -> bool {
    operand.known.is_none() && operand.ty.alternatives().contains(&Type::Dynamic)
}

fn wrong_operand(mismatch: Option<Mismatch>) -> Fault {
    mismatch.map_or_else(operators::null_operand, operators::wrong_operand)
}
