//! A stack of open brackets and templates around the logos lexers. It decides which of them reads
//! next, where newlines count, and which words are keywords. It never fails: a mistake is a token.

use logos::Logos;

use super::input::bom_length;
use super::token::{Fragment, Lexeme, Token, is_identifier};
use crate::diagnostic::Span;

/// What the lexer is inside of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Context {
    File,
    Block,
    Object,
    LoneExpression,
    Parentheses,
    Tuple,
    Index,
    Splat,
    TupleFor,
    ObjectFor,
    Interpolation,
    Directive,
    Quoted,
    Heredoc,
    TemplateFile,
}

impl Context {
    pub fn is_body(self) -> bool {
        matches!(self, Context::File | Context::Block)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Context::Quoted | Context::Heredoc | Context::TemplateFile)
    }

    /// Whether it is an expression or directive embedded in text.
    pub fn is_sequence(self) -> bool {
        matches!(self, Context::Interpolation | Context::Directive)
    }

    pub fn is_outermost(self) -> bool {
        matches!(self, Context::File | Context::LoneExpression | Context::TemplateFile)
    }

    fn has_lines(self) -> bool {
        self.is_body() || self == Context::Object
    }

    /// The bracket that ends it.
    pub fn closer(self) -> Option<Token> {
        use Context::*;
        match self {
            Block | Object | ObjectFor | Interpolation | Directive => Some(Token::CloseBrace),
            Tuple | Index | Splat | TupleFor => Some(Token::CloseBracket),
            Parentheses => Some(Token::CloseParen),
            File | LoneExpression | Quoted | Heredoc | TemplateFile => None,
        }
    }
}

/// A context and the token that opened it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub context: Context,
    pub opener: Span,
}

/// A place where an attribute or block may start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ItemStart {
    pub offset: usize,
    /// How many blocks are open there.
    pub depth: usize,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    code: logos::Lexer<'a, Token>,
    top: Frame,
    outer: Vec<Frame>,
    nesting_limit: usize,
    keeps_comments: bool,
    previous: Token,
    after_operand: bool,
    last_newline: u32,
    /// The frame that was closed last, and the offset at which it ended.
    closed: (Frame, u32),
    /// The starts of the last two items. The parser can fail on the newline that ends the earlier one.
    item_starts: [ItemStart; 2],
}

impl<'a> Lexer<'a> {
    /// Reads all of `text` but a byte order mark.
    pub fn new(text: &'a str, context: Context, nesting_limit: usize) -> Self {
        Self::starting_at(text, bom_length(text), context, nesting_limit)
    }

    pub fn starting_at(text: &'a str, offset: usize, context: Context, nesting_limit: usize) -> Self {
        let mut code = Token::lexer(text.as_bytes());
        code.bump(offset);
        let top = Frame { context, opener: Span::default() };
        Self {
            text,
            code,
            top,
            outer: Vec::new(),
            nesting_limit,
            keeps_comments: false,
            previous: Token::Newline,
            after_operand: false,
            last_newline: 0,
            closed: (top, 0),
            item_starts: [ItemStart { offset, depth: 0 }; 2],
        }
    }

    pub fn with_comments(self) -> Self {
        Self { keeps_comments: true, ..self }
    }

    /// Starts inside the frames, if any, that [`Lexer::into_frames`] gave for the text before.
    pub fn inside(mut self, mut frames: Vec<Frame>) -> Self {
        self.top = frames.pop().unwrap_or(self.top);
        Self { outer: frames, ..self }
    }

    pub fn into_frames(mut self) -> Vec<Frame> {
        self.outer.push(self.top);
        self.outer
    }

    /// Goes on from `start`, inside the outermost `start.depth` of the blocks that are open now.
    pub fn resume(&mut self, start: ItemStart) {
        let mut fresh = Self::starting_at(self.text, start.offset, Context::File, self.nesting_limit);
        self.blocks().take(start.depth).for_each(|block| fresh.enter(block.context, block.opener));
        fresh.item_starts = [start; 2];
        *self = fresh;
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn top(&self) -> Frame {
        self.top
    }

    /// How many brackets and templates are open.
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// The open frames, from the outermost.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = Frame> {
        self.outer.iter().copied().chain([self.top])
    }

    /// The open blocks from the outermost, and then the one that was closed last.
    pub fn blocks(&self) -> impl Iterator<Item = Frame> {
        self.frames().chain([self.closed.0]).filter(|frame| frame.context == Context::Block)
    }

    /// The frame in which the latest token, at `span`, stands.
    pub fn frame_of(&self, span: Span) -> Frame {
        match self.outer.last() {
            _ if self.closed.1 == span.end && span.start < span.end => self.closed.0,
            Some(&outer) if self.top.opener == span => outer,
            _ => self.top,
        }
    }

    /// Where the item that holds the latest token, at `span`, starts.
    pub fn item_of(&self, span: Span) -> ItemStart {
        let [earlier, latest] = self.item_starts;
        if latest.offset <= span.start as usize { latest } else { earlier }
    }

    /// Whether the latest token ended an operand.
    pub fn is_after_operand(&self) -> bool {
        self.after_operand
    }

    pub fn enter(&mut self, context: Context, opener: Span) {
        self.outer.push(std::mem::replace(&mut self.top, Frame { context, opener }));
    }

    pub fn leave(&mut self) {
        if let Some(outer) = self.outer.pop() {
            self.closed = (std::mem::replace(&mut self.top, outer), self.offset() as u32);
        }
    }

    pub fn offset(&self) -> usize {
        self.code.span().end
    }

    fn open(&mut self, token: Token, context: Context, span: Span) -> Token {
        self.enter(context, span);
        if self.depth() > self.nesting_limit { Token::TooDeep } else { token }
    }

    fn close(&mut self, token: Token) -> Token {
        let Frame { context, opener } = self.top;
        if context.closer() == Some(token) {
            self.leave();
            if context == Context::Splat && self.top.context.has_lines() && self.last_newline > opener.start {
                return Token::BrokenSplat;
            }
        }
        token
    }

    /// The next token and its start. Unlike a `Lexeme`, these two come back in registers.
    #[inline(always)]
    fn next_in_code(&mut self) -> Option<(Token, u32)> {
        loop {
            let Some(token) = self.code.next() else { return self.last_line_end() };
            let span = Span::new(self.code.span().start, self.offset());
            let token = match token.unwrap_or(Token::BadCharacter) {
                Token::Name => self.name_or_keyword(span),
                Token::Word => self.wide_word(span),
                Token::Comment if !self.keeps_comments => continue,
                Token::Newline if !self.ends_line(span) => continue,
                Token::OpenParen => self.open(Token::OpenParen, Context::Parentheses, span),
                Token::OpenBracket => {
                    let context = if self.after_operand { Context::Index } else { Context::Tuple };
                    self.open(Token::OpenBracket, context, span)
                }
                Token::OpenBrace => {
                    let is_block = self.after_operand && self.top.context.is_body();
                    self.open(Token::OpenBrace, if is_block { Context::Block } else { Context::Object }, span)
                }
                Token::Quote => self.open(Token::Quote, Context::Quoted, span),
                Token::Heredoc if !is_identifier(heredoc_marker(&self.text[span.range()])) => {
                    Token::BadHeredoc
                }
                Token::Heredoc => self.open(Token::Heredoc, Context::Heredoc, span),
                Token::StripBrace if self.top.context.is_sequence() => self.close(Token::CloseBrace),
                token @ (Token::CloseBrace | Token::CloseBracket | Token::CloseParen) => self.close(token),
                Token::Star if self.previous == Token::OpenBracket => {
                    self.top.context = Context::Splat;
                    Token::Star
                }
                token => token,
            };
            return Some((token, span.start));
        }
    }

    #[inline(always)]
    fn name_or_keyword(&mut self, span: Span) -> Token {
        let context = self.top.context;
        let in_directive = self.previous == Token::Directive;
        let opens_collection = matches!(self.previous, Token::OpenBracket | Token::OpenBrace);
        if !(self.after_operand || in_directive || opens_collection) || context.is_body() {
            return Token::Name;
        }
        match &self.text.as_bytes()[span.range()] {
            b"for" if opens_collection && context != Context::Index => {
                self.top.context =
                    if context == Context::Tuple { Context::TupleFor } else { Context::ObjectFor };
                Token::For
            }
            b"in" if self.after_operand => Token::In,
            b"if" if !opens_collection => Token::If,
            b"for" if in_directive => Token::For,
            b"else" if in_directive => Token::Else,
            b"endif" if in_directive => Token::EndIf,
            b"endfor" if in_directive => Token::EndFor,
            _ => Token::Name,
        }
    }

    #[cold]
    fn wide_word(&self, span: Span) -> Token {
        let word = &self.text[span.range()];
        let (token, name) = word.strip_prefix('.').map_or((Token::Name, word), |name| (Token::DotName, name));
        if is_identifier(name) { token } else { Token::BadWord }
    }

    /// Whether the newline at `span` ends an item.
    #[inline]
    fn ends_line(&mut self, span: Span) -> bool {
        self.last_newline = span.end;
        if self.top.context == Context::Object {
            return !matches!(self.previous, Token::Newline | Token::OpenBrace | Token::Comma);
        }
        let ends_item = self.top.context.is_body() && self.previous != Token::Newline;
        if ends_item {
            self.item_starts =
                [self.item_starts[1], ItemStart { offset: span.end as usize, depth: self.depth() }];
        }
        ends_item
    }

    /// The newline that a file's last line may lack.
    fn last_line_end(&self) -> Option<(Token, u32)> {
        let is_missing = self.top.context.is_body() && self.previous != Token::Newline;
        is_missing.then_some((Token::Newline, self.offset() as u32))
    }

    fn next_in_text(&mut self) -> Option<(Token, u32)> {
        let start = self.offset();
        let (token, length) = match self.top.context {
            Context::Quoted => quoted_token(&self.text[start..]),
            context => match self.closing_marker(start) {
                Some(length) => (Token::HeredocEnd, length),
                None => unquoted_token(&self.text[start..], context)?,
            },
        };
        self.code.bump(length);
        let span = Span::new(start, start + length);
        let token = match token {
            Token::Interpolation => self.open(token, Context::Interpolation, span),
            Token::Directive => self.open(token, Context::Directive, span),
            Token::UnclosedString => {
                self.leave();
                return Some((token, self.closed.0.opener.start));
            }
            Token::QuoteEnd | Token::HeredocEnd => {
                self.leave();
                token
            }
            _ => token,
        };
        Some((token, span.start))
    }

    /// The length of the line at `start`, if it ends the open heredoc.
    fn closing_marker(&self, start: usize) -> Option<usize> {
        if self.top.context != Context::Heredoc || !self.text[..start].ends_with('\n') {
            return None;
        }
        let line = self.text[start..].lines().next()?;
        (line.trim() == heredoc_marker(&self.text[self.top.opener.range()])).then_some(line.len())
    }
}

impl Iterator for Lexer<'_> {
    type Item = Lexeme;

    #[inline(always)]
    fn next(&mut self) -> Option<Lexeme> {
        let (token, start) =
            if self.top.context.is_text() { self.next_in_text() } else { self.next_in_code() }?;
        if token != Token::Comment {
            self.after_operand =
                token.ends_operand() || (token == Token::Star && self.previous == Token::Dot);
            self.previous = token;
        }
        Some(Lexeme(token, Span { start, end: self.offset() as u32 }))
    }
}

/// The `EOT` of `<<-EOT`.
pub(super) fn heredoc_marker(opener: &str) -> &str {
    opener.trim_start_matches(['<', '-']).trim_ascii_end()
}

/// The token that `rest` of a quoted string starts with, and its length.
fn quoted_token(rest: &str) -> (Token, usize) {
    let mut fragments = Fragment::lexer(rest.as_bytes());
    loop {
        let token = match fragments.next() {
            Some(Ok(Fragment::Plain | Fragment::Doubled)) => continue,
            Some(Ok(Fragment::Backslash)) => {
                fragments.bump(usize::from(!matches!(fragments.remainder(), [] | [b'\r' | b'\n', ..])));
                continue;
            }
            Some(Ok(Fragment::Interpolation)) => Token::Interpolation,
            Some(Ok(Fragment::Directive)) => Token::Directive,
            Some(Ok(Fragment::Quote)) => Token::QuoteEnd,
            _ => Token::UnclosedString,
        };
        return match fragments.span() {
            span if span.start > 0 => (Token::Text, span.start),
            _ if token == Token::UnclosedString => (token, 0),
            span => (token, span.end),
        };
    }
}

/// The next token of a heredoc or a template file, and its length. Text comes a line at a time.
fn unquoted_token(rest: &str, context: Context) -> Option<(Token, usize)> {
    for (fragment, span) in Fragment::lexer(rest.as_bytes()).spanned() {
        let token = match fragment {
            Ok(Fragment::Newline) => return Some((Token::Text, line_length(&rest[..span.end]))),
            Ok(Fragment::Interpolation) => Token::Interpolation,
            Ok(Fragment::Directive) => Token::Directive,
            Ok(Fragment::CarriageReturn) if context == Context::Heredoc => Token::BadCharacter,
            // In OpenTofu, all that follows a lone carriage return in a template file is text.
            Ok(Fragment::CarriageReturn) if span.start == 0 => break,
            Ok(Fragment::CarriageReturn) => Token::Text,
            _ => continue,
        };
        return Some(if span.start > 0 { (Token::Text, span.start) } else { (token, span.end) });
    }
    (!rest.is_empty()).then_some((Token::Text, rest.len()))
}

/// The length of a line's text token. If the line ends in `$ ` or `% `, OpenTofu makes the newline a token of
/// its own, so a strip marker after it leaves the blank.
fn line_length(line: &str) -> usize {
    match line.as_bytes() {
        [.., b'$' | b'%', b' ' | b'\t' | b'\r', b'\n'] => line.len() - 1,
        [.., b'$' | b'%', b' ' | b'\t', b'\r', b'\n'] => line.len() - 2,
        _ => line.len(),
    }
}
