//! Putting diagnostics in order for showing: one for each mistake, and none that a comment silences.

use crate::check::UNPARSED;
use crate::diagnostic::{Code, Diagnostic, Location, Source};
use crate::syntax::{self, TokenKind};

const IGNORE: &str = "hclx:ignore";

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

/// The checker's findings in a fixed order, by file and place.
pub(crate) fn for_showing(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut by_file = foldhash::HashMap::default();
    findings.retain(|finding| {
        let Some(Location { source, span }) = finding.location() else { return true };
        let silenced = by_file.entry(source.name().to_owned()).or_insert_with(|| silenced(source));
        silenced.is_empty() || !silenced.contains(&(source.line_index(span.start as usize), finding.code()))
    });
    findings.sort_by(|a, b| {
        let [a, b] =
            [a, b].map(|finding| (finding.location().map(|at| (at.source.name(), at.span)), finding.code()));
        a.cmp(&b)
    });
    without_repeats(findings)
}

/// Each line and code that a `# hclx:ignore CODE` silences: its own line, or the next if it stands alone.
fn silenced(source: &Source) -> foldhash::HashSet<(usize, Code)> {
    let (text, mut silenced) = (source.text(), foldhash::HashSet::default());
    if !text.contains(IGNORE) {
        return silenced;
    }
    for (_, span) in syntax::tokens(text).filter(|(kind, _)| *kind == TokenKind::Comment) {
        let Some((_, words)) = source.slice(span).split_once(IGNORE) else { continue };
        let line = source.line_index(span.start as usize);
        let stands_alone = text[source.line_range(line).start..span.start as usize].trim().is_empty();
        let words = words.split(|c: char| !c.is_alphanumeric() && c != '-');
        for &code in words.filter_map(|word| Code::ALL.iter().find(|code| code.name() == word)) {
            silenced.extend([(line, code), (line + usize::from(stands_alone), code)]);
        }
    }
    silenced
}
