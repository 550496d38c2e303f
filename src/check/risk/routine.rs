//! Calls of the functions that symbol libraries define. Their bodies are walked as if they stood in place.

use super::collection::{Entry, Kind};
use super::hazard::{Place, Risks, Symbols};
use super::term::Term;
use super::walk::Walker;
use crate::check::Routine;
use crate::function::Registry;
use crate::syntax::Reference;

/// The terms of a routine's parameters, and of the locals that are walked so far.
struct Slots<'a> {
    routine: &'a Routine,
    terms: Vec<Term>,
}

impl Symbols for Slots<'_> {
    fn registry(&self) -> &Registry {
        &self.routine.registry
    }

    fn resolve(&mut self, _: &mut Risks, reference: Reference<'_>) -> Option<(Term, usize)> {
        Some((*self.terms.get(self.routine.slot(reference)?)?, 1))
    }
}

impl Walker<'_, '_> {
    pub fn routine_call(&mut self, routine: &Routine, arguments: &[Term]) -> Term {
        let (mut slots, mut arguments) = (Slots { routine, terms: Vec::new() }, arguments.iter());
        for parameter in routine.parameters.values() {
            let count = if parameter.is_variadic { usize::MAX } else { 1 };
            let given = arguments
                .by_ref()
                .take(count)
                .map(|&given| self.terms().converted(given, &parameter.constraint, 0));
            slots.terms.push(match Vec::from_iter(given) {
                items if parameter.is_variadic => {
                    self.terms().collection(Kind::Sequence, items.into_iter().map(Entry::item).collect())
                }
                one => one.first().copied().unwrap_or(Term::FAILED),
            });
        }
        // A validation that refuses an argument does so on purpose, and guards the body.
        let mut is_valid = Term::TRUE;
        for [condition, _] in routine.parameters.values().flat_map(|parameter| &parameter.validations) {
            let holds = self.inside(&mut slots, |walker| walker.condition(condition));
            is_valid = self.terms().and(is_valid, holds);
        }
        self.fail_unless(|_| is_valid);
        let result = self.guarded(is_valid, |caller| {
            for local in routine.locals.values().take_while(|local| local.is_needed) {
                let value = caller.inside(&mut slots, |walker| walker.expression(&local.value));
                slots.terms.push(value);
            }
            caller.inside(&mut slots, |walker| walker.expression(&routine.result))
        });
        let result = result.unwrap_or(Term::FAILED);
        routine.result_type.iter().fold(result, |result, ty| self.terms().converted(result, ty, 0))
    }

    /// Walks a part of a routine, whose hazards become the caller's.
    fn inside<'r>(&mut self, slots: &mut Slots<'r>, work: impl FnOnce(&mut Walker<'_, 'r>) -> Term) -> Term {
        static NOWHERE: std::sync::LazyLock<Place> = std::sync::LazyLock::new(Place::default);
        let source = &slots.routine.source;
        let mut walker = Walker::new(self.risks, slots, source, &NOWHERE);
        (walker.is_caught, walker.is_assumed) = (self.is_caught, self.is_assumed);
        let result = work(&mut walker);
        self.hazards.append(&mut walker.hazards);
        result
    }
}
