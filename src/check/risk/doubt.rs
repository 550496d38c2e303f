//! The benefit of the doubt: which inputs a witness may change.
//!
//! An author who puts a use behind a switch that is off by default, or behind a test of a sibling attribute,
//! usually means "whoever asks for this also sets that". So only the inputs that *cause* the failure are free.
//! Other inputs keep their defaults, and a witness cannot rely on the other parts of a cause's own variable.

use super::input::Step;
use super::term::{Term, Terms};
use crate::types::Type;

pub(super) struct Doubt {
    /// The inputs that cause the failure, with their ancestors.
    causes: foldhash::HashSet<Term>,
}

impl Doubt {
    pub fn new(terms: &Terms, cause: Term) -> Self {
        Self { causes: terms.inputs_in(cause).into_iter().flat_map(|input| terms.lineage(input)).collect() }
    }

    /// Whether the input causes the failure, or decides whether such an input exists.
    pub fn is_free(&self, terms: &Terms, term: Term) -> bool {
        let Some((input, parent)) = terms.as_input(term).and_then(|input| Some((input, input.parent?)))
        else {
            return self.causes.contains(&term);
        };
        let is_cause =
            |step| terms.existing_part(parent, step).is_some_and(|part| self.causes.contains(&part));
        self.causes.contains(&term)
            || match &input.step {
                Step::Length => self.causes.contains(&parent),
                Step::HasKey(key)
                    if terms.as_input(parent).is_some_and(|whole| *whole.ty() == Type::Dynamic) =>
                {
                    key.as_string().is_some_and(|name| is_cause(Step::Attribute(name.clone())))
                }
                Step::HasKey(_) => is_cause(Step::Element),
                _ => false,
            }
    }

    /// Whether the input is another part of a variable that holds a cause.
    pub fn is_sibling(&self, terms: &Terms, input: Term) -> bool {
        !self.is_free(terms, input) && self.causes.contains(&terms.variable_of(input))
    }
}
