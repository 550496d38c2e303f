//! The changes that go beyond white space: labels, types and needless interpolations.

use std::borrow::Cow;
use std::fmt::Write;

use crate::diagnostic::Span;
use crate::syntax::ast::{Block, Body, Expr, ExprKind};
use crate::syntax::lexer::{Context, Lexer};
use crate::syntax::token::{Lexeme, Token};
use crate::text::{Literal, Str};

/// The text of `body` with its old spellings replaced.
pub(super) fn modernize<'a>(text: &'a str, body: &Body) -> Cow<'a, str> {
    let mut rewriter = Rewriter { text, edits: Vec::new() };
    rewriter.body(body, None, 0);
    if rewriter.edits.is_empty() {
        return text.into();
    }
    rewriter.edits.sort_unstable_by_key(|(span, _)| *span);
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in &rewriter.edits {
        result.extend([&text[done..span.start as usize], replacement]);
        done = span.end as usize;
    }
    (result + &text[done..]).into()
}

struct Rewriter<'a> {
    text: &'a str,
    edits: Vec<(Span, String)>,
}

impl Rewriter<'_> {
    fn body(&mut self, body: &Body, block: Option<&Block>, depth: usize) {
        let is_variable = depth == 1 && block.is_some_and(|block| block.kind.text == "variable");
        for attribute in &body.attributes {
            let value = &attribute.value;
            let replacement = match &value.kind {
                _ if is_variable && attribute.name.text == "type" => {
                    modern_type(&self.text[value.span.range()]).map(str::to_owned)
                }
                ExprKind::Wrapped(_) => self.unwrapped(value, block),
                _ => None,
            };
            self.edits.extend(replacement.map(|replacement| (value.span, replacement)));
        }
        for block in &body.blocks {
            self.labels(block);
            self.body(&block.body, Some(block), depth + 1);
        }
    }

    /// Quotes each label in the one usual way, and drops comments between them.
    fn labels(&mut self, block: &Block) {
        let Some(last) = block.labels.last() else { return };
        let span = Span { start: block.kind.span.end, end: last.span.end };
        let mut quoted = String::with_capacity(span.range().len());
        for label in &block.labels {
            _ = write!(quoted, " {}", Literal(&Str::from(&label.text)));
        }
        if quoted != self.text[span.range()] {
            self.edits.push((span, quoted));
        }
    }

    /// The `x` of `"${x}"`, in parentheses if it takes several lines.
    fn unwrapped(&self, value: &Expr, block: Option<&Block>) -> Option<String> {
        let inside = self.text[value.span.range()].strip_prefix("\"${")?.strip_suffix("}\"")?;
        let inside = inside.trim_matches('~').trim_ascii_start();
        let shape = Shape::of(inside)?;
        let inside = &inside[..shape.end];
        let is_enclosed = inside.starts_with('(') && inside.ends_with(')');
        let needs_parentheses = shape.breaks_outside_brackets || (shape.has_newline && !is_enclosed);
        // A comment or a heredoc must be the last thing on its line.
        let is_in_one_line_block = block
            .is_some_and(|block| !self.text[value.span.end as usize..block.span.end as usize].contains('\n'));
        let is_stuck = match shape.last {
            Token::HeredocEnd => needs_parentheses || is_in_one_line_block,
            _ => inside.ends_with('\n') && !needs_parentheses && is_in_one_line_block,
        };
        (!is_stuck).then(|| if needs_parentheses { format!("({inside})") } else { inside.to_owned() })
    }
}

fn modern_type(written: &str) -> Option<&'static str> {
    Some(match written {
        "list" => "list(any)",
        "map" => "map(any)",
        "set" => "set(any)",
        "\"string\"" => "string",
        "\"list\"" => "list(string)",
        "\"map\"" => "map(string)",
        _ => return None,
    })
}

/// How the expression inside an interpolation is spread over lines.
struct Shape {
    last: Token,
    /// The end of the last token. That of a `#` comment is after its newline.
    end: usize,
    /// True if a line ends between two tokens, other than with a comment.
    has_newline: bool,
    /// True if a line ends where it would end an attribute.
    breaks_outside_brackets: bool,
}

impl Shape {
    /// `None` if the expression holds a heredoc with an interpolation, which `tofu fmt` leaves alone.
    fn of(text: &str) -> Option<Self> {
        let mut shape =
            Self { last: Token::Newline, end: 0, has_newline: false, breaks_outside_brackets: false };
        let (mut depth, mut quotes, mut has_ended_line) = (0, 0, false);
        let lexer = Lexer::new(text, Context::LoneExpression, usize::MAX).with_comments();
        for Lexeme(token, span) in lexer.filter(|lexeme| lexeme.0 != Token::Newline) {
            let follows_newline = text[shape.end..span.start as usize].contains('\n');
            shape.has_newline |= follows_newline;
            has_ended_line |= follows_newline && depth == 0;
            shape.breaks_outside_brackets |= has_ended_line && token != Token::Comment;
            (shape.last, shape.end) = (token, span.end as usize);
            depth += token.nesting();
            match token {
                Token::Quote | Token::QuoteEnd => quotes += token.nesting(),
                Token::Interpolation | Token::Directive if quotes == 0 => return None,
                Token::Comment if !text[span.range()].starts_with("/*") => {
                    shape.end += text[shape.end..].find('\n')? + 1;
                    has_ended_line |= depth == 0;
                }
                _ => {}
            }
        }
        Some(shape)
    }
}
