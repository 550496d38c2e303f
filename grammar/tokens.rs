// The logos lexers: one for code, one for the text of templates, and one for JSON's strings.
// After a change, run `cargo run --manifest-path grammar/generate/Cargo.toml`.

/// The tokens without a pattern depend on context, and come from src/syntax/lexer.rs.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false, skip br"[ \t]+")]
#[logos(subpattern word = br"[A-Za-z_\x80-\xFF][A-Za-z0-9_\x80-\xFF-]*")]
#[logos(subpattern exponent = br"[eE][+-]?[0-9]+")]
#[logos(subpattern number = br"[0-9]+(\.[0-9]+|(\.[0-9]*)?(?&exponent))?")]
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

/// What a JSON string is made of.
#[derive(Logos, Clone, Copy)]
#[logos(utf8 = false)]
pub(super) enum JsonFragment {
    #[regex(br#"[^"\\\x00-\x1F]+"#)] Plain,
    #[regex(br#"\\["\\/bfnrt]"#)] Escape,
    #[regex(br"\\u[0-9A-Fa-f]{4}")] CodeUnit,
    #[regex(br"\\u[Dd][89ABab][0-9A-Fa-f]{2}\\u[Dd][C-Fc-f][0-9A-Fa-f]{2}")] SurrogatePair,
    #[token(b"\"")] Quote,
}
