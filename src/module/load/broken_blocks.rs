//! The top-level blocks that the parser could not read whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Location, Span};
use crate::module::model::MergedBlock;

/// The end of each such block's text, by its file and its start.
#[derive(Default)]
pub(crate) struct BrokenBlocks(BTreeMap<(String, u32), u32>);

impl BrokenBlocks {
    /// Notes the block around a syntax error, and gives its span.
    pub fn add(&mut self, error: &Location, blocks: &[Arc<MergedBlock>]) -> Span {
        // The parser may have given up on a block early, or on all, so the text counts up to the next one.
        let next = blocks.partition_point(|block| block.span.start <= error.span.start);
        let start = blocks[..next].last().map_or(0, |block| block.span.start);
        let end = blocks.get(next).map_or(error.source.span().end, |block| block.span.start);
        self.0.insert((error.source.name().to_owned(), start), end);
        Span { start, end }
    }

    /// The text of the damaged block that holds a place.
    pub fn around(&self, Location { source, span }: &Location) -> Option<Location> {
        let ((file, start), &end) = self.0.range(..=(source.name().to_owned(), span.start)).next_back()?;
        (file == source.name() && span.start < end).then(|| source.at(Span { start: *start, end }))
    }

    /// Whether an error may well come from what the parser left out or put in the wrong block.
    pub fn explains(&self, error: &Diagnostic) -> bool {
        matches!(error.code(), Code::InvalidBlock | Code::InvalidModuleCall)
            && error.location().is_some_and(|at| self.around(at).is_some())
    }
}
