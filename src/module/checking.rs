//! All that `check` finds in a module: by loading, by inference, and by evaluating with unknown values.

use super::check::for_showing;
use super::inputs::Inputs;
use super::model::Kind;
use super::{Module, defaults, validation};
use crate::diagnostic::{Code, Diagnostic, Span};

impl Module {
    /// Finds what is wrong here and in the local children, and what may fail at plan.
    ///
    /// It needs no values. It reads the files that expressions name, and calls no function of a provider
    /// or of the host.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.check_given(&Inputs::new())
    }

    /// The same, for a module whose variables keep their defaults unless `inputs` has a value for them.
    pub(super) fn check_given(&self, inputs: &Inputs) -> Vec<Diagnostic> {
        let (blueprint, environment) = (&self.blueprint, &*self.environment);
        let mut findings = [self.errors(), self.findings()].concat();
        // That is no mistake in the module, so `unchecked` tells it.
        findings.retain(|finding| finding.code() != Code::MissingProvider);
        if !self.is_plain {
            add_new(&mut findings, validation::errors(blueprint, environment));
            let gathered = inputs.gather(blueprint, environment, true);
            let given = blueprint.variables().filter(|(name, _)| gathered.has(name)).map(|(_, slot)| slot);
            add_new(&mut findings, defaults::risks(blueprint, &Vec::from_iter(given), environment));
        }
        self.redact(for_showing(findings))
    }

    /// What the checker finds.
    pub(super) fn findings(&self) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for member in self.blueprint.family().into_iter().filter(|member| !member.is_downloaded) {
            findings.extend(member.warnings.iter().cloned());
            let context = self.environment.checking(&member.host);
            // Loading has reported what is wrong with a broken definition.
            let is_whole = |&slot: &usize| !matches!(member.definitions[slot].kind, Kind::Broken(_));
            let slots = (0..member.definitions.len()).filter(is_whole);
            let found = slots.flat_map(|slot| &member.checked(slot, &context).findings);
            findings.extend(found.filter(|finding| !member.unread.explains(finding)).cloned());
        }
        findings
    }
}

/// Adds those of `later` that touch no earlier finding which is as severe. The others are the same mistake.
fn add_new(findings: &mut Vec<Diagnostic>, later: Vec<Diagnostic>) {
    if later.is_empty() {
        return;
    }
    let mut earlier = foldhash::HashMap::<&str, Vec<(Span, bool)>>::default();
    for (at, is_error) in findings.iter().filter_map(|found| Some((found.location()?, found.is_error()))) {
        earlier.entry(at.source.name()).or_default().push((at.span, is_error));
    }
    let is_new = |found: &Diagnostic| {
        let Some(at) = found.location() else { return true };
        let same = |&(span, is_error): &(Span, bool)| {
            (is_error || !found.is_error()) && span.start <= at.span.end && at.span.start <= span.end
        };
        !earlier.get(at.source.name()).is_some_and(|places| places.iter().any(same))
    };
    let new = Vec::from_iter(later.into_iter().filter(is_new));
    findings.extend(new);
}
