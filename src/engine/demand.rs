//! Finds which parts of its variables a compiled program can read.
//!
//! The pass runs from the result back to the variables. It narrows only through operations whose outcome
//! does not depend on the rest of their operand: steps, loops, `length`, `keys` and comparison with null.

use std::sync::Arc;

use crate::check::{Call, Compiled, For, Loop, Node, NodeKind, Operation, Part, Step, StepKind};
use crate::function::Registry;
use crate::syntax::BinaryOp;
use crate::text::Str;
use crate::types::Type;
use crate::value::{Demand, Traversal, Value};

/// What the program reads of each of its `count` slots.
pub(super) fn of_slots(compiled: &Compiled, count: usize) -> Vec<Demand> {
    let mut pass =
        Pass { registry: &compiled.registry, slots: vec![Demand::NOTHING; count], loops: Vec::new() };
    pass.whole(&compiled.root);
    pass.slots
}

struct Pass<'a> {
    registry: &'a Registry,
    slots: Vec<Demand>,
    /// What is read of the element of each loop around the current node, outermost first.
    loops: Vec<Demand>,
}

impl Pass<'_> {
    fn whole(&mut self, node: &Node) {
        self.visit(node, Demand::Whole);
    }

    /// Notes that `demand` is read of the value of `node`.
    fn visit(&mut self, node: &Node, demand: Demand) {
        match &node.kind {
            NodeKind::Slot(slot) => self.slots[*slot].merge(demand),
            NodeKind::Element(distance) => {
                let position = self.loops.len() - 1 - distance;
                self.loops[position].merge(demand);
            }
            NodeKind::Path(base, steps) => {
                let demand = self.before_steps(steps, demand);
                self.visit(base, demand);
            }
            NodeKind::For(each) => self.for_expression(each, &demand),
            NodeKind::Template(parts) => self.template(parts),
            NodeKind::Call(call) if let Some(traversal) = self.counts_or_lists(call) => {
                self.visit(&call.arguments[0], Demand::each(traversal, Demand::NOTHING));
            }
            NodeKind::Binary { first, rest, .. } if let Some(tested) = null_test(first, rest) => {
                self.visit(tested, Demand::NOTHING);
                rest[1..].iter().for_each(|next| self.whole(&next.operand));
            }
            // Listed, so that a new kind of node cannot hide a loop or a step from this pass.
            NodeKind::Constant { .. }
            | NodeKind::Key(_)
            | NodeKind::Fail(_)
            | NodeKind::Tuple(_)
            | NodeKind::Object(..)
            | NodeKind::Entries { .. }
            | NodeKind::Call(_)
            | NodeKind::Try(_)
            | NodeKind::Can(_)
            | NodeKind::Convert(_)
            | NodeKind::Unary(..)
            | NodeKind::Binary { .. }
            | NodeKind::Conditional(_) => node.operands().into_iter().for_each(|operand| self.whole(operand)),
        }
    }

    /// What is read of a value, if `result` is read of where `steps` lead from it.
    fn before_steps(&mut self, steps: &[Step], result: Demand) -> Demand {
        steps.iter().rev().fold(result, |after, step| match &step.kind {
            StepKind::Attribute { name, .. } => Demand::named(name.clone(), after),
            StepKind::Index(key) if let Some(name) = key.constant().and_then(key_text) => {
                Demand::named(name, after)
            }
            StepKind::Index(key) => {
                self.whole(key);
                Demand::each(Traversal::Lookup, after)
            }
            StepKind::Slice(_, bounds) => {
                bounds.iter().flatten().for_each(|bound| self.whole(bound));
                Demand::Whole
            }
            StepKind::Splat(each) => Demand::each(Traversal::Splat, self.before_steps(each, Demand::Whole)),
        })
    }

    fn for_expression(&mut self, each: &For, result: &Demand) {
        let is_narrow = !each.groups && result.traversal() != Some(Traversal::Splat);
        self.in_loop(&each.head, |pass| {
            each.filter.iter().chain(&each.key).for_each(|node| pass.whole(node));
            pass.visit(&each.value, if is_narrow { result.of_elements() } else { Demand::Whole });
        });
    }

    fn template(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Text(_) => {}
                Part::Value(node) => self.whole(node),
                Part::If { condition, branches } => {
                    self.whole(condition);
                    branches.iter().for_each(|branch| self.template(branch));
                }
                Part::For { head, body } => self.in_loop(head, |pass| pass.template(body)),
            }
        }
    }

    fn in_loop(&mut self, head: &Loop, visit_body: impl FnOnce(&mut Self)) {
        self.loops.push(Demand::NOTHING);
        visit_body(self);
        let element = self.loops.pop().unwrap_or(Demand::Whole);
        self.visit(&head.collection, Demand::each(Traversal::Loop, element));
    }

    /// How a call of the built-in `length` or `keys` goes over the elements, none of which it looks into.
    fn counts_or_lists(&self, call: &Call) -> Option<Traversal> {
        let traversal = match call.function.name() {
            "length" => Traversal::Loop,
            "keys" => Traversal::Lookup,
            _ => return None,
        };
        let is_builtin = Arc::ptr_eq(self.registry.builtin(call.function.name())?, &call.function);
        (is_builtin && call.arguments.len() == 1 && call.expansion.is_none()).then_some(traversal)
    }
}

/// The `x` of a chain that starts with `x == null` or the like.
fn null_test<'a>(first: &'a Node, rest: &'a [Operation]) -> Option<&'a Node> {
    let is_null = |node: &Node| node.constant().is_some_and(Value::is_null);
    match rest.first()? {
        Operation { op: BinaryOp::Equal | BinaryOp::NotEqual, operand, .. } if is_null(operand) => {
            Some(first)
        }
        Operation { op: BinaryOp::Equal | BinaryOp::NotEqual, operand, .. } if is_null(first) => {
            Some(operand)
        }
        _ => None,
    }
}

/// A constant key or index, as the text that both convert to.
fn key_text(key: &Value) -> Option<Str> {
    key.convert(&Type::String).ok()?.as_string().cloned()
}
