//! The words of the language: one logos lexer for code, and one for the text of templates.

use logos::Logos;
use unicode_id_start::{is_id_continue, is_id_start};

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

/// The tokens without a pattern depend on context, and come from [`Lexer`](super::lexer::Lexer).
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false, skip br"[ \t]+")]
#[logos(subpattern word = br"[A-Za-z_\x80-\xFF][A-Za-z0-9_\x80-\xFF-]*")]
#[logos(subpattern exponent = br"[eE][+-]?[0-9]+")]
#[logos(subpattern number = br"[0-9]+(\.[0-9]+|(\.[0-9]*)?(?&exponent))?")]
#[rustfmt::skip]
pub(super) enum Token {
    #[regex(br"[A-Za-z_][A-Za-z0-9_-]*", priority = 3)] Name,
    /// A dot and a name with nothing between them: the commonest pair, read as one token for speed.
    #[regex(br"\.[A-Za-z_][A-Za-z0-9_-]*", priority = 3)] DotName,
    /// A run with characters beyond ASCII, which may or may not be one of those two.
    #[regex(br"\.?(?&word)", priority = 1)] Word,
    #[regex(br"(?&number)", priority = 3)] Number,
    /// With the indentation after it, which saves a turn through the lexer.
    #[regex(br"\r?\n[ \t]*")] Newline,
    #[token(b"#", line_comment)] #[token(b"//", line_comment)] #[token(b"/*", block_comment)] Comment,

    /// A quoted string that stands for its own text, as most do.
    #[regex(br#""[^"\\$%\r\n]*""#)] PlainString,
    #[token(b"\"")] Quote,
    QuoteEnd,
    #[regex(br"<<-?(?&word)\r?\n")] Heredoc,
    HeredocEnd,
    Text,
    Interpolation,
    Directive,

    For, In, If, Else, EndIf, EndFor,

    #[token(b"{")] OpenBrace,
    #[token(b"}")] CloseBrace,
    #[token(b"~}")] StripBrace,
    #[token(b"[")] OpenBracket,
    #[token(b"]")] CloseBracket,
    #[token(b"(")] OpenParen,
    #[token(b")")] CloseParen,

    #[token(b"=")] Assign,
    #[token(b"=>")] Arrow,
    #[token(b",")] Comma,
    #[token(b".")] Dot,
    #[token(b"...")] Ellipsis,
    #[token(b":")] Colon,
    #[token(b"::")] DoubleColon,
    #[token(b"?")] Question,
    #[token(b"!")] Not,
    #[token(b"||")] Or,
    #[token(b"&&")] And,
    #[token(b"==")] Equal,
    #[token(b"!=")] NotEqual,
    #[token(b"<")] Less,
    #[token(b"<=")] LessOrEqual,
    #[token(b">")] Greater,
    #[token(b">=")] GreaterOrEqual,
    #[token(b"+")] Plus,
    #[token(b"-")] Minus,
    #[token(b"*")] Star,
    #[token(b"/")] Slash,
    #[token(b"%")] Percent,

    // What the parser is told before the text.
    StartFile, StartExpression, StartTemplate, ResumeBlock,
    /// Put in by a repair: it stands for a missing operand, or follows a path that lacks its last name.
    Hole,

    // Mistakes. The grammar has no place for them.
    /// A number that runs on into another dot or exponent, as in `1.2.3`.
    #[regex(br"(?&number)(\.+[0-9]+|\.*(?&exponent))", priority = 1)] BadNumber,
    #[token(b"<<")] BadHeredoc,
    BadCharacter,
    /// A `Word` that holds a character which no name may.
    BadWord,
    /// The `]` of a `[*]` that spans lines where newlines matter.
    BrokenSplat,
    UnclosedComment,
    UnclosedString,
    TooDeep,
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

    /// Whether it carries an expression on after an operand.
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

fn line_comment(lexer: &mut logos::Lexer<Token>) {
    let rest = lexer.remainder();
    let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
    lexer.bump(line.strip_suffix(b"\r").unwrap_or(line).len());
}

fn block_comment(lexer: &mut logos::Lexer<Token>) -> Token {
    let rest = lexer.remainder();
    let end = memchr::memmem::find(rest, b"*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    if end.is_some() { Token::Comment } else { Token::UnclosedComment }
}

/// What the text of a template is made of. Every byte belongs to one of these.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[rustfmt::skip]
pub(super) enum Fragment {
    #[regex(br#"[^"\\$%\r\n]+|[$%]"#)] Plain,
    #[token(b"$${")] #[token(b"%%{")] Doubled,
    #[regex(br"\$\{~?")] Interpolation,
    #[regex(br"%\{~?")] Directive,
    #[token(b"\"")] Quote,
    #[token(b"\\")] Backslash,
    #[regex(br"\r?\n")] Newline,
    #[token(b"\r")] CarriageReturn,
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
