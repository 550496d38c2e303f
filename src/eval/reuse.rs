//! Reuses the value of a costly expression for as long as the names that it reads keep their values.
//!
//! In `element(aws_subnet.all[*].id, count.index)` the splat is the same for every instance, and in a nested loop
//! `keys(outer.tags)` changes only with the outer one. Without reuse, each would take quadratic time.
//! The checker's memos cover the simpler case of what never changes in one evaluation, however cheap it is.

use std::cell::RefCell;

use foldhash::HashMap;

use super::evaluator::{Evaluator, Loops};
use super::inputs::{Input, inputs_of};
use crate::check::Node;
use crate::value::Value;

/// An expression that takes this many steps is costly.
const COSTLY: u64 = 128;
/// What is kept outlives the rounds whose memory is counted, so it may take only this part of the limit.
const SHARE_OF_MEMORY: usize = 2;

/// The costly expressions of one program, by the address of their nodes.
#[derive(Default)]
pub(super) struct Results {
    entries: HashMap<usize, Entry>,
    /// One bit for each group of addresses that has an entry. It spares most nodes the look-up.
    groups: u64,
}

impl Results {
    #[inline(always)]
    fn may_have(&self, node: &Node) -> bool {
        self.groups & group(node) != 0
    }
}

/// Those of all the programs of a run, by program.
#[derive(Default)]
struct Store(RefCell<(HashMap<u64, Box<Results>>, usize)>);

pub(super) enum Entry {
    /// It was costly once. Most expressions never run again, so nothing is kept yet.
    Seen,
    /// It calls a function that may give another value each time.
    Impure,
    Kept {
        inputs: Vec<(Input, Value)>,
        value: Value,
    },
}

impl Evaluator<'_> {
    /// Takes what earlier evaluations of this program have kept.
    #[inline]
    pub fn load_results(&mut self) {
        if let Some(store) = self.context.existing_state::<Store>() {
            self.results = store.0.borrow_mut().0.remove(&self.compiled.id);
        }
    }

    /// Leaves what was kept for later evaluations of this program.
    #[inline]
    pub fn save_results(&mut self) {
        if let Some(results) = self.results.take() {
            self.context.state::<Store>().0.borrow_mut().0.insert(self.compiled.id, results);
        }
    }

    /// Whether an earlier evaluation of the node was costly.
    #[inline]
    pub fn was_costly(&self, node: &Node) -> bool {
        self.entry(node).is_some()
    }

    #[inline]
    fn entry(&self, node: &Node) -> Option<&Entry> {
        self.results.as_ref()?.entries.get(&address(node))
    }

    /// The value that `node` had when it last read the same values, or else that of `evaluate`.
    #[inline(always)]
    pub fn reusing(
        &mut self,
        node: &Node,
        loops: Loops<'_>,
        evaluate: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if self.results.as_ref().is_some_and(|results| results.may_have(node))
            && let Some(value) = self.kept_value(node, loops)
        {
            return value;
        }
        let (steps, before) = (self.context.steps_left(), self.failures.checkpoint());
        let value = evaluate(self);
        if steps - self.context.steps_left() >= COSTLY && !self.failures.any_since(before) {
            self.keep(node, loops, &value);
        }
        value
    }

    #[inline(never)]
    fn kept_value(&self, node: &Node, loops: Loops<'_>) -> Option<Value> {
        let Entry::Kept { inputs, value } = self.entry(node)? else { return None };
        let is_unchanged = |(input, then): &(Input, Value)| {
            input.read(self.slots, loops).is_some_and(|now| now.is_identical(then))
        };
        inputs.iter().all(is_unchanged).then(|| value.clone())
    }

    #[inline(never)]
    fn keep(&mut self, node: &Node, loops: Loops<'_>, value: &Value) {
        if !self.context.shortcuts || self.failures.is_fatal() {
            return;
        }
        let Results { entries: results, groups } = &mut **self.results.get_or_insert_default();
        *groups |= group(node);
        let (inputs, freed): (Option<Vec<Input>>, _) = match results.insert(address(node), Entry::Seen) {
            None => return,
            Some(Entry::Seen) => (inputs_of(node), 0),
            Some(Entry::Impure) => (None, 0),
            Some(Entry::Kept { inputs, value }) => {
                let freed = weight(&inputs, &value);
                (Some(inputs.into_iter().map(|(input, _)| input).collect()), freed)
            }
        };
        let read = |input: Input| Some((input, input.read(self.slots, loops)?.clone()));
        let Some(inputs) = inputs.and_then(|inputs| inputs.into_iter().map(read).collect::<Option<Vec<_>>>())
        else {
            results.insert(address(node), Entry::Impure);
            return;
        };
        let store = self.context.state::<Store>();
        let (others, held) = &mut *store.0.borrow_mut();
        *held = held.saturating_sub(freed).saturating_add(weight(&inputs, value));
        if *held > self.context.limits.memory / SHARE_OF_MEMORY {
            others.clear();
            results.clear();
            *held = 0;
        }
        results.insert(address(node), Entry::Kept { inputs, value: value.clone() });
    }
}

fn address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

#[inline(always)]
fn group(node: &Node) -> u64 {
    1 << (address(node) / size_of::<Node>() % 64)
}

/// The bytes that an entry may keep alive. The values in slots live for the whole run anyway.
fn weight(inputs: &[(Input, Value)], value: &Value) -> usize {
    let of_loops = inputs.iter().filter(|(input, _)| !matches!(input, Input::Slot(_)));
    of_loops.fold(value.weight(), |total, (_, value)| total.saturating_add(value.weight()))
}
