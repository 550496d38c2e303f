//! Putting diagnostics in order for showing: one for each mistake, and none that a comment silences.

use super::Ignores;
use crate::check::UNPARSED;
use crate::diagnostic::{Code, Diagnostic};

/// Whether a run shows a finding. Of the checker's warnings, only a missing plugin bears on the result.
pub(crate) fn concerns_a_run(finding: &Diagnostic) -> bool {
    finding.is_error() || finding.code() == Code::MissingProvider
}

/// Drops the repeats of a diagnostic, as when several instances or callers meet one mistake.
pub(crate) fn without_repeats(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    // The parser's own report says more than the failure of its error node.
    if diagnostics.iter().any(|it| it.code() == Code::Syntax && it.summary() != UNPARSED) {
        diagnostics.retain(|it| it.summary() != UNPARSED);
    }
    let mut seen = foldhash::HashSet::default();
    diagnostics.retain(|diagnostic| {
        // A missing plugin is one matter, however many calls it has.
        let location = diagnostic.location().filter(|_| diagnostic.code() != Code::MissingProvider);
        let place = location.map(|at| (at.source.name().to_owned(), at.span));
        // One call can lack several variables, and one value can lose several attributes.
        let is_told_apart = place.is_none()
            || diagnostic.code() == Code::InvalidModuleCall
            || diagnostic.code() == Code::DroppedAttribute;
        let detail = is_told_apart.then(|| diagnostic.detail().to_owned());
        seen.insert((place, diagnostic.code(), diagnostic.summary().to_owned(), detail))
    });
    diagnostics
}

/// The findings that no comment silences, in order.
pub(crate) fn for_showing(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    Ignores::default().silence(&mut findings);
    sorted(findings)
}

/// The findings in a fixed order, by file and place, and without repeats.
pub(crate) fn sorted(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    findings.sort_by(|a, b| {
        let [a, b] = [a, b].map(|finding| {
            (
                finding.location().map(|at| (at.source.name(), at.span)),
                finding.code(),
                !finding.is_error(),
                finding.summary(),
                finding.detail(),
            )
        });
        a.cmp(&b)
    });
    without_repeats(findings)
}
