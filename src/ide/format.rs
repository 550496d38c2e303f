//! Formatting a file, and matching its layout in other edits.

use std::path::Path;

use super::Workspace;
use super::layout::DocumentKind;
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

pub(super) fn line_ending(source: &Source) -> &'static str {
    if source.text().split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" }
}

pub(super) fn line_start(source: &Source, offset: usize) -> usize {
    source.line_range(source.line_index(offset)).start
}

/// The blanks that start the line of `offset`.
pub(super) fn indentation(source: &Source, offset: usize) -> &str {
    let line = &source.text()[line_start(source, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
