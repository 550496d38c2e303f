//! Proves that rounds of a loop cannot fail, without running them.
//!
//! All elements of a list, a set or a map have one type, and the container knows where it holds nulls. So if
//! `item.size > 5` has two numbers to compare in one round, and no `size` is null, it works in every round.

use super::evaluator::{Evaluator, Frame, Loops};
use crate::check::{Call, For, Node, NodeKind, Operation, Step, StepKind};
use crate::function::Reduction;
use crate::syntax::{BinaryOp, UnaryOp};
use crate::types::Type;
use crate::value::{Irregular, Value, View, operators};

/// A body of at most this many operations on inline numbers cannot leave the range of numbers.
const MOST_OPERATIONS: usize = 256;

/// What an expression certainly gives. It is always wholly known, and holds no mark.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bool,
    /// A finite number of moderate size.
    Number,
    String,
    Sequence,
    Mapping,
    /// Anything, null included.
    Other,
}

/// The rounds that a proof is about.
#[derive(Clone, Copy)]
enum Rounds {
    /// The trial of a filter, in which the loop's names are unknown.
    Trial,
    /// Those of all elements of a collection, which has these irregular parts.
    All(Irregular),
}

struct Proof<'e, 'v> {
    evaluator: &'e Evaluator<'v>,
    /// The round of the first element, which shows the types of all.
    loops: Loops<'v>,
    rounds: Rounds,
}

impl Evaluator<'_> {
    /// Whether every round certainly gives an element that the `reduction` takes, wholly known and with no mark.
    pub fn rounds_cannot_fail(
        &self,
        collection: &Value,
        each: &For,
        reduction: Reduction,
        outer: Loops<'_>,
    ) -> bool {
        let is_uniform = collection.element_type().is_some() && collection.is_plain();
        is_uniform
            && each.head.cost <= MOST_OPERATIONS
            && self.prove(collection, each, outer, Rounds::All(collection.irregular()), |proof| {
                each.filter.as_ref().is_none_or(|filter| proof.kind(filter) == Some(Kind::Bool))
                    && proof
                        .kind(&each.value)
                        .is_some_and(|kind| kind == Kind::Bool || reduction == Reduction::Contains)
            })
    }

    /// Whether the filter certainly works with the loop's names unknown.
    pub fn trial_cannot_fail(&self, collection: &Value, each: &For, filter: &Node, outer: Loops<'_>) -> bool {
        each.head.cost <= MOST_OPERATIONS
            && self
                .prove(collection, each, outer, Rounds::Trial, |proof| proof.kind(filter) == Some(Kind::Bool))
    }

    fn prove(
        &self,
        collection: &Value,
        each: &For,
        outer: Loops<'_>,
        rounds: Rounds,
        claim: impl FnOnce(&Proof<'_, '_>) -> bool,
    ) -> bool {
        let Some(element) = collection.elements().and_then(<[Value]>::first) else { return false };
        let key = each.head.has_key.then(|| collection.key_at(0));
        let loops = Some(&Frame { key: key.as_ref().unwrap_or(element), element, outer });
        self.context.shortcuts && claim(&Proof { evaluator: self, loops, rounds })
    }
}

impl Proof<'_, '_> {
    /// What `node` gives, if it certainly succeeds.
    fn kind(&self, node: &Node) -> Option<Kind> {
        match &node.kind {
            NodeKind::Unary(op, operand) => {
                let takes = if *op == UnaryOp::Not { Kind::Bool } else { Kind::Number };
                self.kind(operand).filter(|kind| *kind == takes)
            }
            NodeKind::Binary { first, rest, .. } => {
                rest.iter().try_fold(self.kind(first)?, |left, next| self.operation(left, next))
            }
            NodeKind::Call(call) => self.call(call),
            NodeKind::Tuple(items) => {
                items.iter().all(|item| self.kind(item).is_some()).then_some(Kind::Sequence)
            }
            NodeKind::Path(base, steps) => self.reference(node, base, steps),
            _ => self.reference(node, node, &[]),
        }
    }

    fn operation(&self, left: Kind, Operation { op, operand, .. }: &Operation) -> Option<Kind> {
        let right = self.kind(operand)?;
        let both = |kind| left == kind && right == kind;
        let is_safe = match op {
            BinaryOp::Equal | BinaryOp::NotEqual => true,
            BinaryOp::And | BinaryOp::Or => both(Kind::Bool),
            BinaryOp::Divide => both(Kind::Number) && !operand.constant()?.as_number()?.is_zero(),
            _ => both(Kind::Number),
        };
        is_safe.then_some(if operators::is_arithmetic(*op) { Kind::Number } else { Kind::Bool })
    }

    fn call(&self, Call { function, arguments, expansion, .. }: &Call) -> Option<Kind> {
        let kind = |index: usize| self.kind(arguments.get(index).filter(|_| expansion.is_none())?);
        match function.reduction {
            Some(Reduction::Length) => {
                matches!(kind(0)?, Kind::String | Kind::Sequence | Kind::Mapping).then_some(Kind::Number)
            }
            Some(Reduction::Contains) => {
                (kind(0)? == Kind::Sequence && kind(1).is_some()).then_some(Kind::Bool)
            }
            _ if function.is_total
                && (0..function.parameters().len()).all(|at| kind(at) == Some(Kind::String)) =>
            {
                Some(if *function.result_type() == Type::Bool { Kind::Bool } else { Kind::String })
            }
            _ => None,
        }
    }

    fn reference(&self, node: &Node, base: &Node, steps: &[Step]) -> Option<Kind> {
        let value = self.evaluator.peek(node, self.loops).filter(|value| value.is_plain())?;
        let is_regular = match (self.rounds, &base.kind) {
            (Rounds::All(irregular), NodeKind::Element(0) | NodeKind::Key(0)) => {
                is_regular_in_all(self.evaluator.peek(base, self.loops)?, steps, irregular)?
            }
            (Rounds::All(_), _) if !steps.iter().all(is_fixed) || matches!(base.kind, NodeKind::Path(..)) => {
                return None;
            }
            _ => true,
        };
        Some(match value.view() {
            _ if !is_regular => Kind::Other,
            View::Bool(_) => Kind::Bool,
            View::Number(number) if number.is_inline() => Kind::Number,
            View::String(_) => Kind::String,
            View::List(_) | View::Set(_) | View::Tuple(_) => Kind::Sequence,
            View::Map(_) | View::Object(_) => Kind::Mapping,
            _ => Kind::Other,
        })
    }
}

/// Whether `steps` lead to a regular value in every element like this one, or `None` if they may fail in some.
fn is_regular_in_all(mut element: &Value, steps: &[Step], irregular: Irregular) -> Option<bool> {
    let mut is_regular = !irregular.has(Irregular::ELEMENT);
    for step in steps {
        // Another map may lack the key, and another list the index.
        let (StepKind::Attribute { name, .. }, View::Object(attributes), true) =
            (&step.kind, element.view(), is_regular)
        else {
            return None;
        };
        let position = attributes.shared_keys().position(name)?;
        (element, is_regular) =
            (&attributes.values()[position], !irregular.has(Irregular::attribute(position)));
    }
    Some(is_regular)
}

/// Whether a step is the same in every round.
fn is_fixed(step: &Step) -> bool {
    match &step.kind {
        StepKind::Index(key) => key.constant().is_some(),
        kind => matches!(kind, StepKind::Attribute { .. }),
    }
}
