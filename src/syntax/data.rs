//! Reads a file of data, such as a large `.tfvars`, as a stream of events and without a tree.
//!
//! It knows only attributes, tuples, objects and literals. It hands any other element to the parser,
//! and gives up on all else, mistakes included, which are then left to [`parse_body`](super::parse_body).

use std::borrow::Cow;
use std::iter::Peekable;

use super::ast::{Expr, ExprKind};
use super::input::{Anchor, Input};
use super::lexer::{Context, Lexer};
use super::parse;
use super::token::{Lexeme, Token};
use crate::diagnostic::{Limits, Source, Span};

pub(crate) enum DataEvent<'a> {
    /// Follows the events of the attribute's value.
    Attribute(&'a str),
    Number(&'a str),
    String(&'a str),
    /// Any other element.
    Expr(Expr),
    /// The start of a tuple or an object.
    Open,
    /// Precedes the events of the item's value.
    Key(Cow<'a, str>),
    CloseTuple,
    CloseObject,
}

/// Gives `emit` the events of the file. `None` if the reader or `emit` gave up.
pub(crate) fn read_data<'a>(
    source: &'a Source,
    limits: &'a Limits,
    emit: impl FnMut(DataEvent<'a>) -> Option<()>,
) -> Option<()> {
    let input = Input::whole(source, limits).ok()?;
    let tokens = Lexer::new(input.text, Context::File, limits.nesting).peekable();
    let mut reader = Reader { input, tokens, emit };
    limits.with_stack(|| reader.attributes())
}

struct Reader<'a, F> {
    input: Input<'a>,
    tokens: Peekable<Lexer<'a>>,
    emit: F,
}

impl<'a, F: FnMut(DataEvent<'a>) -> Option<()>> Reader<'a, F> {
    fn attributes(&mut self) -> Option<()> {
        while self.peek().is_some() {
            let name = self.take(Token::Name)?;
            self.take(Token::Assign)?;
            self.value()?;
            self.take(Token::Newline)?;
            (self.emit)(DataEvent::Attribute(&self.input.text[name.range()]))?;
        }
        Some(())
    }

    fn value(&mut self) -> Option<()> {
        let first @ Lexeme(token, span) = self.tokens.next()?;
        let (text, next) = (&self.input.text[span.range()], self.peek()?);
        let event = match token {
            Token::OpenBracket if next != Token::For => self.tuple()?,
            Token::OpenBrace if next != Token::For => self.object()?,
            Token::Number if next.ends_element() => DataEvent::Number(text),
            Token::PlainString if next.ends_element() => DataEvent::String(&text[1..text.len() - 1]),
            Token::Name if next.ends_element() => DataEvent::Expr(ExprKind::word(text).at(span)),
            _ => DataEvent::Expr(self.expression(first, Token::ends_element)?),
        };
        (self.emit)(event)
    }

    fn tuple(&mut self) -> Option<DataEvent<'a>> {
        (self.emit)(DataEvent::Open)?;
        while self.take(Token::CloseBracket).is_none() {
            self.value()?;
            if self.peek()? != Token::CloseBracket {
                self.take(Token::Comma)?;
            }
        }
        Some(DataEvent::CloseTuple)
    }

    fn object(&mut self) -> Option<DataEvent<'a>> {
        (self.emit)(DataEvent::Open)?;
        while self.take(Token::CloseBrace).is_none() {
            let key = self.key()?;
            (self.emit)(DataEvent::Key(key))?;
            self.take(Token::Assign).or_else(|| self.take(Token::Colon))?;
            self.value()?;
            if self.peek()? != Token::CloseBrace {
                self.take(Token::Newline).or_else(|| self.take(Token::Comma))?;
            }
        }
        Some(DataEvent::CloseObject)
    }

    fn key(&mut self) -> Option<Cow<'a, str>> {
        let first @ Lexeme(token, span) = self.tokens.next()?;
        let text = &self.input.text[span.range()];
        match token {
            Token::Name => Some(text.into()),
            Token::PlainString => Some(text[1..text.len() - 1].into()),
            _ => match self.expression(first, |next| matches!(next, Token::Assign | Token::Colon))?.kind {
                ExprKind::String(text) => Some(text.to_string().into()),
                _ => None,
            },
        }
    }

    /// Parses the tokens from `first` up to one, outside their brackets, that `is_end`.
    fn expression(&mut self, Lexeme(mut token, mut span): Lexeme, is_end: fn(Token) -> bool) -> Option<Expr> {
        let mut depth = token.nesting();
        loop {
            if token.is_mistake() || token == Token::Newline && depth == 0 {
                return None;
            }
            if depth <= 0 && is_end(self.peek()?) {
                break;
            }
            let next = self.tokens.next()?;
            (token, span, depth) = (next.0, span.to(next.1), depth + next.0.nesting());
        }
        let anchors = [Anchor { text: 0, source: span.start }];
        parse::expression(Input { text: &self.input.text[span.range()], anchors: &anchors, ..self.input })
            .ok()
    }

    fn peek(&mut self) -> Option<Token> {
        self.tokens.peek().map(|next| next.0)
    }

    fn take(&mut self, wanted: Token) -> Option<Span> {
        self.tokens.next_if(|next| next.0 == wanted).map(|taken| taken.span())
    }
}
