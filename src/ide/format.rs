//! Formatting a file.

use std::path::Path;

use super::Workspace;
use super::document_kind::DocumentKind;
use crate::diagnostic::{Edit, Source, Span};
use crate::syntax;

impl Workspace {
    /// The edits that format a file. There are none for a template, for JSON, or after a syntax error.
    pub fn format(&self, path: impl AsRef<Path>) -> Vec<Edit> {
        let path = path.as_ref();
        let is_native = DocumentKind::of(path) != DocumentKind::Template
            && path.extension().is_none_or(|ending| ending != "json");
        let formatted = |source: Source| {
            Some(changed_lines(&source, &syntax::format(&source, &self.environment.limits).ok()?))
        };
        self.read(path).filter(|_| is_native).and_then(formatted).unwrap_or_default()
    }
}

/// An edit for each line that differs, so that cursors and marks elsewhere stay where they are.
fn changed_lines(source: &Source, formatted: &str) -> Vec<Edit> {
    let (mut old, mut new): (Vec<_>, Vec<_>) =
        (source.text().split_inclusive('\n').collect(), formatted.split_inclusive('\n').collect());
    // Formatting nearly always keeps the number of lines.
    if old.len() != new.len() {
        (old, new) = (vec![source.text()], vec![formatted]);
    }
    let mut end = 0;
    let edits = old.into_iter().zip(new).filter_map(|(old, new)| {
        end += old.len();
        (old != new).then(|| Edit {
            location: source.at(Span::new(end - old.len(), end)),
            replacement: new.to_owned(),
        })
    });
    edits.collect()
}
