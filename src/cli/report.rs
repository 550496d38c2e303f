//! Diagnostics, for people on standard error and for tools as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use hclx::{Diagnostic, Location, Position};
use serde_json::{Value as Json, json};

use super::Options;
use super::flags::with_flags;

/// More than this would scroll the first ones, which matter most, out of sight.
const MOST_SHOWN: usize = 100;

impl Options {
    /// Shows diagnostics on standard error. When there are too many, errors go before warnings.
    pub fn report(&self, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let mut shown: Vec<&Diagnostic> = diagnostics.iter().collect();
        if shown.len() > MOST_SHOWN {
            shown.sort_by_key(|diagnostic| !diagnostic.is_error());
        }
        let left_out = shown.split_off(shown.len().min(MOST_SHOWN));
        let color = self.colors(&io::stderr());
        say(shown.iter().map(|diagnostic| with_flags(diagnostic).render(color)).collect::<String>());
        if !left_out.is_empty() {
            say(format_args!("Not shown: {}.\n", Tally::of(left_out)));
        }
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn say(text: impl Display) {
    io::stderr().write_all(text.to_string().as_bytes()).ok();
}

/// A count with its noun, such as "1 error" or "no errors".
pub(super) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// How many errors and warnings there are.
pub(super) struct Tally {
    pub errors: usize,
    pub warnings: usize,
}

impl Tally {
    pub fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(|one| one.is_error());
        Self { errors: errors.len(), warnings: warnings.len() }
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", counted(self.errors, "error"), counted(self.warnings, "warning"))
    }
}

/// The report that `tofu validate -json` gives, with a code on each diagnostic.
pub(super) fn as_json(diagnostics: &[Diagnostic]) -> Json {
    let tally = Tally::of(diagnostics);
    json!({
        "format_version": "1.0",
        "valid": tally.errors == 0,
        "error_count": tally.errors,
        "warning_count": tally.warnings,
        "diagnostics": Json::from_iter(diagnostics.iter().map(diagnostic_json)),
    })
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Json {
    let mut json = json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "code": diagnostic.code().name(),
        "summary": diagnostic.summary(),
        "detail": particulars(&with_flags(diagnostic)).join("\n"),
    });
    if let Some(location) = diagnostic.location() {
        json["range"] = range_json(location);
    }
    json
}

/// All that a diagnostic says besides its summary, a line each.
fn particulars(diagnostic: &Diagnostic) -> Vec<String> {
    let mut lines = vec![diagnostic.detail().to_owned()];
    lines.extend(diagnostic.related().iter().map(|label| format!("{}: {}", label.location, label.message)));
    lines.extend_from_slice(diagnostic.notes());
    lines.extend(diagnostic.help().iter().map(|help| format!("help: {}", help.message())));
    for cause in diagnostic.causes() {
        let place = cause.location().map(|location| format!("{location}: ")).unwrap_or_default();
        lines.push(place + cause.summary());
        lines.extend(particulars(cause));
    }
    lines.retain(|line| !line.is_empty());
    lines
}

fn range_json(location: &Location) -> Json {
    let point = |Position { line, column, byte }| json!({ "line": line, "column": column, "byte": byte });
    json!({ "filename": location.source.name(), "start": point(location.start()), "end": point(location.end()) })
}
