//! Finds which parts of its variables a compiled program can read.
//!
//! The pass runs from the result back to the variables. It narrows only through operations whose outcome
//! does not depend on the rest of their operand: steps, loops, `length`, `keys`, `lookup` and comparison with null.

use std::sync::Arc;

use super::input_plan::InputPath;
use crate::check::{Call, Compiled, For, Loop, Node, NodeKind, Operation, Part, Step, StepKind};
use crate::function::Registry;
use crate::syntax::BinaryOp;
use crate::text::Str;
use crate::types::Type;
use crate::value::{Demand, KeySource, Traversal, Value, WantedKey};

/// What the program reads of each of its `count` slots, and the parts of them that it uses as keys.
pub(super) fn of_slots(compiled: &Compiled, count: usize) -> (Vec<Demand>, Vec<InputPath>) {
    let (slots, loops, keys) = (vec![Demand::NOTHING; count], Vec::new(), Vec::new());
    let mut pass = Pass { registry: &compiled.registry, slots, loops, keys };
    pass.whole(&compiled.root);
    (pass.slots, pass.keys)
}

/// Each key that is read ahead costs a pass over the input's top level.
const MOST_INPUT_KEYS: usize = 4;

struct Pass<'a> {
    registry: &'a Registry,
    slots: Vec<Demand>,
    /// What is read of the element of each loop around the current node, outermost first.
    loops: Vec<Demand>,
    keys: Vec<InputPath>,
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
            NodeKind::Call(call)
                if let [map, key, default @ ..] = &*call.arguments
                    && self.is_builtin(call, "lookup") =>
            {
                let wanted = self.wanted_key(key, default.is_empty());
                self.visit(map, Demand::keyed(wanted, Demand::Whole));
                call.arguments[1..].iter().for_each(|argument| self.whole(argument));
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
                Demand::keyed(self.wanted_key(key, true), after)
            }
            StepKind::Slice(_, bounds) => {
                bounds.iter().flatten().for_each(|bound| self.whole(bound));
                Demand::Whole
            }
            StepKind::Splat(each) => Demand::each(Traversal::Splat, self.before_steps(each, Demand::Whole)),
        })
    }

    /// The key, if it can be told before the map is converted.
    fn wanted_key(&mut self, key: &Node, is_required: bool) -> Option<WantedKey> {
        let source = match key.constant() {
            Some(constant) => KeySource::Fixed(key_text(constant)?),
            None => {
                let path = input_path(key)?;
                let position = self.keys.iter().position(|known| *known == path).unwrap_or(self.keys.len());
                self.keys.extend((position == self.keys.len() && position < MOST_INPUT_KEYS).then_some(path));
                KeySource::Input(position)
            }
        };
        Some(WantedKey { source, is_required })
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
        let ways = [("length", Traversal::Loop), ("keys", Traversal::Lookup)];
        let (_, traversal) = ways.into_iter().find(|(name, _)| self.is_builtin(call, name))?;
        (call.arguments.len() == 1).then_some(traversal)
    }

    /// Whether it calls the built-in function of that name, with every argument written out.
    fn is_builtin(&self, call: &Call, name: &str) -> bool {
        call.function.name() == name
            && call.expansion.is_none()
            && self.registry.builtin(name).is_some_and(|builtin| Arc::ptr_eq(builtin, &call.function))
    }
}

/// The path that a node reads, if it is a variable with attributes alone after it.
fn input_path(node: &Node) -> Option<InputPath> {
    let (base, steps) =
        if let NodeKind::Path(base, steps) = &node.kind { (&**base, &**steps) } else { (node, &[][..]) };
    let NodeKind::Slot(slot) = base.kind else { return None };
    let name = |step: &Step| {
        if let StepKind::Attribute { name, .. } = &step.kind { Some(name.clone()) } else { None }
    };
    Some(InputPath { slot, attributes: steps.iter().map(name).collect::<Option<_>>()? })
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
