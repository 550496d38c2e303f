//! Where an entry at a prompt ends.

use super::input::bom_length;
use super::lexer::{Context, Frame, Lexer, heredoc_marker};
use super::token::{Lexeme, Token};

/// An expression that arrives a line at a time. Each line is read once, however many follow it.
///
/// ```
/// let mut draft = hclx::ide::Draft::default();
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
    /// Adds a line, given without its newline, and tells whether a prompt should read another: the text ends
    /// inside a bracket, a template sequence, a heredoc or a comment, or after an operator. Text with a mistake
    /// that no later line mends is complete.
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

    /// The text that closes the innermost open bracket, template sequence or heredoc.
    pub fn awaited(&self) -> Option<&str> {
        let opener = &self.text[self.open.get(1..)?.last()?.opener.range()];
        Some(match opener {
            "(" => ")",
            "[" => "]",
            heredoc if heredoc.starts_with("<<") => heredoc_marker(heredoc),
            _ => "}",
        })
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
