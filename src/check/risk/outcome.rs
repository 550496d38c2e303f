//! Evaluating a term for the inputs that the search has chosen so far.

use super::collection::{Collection, Kind};
use super::input::{Input, Step};
use super::logic::is_true;
use super::search::{Choices, Search};
use super::term::{Node, Operation, Term, Terms};
use crate::syntax::BinaryOp;
use crate::text::grapheme_count;
use crate::types::Type;
use crate::value::{Value, operators};

/// A value, as far as a witness spells it out.
#[derive(Clone, PartialEq)]
pub(super) enum Known {
    Exactly(Value),
    /// Not null, and not one of the constants in the source. Its parts are chosen one by one.
    Other,
}

/// Why a term has no value yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Open {
    /// It will have one, or come closer, once this is chosen.
    Needs(Term),
    /// The chosen inputs do not have this part, or evaluating it fails.
    Undefined,
    /// It depends on something that the analysis does not follow.
    Opaque,
}

pub(super) type Outcome = Result<Known, Open>;

/// The outcomes for the current choices, each with those of the choices that it rests on.
///
/// It is a sparse set, since it is emptied after every choice.
#[derive(Default)]
pub(super) struct Outcomes {
    /// For each term, where its entry stands if it has one.
    positions: Vec<u32>,
    entries: Vec<(Term, (Outcome, Choices))>,
}

impl Outcomes {
    pub fn reset(&mut self, terms: &Terms) {
        self.positions.resize(terms.count(), 0);
        self.entries.clear();
    }

    #[inline]
    pub fn get(&self, term: Term) -> Option<&(Outcome, Choices)> {
        let (owner, found) = self.entries.get(self.positions[term.index()] as usize)?;
        (*owner == term).then_some(found)
    }

    #[inline]
    fn insert(&mut self, term: Term, found: (Outcome, Choices)) {
        self.positions[term.index()] = self.entries.len() as u32;
        self.entries.push((term, found));
    }
}

fn exactly(value: impl Into<Value>) -> Outcome {
    Ok(Known::Exactly(value.into()))
}

impl Search<'_> {
    pub fn holds(&mut self, condition: Term) -> Result<bool, Open> {
        match self.evaluated(condition) {
            Ok(Known::Exactly(value)) => Ok(value.as_bool().unwrap_or_else(|| is_true(value))),
            Ok(Known::Other) => Err(Open::Opaque),
            Err(open) => Err(*open),
        }
    }

    fn exact(&mut self, term: Term) -> Result<Value, Open> {
        if let Known::Exactly(value) = self.outcome(term)? { Ok(value) } else { Err(Open::Opaque) }
    }

    fn outcome(&mut self, term: Term) -> Outcome {
        self.evaluated(term).clone()
    }

    #[inline]
    fn evaluated(&mut self, term: Term) -> &Outcome {
        if !self.guesses && !self.terms.summary(term).provable.is_known() {
            return &Err(Open::Opaque);
        }
        if self.outcomes.get(term).is_none() {
            let found = self.noting_choices(|this| this.new_outcome(term));
            self.outcomes.insert(term, found);
        }
        let (outcome, choices) = self.outcomes.get(term).expect("it has just been evaluated");
        self.read |= choices;
        outcome
    }

    fn new_outcome(&mut self, term: Term) -> Outcome {
        self.steps += 1;
        let node = self.terms.node(term);
        let can_be_chosen = self.guesses || matches!(node, Node::Input(_));
        match (can_be_chosen.then(|| self.chosen.get_full(&term)).flatten(), node) {
            (Some((position, _, known)), _) => {
                self.read |= 1 << position;
                Ok(known.clone())
            }
            (_, node @ (Node::IsTrue(_) | Node::IsNull(_) | Node::Equal(_) | Node::Less(_))) => {
                match self.test(node) {
                    Err(Open::Opaque) if self.guesses => Err(Open::Needs(term)),
                    result => result.and_then(exactly),
                }
            }
            (_, node) => self.evaluate(term, node),
        }
    }

    fn evaluate(&mut self, term: Term, node: &Node) -> Outcome {
        match node {
            Node::Constant(value) => exactly(value.clone()),
            Node::Null(_) => exactly(Value::NULL),
            Node::Failed => Err(Open::Undefined),
            Node::Input(position) => self.input(term, &self.terms.inputs[*position]),
            Node::Choice([condition, then, otherwise]) => {
                let arm = if self.holds(*condition)? { then } else { otherwise };
                self.outcome(*arm)
            }
            Node::Collection(collection) => self.collection(collection),
            Node::Apply(operation, operands) => self.apply(*operation, operands),
            Node::Not(inner) => exactly(!self.holds(*inner)?),
            Node::All(parts) => {
                let mut result = Ok(true);
                for &part in parts.iter() {
                    let (holds, choices) = self.noting_choices(|this| this.holds(part));
                    self.read |= choices;
                    match holds {
                        Ok(true) => {}
                        Ok(false) => {
                            // This part decides alone.
                            self.read = choices;
                            return exactly(false);
                        }
                        Err(open) => result = Err(result.err().map_or(open, |earlier| open.min(earlier))),
                    }
                }
                result.and_then(exactly)
            }
            _ => Err(Open::Opaque),
        }
    }

    fn test(&mut self, node: &Node) -> Result<bool, Open> {
        match *node {
            Node::IsTrue(value) => self.holds(value),
            Node::IsNull(value) => {
                Ok(matches!(self.outcome(value)?, Known::Exactly(value) if value.is_null()))
            }
            Node::Equal([left, right]) => match (self.outcome(left)?, self.outcome(right)?) {
                (Known::Exactly(left), Known::Exactly(right)) => left.equals(&right).ok_or(Open::Opaque),
                (Known::Exactly(value), _) | (_, Known::Exactly(value)) if value.elements().is_none() => {
                    Ok(false)
                }
                _ => Err(Open::Opaque),
            },
            Node::Less([left, right]) => {
                let is_less = operators::binary(BinaryOp::Less, &self.exact(left)?, &self.exact(right)?);
                is_less.map(|is_less| is_true(&is_less)).map_err(|_| Open::Undefined)
            }
            _ => Err(Open::Opaque),
        }
    }

    fn input(&mut self, term: Term, input: &Input) -> Outcome {
        let Some(parent) = input.parent else { return Err(Open::Needs(term)) };
        if let Known::Exactly(whole) = self.outcome(parent)? {
            return part_of(&whole, &input.step).ok_or(Open::Undefined).and_then(exactly);
        }
        if matches!(input.step, Step::Element | Step::Key)
            && let Some(length) = self.terms.existing_part(parent, Step::Length)
            && self.exact(length)? == 0.into()
        {
            return Err(Open::Undefined);
        }
        if self.doubt.as_ref().is_some_and(|doubt| !self.is_validating && doubt.is_sibling(self.terms, term))
        {
            return Err(Open::Opaque);
        }
        Err(Open::Needs(term))
    }

    fn collection(&mut self, collection: &Collection) -> Outcome {
        let mut parts = Vec::new();
        for entry in &collection.entries {
            if self.holds(entry.guard)? {
                let key =
                    if collection.kind == Kind::Mapping { self.exact(entry.key) } else { Ok(Value::NULL) };
                match (key, self.exact(entry.value), self.exact(entry.size)) {
                    (Ok(key), Ok(value), Ok(size)) if size == 1.into() => parts.push((key, value)),
                    (Err(open @ Open::Needs(_)), ..)
                    | (_, Err(open @ Open::Needs(_)), _)
                    | (.., Err(open @ Open::Needs(_))) => return Err(open),
                    _ => return Ok(Known::Other),
                }
            }
        }
        match collection.kind {
            Kind::Mapping => {
                let attribute = |(key, value): (Value, Value)| Some((key.as_string()?.clone(), value));
                let attributes: Option<Vec<_>> = parts.into_iter().map(attribute).collect();
                attributes.map_or(Ok(Known::Other), |attributes| exactly(Value::object(attributes)))
            }
            Kind::Reordered if parts.len() > 1 => Ok(Known::Other),
            kind => {
                let items = Value::tuple(parts.into_iter().map(|(_, value)| value));
                let ty = if kind == Kind::Set { Type::set(Type::Dynamic) } else { Type::Dynamic };
                items.convert(&ty).map_or(Err(Open::Undefined), exactly)
            }
        }
    }

    fn apply(&mut self, operation: Operation, operands: &[Term]) -> Outcome {
        let mut values = Vec::with_capacity(operands.len());
        for (index, &operand) in operands.iter().enumerate() {
            match (self.outcome(operand)?, operation) {
                (Known::Exactly(value), _) => values.push(value),
                (Known::Other, Operation::HasKey | Operation::HasElement) if index == 1 => {
                    return exactly(false);
                }
                (Known::Other, _) => return Err(Open::Opaque),
            }
        }
        let result = match (operation, &values[..]) {
            (Operation::Call(function) | Operation::Succeeds(function), _) => {
                let function = Some(self.terms.function_at(function)).filter(|function| function.is_foldable);
                match function.ok_or(Open::Opaque)?.call(&mut values, self.context, self.registry) {
                    Err(fault) if fault.is_fatal() => return Err(Open::Opaque),
                    result if matches!(operation, Operation::Succeeds(_)) => Some(result.is_ok().into()),
                    result => result.ok(),
                }
            }
            (Operation::Arithmetic(op), [left, right]) => operators::binary(op, left, right).ok(),
            (Operation::Total, _) => values
                .iter()
                .try_fold(0.into(), |sum, next| operators::binary(BinaryOp::Add, &sum, next).ok()),
            (Operation::Template, _) => {
                self.context.allocate(values.iter().map(Value::weight).sum()).map_err(|_| Open::Opaque)?;
                let text = |piece: &Value| Some(piece.convert(&Type::String).ok()?.as_str()?.to_owned());
                values.iter().map(text).collect::<Option<String>>().map(Value::from)
            }
            (Operation::Get, [whole, key]) => whole.index(key),
            (Operation::HasKey, [whole, key]) => part_of(whole, &Step::HasKey(key.clone())),
            (Operation::HasElement, [whole, element]) => part_of(whole, &Step::HasElement(element.clone())),
            (Operation::Length, [whole]) => part_of(whole, &Step::Length),
            (Operation::Element, [whole]) => part_of(whole, &Step::Element),
            _ => return Err(Open::Opaque),
        };
        result.ok_or(Open::Undefined).and_then(exactly)
    }
}

/// What a step gives for a known value. No one element or key stands for several.
fn part_of(whole: &Value, step: &Step) -> Option<Value> {
    match (step, whole.elements()) {
        (Step::Attribute(name), _) => whole.attribute(name),
        (Step::Element, Some([only])) => Some(only.clone()),
        (Step::Key, Some([_])) => Some(whole.key_at(0)),
        (Step::Length, Some(elements)) => Some(elements.len().into()),
        (Step::Length, None) => Some(grapheme_count(whole.as_str()?).into()),
        (Step::HasKey(key), _) => Some(whole.index(key).is_some().into()),
        (Step::HasElement(element), Some(elements)) => Some(elements.contains(element).into()),
        _ => None,
    }
}
