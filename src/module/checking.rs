//! All that `check` finds in a module: by loading, by inference, and by evaluating with unknown values.

use std::sync::Arc;

use super::check::{Ignores, Rule, sorted, with_places_grouped};
use super::inputs::{GatheredInputs, Inputs};
use super::model::Kind;
use super::{Module, defaults, validation};
use crate::diagnostic::{Code, Diagnostic, Span};

impl Module {
    /// Finds what is wrong here and in the local children, and what may fail at plan.
    ///
    /// It needs no values. It reads the files that expressions name, and calls no function of a provider
    /// or of the host.
    pub fn check(&self) -> Vec<Diagnostic> {
        let ignores = Ignores::default();
        let gathered = self.gather_for_check(&Inputs::new());
        let findings = self.reported(self.check_given(&gathered), &ignores);
        sorted([findings, unused_ignores(self.ignore_rules(&ignores, false), &ignores)].concat())
    }

    /// The findings as they leave the library: in order, with no secrets, and without those that are silenced.
    pub(super) fn reported(&self, mut findings: Vec<Diagnostic>, ignores: &Ignores) -> Vec<Diagnostic> {
        findings.extend(self.blueprint.files.iter().flat_map(|file| ignores.malformed(file.source())));
        ignores.silence(&mut findings);
        self.redact(with_places_grouped(sorted(findings)))
    }

    /// The ignore comments in its own files that a check can judge, each with its warning for silencing nothing.
    pub(super) fn ignore_rules(&self, ignores: &Ignores, finds_unused: bool) -> Vec<(Arc<Rule>, Diagnostic)> {
        let rules = self.blueprint.files.iter().flat_map(|file| ignores.rules(file.source()));
        let (rules, warnings): (Vec<_>, Vec<_>) =
            rules.filter(|(rule, _)| !rule.is_used() && (finds_unused || rule.code != Code::Unused)).unzip();
        // What a comment is for may lie in what could not be checked.
        let is_broken = || self.blueprint.errors.iter().any(|error| error.code().leaves_text_unread());
        if rules.is_empty() || is_broken() || !self.unchecked().is_empty() {
            return Vec::new();
        }
        rules.into_iter().zip(self.redact(warnings)).collect()
    }

    /// All findings, for a module whose variables keep their defaults unless they are `gathered`.
    pub(super) fn check_given(&self, gathered: &GatheredInputs) -> Vec<Diagnostic> {
        let (blueprint, environment) = (&self.blueprint, &*self.environment);
        let mut findings =
            [self.errors(), self.findings(), blueprint.deprecations(&environment.limits)].concat();
        // That is no mistake in the module, so `unchecked` tells it.
        findings.retain(|finding| finding.code() != Code::MissingProvider);
        if !self.is_plain {
            add_new(&mut findings, validation::errors(blueprint, environment));
            findings.extend(self.dialect_findings());
        }
        add_new(&mut findings, blueprint.risks(environment).warnings.clone());
        if !self.is_plain {
            let given = blueprint.variables().filter(|(name, _)| gathered.has(name)).map(|(_, slot)| slot);
            add_new(&mut findings, defaults::risks(blueprint, &Vec::from_iter(given), environment));
        }
        findings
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

/// The warnings of those `rules` that have silenced nothing.
pub(super) fn unused_ignores(rules: Vec<(Arc<Rule>, Diagnostic)>, ignores: &Ignores) -> Vec<Diagnostic> {
    let mut warnings =
        rules.into_iter().filter(|(rule, _)| !rule.is_used()).map(|(_, warning)| warning).collect();
    ignores.silence(&mut warnings);
    warnings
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
