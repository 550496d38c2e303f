//! Checking the values that are given to a module, against its variables' types and validations.

use super::Module;
use super::check::for_showing;
use super::eval::{Instance, Phase, Run};
use super::inputs::{GatheredInputs, Inputs};
use crate::diagnostic::Diagnostic;

impl Module {
    /// Checks the given values, and those in the module's own variable files, against the types and the
    /// validations of their variables. A variable with no value is no error.
    pub fn check_inputs(&self, inputs: &Inputs) -> Vec<Diagnostic> {
        self.redact(for_showing(self.check_values(&self.gather_for_check(inputs))))
    }

    pub(super) fn gather_for_check(&self, inputs: &Inputs) -> GatheredInputs {
        let mut gathered = inputs.gather(&self.blueprint, &self.environment, !self.is_plain);
        gathered.allows_unset = true;
        gathered
    }

    pub(super) fn check_values(&self, gathered: &GatheredInputs) -> Vec<Diagnostic> {
        let (blueprint, environment) = (&self.blueprint, &*self.environment);
        let mut findings = [gathered.diagnostics.clone(), gathered.dropped_attributes(blueprint)].concat();
        let given = Vec::from_iter(gathered.accepted(blueprint, &environment.limits));
        findings.extend(given.iter().filter_map(|(_, value)| value.clone().err()));
        let has_rules = |slot| blueprint.variable(slot).is_some_and(|variable| !variable.rules.is_empty());
        let validated = Vec::from_iter(
            given.iter().filter(|(slot, value)| value.is_ok() && has_rules(*slot)).map(|(slot, _)| *slot),
        );
        // After a file that cannot be read, the values that count are not known.
        if validated.is_empty() || gathered.diagnostics.iter().any(Diagnostic::is_error) {
            return findings;
        }
        let (context, checking) =
            (environment.running(&blueprint.host).deferring_effects(), environment.checking(&blueprint.host));
        let (mut instance, mut run) =
            (Instance::new(blueprint.clone(), true), Run::new(Phase::Plan, &context, &checking, gathered));
        instance.given.extend(given.into_iter().map(|(slot, value)| (slot, value.map_err(Some))));
        validated.into_iter().for_each(|slot| _ = instance.demand(slot, &mut run));
        findings.extend(run.diagnostics.into_iter().filter(Diagnostic::is_error));
        findings
    }
}
