//! What a file's name says about it, and the files of other programs, of which only the syntax is checked.

use std::path::{Path, PathBuf};

use super::load::files::{self, is_module_file};
use super::model::{Blueprint, is_value_file};
use super::{Module, check::has_call};
use crate::diagnostic::Diagnostic;
use crate::host::{self, EntryKind, Host};
use crate::syntax;

/// The endings of test files, which `tofu validate` also reads in the folder `tests`.
const TEST_ENDINGS: [&str; 4] = [".tftest.hcl", ".tofutest.hcl", ".tftest.json", ".tofutest.json"];

const DIALECT_ENDINGS: [&str; 15] = [
    ".nomad.hcl",
    ".pkr.hcl",
    ".pkr.json",
    ".pkrvars.hcl",
    ".terraform.lock.hcl",
    ".tfcomponent.hcl",
    ".tfdeploy.hcl",
    ".tflint.hcl",
    ".tfmock.hcl",
    ".tfquery.hcl",
    ".tfstack.hcl",
    "docker-bake.hcl",
    "terragrunt.hcl",
    "terragrunt.stack.hcl",
    "terragrunt.values.hcl",
];

/// What a file is, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A part of the module in its folder, such as `main.tf`.
    Module,
    /// It would be a part of the module if its name did not start with a dot, such as `.old.tf`.
    Hidden,
    /// Values for variables, such as `prod.tfvars`.
    Values,
    /// A test, a lock file, or a file of another program, such as `terragrunt.hcl` or `ami.pkr.hcl`.
    Dialect,
    /// A part of the symbol library in its folder, such as `names.sym.hcl`.
    Library,
    /// Any other file.
    Plain,
}

impl FileKind {
    /// The kind of the file at `path`.
    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if is_module_file(&name) {
            Self::Module
        } else if name.strip_prefix('.').is_some_and(|rest| is_module_file(&format!("_{rest}"))) {
            Self::Hidden
        } else if files::is_library_file(&name) {
            Self::Library
        } else if is_value_file(path) {
            Self::Values
        } else if TEST_ENDINGS.iter().chain(&DIALECT_ENDINGS).any(|ending| name.ends_with(ending)) {
            Self::Dialect
        } else {
            Self::Plain
        }
    }
}

impl Module {
    /// The syntax errors in the files of other dialects in the module's folder, and in its tests.
    pub(super) fn dialect_errors(&self) -> Vec<Diagnostic> {
        let Some(folder) = self.blueprint.files.first().and_then(|file| file.path.parent()) else {
            return Vec::new();
        };
        let (host, limits) = (&*self.environment.host, &self.environment.limits);
        let folder = host::path::clean(folder);
        let is_test =
            |path: &PathBuf| TEST_ENDINGS.iter().any(|ending| path.to_string_lossy().ends_with(ending));
        let beside = paths_in(host, &folder);
        let tests = beside
            .iter()
            .find(|path| path.ends_with("tests"))
            .map(|tests| paths_in(host, tests))
            .unwrap_or_default();
        let paths = beside
            .into_iter()
            .filter(|path| FileKind::of(path) == FileKind::Dialect)
            .chain(tests.into_iter().filter(is_test));
        let paths = paths.filter(|path| host.kind(path).is_ok_and(|kind| kind == EntryKind::File));
        paths.flat_map(|path| syntax_errors(host, &path, limits)).collect()
    }
}

fn paths_in(host: &dyn Host, folder: &Path) -> Vec<PathBuf> {
    host::entries(host, folder)
        .unwrap_or_default()
        .iter()
        .map(|name| host::path::clean(folder.join(name)))
        .collect()
}

pub(super) fn syntax_errors(
    host: &dyn Host,
    path: &Path,
    limits: &crate::diagnostic::Limits,
) -> Vec<Diagnostic> {
    host::read_source(host, path, limits)
        .map_or_else(|error| vec![error], |source| files::parse(path, &source, None, limits).errors)
}

impl Blueprint {
    /// Whether a plain file uses Terragrunt's names or functions. Its includes can have any file name.
    pub(super) fn is_terragrunt(&self) -> bool {
        let is_its_function = |name: &str| {
            name.starts_with("get_")
                && (name.contains("terra") || name.starts_with("get_aws_") || name.contains("repo_root"))
                || name.starts_with("path_relative_")
                || matches!(
                    name,
                    "find_in_parent_folders"
                        | "read_terragrunt_config"
                        | "read_tfvars_file"
                        | "get_env"
                        | "get_platform"
                        | "get_working_dir"
                        | "run_cmd"
                        | "sops_decrypt_file"
                )
        };
        let is_declared = |name: &str| self.names.get(&[name]).is_some();
        let is_its_name = |root: &str| match root {
            "local" => is_declared("locals") && !is_declared("local"),
            "dependency" | "include" | "feature" | "values" => !is_declared(root) || is_declared("inputs"),
            _ => false,
        };
        let mut is_terragrunt = false;
        for file in &self.files {
            file.body.for_each_argument(&mut |argument| {
                let expr = &argument.value.expr;
                is_terragrunt |= has_call(expr, is_its_function)
                    || syntax::references(expr)
                        .iter()
                        .any(|reference| !reference.steps.is_empty() && is_its_name(reference.root));
            });
        }
        is_terragrunt
    }
}
