//! Putting diagnostics in order for showing: one for each mistake, and none that a comment silences.

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::syntax::{self, TokenKind};

const IGNORE: &str = "hclx:ignore";

/// Whether a run shows a finding. Of the checker's warnings, only a missing plugin bears on the result.
pub(super) fn concerns_a_run(finding: &Diagnostic) -> bool {
    finding.is_error() || finding.code() == Code::MissingProvider
}

/// Drops the repeats of a diagnostic, as when several instances or callers meet one mistake.
pub(super) fn without_repeats(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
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

/// The checker's findings in a fixed order, by file and place.
pub(super) fn for_showing(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    findings.retain(|finding| !finding.location().is_some_and(|at| is_ignored(at, finding.code().name())));
    findings.sort_by(|a, b| {
        let [a, b] =
            [a, b].map(|finding| (finding.location().map(|at| (at.source.name(), at.span)), finding.code()));
        a.cmp(&b)
    });
    without_repeats(findings)
}

/// Whether `# hclx:ignore CODE` ends the line on which a finding starts, or stands alone on the line above.
fn is_ignored(at: &Location, code: &str) -> bool {
    let source = &at.source;
    let line = source.line_index(at.span.start as usize);
    let (own, above) = (source.line_range(line), source.line_range(line.saturating_sub(1)));
    if !source.text()[above.start..own.end].contains(IGNORE) {
        return false;
    }
    let comments = syntax::tokens(source.text()).take_while(|(_, span)| (span.start as usize) < own.end);
    comments.filter(|(kind, span)| *kind == TokenKind::Comment && span.start as usize >= above.start).any(
        |(_, span)| {
            let start = span.start as usize;
            let applies = start >= own.start || source.text()[above.start..start].trim().is_empty();
            let codes = source.slice(span).split_once(IGNORE).map_or("", |(_, codes)| codes);
            applies
                && codes.split(|c: char| c.is_whitespace() || matches!(c, ',' | '*')).any(|word| word == code)
        },
    )
}
