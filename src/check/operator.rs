//! Unary and binary operators.

use super::checker::{Checker, Typed};
use super::{Facts, NodeKind, Operation, prevents_running};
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
            },
        };
        self.fold(operand.is_constant(), span, facts, || NodeKind::Unary(op, Box::new(operand.node)))
    }

    pub fn binary(&mut self, first: &'a Expr, rest: &'a [(BinaryOp, Expr)], span: Span) -> Typed {
        let findings_before = self.findings.len();
        let Typed { node, mut facts } = self.expression(first);
        let (mut is_constant, mut left_span) = (node.constant().is_some(), first.span);
        let mut operations = Vec::with_capacity(rest.len());
        for &(op, ref operand) in rest {
            let right = self.dead_if(settles(op, &facts), |checker| checker.expression(operand));
            if settles(op, &right.facts) && facts.always_fails() {
                self.drop_type_errors_since(findings_before);
            }
            facts = self.operation(op, [&facts, &right.facts], [left_span, operand.span]);
            is_constant &= right.is_constant();
            left_span = left_span.to(operand.span);
            let is_skippable = self.context.shortcuts && right.facts.ty == Type::Bool;
            operations.push(Operation { op, operand: right.node, is_skippable });
        }
        self.fold(is_constant, span, facts, || NodeKind::Binary(Box::new(node), operations.into()))
    }

    fn operation(&mut self, op: BinaryOp, operands: [&Facts; 2], spans: [Span; 2]) -> Facts {
        let (takes, ty) = operators::signature(op);
        let (is_logical, whole) = (takes == Type::Bool, spans[0].to(spans[1]));
        if takes == Type::Dynamic {
            self.warn_if_never_equal(op, operands, whole);
        } else {
            for (operand, span) in operands.into_iter().zip(spans) {
                match operand.mismatch(&takes) {
                    // Null is no error in `&&` and `||` as long as the other operand can decide.
                    Err(None) if is_logical => {}
                    Err(Some(_)) if is_logical && may_be_bare_null(operand) => {}
                    Err(mismatch) => {
                        self.report(wrong_operand(mismatch), span);
                        return Facts::FAILED;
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
            _ => None,
        };
        Facts { ty, known, is_rigid: true }
    }

    fn warn_if_never_equal(&mut self, op: BinaryOp, [left, right]: [&Facts; 2], span: Span) {
        if left.ty.may_equal(&right.ty) || left.is_null() || right.is_null() {
            return;
        }
        let outcome = if op == BinaryOp::Equal { "false" } else { "true" };
        let help = match left.ty.is_empty_structure() || right.ty.is_empty_structure() {
            true => "to test for emptiness, write `length(…) == 0`",
            false => {
                "`==` never converts; use `tostring`, `tonumber`, `tolist`, `toset` or `tomap` on one side"
            }
        };
        let fault =
            Fault::new(Code::NeverEqual, "values of these types are never equal").detail(format_args!(
                "this compares {} with {}, so it is always {outcome}",
                left.ty.brief(),
                right.ty.brief()
            ));
        self.warn(fault.help(help), span);
    }

    fn drop_type_errors_since(&mut self, count: usize) {
        let later = self.findings.split_off(count);
        self.findings.extend(later.into_iter().filter(|finding| prevents_running(finding.code())));
    }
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
