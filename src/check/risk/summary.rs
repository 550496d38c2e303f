//! What is worked out about each term when it is made, so that no question has to walk its parts.

use super::term::{Node, Operation, Term, Terms};

#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub depth: u8,
    pub may_be_announced_null: bool,
    /// Whether some choice of inputs can show that it is true, and that it is false. A value that is no
    /// condition has both or neither.
    pub provable: Provable,
    /// The opposite condition, once that has been made.
    pub negation: Option<Term>,
}

#[derive(Clone, Copy)]
pub(super) struct Provable {
    pub holds: bool,
    pub fails: bool,
}

impl Provable {
    fn both(is_known: bool) -> Self {
        Self { holds: is_known, fails: is_known }
    }

    pub fn is_known(self) -> bool {
        self.holds || self.fails
    }
}

impl Terms {
    pub(super) fn summarize(&self, node: &Node) -> Summary {
        let (mut depth, mut are_parts_known) = (0, true);
        node.for_each_part(|part| {
            depth = depth.max(self.summary(part).depth + 1);
            are_parts_known &= self.summary(part).provable.is_known();
        });
        let may_be_announced_null = match *node {
            Node::Null(_) => true,
            Node::Input(position) => self.inputs[position].origin.is_some(),
            Node::Choice([_, then, otherwise]) => {
                self.may_be_announced_null(then) || self.may_be_announced_null(otherwise)
            }
            _ => false,
        };
        Summary {
            depth,
            may_be_announced_null,
            provable: self.provable(node, are_parts_known),
            negation: None,
        }
    }

    /// This errs on the side of true, and must follow what [`Search`](super::search::Search) can evaluate.
    fn provable(&self, node: &Node, are_parts_known: bool) -> Provable {
        let of = |term: &Term| self.summary(*term).provable;
        match node {
            Node::Constant(_) | Node::Null(_) | Node::Input(_) | Node::Collection(_) => Provable::both(true),
            Node::Failed | Node::Opaque { .. } | Node::Instance | Node::Apply(Operation::Key, _) => {
                Provable::both(false)
            }
            Node::Apply(Operation::Call(function) | Operation::Succeeds(function), _) => {
                Provable::both(are_parts_known && self.function_at(*function).is_foldable)
            }
            Node::Apply(..) => Provable::both(are_parts_known),
            Node::IsTrue(_) | Node::IsNull(_) | Node::Equal(_) | Node::Less(_) => {
                Provable::both(are_parts_known || self.is_strict)
            }
            Node::Choice(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(of);
                Provable::both(
                    (condition.holds && then.is_known()) || (condition.fails && otherwise.is_known()),
                )
            }
            Node::Not(inner) => Provable { holds: of(inner).fails, fails: of(inner).holds },
            Node::All(parts) => Provable {
                holds: parts.iter().all(|part| of(part).holds),
                fails: parts.iter().any(|part| of(part).fails),
            },
        }
    }

    pub(super) fn may_be_announced_null(&self, term: Term) -> bool {
        self.summary(term).may_be_announced_null
    }

    /// Whether a witness could ever meet the condition. Code under any other can give no report.
    pub(super) fn can_be_met(&self, condition: Term) -> bool {
        condition != Term::FALSE && self.summary(condition).provable.holds
    }
}
