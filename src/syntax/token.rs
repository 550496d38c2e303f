//! The words of the language. Their patterns are in grammar/tokens.rs.

use unicode_id_start::{is_id_continue, is_id_start};

pub(super) use super::generated_tokens::{Fragment, JsonFragment, Token};
use crate::diagnostic::Span;

/// A token and its place.
#[derive(Clone, Debug)]
pub(super) struct Lexeme(pub Token, pub Span);

// The generated parser moves a value that has a destructor off its stack. Any other it copies, and then
// calls the destructor of the whole stack entry, which slows parsing measurably.
impl Drop for Lexeme {
    #[inline]
    fn drop(&mut self) {}
}

impl Lexeme {
    pub fn span(&self) -> Span {
        self.1
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(&self, last: Lexeme) -> Span {
        self.1.to(last.1)
    }
}

impl Token {
    /// Whether it can be the last token of an operand.
    pub fn ends_operand(self) -> bool {
        use Token::*;
        matches!(self, Name | DotName | Number | PlainString | QuoteEnd | HeredocEnd | Ellipsis)
            || self.is_closer()
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Token::CloseBrace | Token::CloseBracket | Token::CloseParen)
    }

    pub fn starts_operand(self) -> bool {
        use Token::*;
        matches!(
            self,
            Name | Number | PlainString | Quote | Heredoc | OpenBrace | OpenBracket | OpenParen | Not
        )
    }

    /// 1 if it opens a bracket or a template, -1 if it closes one, and otherwise 0.
    pub fn nesting(self) -> isize {
        use Token::*;
        match self {
            OpenBrace | OpenBracket | OpenParen | Quote | Heredoc | Interpolation | Directive => 1,
            CloseBrace | CloseBracket | CloseParen | QuoteEnd | HeredocEnd => -1,
            _ => 0,
        }
    }

    /// Whether it can follow an element of a tuple or an object, or an attribute's value.
    pub fn ends_element(self) -> bool {
        matches!(self, Token::Comma | Token::Newline) || self.nesting() < 0
    }

    /// Whether it continues an expression after an operand, as `+` and `.` do.
    pub fn is_infix(self) -> bool {
        use Token::*;
        matches!(self, Or | And | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
            || matches!(self, Plus | Minus | Star | Slash | Percent | Question | Colon | Dot | DotName)
    }

    pub fn is_mistake(self) -> bool {
        use Token::*;
        matches!(self, BadNumber | BadHeredoc | BadCharacter | BadWord | BrokenSplat | StripBrace)
            || matches!(self, UnclosedComment | UnclosedString | TooDeep)
    }
}

/// Whether `text` can be written as a bare name: a letter or `_`, then letters, digits, `_` and `-`.
///
/// ```
/// use hclx::syntax::is_identifier;
///
/// assert!(is_identifier("größe-2") && !is_identifier("2nd"));
/// ```
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}

/// The length in bytes of the name that `text` starts with.
pub(super) fn identifier_length(text: &str) -> usize {
    let fits = |at, c| c == '_' || if at == 0 { is_id_start(c) } else { c == '-' || is_id_continue(c) };
    text.char_indices().find(|&(at, c)| !fits(at, c)).map_or(text.len(), |(at, _)| at)
}
