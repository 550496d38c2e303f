//! Makes a tree of an expression that does not parse.
//!
//! It balances the brackets, and then edits the tokens wherever the parser stops, until the parser
//! accepts them. So the grammar stays the only description of the language.

use super::ast::{Expr, ExprKind};
use super::build::Builder;
use super::input::Input;
use super::lexer::{Context, Lexer};
use super::parse::{Expected, Stop, drive};
use super::token::{Lexeme, Token};
use crate::diagnostic::{Code, Span};

/// Each edit costs another parse, so both the edits and the tokens read for them are bounded.
const MAX_EDITS: usize = 32;
const MAX_TOKENS_READ: usize = 1 << 20;

pub(super) struct Repaired {
    pub expr: Expr,
    /// True if only operands or names were missing, so that the rest of the tree is certain.
    pub is_certain: bool,
}

/// Reads one expression or template from `lexer`. `start` is the token that tells the parser which, at
/// the offset where the text begins.
pub(super) fn repair(input: Input, mut lexer: Lexer, start: Lexeme) -> Repaired {
    let begin = start.span().start;
    let mut repair = Repair { input, tokens: vec![start], end: begin, has_holes: false, has_guesses: false };
    let tree = repair.read_balanced(&mut lexer).and_then(|()| repair.parse());
    match tree {
        Some(expr) if repair.has_holes && !repair.has_guesses => Repaired { expr, is_certain: true },
        tree => {
            let end = repair.end.max(lexer.text().trim_ascii_end().len() as u32);
            let span = Span { start: repair.tokens.get(1).map_or(begin, |first| first.span().start), end };
            Repaired { expr: ExprKind::Error(tree.map(Box::new)).at(span), is_certain: false }
        }
    }
}

struct Repair<'a> {
    input: Input<'a>,
    tokens: Vec<Lexeme>,
    /// The end of the last token and of the blanks after it, where a cursor may stand.
    end: u32,
    has_holes: bool,
    has_guesses: bool,
}

impl Repair<'_> {
    /// Reads the tokens, adding the closers that are missing and dropping those that close nothing.
    fn read_balanced(&mut self, lexer: &mut Lexer) -> Option<()> {
        loop {
            let context = lexer.top().context;
            let Some(Lexeme(token, span)) = lexer.next() else { break };
            match token {
                Token::TooDeep => return None,
                _ if self.tokens.len() > MAX_TOKENS_READ => return None,
                Token::Newline if context == Context::File => {
                    self.has_guesses |= lexer.next().is_some();
                    self.find_end(lexer.text());
                    return Some(());
                }
                Token::UnclosedString => self.close(context, span.end),
                Token::BrokenSplat => self.close(context, span.start),
                _ if token.is_closer() && context.closer() != Some(token) => {
                    self.has_guesses = true;
                    let inner = lexer.frames().rev().position(|it| it.context.closer() == Some(token));
                    if let Some(inner) = inner {
                        self.close_frames(lexer, inner, span.start);
                        lexer.leave();
                        self.tokens.push(Lexeme(token, span));
                    }
                }
                _ => self.tokens.push(Lexeme(token, span)),
            }
        }
        self.tokens.pop_if(|last| last.0 == Token::Newline);
        self.find_end(lexer.text());
        self.close_frames(lexer, lexer.depth(), self.end);
        Some(())
    }

    fn find_end(&mut self, text: &str) {
        let rest = &text[self.tokens.last().map_or(0, |last| last.span().end as usize)..];
        self.end = (text.len() - rest.trim_start_matches([' ', '\t']).len()) as u32;
    }

    fn close_frames(&mut self, lexer: &mut Lexer, count: usize, at: u32) {
        for _ in 0..count {
            self.close(lexer.top().context, at);
            lexer.leave();
        }
    }

    fn close(&mut self, context: Context, at: u32) {
        self.has_guesses = true;
        // In `f(a, ` the next argument is about to be written.
        if matches!(context, Context::Parentheses | Context::Tuple)
            && let Some(&Lexeme(Token::Comma | Token::OpenParen | Token::OpenBracket, last)) =
                self.tokens.last()
        {
            self.tokens.push(Lexeme(Token::Hole, Span { start: last.end, end: at }));
        }
        let end_of_text = if context == Context::Heredoc { Token::HeredocEnd } else { Token::QuoteEnd };
        self.tokens.push(Lexeme(context.closer().unwrap_or(end_of_text), Span { start: at, end: at }));
    }

    fn parse(&mut self) -> Option<Expr> {
        for _ in 0..MAX_EDITS.min(MAX_TOKENS_READ / self.tokens.len()) {
            let mut tree = Builder { closes_directives: true, ..Builder::new(self.input) };
            let mut rest = self.tokens.iter().cloned();
            match drive(&mut tree, &mut rest as &mut dyn Iterator<Item = Lexeme>) {
                Ok(expr) => return expr,
                Err(Stop::Unexpected(found, expected)) => {
                    let at = self.tokens.len() - rest.len() - usize::from(found.is_some());
                    self.edit(at, &expected)?;
                }
                Err(Stop::Refused(error)) if error.code() == Code::Limit => return None,
                Err(Stop::Refused(error)) => {
                    let bad = error.location()?.span;
                    self.has_guesses = true;
                    self.tokens.retain(|Lexeme(token, span)| {
                        *token == Token::StartTemplate || span.end <= bad.start || bad.end <= span.start
                    });
                }
            }
        }
        None
    }

    /// Changes the tokens so that the parser gets past the one at `at`.
    fn edit(&mut self, at: usize, expected: &Expected) -> Option<()> {
        let found = self.tokens.get(at).map(|found| found.0);
        let start = self.tokens[at - 1].span().end;
        let end = self.tokens.get(at).map_or(self.end, |found| found.span().start).max(start);
        let (gap, point) = (Span { start, end }, Span { start, end: start });
        if expected.is_expression() {
            // In `f(a,, b)` and `f(a, .b)` the token is more likely extra than an operand missing.
            let follows_separator =
                matches!(self.tokens[at - 1].0, Token::Comma | Token::OpenParen | Token::OpenBracket);
            self.has_guesses |= follows_separator && found.is_some_and(|found| found.nesting() >= 0);
            self.has_holes = true;
            self.tokens.insert(at, Lexeme(Token::Hole, gap));
        } else if expected.is_after_dot() {
            self.has_holes = true;
            self.tokens.splice(at..at, [Lexeme(Token::Name, point), Lexeme(Token::Hole, point)]);
        } else if let Some(missing) = missing_tokens(found, expected) {
            self.has_guesses = true;
            self.tokens.splice(at..at, missing.iter().map(|&token| Lexeme(token, point)));
        } else {
            self.has_guesses = true;
            let count = junk_length(&self.tokens[at..]);
            return self.tokens.drain(at..at + count).next().map(drop);
        }
        Some(())
    }
}

/// The separator or keyword that was probably left out before `found`.
fn missing_tokens(found: Option<Token>, expected: &Expected) -> Option<&'static [Token]> {
    let starts_operand = found.is_some_and(Token::starts_operand);
    if !starts_operand && !found.is_none_or(Token::ends_element) {
        return None;
    }
    let candidates: [(bool, &[Token]); 8] = [
        (expected.has("endif"), &[Token::If]),
        (expected.has("in"), &[Token::In]),
        (expected.has("="), &[Token::Assign]),
        (expected.has("=>"), &[Token::Arrow]),
        (expected.has(":") && !expected.has("]"), &[Token::Colon]),
        (expected.has(",") && starts_operand, &[Token::Comma]),
        (expected.has("NAME"), &[Token::Name]),
        (expected.is_call(), &[Token::OpenParen, Token::CloseParen]),
    ];
    candidates.into_iter().find_map(|(fits, tokens)| fits.then_some(tokens))
}

/// How many tokens come before the end of the element that `tokens` starts in. A leading separator counts.
fn junk_length(tokens: &[Lexeme]) -> usize {
    if let [Lexeme(Token::Comma | Token::Newline, _), ..] = tokens {
        return 1;
    }
    let mut depth = 0;
    let end = tokens.iter().position(|&Lexeme(token, _)| {
        let is_end = depth == 0 && token.ends_element();
        depth += token.nesting();
        is_end
    });
    end.unwrap_or(tokens.len())
}
