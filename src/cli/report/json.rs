//! The report that `tofu validate -json` gives, with a code on each diagnostic.

use std::path::Path;

use hclx::{Diagnostic, Unchecked};
use serde_json::{Value as Json, json};

use super::{Outlines, Report, Tally, with_flags};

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
    let advice = super::flags::help_with_flag(&missing.advice).message().to_owned();
    [
        ("advice", advice),
        ("kind", missing.kind.name().into()),
        ("name", missing.name.clone()),
        ("reason", missing.reason.clone()),
    ]
}

fn diagnostic(diagnostic: &Diagnostic, outlines: &mut Outlines<'_>) -> Json {
    let mut json = json!(diagnostic);
    if let Some(snippet) = json.get_mut("snippet") {
        snippet["context"] = outlines.context(diagnostic).into();
    }
    json
}

/// Writes a path that may not be UTF-8.
pub(super) fn path<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
