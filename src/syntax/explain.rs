//! Says what is wrong where the parser stops, in the terms of the person who wrote the text.

use super::input::{Input, mistake};
use super::lexer::{Context, Frame, heredoc_marker};
use super::parse::Expected;
use super::token::{Token, identifier_length};
use crate::diagnostic::{Diagnostic, Fault, Limit, Span, did_you_mean, shorten};

const ESCAPE_SEQUENCES: &str = "if this is meant as text, write `$${` for `${` and `%%{` for `%{`";

/// A token that the grammar has no place for. Its spans are those of the input's text.
pub(super) struct UnexpectedToken<'a> {
    pub input: &'a Input<'a>,
    /// `None` at the end of the text.
    pub token: Option<Token>,
    pub span: Span,
    pub frame: Frame,
    pub expected: &'a Expected,
}

impl UnexpectedToken<'_> {
    pub fn explain(&self) -> Diagnostic {
        let fault = match self.token {
            None if self.is_in_brackets() => return unclosed(self.input, self.frame),
            Some(Token::Quote) if self.frame.context.is_sequence() && self.wants("}") => {
                return unclosed(self.input, self.frame);
            }
            Some(Token::BadCharacter | Token::BadWord) => return self.bad_character(),
            Some(token) if token.is_mistake() => self.bad_token(token),
            Some(token) if token.is_closer() && self.frame.context.closer() != Some(token) => {
                self.stray_closer()
            }
            _ if self.expected.is_expression() => self.missing_expression(),
            _ => self.missing_word().unwrap_or_else(|| self.misplaced()),
        };
        let shown =
            if self.token == Some(Token::UnclosedComment) { 2 } else { self.text().trim_ascii_end().len() };
        fault.at(self.input.locate(Span { end: self.span.start + shown as u32, ..self.span }))
    }

    fn is_in_brackets(&self) -> bool {
        let ends_attribute = self.frame.context == Context::Block && self.wants("NUMBER");
        !self.frame.context.is_outermost() && !ends_attribute
    }

    fn text(&self) -> &str {
        &self.input.text[self.span.range()]
    }

    fn wants(&self, terminal: &str) -> bool {
        self.expected.has(terminal)
    }

    fn expected(&self, summary: &'static str, what: &str) -> Fault {
        let found = match self.token {
            None => "the end of the text".into(),
            Some(Token::Newline) => "the end of the line".into(),
            Some(Token::PlainString | Token::Quote) => "a string".into(),
            Some(Token::Heredoc) => "a heredoc".into(),
            Some(Token::Number) => "a number".into(),
            Some(_) => format!("`{}`", shorten(self.text(), 40)),
        };
        mistake(summary).detail(format_args!("expected {what}, found {found}"))
    }

    fn bad_character(&self) -> Diagnostic {
        let word = self.text().trim_start_matches('.');
        let start = self.span.end as usize - word.len() + identifier_length(word);
        let span = Span::new(start, self.input.text.ceil_char_boundary(start + 1));
        misused(&self.input.text[start..]).at(self.input.locate(span))
    }

    fn bad_token(&self, token: Token) -> Fault {
        match token {
            Token::TooDeep => self.input.limits.exceeded(Limit::Nesting),
            Token::BadNumber if self.expected.is_after_dot() => chained_index(self.text()),
            Token::BadNumber => mistake("invalid number")
                .detail("a number has at most one decimal point and one exponent")
                .help("put it in double quotes if it is a version or an address"),
            Token::BadHeredoc => mistake("invalid start of a heredoc")
                .detail("expected `<<NAME` or `<<-NAME`, and then the end of the line")
                .help("the name takes no quotes, and not even a space or a comment may follow it"),
            Token::BrokenSplat => mistake("`[*]` must stand on one line"),
            Token::StripBrace => mistake("misplaced strip marker").detail("`~}` can only close `${` or `%{`"),
            Token::UnclosedComment => mistake("a comment is never closed").detail("this has no `*/`"),
            _ => mistake("a string is never closed")
                .detail("this has no closing `\"` on its line")
                .help("for text of several lines, write `\\n` or use a heredoc"),
        }
    }

    fn stray_closer(&self) -> Fault {
        let Some(closer) = self.frame.context.closer().filter(|_| !self.frame.context.is_body()) else {
            return mistake("a closing bracket has no opening one")
                .detail("nothing is open for this to close");
        };
        self.expected("the brackets do not match", &format!("`{}`", bracket(closer)))
            .related(self.input.locate(self.frame.opener), "opened here")
    }

    fn missing_expression(&self) -> Fault {
        let help = match self.token {
            Some(Token::Newline) => {
                Some("to go on in the next line, put the whole expression in parentheses")
            }
            Some(Token::Star) => Some("for a power, write `pow(base, exponent)`"),
            Some(Token::Question | Token::Colon) => Some("for a fallback value, use `coalesce` or `try`"),
            _ => None,
        };
        let doubled = self.input.text[..self.span.start as usize].ends_with(['*', '?']);
        let help = help.filter(|_| doubled || self.token == Some(Token::Newline));
        self.expected("an expression is missing", "a value").maybe_help(help)
    }

    /// The cases in which one kind of token must come next.
    fn missing_word(&self) -> Option<Fault> {
        Some(if self.expected.is_after_dot() {
            self.expected("a name is missing after the dot", "an attribute's name")
                .help("for a key that is quoted or computed, write `value[key]`")
        } else if self.wants("endif") {
            let directives = ["if", "else", "endif", "for", "endfor"];
            self.expected("unknown template directive", "`if`, `else`, `endif`, `for` or `endfor`")
                .maybe_help(did_you_mean(self.text(), directives))
                .help(ESCAPE_SEQUENCES)
        } else if self.wants("in") {
            self.expected("invalid `for`", "`in`")
                .help("a loop starts `for value in …` or `for key, value in …`")
        } else if self.expected.is_only("NAME") && !self.frame.context.is_body() {
            self.expected("a name is missing", "a name")
        } else if self.expected.is_call() {
            self.expected("a function is named but not called", "`(`")
        } else {
            return None;
        })
    }

    /// The remaining cases: a token follows something that is complete, or that needs a separator first.
    fn misplaced(&self) -> Fault {
        use Context::*;
        match self.frame.context {
            File | Block => self.misplaced_in_body(),
            Object if self.wants("=") => self
                .expected("an object's key has no value", "`=`")
                .help("a key with spaces or other signs needs double quotes"),
            TupleFor | ObjectFor => self.misplaced_in_for(),
            _ if self.lacks_else() => self.missing_else(),
            Object => self
                .expected("a separator is missing", "`,`, a new line or `}`")
                .maybe_help(self.foreign_operator()),
            Tuple => self.expected("a comma is missing", "`,` or `]`").maybe_help(self.foreign_operator()),
            Parentheses if self.wants(",") => {
                self.expected("a comma is missing", "`,` or `)`").maybe_help(self.foreign_operator())
            }
            Parentheses => {
                self.expected("a parenthesis is missing", "`)`").maybe_help(self.foreign_operator())
            }
            Index | Splat => self.expected("a bracket is missing", "`]`"),
            Interpolation | Directive => {
                self.expected("extra text in a template sequence", "`}`").help(ESCAPE_SEQUENCES)
            }
            LoneExpression | Quoted | Heredoc | TemplateFile => self
                .expected("extra text after the expression", "an operator or the end")
                .maybe_help(self.foreign_operator()),
        }
    }

    fn lacks_else(&self) -> bool {
        self.wants(":") && !self.wants("]")
    }

    fn missing_else(&self) -> Fault {
        self.expected("a conditional has no second result", "`:`")
            .help("write `condition ? then : otherwise`")
    }

    fn misplaced_in_for(&self) -> Fault {
        let (what, help) = match self.frame.context {
            Context::TupleFor => ("`if` or `]`", "write `[for x in xs : value]`; `=>` and `...` need braces"),
            _ => ("`if` or `}`", "write `{ for x in xs : key => value }`"),
        };
        let what =
            [(":", "`:`"), ("=>", "`=>`")].iter().find(|(name, _)| self.wants(name)).map_or(what, |it| it.1);
        self.expected("invalid `for`", what).help(help)
    }

    fn misplaced_in_body(&self) -> Fault {
        const ONE_LINE: &str =
            "a block on one line holds one attribute; otherwise give each item, and the `}`, a line";
        if self.lacks_else() {
            self.missing_else()
        } else if self.wants("{") && self.wants("=") {
            self.expected("an attribute or block is incomplete", "`=` or `{`").help("write `name = value`")
        } else if self.wants("{") {
            self.expected("a block has no body", "a label or `{`")
                .help("`{` goes on the block's first line, with no `=`")
        } else if self.wants("NAME") {
            let help = match self.token {
                Some(Token::PlainString | Token::Quote) => Some("an attribute's name takes no quotes"),
                Some(token) if token.is_infix() => Some("put an expression of several lines in parentheses"),
                _ => None,
            };
            self.expected("an attribute or block must start here", "a name").maybe_help(help)
        } else if !self.wants("NEWLINE") {
            self.expected("invalid block on one line", if self.wants("=") { "`=`" } else { "`}`" })
                .help(ONE_LINE)
        } else {
            let help = match self.token {
                Some(Token::Comma) => Some("attributes are separated by new lines, not commas"),
                Some(Token::CloseBrace) => Some(ONE_LINE),
                _ => self.foreign_operator(),
            };
            self.expected("each attribute or block needs its own line", "the end of the line")
                .maybe_help(help)
        }
    }

    /// Advice for a word that is an operator in other languages.
    fn foreign_operator(&self) -> Option<&'static str> {
        Some(match self.text() {
            "and" => "write `&&`",
            "or" => "write `||`",
            "=" => "to compare, write `==`",
            "in" => "to test for an element, write `contains(collection, element)`",
            "if" => "write `condition ? then : otherwise`",
            "for" => "write `[for x in xs : value]`",
            _ => return None,
        })
    }
}

/// The error for a bracket or template that stays open. It points at the opener.
pub(super) fn unclosed(input: &Input, Frame { context, opener }: Frame) -> Diagnostic {
    let text = input.text[opener.range()].trim_ascii_end();
    let closer = context.closer().map_or("\"", bracket);
    let fault = match context {
        Context::Heredoc => mistake("a heredoc is never closed")
            .detail(format_args!("no later line holds `{}` and nothing else", heredoc_marker(text))),
        Context::Block => mistake("a block is never closed").detail("this has no `}`"),
        Context::Quoted => mistake("a string is never closed").detail("this has no closing `\"`"),
        Context::Interpolation | Context::Directive => {
            mistake("a template sequence is never closed").detail("this has no `}`").help(ESCAPE_SEQUENCES)
        }
        _ => mistake("a bracket is never closed").detail(format_args!("this has no `{closer}`")),
    };
    fault.at(input.locate(Span { end: opener.start + text.len() as u32, ..opener }))
}

fn bracket(closer: Token) -> &'static str {
    match closer {
        Token::CloseParen => ")",
        Token::CloseBracket => "]",
        _ => "}",
    }
}

/// The fault for `list.1.2`, whose `1.2` is read as one number.
pub(super) fn chained_index(number: &str) -> Fault {
    let indices: String = shorten(number, 40).split('.').map(|index| format!("[{index}]")).collect();
    mistake("indices cannot be chained with dots")
        .detail("this reads as one number")
        .help(format_args!("write `{indices}`"))
}

/// The fault for the character that `rest` starts with.
fn misused(rest: &str) -> Fault {
    let character = rest.chars().next().unwrap_or_default();
    let (summary, help) = match character {
        '\'' => ("single quotes do not make a string", "use double quotes"),
        '`' => ("backticks do not make a string", "use double quotes, or a heredoc for several lines"),
        '“' | '”' | '„' | '‘' | '’' => {
            ("curly quotes do not make a string", "use straight double quotes: `\"`")
        }
        ';' => {
            ("semicolons separate nothing", "use a new line between attributes, and a comma between elements")
        }
        '&' => ("there are no bitwise operators", "for a logical and, write `&&`"),
        '|' => ("there are no bitwise operators or pipes", "for a logical or, write `||`"),
        '~' => ("there are no bitwise operators", "for a logical not, write `!`"),
        '^' => ("there are no bitwise operators", "for a power, write `pow(base, exponent)`"),
        '$' if rest.starts_with("${") => {
            ("`${` only works inside a string", "write the expression without `${ }`")
        }
        '\\' => {
            ("a backslash only works inside a string", "put an expression of several lines in parentheses")
        }
        '−' | '–' | '—' => ("invalid character", "for a minus, write `-`"),
        '\r' => ("a carriage return stands without a line feed", "end lines with LF or CRLF"),
        _ => ("invalid character", "remove it, or put it in a string"),
    };
    let detail = if character.is_ascii_graphic() {
        String::new()
    } else {
        format!("this is U+{:04X}", character as u32)
    };
    mistake(summary).detail(detail).help(help)
}
