//! `condition ? then : otherwise`

use super::evaluator::{Evaluator, Loops};
use crate::check::{Conditional, Node, NodeKind, wrong_condition};
use crate::diagnostic::Code;
use crate::types::Type;
use crate::value::{Choice, Marks, Unifier, Value, View, inconsistent_branches};

impl Evaluator<'_> {
    /// The truth of a condition, unless it fails or is unknown. Its marks are added to `marks`.
    #[inline]
    pub fn condition(&mut self, node: &Node, loops: Loops<'_>, marks: &mut Marks) -> Option<bool> {
        if let NodeKind::Binary { first, rest, is_plain: true } = &node.kind
            && let Some(truth) = self.plain_logic(first, rest, loops)
        {
            return Some(truth);
        }
        let value = self.operand(node, loops);
        self.truth(&value, node, loops, marks)
    }

    #[inline]
    fn truth(&mut self, value: &Value, node: &Node, loops: Loops<'_>, marks: &mut Marks) -> Option<bool> {
        value.as_bool().or_else(|| {
            // An unknown passes, whatever its type.
            let truth = match value.is_known() {
                true => self.primitive(value, &Type::Bool, node, loops, wrong_condition)?.as_bool(),
                false => None,
            };
            *marks |= value.marks();
            truth
        })
    }

    pub fn conditional(&mut self, node: &Node, choice: &Conditional, loops: Loops<'_>) -> Value {
        let mut marks = Marks::NONE;
        let condition = self.operand(&choice.condition, loops);
        let truth = self.truth(&condition, &choice.condition, loops, &mut marks);
        let quietly = |evaluator: &mut Self, branch: usize| {
            evaluator.attempt(|evaluator| evaluator.value(&choice.branches[branch], loops)).0
        };
        let Some(holds) = truth else {
            let branches = [quietly(self, 0), quietly(self, 1)];
            let either = self.choose(node, branches, None, marks, loops);
            // If the condition is invalid, the result keeps only its type.
            return if condition.is_known() { Value::unknown(&either.ty()) } else { either };
        };
        let (taken, other) = (usize::from(!holds), usize::from(holds));
        let value = self.value(&choice.branches[taken], loops);
        let [strings, numbers, bools] = choice.leaves_alone[other];
        let stays = match value.view() {
            View::String(_) => strings,
            View::Number(_) => numbers,
            View::Bool(_) => bools,
            _ => false,
        };
        if stays && !self.has_marks {
            return value;
        }
        let other = quietly(self, other);
        // A bare null, a failure or an unknown of no type cannot change the type of the branch that is taken.
        if other.is_untyped() {
            return value.with_marks(marks | other.marks());
        }
        self.choose(node, if holds { [value, other] } else { [other, value] }, truth, marks, loops)
    }

    fn choose(
        &mut self,
        node: &Node,
        [then, otherwise]: [Value; 2],
        truth: Option<bool>,
        condition_marks: Marks,
        loops: Loops<'_>,
    ) -> Value {
        let marks = condition_marks | then.marks() | otherwise.marks();
        let is_secret = (then.deep_marks() | otherwise.deep_marks()).any();
        let (choice, unifying) = match then.is_large() || otherwise.is_large() {
            true => self.context.state::<Unifier>().choice(then, otherwise),
            false => (Choice::between(then, otherwise), 0),
        };
        let converting = choice.as_ref().map_or(0, |choice| choice.conversion_cost(truth));
        if let Err(fault) = self.context.spend_on_bytes(unifying.saturating_add(converting)) {
            return self.fail_with(node.span, fault);
        }
        let choice = match choice {
            Ok(choice) => choice,
            Err([then, otherwise]) => {
                return self.fail(node.span, None, loops, || {
                    inconsistent_branches(&then, &otherwise).withheld_if(is_secret)
                });
            }
        };
        let result = match choice.take(truth) {
            Ok(value) if converting > 0 => self.made(value, node.span),
            Ok(value) => value,
            Err(mismatch) => {
                let summary = "the result does not convert to the type that both results share";
                self.fail(node.span, None, loops, || {
                    mismatch.into_fault(Code::InconsistentBranches, summary).withheld_if(is_secret)
                });
                Value::unknown(choice.ty())
            }
        };
        result.with_marks(marks)
    }
}
