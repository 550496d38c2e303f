//! A file's line endings and indentation, which edits must match.

use crate::diagnostic::Source;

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
