//! Diagnostics as the editor shows them: under the configuration, and in the protocol's terms.

use std::path::Path;

use gen_lsp_types as lsp;
use hclx::ide::{Report, Workspace};
use hclx::{Code, Diagnostic};

use super::snapshot::Places;
use crate::cli::check::EditorConfig;
use crate::cli::report::with_flags;

/// Checks a unit and applies `.hclx.hcl`. If that turns `unused` on, those hints become findings.
pub(super) fn check(workspace: &Workspace, config: &EditorConfig, unit: &Path) -> Report {
    let mut report = workspace.check(unit);
    report.diagnostics = config.apply([report.diagnostics, report.unused.clone()].concat());
    let shown = Vec::from_iter(
        report.diagnostics.iter().filter(|shown| shown.code() == Code::Unused).map(Diagnostic::location),
    );
    report.unused.retain(|hint| !shown.contains(&hint.location()));
    report
}

pub(super) fn convert<'a>(diagnostic: &'a Diagnostic, places: &mut Places<'a>) -> lsp::Diagnostic {
    let labels = diagnostic.related().iter().map(|label| (&label.location, label.message.clone()));
    let causes = diagnostic.causes().iter().filter_map(|cause| Some((cause.location()?, message(cause))));
    let in_files = labels.chain(causes).filter(|(at, _)| Workspace::path_of(at).has_root());
    let related =
        Vec::from_iter(in_files.map(|(at, message)| lsp::DiagnosticRelatedInformation {
            location: places.location(at),
            message,
        }));
    lsp::Diagnostic {
        range: diagnostic.location().map(|at| places.range(at)).unwrap_or_default(),
        severity: Some(if diagnostic.is_error() {
            lsp::DiagnosticSeverity::Error
        } else {
            lsp::DiagnosticSeverity::Warning
        }),
        code: Some(diagnostic.code().to_string().into()),
        source: Some("hclx".into()),
        message: message(diagnostic).into(),
        tags: match diagnostic.code() {
            Code::Unused => Some(vec![lsp::DiagnosticTag::Unnecessary]),
            Code::Deprecated => Some(vec![lsp::DiagnosticTag::Deprecated]),
            _ => None,
        },
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    }
}

/// The summary and the detail on one line, and then a line for each note and each piece of advice.
pub(super) fn message(diagnostic: &Diagnostic) -> String {
    let diagnostic = with_flags(diagnostic);
    let first = match diagnostic.detail() {
        "" => diagnostic.summary().to_owned(),
        detail => format!("{}: {detail}", diagnostic.summary()),
    };
    let help = diagnostic.help().iter().map(|help| format!("help: {}", help.message()));
    Vec::from_iter(std::iter::once(first).chain(diagnostic.notes().iter().cloned()).chain(help)).join("\n")
}
