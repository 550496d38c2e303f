//! Finds the end of an attribute or block that does not parse.
//!
//! If its brackets balance, they tell where it ends. Otherwise it ends before the first line that looks
//! like an item and is indented no further.

use logos::Logos;

use super::lexer::{Context, Frame, ItemStart, Lexer};
use super::token::{Lexeme, Token};

pub(super) struct Skipped {
    /// Where parsing can go on.
    pub next: ItemStart,
    /// How many of the blocks that end before `next` do so at a `}` in the middle of a line.
    pub doubtful_closers: usize,
    /// The innermost bracket that the item leaves open.
    pub unclosed: Option<Frame>,
}

/// The indentation of a block's first line and of its first item.
#[derive(Clone, Copy)]
pub(super) struct Indents {
    pub header: usize,
    body: usize,
}

impl Indents {
    pub fn of(block: Frame, text: &str) -> Self {
        let width = |line: Option<&str>| line.map_or(0, |line| line.len() - line.trim_ascii_start().len());
        let (before, after) = text.split_at(block.opener.start as usize);
        let first_item = after.lines().skip(1).find(|line| !line.trim_ascii().is_empty());
        Self { header: width(before.rsplit('\n').next()), body: width(first_item) }
    }
}

/// Passes over the item at `start`, and always over at least one token. `block` is the one around it.
pub(super) fn skip_item(text: &str, start: ItemStart, block: Option<Frame>, nesting_limit: usize) -> Skipped {
    let mut lexer = Lexer::starting_at(text, start.offset, Context::File, nesting_limit);
    let mut item = Item {
        text,
        blocks: start.depth,
        around: block.map(|block| Indents::of(block, text)),
        doubtful_closers: 0,
        indent: None,
        lacks_opener: false,
        has_loose_text: false,
        by_layout: None,
    };
    loop {
        let frame = lexer.top();
        let Some(lexeme) = lexer.next().filter(|Lexeme(token, _)| *token != Token::TooDeep) else {
            let end = item.ending_at(text.len(), frame);
            return item.by_layout.unwrap_or(end);
        };
        if let Some(skipped) = item.ends_before(&lexeme, frame) {
            return skipped;
        }
        item.pass(lexeme, frame, &mut lexer);
    }
}

struct Item<'a> {
    text: &'a str,
    /// How many blocks are open around it.
    blocks: usize,
    around: Option<Indents>,
    doubtful_closers: usize,
    /// The indentation of its first line, or that of the block's first item if that is deeper.
    indent: Option<usize>,
    /// Whether it has a stray closing bracket, or indented lines outside all brackets.
    lacks_opener: bool,
    /// Whether it has a broken string or heredoc, whose text may go on for lines.
    has_loose_text: bool,
    /// Where it ends if its brackets turn out not to balance.
    by_layout: Option<Skipped>,
}

#[derive(PartialEq)]
pub(super) enum Line {
    Attribute,
    Block,
    Other,
}

impl Item<'_> {
    fn ends_before(&mut self, &Lexeme(token, span): &Lexeme, frame: Frame) -> Option<Skipped> {
        let offset = span.start as usize;
        let indent = indent_at(self.text, offset);
        let Some(own_indent) = self.indent else {
            self.indent = Some(indent.unwrap_or(0).max(self.around.map_or(0, |around| around.body)));
            return None;
        };
        let indent = indent.filter(|_| !frame.context.is_text())?;
        let here = self.ending_at(offset, frame);
        let line = classify(&self.text[offset..]);
        let is_outside = indent < own_indent && self.around.is_some_and(|around| indent <= around.header);
        if frame.context == Context::File {
            return (!self.continues(token, line, indent > own_indent, is_outside)).then_some(here);
        }
        if token == Token::CloseBrace && is_outside {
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
    fn continues(&mut self, first: Token, line: Line, is_indented: bool, is_outside: bool) -> bool {
        self.lacks_opener |= is_indented;
        if first == Token::CloseBrace {
            return self.blocks == 0 || (self.lacks_opener && !is_outside);
        }
        let carries_on = first.is_infix() || first.is_closer() || first == Token::OpenBrace;
        is_indented || carries_on || (self.has_loose_text && line == Line::Other)
    }

    fn pass(&mut self, Lexeme(token, span): Lexeme, frame: Frame, lexer: &mut Lexer) {
        self.has_loose_text |= matches!(token, Token::UnclosedString | Token::BadHeredoc);
        if token == Token::CloseBrace && frame.context == Context::File {
            let follows_assign = self.text[..span.start as usize].trim_ascii_end().ends_with('=');
            if !self.lacks_opener && !follows_assign && self.blocks > 0 {
                self.blocks -= 1;
                self.doubtful_closers += usize::from(indent_at(self.text, span.start as usize).is_none());
            }
        } else if token.is_closer() && frame.context.closer() != Some(token) {
            self.lacks_opener = true;
            // It closes a bracket further out, or else it is a stray.
            let inner = lexer.frames().rev().position(|outer| outer.context.closer() == Some(token));
            inner.into_iter().flat_map(|inner| 0..=inner).for_each(|_| lexer.leave());
        }
    }

    fn ending_at(&self, offset: usize, frame: Frame) -> Skipped {
        let unclosed = Some(frame).filter(|frame| !frame.context.is_body());
        Skipped {
            next: ItemStart { offset, depth: self.blocks },
            doubtful_closers: self.doubtful_closers,
            unclosed,
        }
    }
}

/// The indentation of the line, if `offset` is the first thing on it.
pub(super) fn indent_at(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then_some(offset - before.len())
}

pub(super) fn classify(line: &str) -> Line {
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
