//! Unary and binary operators.

use std::borrow::Cow;

use super::evaluator::{Evaluator, Loops};
use super::failure::Checkpoint;
use crate::check::{Node, Operation};
use crate::diagnostic::{Fault, Span};
use crate::syntax::{BinaryOp, UnaryOp};
use crate::types::Type;
use crate::value::{Value, operators};

/// Where one operation of a chain stands, for its messages.
struct Place<'n> {
    chain: &'n Node,
    operands: [Span; 2],
}

impl Evaluator<'_> {
    pub fn unary(&mut self, op: UnaryOp, operand: &Node, loops: Loops<'_>) -> Value {
        let before = self.failures.checkpoint();
        let value = self.operand(operand, loops);
        if !self.failures.any_since(before) {
            match operators::unary(op, &value) {
                Ok(result) => return result,
                Err(fault) => self.fail_in(
                    operand.span,
                    Some(operand),
                    loops,
                    fault.withheld_if(value.deep_marks().any()),
                ),
            };
        }
        Value::unknown(&operators::unary_type(op))
    }

    pub fn binary(&mut self, chain: &Node, first: &Node, rest: &[Operation], loops: Loops<'_>) -> Value {
        let start = self.failures.checkpoint();
        let mut left = self.operand(first, loops);
        // The result so far, while it is a plain bool. It stays in a register, and `left` is then out of date.
        let mut truth = left.as_bool();
        for (index, &Operation { op, ref operand, is_skippable }) in rest.iter().enumerate() {
            let is_settled = matches!((op, truth), (BinaryOp::And, Some(false)) | (BinaryOp::Or, Some(true)));
            if is_settled && is_skippable && !self.has_marks {
                continue;
            }
            let middle = self.failures.checkpoint();
            let right = match is_settled {
                true => Cow::Owned(self.attempt(|evaluator| evaluator.value(operand, loops)).0),
                false => self.operand(operand, loops),
            };
            let has_failed = self.failures.any_since(start);
            let next = match (op, truth, right.as_bool()) {
                _ if has_failed => None,
                (BinaryOp::And, Some(left), Some(right)) => Some(left && right),
                (BinaryOp::Or, Some(left), Some(right)) => Some(left || right),
                (_, None, _) => operators::plain_comparison(op, &left, &right),
                _ => None,
            };
            if next.is_some() {
                truth = next;
                continue;
            }
            if let Some(truth) = truth {
                left = Cow::Owned(truth.into());
            }
            left = Cow::Owned(match operators::plain_binary(op, &left, &right) {
                Some(result) if !has_failed => result,
                _ => {
                    let left_end =
                        index.checked_sub(1).map_or(first.span, |previous| rest[previous].operand.span);
                    let place = Place { chain, operands: [first.span.to(left_end), operand.span] };
                    self.operation(op, [&left, &right], [start, middle], &place, loops)
                }
            });
            truth = left.as_bool();
        }
        truth.map_or_else(|| left.into_owned(), Value::from)
    }

    /// The general case of a binary operator. `checkpoints` were taken before each operand.
    #[inline(never)]
    fn operation(
        &mut self,
        op: BinaryOp,
        [left, right]: [&Value; 2],
        checkpoints: [Checkpoint; 2],
        place: &Place<'_>,
        loops: Loops<'_>,
    ) -> Value {
        let (takes, gives) = operators::signature(op);
        let can_go_on = match self.failures.any_since(checkpoints[0]) {
            true if takes == Type::Bool => self.drop_overruled_failures(op, [left, right], checkpoints),
            has_failed => Ok(!has_failed),
        };
        let result = can_go_on.and_then(|can_go_on| {
            if !can_go_on {
                return Ok(Value::unknown(&gives).with_marks(left.marks() | right.marks()));
            }
            let compared = if takes == Type::Dynamic { left.weight().min(right.weight()) } else { 0 };
            self.context.spend_on_bytes(compared)?;
            operators::binary(op, left, right)
        });
        result.unwrap_or_else(|fault| {
            let span =
                fault.blamed().map_or(place.operands[0].to(place.operands[1]), |index| place.operands[index]);
            let fault = fault.withheld_if((left.deep_marks() | right.deep_marks()).any());
            self.fail_in(span, Some(place.chain), loops, fault);
            Value::unknown(&gives)
        })
    }

    /// `&&` and `||` keep only the failures of the operand that their result comes from. Tells whether one decides.
    fn drop_overruled_failures(
        &mut self,
        op: BinaryOp,
        [left, right]: [&Value; 2],
        [start, middle]: [Checkpoint; 2],
    ) -> Result<bool, Fault> {
        let (left, right) =
            (operators::operand(left, &Type::Bool, 0)?, operators::operand(right, &Type::Bool, 1)?);
        let kept =
            operators::deciding_operand(op, &left, &right).or(match (left.is_known(), right.is_known()) {
                (false, false) if !middle.follows_failure_since(start) => Some(0),
                (false, true) => Some(0),
                (true, false) => Some(1),
                _ => None,
            });
        match kept {
            Some(0) => drop(self.failures.drop_since(middle)),
            Some(_) => self.failures.drop_between(start, middle),
            None => {}
        }
        Ok(kept.is_some())
    }
}
