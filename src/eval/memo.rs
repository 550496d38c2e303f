//! The values of expressions that are the same in every round of a loop.

use super::evaluator::{Evaluator, Loops};
use crate::check::{Memo, Node};
use crate::value::Value;

/// Memos outlive the rounds whose memory is counted, so together they may take only this part of the limit.
const SHARE_OF_MEMORY: usize = 4;

#[derive(Default)]
pub(super) struct Memos {
    values: Vec<Option<Value>>,
    weight: usize,
}

impl Evaluator<'_> {
    /// The value in `memo`, or else that of `evaluate`, which is kept there unless it fails.
    #[inline(always)]
    pub fn memoized(
        &mut self,
        memo: Memo,
        node: &Node,
        loops: Loops<'_>,
        evaluate: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if let Some(Some(value)) = memo.and_then(|index| self.memos.values.get(index)) {
            return value.clone();
        }
        let before = self.failures.checkpoint();
        let value = self.reusing(node, loops, evaluate);
        if let Some(index) = memo
            && !self.failures.any_since(before)
        {
            self.memos.keep(index, &value, self.context.limits.memory / SHARE_OF_MEMORY);
        }
        value
    }
}

impl Memos {
    fn keep(&mut self, index: usize, value: &Value, room: usize) {
        if value.weight() <= room - self.weight {
            self.weight += value.weight();
            self.values.resize(self.values.len().max(index + 1), None);
            self.values[index] = Some(value.clone());
        }
    }
}
