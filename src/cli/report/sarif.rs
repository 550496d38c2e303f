//! SARIF 2.1.0, which code scanning services read.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

use foldhash::HashMap;
use hclx::{Code, Diagnostic, Help, Location, Position};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::{Outlines, Report, full_message, with_flags};
use crate::cli::explain;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn log(report: &Report, mut outlines: Outlines<'_>) -> Json {
    let codes = Vec::from_iter(BTreeSet::from_iter(report.findings.iter().map(Diagnostic::code)));
    let mut repeats = HashMap::<_, usize>::default();
    let results = report.findings.iter().map(|finding| {
        let (file, fingerprint) =
            (finding.location().map(|at| at.source.name()), outlines.fingerprint(finding));
        let number = repeats.entry((file, fingerprint.clone())).and_modify(|count| *count += 1).or_insert(1);
        let rule = codes.partition_point(|&code| code < finding.code());
        result(&with_flags(finding), rule, format!("{fingerprint}:{number}"))
    });
    let mut run = json!({
        "tool": { "driver": {
            "name": "hclx",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": Json::from_iter(codes.iter().copied().map(rule)),
        }},
        "invocations": [{
            "executionSuccessful": true,
            "toolExecutionNotifications": Json::from_iter(report.unchecked.iter().map(|unchecked| {
                json!({ "level": "note", "message": message(&super::not_checked(unchecked)) })
            })),
        }],
        "columnKind": "utf16CodeUnits",
    });
    run["results"] = results.collect();
    let mut log = json!({ "$schema": SCHEMA, "version": "2.1.0" });
    log["runs"] = Json::Array(vec![run]);
    log
}

fn rule(code: Code) -> Json {
    json!({
        "id": code.name(),
        "shortDescription": { "text": code.description() },
        "fullDescription": { "text": code.description() },
        "help": { "text": explain::as_text(code), "markdown": explain::as_markdown(code) },
    })
}

fn result(finding: &Diagnostic, rule: usize, fingerprint: String) -> Json {
    let related = finding.related().iter().zip(1..).map(|(label, id)| {
        json!({ "id": id, "physicalLocation": physical(&label.location), "message": message(&label.message) })
    });
    json!({
        "ruleId": finding.code().name(),
        "ruleIndex": rule,
        "level": finding.severity().name(),
        "message": message(&full_message(finding)),
        "locations": Json::from_iter(finding.location().map(|at| json!({ "physicalLocation": physical(at) }))),
        "relatedLocations": Json::from_iter(related),
        "partialFingerprints": { "hclx/v1": fingerprint },
        "fixes": Json::from_iter(finding.help().iter().filter(|help| !help.edits().is_empty()).map(fix)),
    })
}

fn fix(help: &Help) -> Json {
    let changes = help.edits().chunk_by(|a, b| a.location.source == b.location.source).map(|edits| {
        let replacements = edits.iter().map(|edit| {
            json!({ "deletedRegion": region(&edit.location), "insertedContent": { "text": edit.replacement } })
        });
        json!({ "artifactLocation": artifact(&edits[0].location), "replacements": Json::from_iter(replacements) })
    });
    json!({ "description": message(help.message()), "artifactChanges": Json::from_iter(changes) })
}

/// In a message, braces mark a placeholder and `[text](target)` is a link. Someone's text must be neither.
fn message(text: &str) -> Json {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": if text.contains("](") { text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") } else { text } })
}

fn physical(location: &Location) -> Json {
    json!({ "artifactLocation": artifact(location), "region": region(location) })
}

fn artifact(location: &Location) -> Json {
    let path = Path::new(location.source.name());
    let path = std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    let uri = utf8_percent_encode(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"), RESERVED).to_string();
    match path.is_absolute() {
        true => json!({ "uri": format!("file:///{}", uri.trim_start_matches('/')) }),
        false => json!({ "uri": uri, "uriBaseId": "%SRCROOT%" }),
    }
}

fn region(location: &Location) -> Json {
    let column = |position: Position| {
        let before = location.source.text().get(..position.byte).unwrap_or_default();
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        1 + if line.is_ascii() { line.len() } else { line.encode_utf16().count() }
    };
    let (start, end) = (location.start(), location.end());
    json!({ "startLine": start.line, "startColumn": column(start), "endLine": end.line, "endColumn": column(end) })
}
