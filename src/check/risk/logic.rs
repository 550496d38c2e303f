//! Conditions. They are simplified as they are built, which settles most guards with no search.

use super::input::Step;
use super::term::{Node, Operation, Query, Term, Terms};
use crate::syntax::BinaryOp;
use crate::types::Type;
use crate::value::{Value, operators};

/// A longer conjunction is not flattened into another, which keeps long chains linear.
const MOST_FLATTENED: usize = 32;

impl Terms {
    pub(super) fn not(&mut self, condition: Term) -> Term {
        match (condition, self.summary(condition).negation) {
            (Term::TRUE, _) => Term::FALSE,
            (Term::FALSE, _) => Term::TRUE,
            (_, Some(opposite)) => opposite,
            (_, None) => {
                let opposite = self.add_new(Node::Not(condition));
                self.summaries[condition.index()].negation = Some(opposite);
                self.summaries[opposite.index()].negation = Some(condition);
                opposite
            }
        }
    }

    pub fn and(&mut self, left: Term, right: Term) -> Term {
        match (left, right) {
            (Term::TRUE, other) | (other, Term::TRUE) => other,
            (Term::FALSE, _) | (_, Term::FALSE) => Term::FALSE,
            _ => self.all([left, right]),
        }
    }

    pub(super) fn or(&mut self, left: Term, right: Term) -> Term {
        match (left, right) {
            (Term::FALSE, other) | (other, Term::FALSE) => other,
            _ => {
                let (left, right) = (self.not(left), self.not(right));
                let neither = self.and(left, right);
                self.not(neither)
            }
        }
    }

    pub(super) fn implies(&mut self, premise: Term, conclusion: Term) -> Term {
        let excuse = self.not(premise);
        self.or(excuse, conclusion)
    }

    pub(super) fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let mut parts = Vec::new();
        for condition in conditions {
            match (condition, self.node(condition)) {
                (Term::TRUE, _) => {}
                (Term::FALSE, _) => return Term::FALSE,
                (_, Node::All(inner)) if inner.len() <= MOST_FLATTENED => parts.extend_from_slice(inner),
                _ => parts.push(condition),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        let holds =
            |condition: Term| self.conjuncts(&condition).iter().all(|part| parts.binary_search(part).is_ok());
        match parts[..] {
            [] => Term::TRUE,
            [only] => only,
            _ if parts.iter().any(|&part| matches!(self.node(part), Node::Not(denied) if holds(*denied))) => {
                Term::FALSE
            }
            _ => self.add(Node::All(parts.into())),
        }
    }

    pub(super) fn any(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        let denials: Vec<Term> = conditions.into_iter().map(|condition| self.not(condition)).collect();
        let none = self.all(denials);
        self.not(none)
    }

    pub(super) fn conjuncts<'a>(&'a self, condition: &'a Term) -> &'a [Term] {
        if let Node::All(parts) = self.node(*condition) { parts } else { std::slice::from_ref(condition) }
    }

    /// `condition ? then : otherwise`, where all three are conditions.
    pub(super) fn select(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        if then == otherwise {
            return then;
        }
        let opposite = self.not(condition);
        match (then, otherwise) {
            (Term::TRUE, _) => self.or(condition, otherwise),
            (_, Term::TRUE) => self.or(opposite, then),
            _ => {
                let (first, second) = (self.and(condition, then), self.and(opposite, otherwise));
                self.or(first, second)
            }
        }
    }

    /// What is left of `condition` where `known` holds.
    pub(super) fn assuming(&mut self, condition: Term, known: Term) -> Term {
        self.remembered((Query::Assuming, condition, known), |terms| {
            let is_known = |part: Term| terms.conjuncts(&known).binary_search(&part).is_ok();
            match terms.node(condition).clone() {
                _ if is_known(condition) => Term::TRUE,
                _ if terms.summary(condition).negation.is_some_and(is_known) => Term::FALSE,
                Node::Not(inner) => {
                    let inner = terms.assuming(inner, known);
                    terms.not(inner)
                }
                Node::All(parts) => {
                    let parts: Vec<Term> = parts.iter().map(|&part| terms.assuming(part, known)).collect();
                    terms.all(parts)
                }
                _ => condition,
            }
        })
    }

    /// The condition that a value is true. Null is not.
    pub fn is_true(&mut self, value: Term) -> Term {
        self.in_each_arm(Query::IsTrue, value, Term::TRUE, |terms, value, _| match terms.node(value) {
            Node::Constant(constant) => truth(is_true(constant)),
            Node::Null(_) | Node::Failed | Node::Collection(_) => Term::FALSE,
            node if node.is_condition() => value,
            _ => terms.add(Node::IsTrue(value)),
        })
    }

    pub(super) fn is_null(&mut self, value: Term) -> Term {
        self.in_each_arm(Query::IsNull, value, Term::TRUE, |terms, value, _| {
            let is_nullable = match terms.node(value) {
                Node::Null(_) => return Term::TRUE,
                Node::Constant(constant) => return truth(constant.is_null()),
                Node::Input(position) => terms.inputs[*position].is_nullable,
                Node::Opaque { is_nullable, .. } => *is_nullable,
                Node::Apply(Operation::Call(function), _) => terms.function_at(*function).may_give_null,
                Node::Apply(operation, _) => matches!(operation, Operation::Get | Operation::Element),
                _ => false,
            };
            if is_nullable { terms.add(Node::IsNull(value)) } else { Term::FALSE }
        })
    }

    pub(super) fn is_set(&mut self, value: Term) -> Term {
        let is_null = self.is_null(value);
        self.not(is_null)
    }

    /// The `x` of the condition `x != null`.
    pub(super) fn tested_for_null(&self, condition: Term) -> Option<Term> {
        let Node::Not(denied) = self.node(condition) else { return None };
        if let Node::IsNull(value) = self.node(*denied) { Some(*value) } else { None }
    }

    /// `left == right`, as the source writes it. A constant becomes a value to try for the other side.
    pub(super) fn compared(&mut self, left: Term, right: Term) -> Term {
        self.suggest(left, right);
        self.suggest(right, left);
        self.equal(left, right)
    }

    pub(super) fn equal(&mut self, left: Term, right: Term) -> Term {
        match (self.node(left), self.node(right)) {
            _ if left == right => Term::TRUE,
            (_, Node::Null(_)) => self.is_null(left),
            (Node::Null(_), _) => self.is_null(right),
            (_, Node::Constant(_)) => self.in_each_arm(Query::Equal, left, right, Self::equals_constant),
            (Node::Constant(_), _) => self.equal(right, left),
            _ => self.add(Node::Equal([left.min(right), left.max(right)])),
        }
    }

    fn equals_constant(&mut self, value: Term, constant: Term) -> Term {
        match (self.node(value), constant) {
            _ if self.as_constant(constant).is_some_and(Value::is_null) => self.is_null(value),
            (Node::Constant(known), _) => {
                truth(self.as_constant(constant).and_then(|other| known.equals(other)) == Some(true))
            }
            (Node::Null(_) | Node::Failed, _) => Term::FALSE,
            (node, Term::TRUE) if node.is_condition() => value,
            (node, Term::FALSE) if node.is_condition() => self.not(value),
            (_, Term::ZERO) if self.is_length(value) => {
                let is_positive = self.less(Term::ZERO, value);
                self.not(is_positive)
            }
            _ => self.add(Node::Equal([value, constant])),
        }
    }

    /// `left < right`
    pub(super) fn less(&mut self, left: Term, right: Term) -> Term {
        match (self.node(left), self.node(right)) {
            (_, Node::Constant(_)) => self.in_each_arm(Query::Less, left, right, Self::less_without_choice),
            (Node::Constant(_), _) => self.in_each_arm(Query::Greater, right, left, |terms, right, left| {
                terms.less_without_choice(left, right)
            }),
            _ => self.less_without_choice(left, right),
        }
    }

    fn less_without_choice(&mut self, left: Term, right: Term) -> Term {
        match (self.node(left), self.node(right)) {
            _ if left == right => Term::FALSE,
            (Node::Null(_) | Node::Failed, _) | (_, Node::Null(_) | Node::Failed) => Term::FALSE,
            (Node::Constant(left), Node::Constant(right)) => {
                truth(operators::binary(BinaryOp::Less, left, right).is_ok_and(|is_less| is_true(&is_less)))
            }
            (_, Node::Apply(Operation::Total, lengths)) if left == Term::ZERO => {
                let positive: Vec<Term> =
                    lengths.clone().iter().map(|&length| self.less(left, length)).collect();
                self.any(positive)
            }
            _ if right == Term::ONE && self.is_length(left) => self.equals_constant(left, Term::ZERO),
            _ => {
                self.suggest(left, right);
                self.suggest(right, left);
                self.add(Node::Less([left, right]))
            }
        }
    }

    fn is_length(&self, term: Term) -> bool {
        matches!(self.node(term), Node::Apply(Operation::Length | Operation::Total, _))
            || self.as_input(term).is_some_and(|input| input.step == Step::Length)
    }
}

pub(super) fn truth(holds: bool) -> Term {
    if holds { Term::TRUE } else { Term::FALSE }
}

pub(super) fn is_true(value: &Value) -> bool {
    value.converted(&Type::Bool).is_ok_and(|flag| flag.as_bool() == Some(true))
}
