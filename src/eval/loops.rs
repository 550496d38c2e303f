//! `for` expressions, and the iteration that they share with `%{ for }`.

use indexmap::IndexMap;

use super::evaluator::{Evaluator, Frame, Loops};
use super::failure::Checkpoint;
use crate::check::{For, Loop, Node, wrong_condition};
use crate::diagnostic::{Code, Fault, shorten};
use crate::text::{Keys, Str, sort_by_text};
use crate::types::Type;
use crate::value::{Marks, Value, access_rule};

impl Evaluator<'_> {
    /// Whether a loop can run over the value, now or once it is known. If not, that is a failure.
    pub fn is_iterable(&mut self, collection: &Value, head: &Loop, loops: Loops<'_>) -> bool {
        if collection.bare().elements().is_some() {
            return true;
        }
        let ty = if collection.is_null() { Type::Dynamic } else { collection.ty() };
        if ty.is_primitive() || collection.is_null() {
            self.fail(head.collection.span, Some(&head.collection), loops, || access_rule::not_iterable(&ty));
        }
        ty.is_sequence() || ty.is_mapping()
    }

    /// Runs `round` for each element. It returns how many of the bytes that it allocated are still in use.
    #[inline]
    pub fn each_element(
        &mut self,
        collection: &Value,
        head: &Loop,
        outer: Loops<'_>,
        mut round: impl FnMut(&mut Self, Loops<'_>) -> usize,
    ) {
        self.each_element_from(0, collection, head, outer, |this, loops| Some(round(this, loops)));
    }

    /// The same from the element at `start`. A round that gives `None` is the last.
    #[inline]
    pub fn each_element_from(
        &mut self,
        start: usize,
        collection: &Value,
        head: &Loop,
        outer: Loops<'_>,
        mut round: impl FnMut(&mut Self, Loops<'_>) -> Option<usize>,
    ) {
        let (was_quiet, was_secret) = (self.failures.is_quiet, self.context.is_secret.get());
        self.context.is_secret.set(was_secret || collection.marks().any());
        let collection = collection.bare();
        for (index, element) in collection.elements().unwrap_or_default().iter().enumerate().skip(start) {
            if !self.spend(head.cost, head.collection.span) {
                break;
            }
            let (before, memory) = (self.failures.checkpoint(), self.context.memory_used());
            let key = head.has_key.then(|| collection.key_at(index));
            let frame = Frame { key: key.as_ref().unwrap_or(element), element, outer };
            let Some(kept) = round(self, Some(&frame)) else { break };
            self.context.keep_only(memory, kept);
            if self.failures.any_since(before) && !self.failures.is_quiet {
                self.note_element(before, &collection.key_at(index));
                // Only the first element that fails is reported. The others still affect the result's type and marks.
                self.failures.is_quiet = true;
            }
        }
        self.failures.is_quiet = was_quiet;
        self.context.is_secret.set(was_secret);
    }

    /// Says which element the failures since `before` belong to.
    pub fn note_element(&mut self, before: Checkpoint, key: &Value) {
        if !self.context.is_secret.get() {
            self.failures.annotate_since(before, || format!("this happened at element [{}]", key.brief()));
        }
    }

    pub fn for_expression(&mut self, node: &Node, each: &For, loops: Loops<'_>) -> Value {
        let collection = self.operand(&each.head.collection, loops);
        self.for_each_of(&collection, node, each, loops)
    }

    /// A `for` expression whose collection has been evaluated.
    pub fn for_each_of(&mut self, collection: &Value, node: &Node, each: &For, loops: Loops<'_>) -> Value {
        let (mut marks, mut trial_marks) = (collection.marks(), Marks::NONE);
        let can_run = self.is_iterable(collection, &each.head, loops)
            && self.filter_may_work(collection, each, loops, &mut trial_marks);
        if !can_run {
            return Value::UNKNOWN;
        }
        if !collection.is_known() {
            return Value::UNKNOWN.with_marks(marks | trial_marks);
        }
        let result = match &each.key {
            None => self.collect_tuple(collection, each, loops, &mut marks),
            Some(key) if each.groups => self.collect_groups(collection, each, key, loops, &mut marks),
            Some(key) => self.collect_object(collection, each, key, loops, &mut marks),
        };
        result.map_or(Value::UNKNOWN, |result| self.made(result, node.span)).with_marks(marks)
    }

    /// OpenTofu first tries the filter with the loop's names unknown, even if there are no elements.
    #[inline]
    pub fn filter_may_work(
        &mut self,
        collection: &Value,
        each: &For,
        outer: Loops<'_>,
        marks: &mut Marks,
    ) -> bool {
        each.filter.as_ref().is_none_or(|filter| {
            self.trial_cannot_fail(collection, each, filter, outer) || self.try_filter(filter, outer, marks)
        })
    }

    fn try_filter(&mut self, filter: &Node, outer: Loops<'_>, marks: &mut Marks) -> bool {
        let (before, unknown) = (self.failures.checkpoint(), Value::UNKNOWN);
        let loops = Some(&Frame { key: &unknown, element: &unknown, outer });
        let trial = self.value(filter, loops);
        *marks |= trial.marks();
        if trial.is_null() {
            self.fail(filter.span, Some(filter), loops, || wrong_condition(None));
        } else if let Err(mismatch) = trial.convert(&Type::Bool) {
            self.fail(filter.span, None, loops, || {
                wrong_condition(Some(mismatch)).withheld_if(trial.deep_marks().any())
            });
        }
        !self.failures.any_since(before)
    }

    /// Gives `keep` the key and the value of each element that passes the filter. `key` gives `None` for
    /// one that is not known. Tells whether every filter and key was known.
    #[inline]
    fn collect<K>(
        &mut self,
        (collection, each): (&Value, &For),
        loops: Loops<'_>,
        marks: &mut Marks,
        mut key: impl FnMut(&mut Self, Loops<'_>, &mut Marks, bool) -> Option<K>,
        mut keep: impl FnMut(K, Value) -> usize,
    ) -> bool {
        let mut is_known = true;
        self.each_element(collection, &each.head, loops, |evaluator, loops| {
            let passes = evaluator.passes(each, loops, marks, is_known);
            if passes == Some(false) {
                return 0;
            }
            match passes.and_then(|_| key(evaluator, loops, marks, is_known)) {
                Some(key) => {
                    let value = evaluator.value(&each.value, loops);
                    value.weight() + keep(key, value)
                }
                None => {
                    is_known = false;
                    0
                }
            }
        });
        is_known
    }

    /// Whether an element passes the filter, if that is known. `is_known` tells whether the result still is.
    #[inline]
    pub fn passes(
        &mut self,
        each: &For,
        loops: Loops<'_>,
        marks: &mut Marks,
        is_known: bool,
    ) -> Option<bool> {
        each.filter.as_ref().map_or(Some(true), |filter| match is_known {
            true if each.key.is_some() => self.object_filter(filter, loops, marks),
            true => self.condition(filter, loops, marks),
            false => self.leniently(filter, &Type::Bool, loops, marks)?.as_bool(),
        })
    }

    /// Unlike any other condition, this one is converted even if it is unknown, and keeps its marks if that fails.
    fn object_filter(&mut self, filter: &Node, loops: Loops<'_>, marks: &mut Marks) -> Option<bool> {
        let value = self.operand(filter, loops);
        *marks |= value.marks();
        value
            .as_bool()
            .or_else(|| self.primitive(&value, &Type::Bool, filter, loops, wrong_condition)?.as_bool())
    }

    #[inline]
    fn loop_key(key: &Node) -> impl FnMut(&mut Self, Loops<'_>, &mut Marks, bool) -> Option<Str> {
        move |evaluator, loops, marks, is_known| match is_known {
            true => evaluator.key(key, loops, marks, true),
            false => evaluator.leniently(key, &Type::String, loops, marks)?.as_string().cloned(),
        }
    }

    /// Once a loop's result is unknown, a filter or a key that is null or does not convert is no failure.
    #[cold]
    fn leniently(&mut self, node: &Node, ty: &Type, loops: Loops<'_>, marks: &mut Marks) -> Option<Value> {
        let value = self.value(node, loops);
        *marks |= value.marks();
        value.bare().convert(ty).ok()
    }

    fn collect_tuple(
        &mut self,
        collection: &Value,
        each: &For,
        loops: Loops<'_>,
        marks: &mut Marks,
    ) -> Option<Value> {
        let mut items = Vec::with_capacity(expected_length(collection, each));
        let keep = |(), value| {
            items.push(value);
            0
        };
        self.collect((collection, each), loops, marks, |_, _, _, _| Some(()), keep)
            .then(|| Value::tuple_from(items.into_iter()))
    }

    fn collect_object(
        &mut self,
        collection: &Value,
        each: &For,
        key: &Node,
        loops: Loops<'_>,
        marks: &mut Marks,
    ) -> Option<Value> {
        let mut entries = Vec::with_capacity(expected_length(collection, each));
        let keep = |key: Str, value| {
            let bytes = key.len();
            entries.push((key, value));
            bytes
        };
        let is_known = self.collect((collection, each), loops, marks, Self::loop_key(key), keep);
        sort_by_text(&mut entries, |(key, _)| key);
        if let Some([(repeated, _), _]) = entries.array_windows().find(|[a, b]| a.0 == b.0) {
            self.fail(key.span, None, loops, || repeated_key(repeated).withheld_if(marks.any()));
            entries.dedup_by(|later, kept| later.0 == kept.0);
        }
        let (keys, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        is_known.then(|| Value::object_from(Keys::from_sorted(keys), values.into_iter()))
    }

    fn collect_groups(
        &mut self,
        collection: &Value,
        each: &For,
        key: &Node,
        loops: Loops<'_>,
        marks: &mut Marks,
    ) -> Option<Value> {
        let mut groups = IndexMap::<Str, Vec<Value>, foldhash::fast::RandomState>::default();
        let keep = |key: Str, value| {
            let bytes = key.len();
            groups.entry(key).or_default().push(value);
            bytes
        };
        self.collect((collection, each), loops, marks, Self::loop_key(key), keep)
            .then(|| Value::object(groups.into_iter().map(|(key, items)| (key, Value::tuple(items)))))
    }
}

fn expected_length(collection: &Value, each: &For) -> usize {
    if each.filter.is_some() { 0 } else { collection.bare().elements().map_or(0, <[Value]>::len) }
}

fn repeated_key(key: &str) -> Fault {
    Fault::new(Code::DuplicateKey, "two elements give the same key")
        .detail(format_args!("the key {:?} comes up more than once", shorten(key, 60)))
        .help("to collect the values of each key in a tuple, write `...` after the value")
}
