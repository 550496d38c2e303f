//! The parts of a file that an editor can fold away.

use std::path::Path;

use super::Workspace;
use super::document_kind::DocumentKind;
use super::tree::for_each_expr;
use crate::diagnostic::{Source, Span};
use crate::syntax::{self, ExprKind, TokenKind};

/// Lines that can be hidden behind the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fold {
    /// It starts on the first line and ends on the last. A closing bracket's line is left out.
    pub span: Span,
    /// Whether the lines are comments.
    pub is_comment: bool,
}

impl Workspace {
    /// The blocks, brackets, heredocs and comments that span lines, with at most one starting on each line.
    pub fn folds(&self, path: impl AsRef<Path>) -> Vec<Fold> {
        let Some(file) =
            self.parse(path.as_ref()).filter(|_| DocumentKind::of(path.as_ref()) != DocumentKind::Template)
        else {
            return Vec::new();
        };
        let (source, mut spans, mut pending) = (file.source(), Vec::new(), vec![&file.body]);
        while let Some(block) = pending.pop() {
            spans.extend(block.blocks.iter().map(|inner| inner.span));
            pending.extend(block.blocks.iter().map(|inner| &**inner));
            for argument in &block.arguments {
                for_each_expr(&argument.value.expr, |expr| {
                    let is_closed = !matches!(
                        expr.kind,
                        ExprKind::Path(..)
                            | ExprKind::Unary(..)
                            | ExprKind::Binary(..)
                            | ExprKind::Conditional(_)
                            | ExprKind::Error(_)
                    );
                    spans.extend(is_closed.then_some(expr.span));
                });
            }
        }
        let line = |offset: u32| source.line_index(offset as usize);
        let without_last_line = |span: Span| Span {
            end: source.line_range(line(span.end)).start.saturating_sub(1) as u32,
            ..span
        };
        let mut folds = Vec::from_iter(
            spans.into_iter().map(|span| Fold { span: without_last_line(span), is_comment: false }),
        );
        folds.extend(comments(source).into_iter().map(|span| Fold { span, is_comment: true }));
        folds.retain(|fold| line(fold.span.start) < line(fold.span.end));
        folds.sort_by_key(|fold| fold.span.start);
        folds.dedup_by_key(|fold| line(fold.span.start));
        folds
    }
}

/// The runs of comments that have lines of their own.
fn comments(source: &Source) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    let mut last_end = None;
    for (kind, span) in syntax::tokens(source.text()) {
        let line = source.line_index(span.start as usize);
        let starts_line = last_end.replace(span.end).is_none_or(|end| source.line_index(end as usize) < line);
        match runs.last_mut() {
            _ if kind != TokenKind::Comment || !starts_line => {}
            Some(run) if source.line_index(run.end as usize) + 1 == line => run.end = span.end,
            _ => runs.push(span),
        }
    }
    runs
}
