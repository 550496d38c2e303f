//! What a file is, going by its name.

use std::path::Path;

use crate::module::FileKind;

/// How the names in a file are resolved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DocumentKind {
    Module,
    /// A `.tfvars` file.
    Values,
    /// A `.tftest.hcl` file.
    Test,
    /// A `.sym.hcl` file.
    Library,
    Template,
    Plain,
}

impl DocumentKind {
    pub fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        match FileKind::of(path) {
            FileKind::Module => Self::Module,
            FileKind::Values => Self::Values,
            FileKind::Library => Self::Library,
            FileKind::Dialect if ends(&[".tftest.hcl", ".tofutest.hcl"]) => Self::Test,
            _ if ends(&[".tftpl", ".tpl", ".tmpl"]) => Self::Template,
            _ => Self::Plain,
        }
    }
}
