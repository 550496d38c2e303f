//! The tokens of any text, for highlighting and the like.

use super::lexer::{Context, Lexer};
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
