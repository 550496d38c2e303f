//! Finds the names that an expression reads from outside itself.

use super::evaluator::{Loops, frame};
use crate::check::{Loop, Node, NodeKind, Part, Step, StepKind};
use crate::value::Value;

/// A slot, or a variable of a loop around the expression, counted outward from the innermost one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Input {
    Slot(usize),
    Element(usize),
    Key(usize),
}

impl Input {
    pub fn read<'v>(self, slots: &'v [Value], loops: Loops<'v>) -> Option<&'v Value> {
        match self {
            Self::Slot(slot) => slots.get(slot),
            Self::Element(distance) => Some(frame(loops, distance)?.element),
            Self::Key(distance) => Some(frame(loops, distance)?.key),
        }
    }
}

/// All that the value of `node` depends on, or `None` if it calls a function that is not pure.
pub(super) fn inputs_of(node: &Node) -> Option<Vec<Input>> {
    let mut finder = Finder { inputs: Vec::new(), depth: 0 };
    finder.node(node)?;
    finder.inputs.sort_unstable();
    finder.inputs.dedup();
    Some(finder.inputs)
}

struct Finder {
    inputs: Vec<Input>,
    /// How many of the expression's own loops are open.
    depth: usize,
}

impl Finder {
    fn node(&mut self, node: &Node) -> Option<()> {
        match &node.kind {
            NodeKind::Slot(slot) => self.inputs.push(Input::Slot(*slot)),
            NodeKind::Element(at) => self.inputs.extend(at.checked_sub(self.depth).map(Input::Element)),
            NodeKind::Key(at) => self.inputs.extend(at.checked_sub(self.depth).map(Input::Key)),
            NodeKind::Call(call) if !call.function.is_foldable => return None,
            NodeKind::Path(base, steps) => self.node(base).and(self.steps(steps))?,
            NodeKind::Template(parts) => self.parts(parts)?,
            NodeKind::For(each) => self.looping(&each.head, |this| {
                each.filter.iter().chain(&each.key).chain([&each.value]).try_for_each(|part| this.node(part))
            })?,
            _ => node.operands().into_iter().try_for_each(|operand| self.node(operand))?,
        }
        Some(())
    }

    fn steps(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| match &step.kind {
            StepKind::Attribute { .. } => Some(()),
            StepKind::Index(key) => self.node(key),
            StepKind::Slice(_, bounds) => bounds.iter().flatten().try_for_each(|bound| self.node(bound)),
            StepKind::Splat(each) => self.steps(each),
        })
    }

    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Text(_) => Some(()),
            Part::Value(node) => self.node(node),
            Part::If { condition, branches } => {
                self.node(condition).and(branches.iter().try_for_each(|branch| self.parts(branch)))
            }
            Part::For { head, body } => self.looping(head, |this| this.parts(body)),
        })
    }

    fn looping(&mut self, head: &Loop, body: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.node(&head.collection)?;
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        Some(())
    }
}
