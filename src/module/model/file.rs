//! One file as it was parsed. Loading shares its parts and changes none.

use std::path::{Path, PathBuf};

use super::merged_block::MergedBlock;
use super::names::attribute_name;
use crate::diagnostic::{Diagnostic, Source};
use crate::syntax::{self, Expr, ExprKind, Visitor};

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

    /// Whether checking it needs the way from the root module: it uses `path.module`, or reads a template.
    pub fn depends_on_location(&self) -> bool {
        let mut search = LocationSearch(false);
        self.body.for_each_argument(&mut |argument| search.visit_expr(&argument.value.expr));
        search.0
    }
}

struct LocationSearch(bool);

impl Visitor<'_> for LocationSearch {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= match &expr.kind {
            ExprKind::Call(call) => call.name.text.ends_with("templatefile"),
            ExprKind::Path(root, steps) => {
                matches!(&root.kind, ExprKind::Name(name) if name == "path")
                    && steps.first().and_then(attribute_name) == Some("module")
            }
            _ => false,
        };
        syntax::walk_expr(self, expr);
    }
}

/// Whether a file of this name gives variables their values.
pub(crate) fn is_value_file(path: &Path) -> bool {
    [".tfvars", ".tfvars.json"]
        .iter()
        .any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}
