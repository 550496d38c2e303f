//! Finds by indentation where a missing `}` belongs.
//!
//! Brackets alone would put everything after the mistake inside the block that lacks its `}`.

use super::lexer::{Context, Frame, Lexer};
use super::skip::{Line, classify, indent_at};
use super::token::{Lexeme, Token};
use crate::diagnostic::Span;

/// Watches the indentation of a file in which some blocks are known to stay open.
#[derive(Default)]
pub(super) struct Layout {
    /// The start of the outermost such block. All before it is balanced, however it is indented.
    from: u32,
    /// How many braces are still to be placed.
    missing: usize,
    /// The indentation of the latest item of each open body, from the outermost.
    indents: Vec<usize>,
    /// The frame that must end, and the token before which it must.
    pub unclosed: Option<(Frame, Span)>,
}

impl Layout {
    pub fn new(from: u32, missing: usize) -> Self {
        Self { from, missing, ..Self::default() }
    }

    pub fn is_watching(&self) -> bool {
        self.missing > 0
    }

    /// The next token, unless the text ends or a `}` is missing before it.
    pub fn next(&mut self, lexer: &mut Lexer) -> Option<Lexeme> {
        let (frame, depth) = (lexer.top(), lexer.depth());
        let lexeme @ Lexeme(token, span) = lexer.next()?;
        if self.is_watching()
            && span.start >= self.from
            && token != Token::Newline
            && let Some(indent) = indent_at(lexer.text(), span.start as usize)
            && self.ends_frame(frame.context, depth, indent, &lexer.text()[span.start as usize..])
        {
            self.missing -= 1;
            self.unclosed = Some((frame, span));
            return None;
        }
        Some(lexeme)
    }

    /// Whether a line that starts with `rest` lies outside the innermost frame.
    fn ends_frame(&mut self, context: Context, depth: usize, indent: usize, rest: &str) -> bool {
        if !context.is_body() {
            // An object would take the `}` of the block around it.
            let is_outdented = self.indents.last().is_some_and(|&item| indent < item);
            return context == Context::Object && rest.starts_with('}') && is_outdented;
        }
        let header = depth.checked_sub(1).and_then(|outer| self.indents.get(outer)).copied();
        if rest.starts_with('}') {
            return header.is_some_and(|header| indent < header);
        }
        let is_outside = header.is_some_and(|header| match self.indents.get(depth) {
            Some(&sibling) => indent <= header && indent < sibling,
            None => indent < header || (indent == header && (header > 0 || classify(rest) == Line::Block)),
        });
        if !is_outside {
            self.indents.resize(depth, 0);
            self.indents.push(indent);
        }
        is_outside
    }
}
