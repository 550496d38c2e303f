//! The files that are checked with a module and are no part of it: its tests, and those of other programs.

use std::path::{Path, PathBuf};

use super::load::Loader;
use super::load::files::{self, TEST_FOLDER, is_module_file, is_test_file};
use super::model::Blueprint;
use super::{FileKind, Module};
use crate::diagnostic::{Diagnostic, Limits};
use crate::host::path::clean;
use crate::host::{self, EntryKind, Host};

impl Module {
    /// The mistakes in the module's tests, and the syntax errors in the files of other programs beside it.
    pub(super) fn dialect_findings(&self) -> Vec<Diagnostic> {
        let Some(folder) = self.blueprint.folder() else { return Vec::new() };
        let (host, limits) = (&*self.environment.host, &self.environment.limits);
        let is_file = |path: &PathBuf| host.kind(path).is_ok_and(|kind| kind == EntryKind::File);
        let check_tests = |folder: &Path, entries: &[String]| {
            let paths = files::test_files(entries).into_iter().map(|name| clean(folder.join(name)));
            Vec::from_iter(paths.filter(is_file).flat_map(|path| self.check_test_file(&path)))
        };
        let entries = host::entries(host, &folder).unwrap_or_default();
        let mut findings = check_tests(&folder, &entries);
        if entries.iter().any(|name| name == TEST_FOLDER) {
            let tests = folder.join(TEST_FOLDER);
            findings.extend(check_tests(&tests, &host::entries(host, &tests).unwrap_or_default()));
        }
        let paths = entries.iter().map(|name| clean(folder.join(name)));
        let others = paths.filter(|path| FileKind::of(path) == FileKind::Dialect && !is_test_file(path));
        findings.extend(others.filter(is_file).flat_map(|path| syntax_errors(host, &path, limits)));
        findings
    }

    /// The mistakes in a test file that stands in this module's folder, or in its `tests`.
    pub(super) fn check_test_file(&self, path: &Path) -> Vec<Diagnostic> {
        let is_under_test = self.blueprint.folder() == Some(tested_folder(&*self.environment.host, path));
        let module = is_under_test.then_some(&*self.blueprint);
        Loader::for_running(&self.environment, None).check_test_file(path, module)
    }
}

/// The folder of the module that a test file is for. A folder `tests` may hold a module of its own, to set
/// things up, but its tests are still for the module above it.
pub(super) fn tested_folder(host: &dyn Host, test_file: &Path) -> PathBuf {
    let [own, above] = ["..", "../.."].map(|up| clean(test_file.join(up)));
    let is_module_above =
        || host::entries(host, &above).is_ok_and(|names| names.iter().any(|name| is_module_file(name)));
    if own.ends_with(TEST_FOLDER) && is_module_above() { above } else { own }
}

pub(super) fn syntax_errors(host: &dyn Host, path: &Path, limits: &Limits) -> Vec<Diagnostic> {
    host::read_source(host, path, limits)
        .map_or_else(|error| vec![error], |source| files::parse(path, &source, None, limits).errors)
}

impl Blueprint {
    /// The folder of its files, if it has any.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        Some(clean(self.files.first()?.path.parent()?))
    }
}
