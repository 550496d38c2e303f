//! Goes on after a mistake in a file, and keeps what it can of the broken attribute or block.

use super::ast::{Attribute, ExprKind, Name};
use super::build::Builder;
use super::explain::unclosed;
use super::lexer::{Context, Frame, ItemStart, Lexer};
use super::parse::Failure;
use super::repair::repair;
use super::skip::{Indents, indent_at, skip_item};
use super::token::{Lexeme, Token};
use crate::diagnostic::{Code, Span};

/// Records the failure and moves on to the next item. Returns whether there is more to parse.
#[cold]
pub(super) fn recover(tree: &mut Builder, lexer: &mut Lexer, Failure { error, stop }: Failure) -> bool {
    let input = tree.input;
    if error.code() == Code::Limit {
        tree.bodies.abandon(error, input.source);
        return false;
    }
    let start = lexer.item_of(stop);
    let around = lexer.blocks().take(start.depth).last();
    let mut skipped = skip_item(input.text, start, around, input.limits.nesting);
    let closed = lexer.blocks().skip(skipped.next.depth).take(skipped.doubtful_closers);
    skipped.next.depth +=
        closed.take_while(|block| is_inside(input.text, *block, skipped.next.offset)).count();
    // A parser that stopped in a later item was led there by a bracket that is never closed.
    let cause = skipped.unclosed.filter(|_| skipped.next.offset <= stop.start as usize);
    tree.bodies.errors.push(cause.map_or(error, |frame| unclosed(&input, frame)));
    tree.bodies.discard_from(start.offset as u32);
    tree.depth = 0;
    let text = &input.text[..skipped.next.offset];
    if let Some((offset, opener)) = tree.salvage(text, start) {
        lexer.resume(start);
        lexer.enter(Context::Block, opener);
        lexer.resume(ItemStart { offset, depth: start.depth + 1 });
        return true;
    }
    tree.bodies.close_down_to(skipped.next.depth, input.source, text.trim_ascii_end().len());
    lexer.resume(skipped.next);
    // At the end of the text, one more run finds a block that is still open.
    let end = input.text.len();
    skipped.next.offset < end || (skipped.unclosed.is_none() && (stop.start as usize) < end)
}

/// Whether the indentation puts the line at `offset` inside `block`, so that a `}` before it is a stray.
fn is_inside(text: &str, block: Frame, offset: usize) -> bool {
    let header_indent = Indents::of(block, text).header;
    indent_at(text, offset).is_some_and(|indent| {
        indent > header_indent || (indent == header_indent && text[offset..].starts_with('}'))
    })
}

/// Ends the innermost block, which lacks its `}`, before the line that starts with the token at `next`.
pub(super) fn end_block(tree: &mut Builder, lexer: &mut Lexer, block: Frame, next: Span) {
    let input = tree.input;
    let ItemStart { offset, depth } = lexer.item_of(next);
    let depth = depth.saturating_sub(1);
    let line = input.text[..next.start as usize].rfind('\n').unwrap_or(offset);
    tree.bodies.errors.push(unclosed(&input, block));
    tree.bodies.close_down_to(depth, input.source, line);
    lexer.resume(ItemStart { offset: next.start as usize, depth });
}

impl<'a> Builder<'a> {
    /// Adds the broken item that lies between `start` and the end of `text`. If it is a block whose later
    /// lines can be parsed as usual, this gives their offset and the span of its header.
    fn salvage(&mut self, text: &'a str, start: ItemStart) -> Option<(usize, Span)> {
        let mut lexer = self.item_lexer(text, start.offset);
        let Some(kind @ Lexeme(Token::Name, _)) = lexer.next() else {
            self.bodies.mark_broken();
            return None;
        };
        let header = kind.span();
        let (labels, after) = self.read_labels(&mut lexer);
        let item = text[header.start as usize..].trim_ascii_end();
        let is_block = match after.0 {
            Token::OpenBrace => true,
            Token::Newline | Token::Quote if item.ends_with('}') => true,
            token => {
                (!labels.is_empty() || token == Token::Quote) && (start.depth == 0 || item.ends_with('}'))
            }
        };
        if !is_block || start.depth >= self.input.limits.nesting {
            self.salvage_attribute(text, start.offset);
            return None;
        }
        if start.depth > 0 {
            // It may have been meant as an attribute.
            self.bodies.mark_broken();
        }
        self.open_block(kind, labels);
        self.bodies.mark_broken();
        let first_line_end = header.start as usize + item.find('\n').unwrap_or(item.len());
        if let Lexeme(Token::OpenBrace, brace) = after
            && let Some(inside) = text.get(brace.end as usize..first_line_end)
        {
            let inside = inside.strip_suffix('}').unwrap_or(inside);
            self.salvage_attribute(&text[..brace.end as usize + inside.len()], brace.end as usize);
        }
        let rest = text[first_line_end..].trim_ascii_start();
        let rest = rest.strip_prefix('{').unwrap_or(rest);
        let has_closing_line = item.rsplit_once('\n').is_some_and(|(_, last)| last.trim_ascii() == "}");
        has_closing_line.then_some((text.len() - rest.len(), header))
    }

    /// The labels that come next, and the token after them.
    fn read_labels(&self, lexer: &mut Lexer) -> (Vec<Name>, Lexeme) {
        let mut labels = Vec::new();
        loop {
            match lexer.next().unwrap_or(Lexeme(Token::Newline, Span::default())) {
                name @ Lexeme(Token::Name, _) => labels.push(self.name(name)),
                string @ Lexeme(Token::PlainString, _) => {
                    labels.extend(self.label(self.plain_string(string)))
                }
                other => return (labels, other),
            }
        }
    }

    fn salvage_attribute(&mut self, text: &'a str, offset: usize) {
        let mut lexer = self.item_lexer(text, offset);
        let Some(name @ Lexeme(Token::Name, _)) = lexer.next() else { return };
        let name = self.name(name);
        let (value, is_certain) = match lexer.next() {
            Some(Lexeme(Token::Assign, Span { end, .. })) => {
                let start = Lexeme(Token::StartExpression, Span { start: end, end });
                let repaired = repair(self.input, lexer, start);
                (repaired.expr, repaired.is_certain)
            }
            _ => (
                ExprKind::Error(None).at(Span::new(name.span.end as usize, text.trim_ascii_end().len())),
                false,
            ),
        };
        if !is_certain {
            self.bodies.mark_broken();
        }
        self.bodies.add(Attribute { name, value });
    }

    fn item_lexer(&self, text: &'a str, offset: usize) -> Lexer<'a> {
        Lexer::starting_at(text, offset, Context::File, self.input.limits.nesting)
    }
}
