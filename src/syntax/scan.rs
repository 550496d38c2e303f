//! What editors and prompts need to know of text that may not parse.

use super::input::bom_length;
use super::lexer::{Context, Frame, Lexer};
use super::token::{Lexeme, Token};
use crate::diagnostic::Span;

/// The coarse kind of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// The name of a variable, attribute, function or block.
    Name,
    /// `true`, `false`, `null`, or a word of a loop or directive.
    Keyword,
    /// A number.
    Number,
    /// Text of a string or heredoc, or its quotes or markers. The string may be unfinished.
    String,
    /// A comment with its markers, and without the end of its line. It may be unfinished.
    Comment,
    /// A bracket, or the `${`, `%{` or `}` of a template.
    Bracket,
    /// An operator or separator.
    Punctuation,
    /// Something that is valid nowhere.
    Invalid,
}

/// The tokens of a file or an expression, in order and without white space. It takes any text.
///
/// ```
/// use hclx::syntax::{TokenKind, tokens};
///
/// let kinds: Vec<_> = tokens("n + 1 # next").map(|(kind, _)| kind).collect();
/// assert_eq!(kinds, [TokenKind::Name, TokenKind::Punctuation, TokenKind::Number, TokenKind::Comment]);
/// ```
pub fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Span)> {
    Lexer::new(text, Context::File, usize::MAX).with_comments().flat_map(move |Lexeme(token, span)| {
        let dot = Span { end: span.start + 1, ..span };
        let parts = match token {
            Token::DotName => [
                Some((TokenKind::Punctuation, dot)),
                Some((TokenKind::Name, Span { start: dot.end, ..span })),
            ],
            Token::Name if matches!(&text[span.range()], "true" | "false" | "null") => {
                [Some((TokenKind::Keyword, span)), None]
            }
            _ => [kind_of(token).map(|kind| (kind, span)), None],
        };
        parts.into_iter().flatten()
    })
}

fn kind_of(token: Token) -> Option<TokenKind> {
    use Token::*;
    Some(match token {
        Newline | UnclosedString => return None,
        Name => TokenKind::Name,
        For | In | If | Else | EndIf | EndFor => TokenKind::Keyword,
        Number => TokenKind::Number,
        PlainString | Quote | QuoteEnd | Heredoc | HeredocEnd | Text => TokenKind::String,
        Comment | UnclosedComment => TokenKind::Comment,
        OpenBrace | OpenBracket | OpenParen | Interpolation | Directive => TokenKind::Bracket,
        _ if token.is_closer() => TokenKind::Bracket,
        _ if token.is_mistake() => TokenKind::Invalid,
        _ => TokenKind::Punctuation,
    })
}

/// Whether a prompt should read another line: `text` ends inside a bracket, a template sequence, a
/// heredoc or a comment, or after an operator. Text with a mistake that no later line mends is complete.
pub fn is_incomplete(text: &str) -> bool {
    Draft::default().push_line(text)
}

/// An expression that arrives a line at a time. Each line is read once, however many follow it.
///
/// ```
/// let mut draft = hclx::syntax::Draft::default();
/// assert!(draft.push_line("[1,") && !draft.push_line("2]"));
/// assert_eq!(draft.text(), "[1,\n2]");
/// ```
#[derive(Debug, Default)]
pub struct Draft {
    /// The lines so far, each with its newline.
    text: String,
    /// Where reading goes on: at the end, or at the start of an open comment.
    offset: usize,
    open: Vec<Frame>,
    needs_operand: bool,
}

impl Draft {
    /// Adds a line, given without its newline, and tells whether the whole [`is_incomplete`].
    ///
    /// As in OpenTofu's console, a backslash at the end of a line of code asks for another, and is dropped.
    pub fn push_line(&mut self, line: &str) -> bool {
        let is_in_comment = self.offset < self.text.len();
        self.text.extend([line, "\n"]);
        if is_in_comment && !line.contains("*/") {
            return true;
        }
        match self.read_on() {
            None => self.needs_operand || self.open.len() > 1,
            Some(Lexeme(Token::UnclosedComment, span)) => {
                self.offset = span.range().start;
                true
            }
            Some(Lexeme(_, span)) if self.text[span.range().start..].trim_end() == "\\" => {
                self.text.replace_range(span.range(), " ");
                true
            }
            Some(_) => false,
        }
    }

    /// The lines so far, without a newline after the last.
    pub fn text(&self) -> &str {
        self.text.strip_suffix('\n').unwrap_or_default()
    }

    /// Reads the new text, up to its first mistake.
    fn read_on(&mut self) -> Option<Lexeme> {
        let offset = std::mem::replace(&mut self.offset, self.text.len()).max(bom_length(&self.text));
        let mut lexer = Lexer::starting_at(&self.text, offset, Context::LoneExpression, usize::MAX)
            .inside(std::mem::take(&mut self.open));
        let mistake = loop {
            let context = lexer.top().context;
            let Some(lexeme @ Lexeme(token, _)) = lexer.next() else { break None };
            if token.is_mistake() || (token.is_closer() && context.closer() != Some(token)) {
                break Some(lexeme);
            }
            self.needs_operand = (token.is_infix() || matches!(token, Token::Not | Token::Assign))
                && !lexer.is_after_operand();
        };
        self.open = lexer.into_frames();
        mistake
    }
}
