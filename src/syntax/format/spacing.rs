//! Whether a space stands between two tokens of a line.

use crate::syntax::token::Token;

/// A token as the rules of spacing see it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Stands before the first token of a line.
    LineStart,
    Word,
    /// The word `in`, whether it is a keyword or a name.
    In,
    /// The `}` of `${` or `%{`.
    SequenceEnd,
    /// The `:` of `xs[a:b]`.
    SliceColon,
    Other(Token),
}

impl Kind {
    pub fn of(token: Token, text: &str) -> Self {
        use Token::*;
        match token {
            Name | In if text == "in" => Self::In,
            Name | For | If | Else | EndIf | EndFor => Self::Word,
            _ => Self::Other(token),
        }
    }

    /// 1 for an opening bracket, -1 for a closing one, and otherwise 0. Quotes do not count.
    pub fn bracket_change(self) -> isize {
        match self {
            Self::SequenceEnd => -1,
            Self::Other(Token::Quote | Token::QuoteEnd | Token::Heredoc | Token::HeredocEnd) => 0,
            Self::Other(token) => token.nesting(),
            _ => 0,
        }
    }
}

/// Whether a space goes between `left` and `right`. `earlier` is the token before `left`.
pub(super) fn has_space(earlier: Kind, left: Kind, right: Kind) -> bool {
    use Kind::{In, LineStart, Other, SequenceEnd, SliceColon, Word};
    use Token::{
        CloseBrace, Comma, Directive, Dot, DoubleColon, Ellipsis, Heredoc, HeredocEnd, Interpolation, Minus,
        Not, Number, OpenBrace, OpenBracket, OpenParen, Quote, QuoteEnd, Text,
    };
    match (left, right) {
        (LineStart, _) | (Word | In, Other(OpenParen | DoubleColon)) | (Other(DoubleColon), Word | In) => {
            false
        }
        (Other(Dot), _) | (_, Other(Dot | Comma | Ellipsis)) => false,
        (SliceColon, _) | (_, SliceColon) => false,
        (Other(Comma), _) => true,
        (Other(Text | Quote | Heredoc), _) | (_, Other(Text | QuoteEnd | HeredocEnd)) => false,
        // `for x in [1]` indexes nothing.
        (In, _) if matches!(earlier, Word | In) => true,
        (Word | In | Other(Number), Other(OpenBracket)) | (Other(Not), _) => false,
        (_, Other(OpenBracket)) if left.bracket_change() < 0 => false,
        (Other(Minus), _) => !precedes_negation(earlier),
        (Other(OpenBrace), Other(CloseBrace)) => false,
        (Other(OpenBrace), _) | (_, Other(CloseBrace)) => true,
        (Other(Interpolation | Directive), Other(OpenBrace)) | (Other(CloseBrace), SequenceEnd) => true,
        (SequenceEnd, Other(Interpolation | Directive)) => false,
        _ => left.bracket_change() <= 0 && right.bracket_change() >= 0,
    }
}

/// Whether `tofu fmt` takes a `-` after this for a sign. It does not after `${` or `=>`.
fn precedes_negation(kind: Kind) -> bool {
    use Token::*;
    match kind {
        Kind::LineStart
        | Kind::SliceColon
        | Kind::Other(OpenParen | OpenBrace | OpenBracket | Assign | Comma | Not) => true,
        Kind::Other(token) => token.is_infix() && token != Dot,
        _ => false,
    }
}
