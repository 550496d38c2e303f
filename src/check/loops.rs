//! `for` expressions, and the head that they share with `%{ for }`.

use super::checker::{Checker, LoopNames, LoopVariable, Reach, Typed};
use super::{Facts, For, Loop, NodeKind};
use crate::diagnostic::Span;
use crate::syntax;
use crate::types::Type;
use crate::value::{Value, access_rule};

/// What is known about how often a loop's body runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounds {
    /// Not at all, because the collection always fails.
    Failed,
    None,
    Some,
}

impl<'a> Checker<'a> {
    /// Checks the collection, and then `body` with the loop's names in scope up to the offset `end`.
    pub fn looping<T>(
        &mut self,
        head: &'a syntax::Loop,
        end: u32,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (Loop, Rounds, T) {
        let collection = self.expression(&head.collection);
        let ty = if collection.facts.is_null() { &Type::Dynamic } else { &collection.facts.ty };
        let (rounds, (key, element)) = match access_rule::iteration(ty) {
            Ok(_) if collection.facts.always_fails() => (Rounds::Failed, (Type::Any, Type::Any)),
            Ok(types) if collection.facts.is_empty() || types.1 == Type::Never => (Rounds::None, types),
            Ok(types) => (Rounds::Some, types),
            Err(fault) => {
                self.report(fault, head.collection.span);
                let may_be_empty = ty.alternatives().iter().any(Type::is_empty_structure);
                (if may_be_empty { Rounds::Some } else { Rounds::Failed }, (Type::Any, Type::Any))
            }
        };
        let mut variable = |name: &'a syntax::Name, ty, pick: fn(Value, Value) -> Value| {
            let facts = Facts::of(ty).among(collection.facts.entries(pick)).stored();
            let position =
                self.record_loop_variable(name, &facts, Span { start: head.collection.span.end + 1, end });
            LoopVariable { name: &name.text, facts, position }
        };
        let names = LoopNames {
            key: head.key.as_ref().map(|name| variable(name, key, |key, _| key)),
            element: variable(&head.value, element, |_, element| element),
        };
        self.loops.push(names);
        let cost_before = self.cost;
        let result = self.dead_if(rounds == Rounds::None, body);
        self.loops.pop();
        (
            Loop {
                collection: collection.node,
                has_key: head.key.is_some(),
                cost: self.cost - cost_before + 1,
            },
            rounds,
            result,
        )
    }

    pub fn for_expression(&mut self, each: &'a syntax::For, span: Span) -> Typed {
        let (head, rounds, (filter, drops_all, key, value)) = self.looping(&each.head, span.end, |checker| {
            let filter = each.filter.as_ref().map(|filter| checker.condition(filter));
            let drops_all = filter.as_ref().is_some_and(|filter| filter.facts.truth() == Some(false));
            checker.dead_if(filter.as_ref().is_some_and(|filter| filter.facts.rules_out(true)), |checker| {
                let key = each.key.as_ref().map(|key| checker.computed_key(key));
                let value = match filter {
                    Some(_) => checker.branch(&each.value, Reach::Live),
                    None => checker.expression(&each.value),
                };
                (filter, drops_all, key, value)
            })
        });
        let element = match &value.facts.ty {
            _ if rounds == Rounds::None || drops_all => Type::Never,
            // A loop whose body always fails still gives a value for an empty collection.
            Type::Never => Type::Any,
            ty => ty.clone(),
        };
        let ty = match &key {
            _ if rounds == Rounds::Failed => Type::Never,
            None => Type::tuple_of(element),
            Some(_) if each.groups && element != Type::Never => Type::object_of(Type::tuple_of(element)),
            Some(_) => Type::object_of(element),
        };
        let facts = Facts::of(ty).with_elements(value.facts.candidates().filter(|_| !each.groups));
        let facts = Facts { possible_keys: key.as_ref().and_then(|key| key.facts.as_keys()), ..facts };
        let [filter, key] = [filter, key].map(|part| part.map(|typed| typed.node));
        let each = For { head, filter, key, value: value.node, groups: each.groups, memo: None };
        Typed::new(NodeKind::For(Box::new(each)), span, facts)
    }
}
