//! One file as it was parsed. Loading shares its parts and changes none.

use std::path::{Path, PathBuf};

use super::merged_block::MergedBlock;
use crate::diagnostic::{Diagnostic, Source};

/// The two ways of writing a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Native,
    Json,
}

pub(crate) struct ParsedFile {
    /// The path at which the host has it.
    pub path: PathBuf,
    /// Whether its blocks change those of the ordinary files.
    pub is_override: bool,
    /// The top level, as a block with no kind.
    pub body: MergedBlock,
    /// Its syntax errors.
    pub errors: Vec<Diagnostic>,
}

impl ParsedFile {
    pub fn source(&self) -> &Source {
        &self.body.source
    }
}

/// Whether a file of this name gives variables their values.
pub(crate) fn is_value_file(path: &Path) -> bool {
    [".tfvars", ".tfvars.json"]
        .iter()
        .any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}
