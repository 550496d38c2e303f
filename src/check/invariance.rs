//! Finds the calls, conditionals and loops that give the same value in every round of the loops around them.
//!
//! `contains(keys(var.map), key)` in a loop is common, and would otherwise list the keys in each round.

use super::checker::{Checker, Typed};
use super::{Memo, NodeKind};

pub(super) struct Invariance {
    /// The position of the outermost loop with which the current expression varies.
    outermost: usize,
    memos: usize,
}

impl Default for Invariance {
    fn default() -> Self {
        Self { outermost: usize::MAX, memos: 0 }
    }
}

impl Invariance {
    /// Notes a use of the names of the loop at `position`, counted from the outermost.
    pub fn varies_with(&mut self, position: usize) {
        self.outermost = self.outermost.min(position);
    }

    /// Notes a call that may give another value each time.
    pub fn varies_always(&mut self) {
        self.varies_with(0);
    }
}

impl Checker<'_> {
    /// Checks an expression, and gives it a memo if it is invariant.
    pub fn with_memo(&mut self, check: impl FnOnce(&mut Self) -> Typed) -> Typed {
        let before = std::mem::replace(&mut self.invariance.outermost, usize::MAX);
        let mut typed = check(self);
        if self.context.shortcuts && (1..=self.invariance.outermost).contains(&self.loops.len()) {
            let memo: Memo = Some(self.invariance.memos);
            self.invariance.memos += 1;
            match &mut typed.node.kind {
                NodeKind::Call(call) => call.memo = memo,
                NodeKind::Conditional(choice) => choice.memo = memo,
                NodeKind::For(each) => each.memo = memo,
                _ => {}
            }
        }
        self.invariance.varies_with(before);
        typed
    }
}
