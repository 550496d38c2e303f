//! Finds the text of a module in which a syntax error may have hidden a declaration.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::module::model::{ParsedFile, Unread};

/// `unreadable` has the errors of the files that have no text at all.
pub(super) fn of(files: &[Arc<ParsedFile>], unreadable: &[Diagnostic]) -> Unread {
    let mut unread = Unread { has_whole_file: !unreadable.is_empty(), parts: Vec::new() };
    for file in files {
        let (top, end) = (&file.body, file.source().span().end);
        for error in file.errors.iter().filter(|error| error.code().leaves_text_unread()) {
            let Some(at) = error.location() else {
                unread.has_whole_file = true;
                continue;
            };
            // The parser may have given up on a block early, so the text counts up to the next one.
            let next = top.blocks.partition_point(|block| block.span.start <= at.span.start);
            let around = top.blocks[..next].last();
            if around.is_none_or(|block| top.is_broken || block.is_broken) {
                let start = around.map_or(0, |block| block.span.start);
                let end = top.blocks.get(next).map_or(end, |block| block.span.start);
                unread.parts.push(file.source().at(Span { start, end }));
            }
        }
    }
    unread.parts.dedup();
    unread
}
