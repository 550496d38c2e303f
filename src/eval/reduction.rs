//! `length`, `anytrue`, `alltrue` and `contains` of a `for` expression, without the tuple in between.
//!
//! The loop stops at the element that decides the answer, but only if the rounds that it leaves out cannot fail
//! or add a mark. At the first unusual element it builds the tuple after all, and the function is called as usual.

use super::evaluator::{Evaluator, Frame, Loops};
use crate::check::{Call, For, Node, NodeKind};
use crate::function::Reduction;
use crate::syntax::BinaryOp;
use crate::value::{Marks, Value, operators};

/// The plain rounds of a loop are charged for in batches of this many.
const BATCH: usize = 1024;

/// What the rounds so far have given.
struct Tally {
    reduction: Reduction,
    /// The element that decides the answer.
    wanted: Value,
    count: usize,
    is_found: bool,
    /// The first element that was not `wanted`. It stands in for all of those.
    other: Option<Value>,
    /// The elements, once one of them has been unusual.
    items: Option<Vec<Value>>,
}

impl Tally {
    /// Adds an element, and tells how many of its bytes are kept.
    #[inline]
    fn add(&mut self, item: &Value) -> usize {
        let is_usual = match self.reduction {
            Reduction::Length => true,
            Reduction::AnyTrue | Reduction::AllTrue => item.as_bool().is_some(),
            Reduction::Contains => item.is_plain(),
        };
        if !is_usual || self.items.is_some() {
            self.items().push(item.clone());
            return item.weight();
        }
        self.count += 1;
        if self.reduction == Reduction::Length {
            return 0;
        }
        if item.equals(&self.wanted) == Some(true) {
            self.is_found = true;
        } else if self.other.is_none() {
            self.other = Some(item.clone());
        }
        0
    }

    /// Elements that give the same answer as those that were added.
    #[cold]
    fn items(&mut self) -> &mut Vec<Value> {
        let stand_in = self.other.as_ref().filter(|_| !self.is_found).unwrap_or(&self.wanted);
        self.items.get_or_insert_with(|| vec![stand_in.clone(); self.count])
    }

    fn answer(&self) -> Value {
        match self.reduction {
            Reduction::Length => self.count.into(),
            Reduction::AllTrue => (!self.is_found).into(),
            Reduction::AnyTrue | Reduction::Contains => self.is_found.into(),
        }
    }
}

impl Evaluator<'_> {
    /// The loop that a call reduces, if this shortcut suits it.
    #[inline]
    pub fn reduced_loop<'n>(&self, node: &Node, call: &'n Call) -> Option<(Reduction, &'n For)> {
        let reduction =
            call.function.reduction.filter(|_| self.context.shortcuts && call.expansion.is_none())?;
        let NodeKind::For(each) = &call.arguments.first()?.kind else { return None };
        // A tuple that is searched again and again is better built once, and indexed.
        let is_reused = reduction == Reduction::Contains && (each.memo.is_some() || self.was_costly(node));
        (each.key.is_none() && !is_reused).then_some((reduction, each))
    }

    pub fn reduce(
        &mut self,
        node: &Node,
        call: &Call,
        (reduction, each): (Reduction, &For),
        loops: Loops<'_>,
    ) -> Value {
        let before = self.failures.checkpoint();
        let collection = self.operand(&each.head.collection, loops);
        let wanted = match call.arguments.get(1) {
            Some(wanted) => self.value(wanted, loops),
            None => (reduction == Reduction::AnyTrue).into(),
        };
        // Comparing with anything larger would have to be charged for.
        let is_simple = operators::plain_comparison(BinaryOp::Equal, &wanted, &wanted).is_some();
        let mut tally = Tally { reduction, wanted, count: 0, is_found: false, other: None, items: None };
        let tuple = if collection.elements().is_none() || !is_simple {
            self.for_each_of(&collection, &call.arguments[0], each, loops)
        } else {
            let (mut marks, mut trial_marks) = (Marks::NONE, Marks::NONE);
            let is_known = self.filter_may_work(&collection, each, loops, &mut trial_marks)
                && self.tally(&collection, each, loops, &mut marks, &mut tally);
            match tally.items.take() {
                _ if !is_known => Value::UNKNOWN,
                Some(items) => self.made(Value::tuple(items), call.arguments[0].span),
                None if self.failures.any_since(before) => Value::UNKNOWN,
                None => return tally.answer().with_marks(marks),
            }
            .with_marks(marks)
        };
        self.invoke(node, call, &mut [tuple, tally.wanted][..call.arguments.len()], before, None, loops)
    }

    /// Runs the loop. Tells whether every filter was known.
    fn tally(
        &mut self,
        collection: &Value,
        each: &For,
        outer: Loops<'_>,
        marks: &mut Marks,
        tally: &mut Tally,
    ) -> bool {
        let elements = collection.elements().unwrap_or_default();
        let (mut next, mut may_stop) = (0, None);
        let mut can_stop = |this: &Self, tally: &Tally| {
            tally.is_found
                && *may_stop
                    .get_or_insert_with(|| this.rounds_cannot_fail(collection, each, tally.reduction, outer))
        };
        while let Some(element) = elements.get(next) {
            let key = each.head.has_key.then(|| collection.key_at(next));
            let loops = Some(&Frame { key: key.as_ref().unwrap_or(element), element, outer });
            if self.plain_round(each, loops, tally).is_none() {
                break;
            }
            next += 1;
            if next % BATCH == 0 && !self.spend(BATCH * each.head.cost, each.head.collection.span) {
                return false;
            }
            if can_stop(self, tally) {
                return self.spend(next % BATCH * each.head.cost, each.head.collection.span);
            }
        }
        let mut is_known = self.spend(next % BATCH * each.head.cost, each.head.collection.span);
        self.each_element_from(next, collection, &each.head, outer, |this, loops| {
            let kept = match this.passes(each, loops, marks, is_known) {
                Some(true) => tally.add(&this.operand(&each.value, loops)),
                Some(false) => 0,
                None => {
                    is_known = false;
                    0
                }
            };
            (!can_stop(this, tally)).then_some(kept)
        });
        is_known
    }

    /// One round on the fast path, unless that gives up.
    #[inline(always)]
    fn plain_round(&self, each: &For, loops: Loops<'_>, tally: &mut Tally) -> Option<()> {
        if each.filter.as_ref().map_or(Some(true), |filter| self.plain_truth(filter, loops))? {
            match self.peek(&each.value, loops) {
                Some(item) => tally.add(item),
                None => tally.add(&self.plain_truth(&each.value, loops)?.into()),
            };
        }
        Some(())
    }
}
