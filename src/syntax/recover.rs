//! Finds the end of an attribute or block that does not parse.
//!
//! Its brackets decide where they balance. Where they do not, the layout does: the item ends before
//! the first line that looks like an item and is indented no further.

use logos::Logos;

use super::lexer::{Context, Frame, ItemStart, Lexer};
use super::token::{Lexeme, Token};
use crate::diagnostic::Span;

pub(super) struct Skipped {
    /// Where parsing can go on.
    pub next: ItemStart,
    /// The innermost bracket that the item leaves open.
    pub unclosed: Option<Frame>,
}

/// Passes over the item at `start`, and always over at least one token.
pub(super) fn skip_item(text: &str, start: ItemStart, nesting_limit: usize) -> Skipped {
    let mut lexer = Lexer::starting_at(text, start.offset, Context::File, nesting_limit);
    let mut item = Item { text, blocks: start.depth, indent: None, seen: Seen::Header, by_layout: None };
    loop {
        let frame = lexer.top();
        let Some(lexeme) = lexer.next().filter(|Lexeme(token, _)| *token != Token::TooDeep) else {
            let end = item.ending_at(text.len(), frame);
            return item.by_layout.unwrap_or(end);
        };
        if let Some(skipped) = item.ends_before(lexeme, frame) {
            return skipped;
        }
        item.pass(lexeme, frame, &mut lexer);
    }
}

struct Item<'a> {
    text: &'a str,
    /// How many blocks are open around it.
    blocks: usize,
    /// That of its first line, once that is read.
    indent: Option<usize>,
    seen: Seen,
    /// Where it ends if its brackets turn out not to balance.
    by_layout: Option<Skipped>,
}

/// What an item has shown of itself.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    /// Words alone, as of a block that lacks its `{`.
    Header,
    Code,
    /// The start of text that may go on for lines.
    LooseText,
}

#[derive(PartialEq)]
enum Line {
    Attribute,
    Block,
    Other,
}

impl Item<'_> {
    fn ends_before(&mut self, Lexeme(token, span): Lexeme, frame: Frame) -> Option<Skipped> {
        let offset = span.start as usize;
        let indent = indent_at(self.text, offset);
        let Some(own_indent) = self.indent else {
            self.indent = Some(indent.unwrap_or(0));
            return None;
        };
        let indent = indent.filter(|_| !frame.context.is_text())?;
        let here = self.ending_at(offset, frame);
        let line = classify(&self.text[offset..]);
        if frame.context == Context::File {
            return (!self.continues(token, line, indent > own_indent)).then_some(here);
        }
        if token == Token::CloseBrace && indent < own_indent && self.blocks > 0 {
            return Some(self.by_layout.take().unwrap_or(here));
        }
        if line == Line::Other || indent > own_indent {
            return None;
        }
        self.by_layout.get_or_insert(here);
        let may_belong =
            frame.context == Context::Block || (frame.context == Context::Object && line == Line::Attribute);
        if may_belong { None } else { self.by_layout.take() }
    }

    /// Whether a line outside all brackets is still part of the item.
    fn continues(&self, first: Token, line: Line, is_deeper: bool) -> bool {
        match (self.seen, first) {
            (_, Token::CloseBrace) => self.blocks == 0,
            (Seen::Header, _) if is_deeper => true,
            _ if line != Line::Other => false,
            (Seen::LooseText, _) => true,
            _ => is_deeper || first.is_infix() || first.is_closer() || first == Token::OpenBrace,
        }
    }

    fn pass(&mut self, Lexeme(token, span): Lexeme, frame: Frame, lexer: &mut Lexer) {
        match token {
            Token::UnclosedString | Token::BadHeredoc => self.seen = Seen::LooseText,
            Token::Newline if self.seen == Seen::Header && self.is_deeper_after(span) => {
                lexer.enter(Context::Block, span);
                self.seen = Seen::Code;
            }
            Token::Name | Token::PlainString | Token::Newline => {}
            _ if self.seen == Seen::Header => self.seen = Seen::Code,
            _ => {}
        }
        if token == Token::CloseBrace && frame.context == Context::File {
            self.blocks = self.blocks.saturating_sub(1);
        } else if token.is_closer() && frame.context.closer() != Some(token) {
            // It closes a bracket further out, or else it is a stray.
            let inner = lexer.frames().rev().position(|outer| outer.context.closer() == Some(token));
            inner.into_iter().flat_map(|inner| 0..=inner).for_each(|_| lexer.leave());
        }
    }

    fn is_deeper_after(&self, newline: Span) -> bool {
        let next = self.text.len() - self.text[newline.end as usize..].trim_ascii_start().len();
        indent_at(self.text, next) > self.indent
    }

    fn ending_at(&self, offset: usize, frame: Frame) -> Skipped {
        let unclosed = Some(frame).filter(|frame| !frame.context.is_body());
        Skipped { next: ItemStart { offset, depth: self.blocks }, unclosed }
    }
}

/// The indentation of the line, if `offset` is the first thing on it.
fn indent_at(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then_some(offset - before.len())
}

fn classify(line: &str) -> Line {
    let mut tokens = Token::lexer(line.as_bytes()).map_while(Result::ok).peekable();
    if !matches!(tokens.next(), Some(Token::Name | Token::Word)) {
        return Line::Other;
    }
    if tokens.peek() == Some(&Token::Assign) {
        return Line::Attribute;
    }
    match tokens.find(|token| !matches!(token, Token::Name | Token::Word | Token::PlainString)) {
        Some(Token::OpenBrace) => Line::Block,
        _ => Line::Other,
    }
}
