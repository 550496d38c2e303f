//! Finds the text of a module in which a syntax error may have hidden a declaration.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Location, Span};
use crate::module::model::{MergedBlock, ParsedFile, Unread};

/// `unreadable` has the errors of the files that have no text at all.
pub(super) fn of(files: &[Arc<ParsedFile>], unreadable: &[Diagnostic]) -> Unread {
    let mut unread = Unread { has_whole_file: !unreadable.is_empty(), ..Unread::default() };
    for file in files {
        let (top, end) = (&file.body, file.source().span().end);
        if !file.errors.is_empty() {
            find_guesses(top, &mut unread.guesses);
        }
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

fn find_guesses(block: &MergedBlock, guesses: &mut Vec<Location>) {
    let damaged = block.arguments.iter().filter(|argument| argument.value.expr.has_error());
    guesses.extend(damaged.map(|argument| block.source.at(argument.name.span.to(argument.value.expr.span))));
    for inner in &block.blocks {
        guesses.extend(inner.is_broken.then(|| inner.location()));
        find_guesses(inner, guesses);
    }
}
