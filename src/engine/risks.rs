//! The risks of a program, whose inputs are the engine's variables.

use super::Program;
use super::variables::Variables;
use crate::check::risk::{Declaration, Place, Risks, Symbols, Term};
use crate::diagnostic::Diagnostic;
use crate::function::Registry;
use crate::syntax::Reference;

impl Program {
    /// A warning for each use that fails on a null which an optional attribute or the text announces.
    pub(super) fn risks(&self) -> Vec<Diagnostic> {
        let (environment, registry) = (&self.environment, &self.compiled.registry);
        environment.limits.with_stack(|| {
            let (mut risks, mut symbols) =
                (Risks::new(environment.has_strict_risks), Inputs(&self.variables, registry));
            risks.value(&self.expr, self.source(), &mut symbols, &Place::default());
            let context = environment.checking(&*environment.host);
            risks.report(&context, registry).warnings
        })
    }
}

struct Inputs<'a>(&'a Variables, &'a Registry);

impl Symbols for Inputs<'_> {
    fn registry(&self) -> &Registry {
        self.1
    }

    fn resolve(&mut self, risks: &mut Risks, reference: Reference<'_>) -> Option<(Term, usize)> {
        let variable = self.0.get(reference.root)?;
        Some((risks.terms.variable(Declaration::required(&variable.name, &variable.constraint)), 0))
    }
}
