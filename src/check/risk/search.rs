//! The search for a witness: a search with backjumping over a few telling values of each input.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::doubt::Doubt;
use super::input::{Input, Step};
use super::outcome::{Known, Open, Outcomes};
use super::term::{Term, Terms};
use crate::function::{Context, Registry};
use crate::syntax::BinaryOp;
use crate::types::Type;
use crate::value::{Value, operators};

/// A search that evaluates more terms than this gives up.
const MOST_STEPS: usize = 20_000;

/// A set of choices, with a bit for each position in the witness.
pub(super) type Choices = u128;

/// The chosen value of each input, and the chosen truth of each test that cannot be followed.
pub(super) type Witness = IndexMap<Term, Known, RandomState>;

/// A validation or a precondition, with the variables that it looks at.
pub(super) struct Assumption {
    pub condition: Term,
    pub variables: Vec<Term>,
}

pub(super) struct Search<'a> {
    pub terms: &'a Terms,
    pub context: &'a Context<'a>,
    pub registry: &'a Registry,
    pub doubt: Option<Doubt>,
    /// Whether a test that cannot be followed may be taken to come out either way.
    pub guesses: bool,
    pub chosen: Witness,
    pub outcomes: &'a mut Outcomes,
    /// The choices that the term being evaluated has read.
    pub read: Choices,
    /// Whether the failure is reached, and what is left is to meet the assumptions.
    pub is_validating: bool,
    pub steps: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        terms: &'a Terms,
        context: &'a Context<'a>,
        registry: &'a Registry,
        doubt: Option<Doubt>,
        guesses: bool,
        outcomes: &'a mut Outcomes,
    ) -> Self {
        Self {
            terms,
            context,
            registry,
            doubt,
            guesses,
            chosen: Witness::default(),
            outcomes,
            read: 0,
            is_validating: false,
            steps: 0,
        }
    }

    /// Extends the choices until all `goals` hold and no assumption is known to be false.
    ///
    /// If that cannot be done, it gives the choices that are to blame. Changing any other would not help.
    pub fn solve(&mut self, goals: &[Term], assumptions: &[Assumption]) -> Result<(), Choices> {
        if self.steps > MOST_STEPS || self.chosen.len() == Choices::BITS as usize {
            return Err(Choices::MAX);
        }
        let mut open = Vec::with_capacity(goals.len());
        let needed = match self.next_for_goals(goals, &mut open)? {
            None => self.next_for_assumptions(assumptions)?,
            needed => needed,
        };
        let Some(term) = needed else { return Ok(()) };
        // A part of an input has these candidates only because of what was chosen for the whole.
        let (own, mut blamed) =
            (1 << self.chosen.len(), self.outcomes.get(term).map_or(0, |(_, read)| *read));
        for candidate in self.candidates(term) {
            self.chosen.insert(term, candidate);
            match self.solve(&open, assumptions) {
                Ok(()) => return Ok(()),
                Err(choices) if choices & own != 0 => blamed |= choices & !own,
                Err(choices) => {
                    blamed = choices;
                    break;
                }
            }
        }
        self.chosen.pop();
        Err(blamed)
    }

    /// What to choose next, if anything is left. It fails if the goals cannot be met.
    ///
    /// A goal that holds goes on holding whatever else is chosen, so only the others are added to `open`.
    fn next_for_goals(&mut self, goals: &[Term], open: &mut Vec<Term>) -> Result<Option<Term>, Choices> {
        self.outcomes.reset(self.terms);
        self.is_validating = false;
        goals.iter().try_fold(None, |needed, &goal| match self.noting_choices(|this| this.holds(goal)) {
            (Ok(true), _) => Ok(needed),
            (Err(Open::Needs(term)), _) => {
                open.push(goal);
                Ok(needed.or(Some(term)))
            }
            (_, choices) => Err(choices),
        })
    }

    /// The same for the assumptions about the variables that have been chosen.
    fn next_for_assumptions(&mut self, assumptions: &[Assumption]) -> Result<Option<Term>, Choices> {
        self.outcomes.reset(self.terms);
        self.is_validating = true;
        assumptions.iter().try_fold(None, |needed, Assumption { condition, variables }| {
            if !variables.iter().any(|variable| self.chosen.contains_key(variable)) {
                return Ok(needed);
            }
            match self.noting_choices(|this| this.holds(*condition)) {
                (Ok(false), choices) => Err(choices),
                (Err(Open::Needs(term)), _) => Ok(needed.or(Some(term))),
                _ => Ok(needed),
            }
        })
    }

    /// Runs `work`, and gives the choices that it reads apart from those read so far.
    #[inline(always)]
    pub fn noting_choices<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Choices) {
        let outer = std::mem::take(&mut self.read);
        let result = work(self);
        (result, std::mem::replace(&mut self.read, outer))
    }

    /// The values to try for an input or a test, the likeliest first.
    fn candidates(&self, term: Term) -> Vec<Known> {
        let flags = || [true, false].map(|flag| Known::Exactly(flag.into()));
        let Some(input) = self.terms.as_input(term) else { return flags().into() };
        let mut all = Vec::from_iter(input.default.clone().map(Known::Exactly));
        let keeps_default = |doubt: &Doubt| !self.is_validating && !doubt.is_free(self.terms, term);
        if !all.is_empty() && self.doubt.as_ref().is_some_and(keeps_default) {
            return all;
        }
        // A variable with no type is taken to be given values like its default.
        let like_default =
            input.default.as_ref().map(Value::ty).filter(|ty| ty.is_primitive() && !input.is_container);
        let ty = like_default.as_ref().unwrap_or(input.ty());
        let suggested = input
            .suggestions
            .iter()
            .filter(|value| !value.is_null())
            .filter_map(|value| value.convert(ty).ok());
        let mut others: Vec<Known> = match ty {
            // Most validations hold for what is absent, and the witness then stays short.
            Type::Bool if self.is_validating && matches!(input.step, Step::HasKey(_)) => {
                flags().into_iter().rev().collect()
            }
            Type::Dynamic if input.is_container => vec![Known::Other],
            Type::Bool => flags().into(),
            Type::Number => self.numbers(input, suggested).into_iter().map(Known::Exactly).collect(),
            Type::Dynamic => {
                std::iter::once(Known::Other).chain(suggested.map(Known::Exactly)).chain(flags()).collect()
            }
            _ => std::iter::once(Known::Other).chain(suggested.map(Known::Exactly)).collect(),
        };
        // Null is tried only where the code announces it or tests for it.
        if input.is_nullable && (input.origin.is_some() || input.suggestions.contains(&Value::NULL)) {
            others.push(Known::Exactly(Value::null(ty)));
        }
        for other in others {
            if !all.contains(&other) {
                all.push(other);
            }
        }
        all
    }

    /// Small numbers, and those on both sides of each one that the input is compared with.
    fn numbers(&self, input: &Input, suggested: impl Iterator<Item = Value>) -> Vec<Value> {
        let around = |number: Value| {
            let neighbours =
                [BinaryOp::Add, BinaryOp::Subtract].map(|op| operators::binary(op, &number, &1.into()).ok());
            let is_sensible = |near: &Value| near.as_number().is_some_and(|near| !near.is_negative());
            std::iter::once(number).chain(neighbours.into_iter().flatten().filter(is_sensible))
        };
        let small = if self.is_validating && input.step == Step::Length { [0, 1, 2] } else { [1, 0, 2] };
        let mut numbers: Vec<Value> =
            small.map(Value::from).into_iter().chain(suggested.flat_map(around)).collect();
        if input.step == Step::Length {
            // The empty string is a candidate of its own.
            let is_text = input
                .parent
                .and_then(|parent| self.terms.as_input(parent))
                .is_some_and(|whole| *whole.ty() == Type::String);
            numbers.retain(|length| {
                length
                    .as_number()
                    .and_then(|length| length.to_u64())
                    .is_some_and(|length| length >= is_text.into())
            });
        }
        numbers
    }
}
