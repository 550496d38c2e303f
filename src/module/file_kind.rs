//! What a file's name says about it.

use std::path::Path;

use super::load::files::{self, is_module_file, is_test_file};
use super::model::is_value_file;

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
        } else if is_test_file(path) || DIALECT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            Self::Dialect
        } else {
            Self::Plain
        }
    }
}
