//! The diagnostics of a module or a file, as `hclx check` finds them.

use std::path::{Path, PathBuf};

use super::Workspace;
use super::discovery::folder_of;
use super::document_kind::DocumentKind;
use crate::diagnostic::{Code, Diagnostic};
use crate::host::{EntryKind, Host};
use crate::module::Survey;

/// What a check has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The declarations that nothing uses.
    pub unused: Vec<Diagnostic>,
    /// What could not be checked and how to mend that, a sentence each.
    pub unchecked: Vec<String>,
}

impl Workspace {
    /// What must be checked to get a file's diagnostics: its module's folder, or else the file itself.
    pub fn unit_of(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        if DocumentKind::of(path) == DocumentKind::Module { folder_of(path) } else { path.to_owned() }
    }

    /// Checks a [unit](Self::unit_of). A module's report also covers its local children.
    pub fn check(&self, unit: impl AsRef<Path>) -> Report {
        let (unit, survey) = (unit.as_ref(), self.survey().finding_unused(true));
        let diagnostics = match DocumentKind::of(unit) {
            DocumentKind::Template => self.check_template(&survey, unit),
            // A hidden file is another tool's, or the configuration of `check`.
            DocumentKind::Plain if self.is_hidden_file(unit) => survey.check_syntax(unit),
            _ => Survey::merge([survey.check(unit, &self.inputs), survey.unused_ignores()]),
        };
        let (unused, diagnostics) = diagnostics.into_iter().partition(|found| found.code() == Code::Unused);
        let unchecked = survey
            .unchecked()
            .into_iter()
            .map(|it| format!("hclx could not check {it}; {}.", it.advice.message()));
        Report { diagnostics, unused, unchecked: unchecked.collect() }
    }

    fn is_hidden_file(&self, path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
            && self.overlay.kind(path).is_ok_and(|kind| kind == EntryKind::File)
    }

    /// The checker reports a template's faults as the causes of a `templatefile` call's error. This picks them out.
    fn check_template(&self, survey: &Survey, path: &Path) -> Vec<Diagnostic> {
        let Some(file) = self.open_in(survey, path) else { return Vec::new() };
        let (mut pending, mut found) = (file.module.check(), file.module.redact(file.parsed.errors.clone()));
        while let Some(diagnostic) = pending.pop() {
            pending.extend_from_slice(diagnostic.causes());
            found.extend(
                diagnostic.location().is_some_and(|at| Self::path_of(at) == path).then_some(diagnostic),
            );
        }
        Survey::merge([found])
    }
}
