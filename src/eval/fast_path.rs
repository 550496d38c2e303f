//! A shortcut for operators on names and literals, which keeps every step in registers.
//!
//! It has no effect and reports nothing. At anything unusual it gives up, and the general way starts afresh.

use super::evaluator::{Evaluator, Loops};
use crate::check::{Call, Conditional, Node, NodeKind, Operation};
use crate::syntax::{BinaryOp, UnaryOp};
use crate::value::{Number, Running, Value, Whole, operators};

/// Reading a heavier argument counts against the step limit.
const LARGEST_UNMETERED: usize = 1024;

impl<'a> Evaluator<'a> {
    /// The value of a chain of operators whose operands are all names, literals or such chains.
    #[inline]
    pub fn plain(&self, first: &Node, rest: &[Operation], loops: Loops<'_>) -> Option<Value> {
        match operators::is_arithmetic(rest.last()?.op) {
            true => self.plain_number(first, rest, loops).map(Value::from),
            false => self.plain_logic(first, rest, loops).map(Value::from),
        }
    }

    #[inline(always)]
    fn plain_number(&self, first: &Node, rest: &[Operation], loops: Loops<'_>) -> Option<Number> {
        match self.plain_arithmetic(first, rest, loops) {
            Some(whole) => Some(whole.into()),
            None => {
                let mut total = Running::ZERO;
                self.running_arithmetic(first, rest, loops, &mut total)?;
                total.finish().ok()
            }
        }
    }

    #[inline(always)]
    fn running(&self, node: &Node, loops: Loops<'_>, result: &mut Running) -> Option<()> {
        match &node.kind {
            NodeKind::Binary { first, rest, .. } => self.running_arithmetic(first, rest, loops, result),
            NodeKind::Conditional(choice) => result.set(self.plain_choice(choice, loops)?),
            _ => result.set(self.peek(node, loops)?.as_number()?),
        }
    }

    /// The number that a simple conditional such as `member ? 0.85 : 1` gives.
    fn plain_choice<'v>(&'v self, choice: &'v Conditional, loops: Loops<'v>) -> Option<&'v Number> {
        let holds = self.plain_truth(&choice.condition, loops)?;
        let [then, otherwise] =
            choice.branches.each_ref().map(|branch| self.peek(branch, loops)?.as_number());
        then.zip(otherwise).map(|(then, otherwise)| if holds { then } else { otherwise })
    }

    /// Arithmetic on numbers that need not be whole.
    fn running_arithmetic(
        &self,
        first: &Node,
        rest: &[Operation],
        loops: Loops<'_>,
        result: &mut Running,
    ) -> Option<()> {
        self.running(first, loops, result)?;
        let mut right = Running::ZERO;
        for Operation { op, operand, .. } in rest {
            self.running(operand, loops, &mut right)?;
            operators::on_running(*op, result, &right)?;
        }
        Some(())
    }

    #[inline(always)]
    fn plain_whole(&self, node: &Node, loops: Loops<'_>) -> Option<Whole> {
        match &node.kind {
            NodeKind::Binary { first, rest, .. } => self.plain_arithmetic(first, rest, loops),
            NodeKind::Conditional(choice) => Whole::of(self.plain_choice(choice, loops)?),
            _ => Whole::of(self.peek(node, loops)?.as_number()?),
        }
    }

    fn plain_arithmetic(&self, first: &Node, rest: &[Operation], loops: Loops<'_>) -> Option<Whole> {
        let mut left = self.plain_whole(first, loops)?;
        for Operation { op, operand, .. } in rest {
            left = operators::on_wholes(*op, left, self.plain_whole(operand, loops)?)?;
        }
        Some(left)
    }

    #[inline]
    pub fn plain_truth(&self, node: &Node, loops: Loops<'_>) -> Option<bool> {
        match &node.kind {
            NodeKind::Binary { first, rest, .. } => self.plain_logic(first, rest, loops),
            NodeKind::Unary(UnaryOp::Not, operand) => self.plain_truth(operand, loops).map(|truth| !truth),
            NodeKind::Call(call) => self.plain_call(call, loops),
            _ => self.peek(node, loops)?.as_bool(),
        }
    }

    /// The result of a call such as `startswith(path, "/api/")`, whose small arguments need no copy or conversion.
    #[inline]
    pub fn plain_call(&self, call: &Call, loops: Loops<'_>) -> Option<bool> {
        let (Some(test), [first, second], None) = (call.function.test, &*call.arguments, &call.expansion)
        else {
            return None;
        };
        let is_simple = |value: &&Value| value.is_plain() && value.weight() <= LARGEST_UNMETERED;
        let (first, second) =
            (self.peek(first, loops).filter(is_simple)?, self.peek(second, loops).filter(is_simple)?);
        if self.context.shortcuts { test(first, second) } else { None }
    }

    /// The result of a call such as `lookup(quotas, tenant, 100)`, which is a part of an argument.
    #[inline(never)]
    pub fn peek_call<'v>(&self, call: &'v Call, loops: Loops<'v>) -> Option<&'v Value>
    where
        'a: 'v,
    {
        let (Some(pick), [first, second, third], None) =
            (call.function.pick, &*call.arguments, &call.expansion)
        else {
            return None;
        };
        let plain = |node| self.peek(node, loops).filter(|value| self.context.shortcuts && value.is_plain());
        pick([plain(first)?, plain(second)?, plain(third)?])
    }

    /// Precedence never rises along a chain: arithmetic comes first, then a comparison, then `&&` and `||`.
    pub fn plain_logic(&self, first: &Node, rest: &[Operation], loops: Loops<'_>) -> Option<bool> {
        let is_logical = |next: &Operation| matches!(next.op, BinaryOp::And | BinaryOp::Or);
        let (head, logic) = rest.split_at(rest.iter().position(is_logical).unwrap_or(rest.len()));
        let mut truth = match head {
            [] => self.plain_truth(first, loops)?,
            [Operation { op, operand, .. }]
                if let Some(left) = self.peek(first, loops)
                    && let Some(right) = self.peek(operand, loops) =>
            {
                operators::plain_comparison(*op, left, right)?
            }
            [arithmetic @ .., Operation { op, operand, .. }] => {
                let (left, right) =
                    (self.plain_number(first, arithmetic, loops)?, self.plain_number(operand, &[], loops)?);
                operators::compare_numbers(*op, &left, &right)?
            }
        };
        for next in logic {
            if truth == (next.op == BinaryOp::And) {
                truth = self.plain_truth(&next.operand, loops)?;
            } else if self.has_marks || !next.is_skippable {
                self.plain_truth(&next.operand, loops)?;
            }
        }
        Some(truth)
    }
}
