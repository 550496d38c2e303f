//! The report that `tofu validate -json` gives, with a code on each diagnostic.

use std::path::Path;

use hclx::{Diagnostic, Location, Position, Unchecked, UncheckedKind};
use serde_json::{Value as Json, json};

use super::{Outlines, Report, Tally, particulars, severity, with_flags};

/// A snippet holds at most this many bytes on each side of its highlight, and of the highlight itself.
const LONGEST_PART: usize = 2000;

pub(super) fn report(report: &Report, mut outlines: Outlines<'_>) -> Json {
    let tally = Tally::of(&report.findings);
    let diagnostics = report.findings.iter().map(|finding| diagnostic(&with_flags(finding), &mut outlines));
    let mut json = json!({
        "format_version": "1.0",
        "valid": tally.errors == 0,
        "error_count": tally.errors,
        "warning_count": tally.warnings,
    });
    json["diagnostics"] = diagnostics.collect();
    if !report.unchecked.is_empty() {
        json["unchecked"] = report.unchecked.iter().map(|it| Json::from_iter(unchecked(it))).collect();
    }
    if report.accepted > 0 || !report.stale.is_empty() {
        json["baseline"] = json!({ "accepted_count": report.accepted, "stale": report.stale });
    }
    json
}

/// The properties of something that could not be checked.
pub fn unchecked(missing: &Unchecked) -> [(&'static str, String); 4] {
    let kind = if missing.kind == UncheckedKind::Module { "module" } else { "provider" };
    let advice = super::flags::worded(&missing.advice).message().to_owned();
    [
        ("advice", advice),
        ("kind", kind.into()),
        ("name", missing.name.clone()),
        ("reason", missing.reason.clone()),
    ]
}

fn diagnostic(diagnostic: &Diagnostic, outlines: &mut Outlines<'_>) -> Json {
    let mut json = json!({
        "severity": severity(diagnostic),
        "code": diagnostic.code().name(),
        "summary": diagnostic.summary(),
        "detail": particulars(diagnostic).join("\n"),
    });
    if let Some(location) = diagnostic.location() {
        json["range"] = range(location);
        json["snippet"] = snippet(diagnostic, location, outlines.context(diagnostic));
    }
    json
}

fn range(location: &Location) -> Json {
    let point = |Position { line, column, byte }| json!({ "line": line, "column": column, "byte": byte });
    json!({ "filename": location.source.name(), "start": point(location.start()), "end": point(location.end()) })
}

/// The lines at fault, with stars for secrets. `context` is the header of the block around them.
fn snippet(diagnostic: &Diagnostic, location: &Location, context: Option<String>) -> Json {
    let text = diagnostic.shown(&location.source).text();
    let start = text.floor_char_boundary(location.span.start as usize);
    let end = text.ceil_char_boundary((location.span.end as usize).clamp(start, start + LONGEST_PART));
    let before = &text[text.floor_char_boundary(start.saturating_sub(LONGEST_PART))..start];
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = text[end..text.ceil_char_boundary(end + LONGEST_PART)].lines().next().unwrap_or_default();
    json!({
        "context": context,
        "code": text[start - before.len()..end + after.len()],
        "start_line": location.start().line,
        "highlight_start_offset": before.len(),
        "highlight_end_offset": before.len() + end - start,
        "values": [],
    })
}

/// Writes a path that may not be UTF-8.
pub(super) fn path<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
