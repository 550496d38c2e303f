//! Colours for input, results and hints.

use std::fmt::{Display, Write};

use hclx::syntax::{self, TokenKind};

use super::entry::{Usage, split_command};

/// The parameters of an ANSI "select graphic rendition" sequence.
#[derive(Clone, Copy)]
pub(super) struct Style(&'static str);

impl Style {
    /// The sequence that ends every style.
    pub const RESET: &str = "\x1b[0m";
    pub const STRONG: Style = Style("1");
    pub const FAINT: Style = Style("2");
    const MISTAKE: Style = Style("31");
    const STRING: Style = Style("32");
    const NUMBER: Style = Style("33");
    const FUNCTION: Style = Style("34");
    const KEYWORD: Style = Style("35");

    pub fn on(self, text: &str) -> impl Display {
        std::fmt::from_fn(move |f| write!(f, "\x1b[{}m{text}{}", self.0, Self::RESET))
    }
}

/// What is being typed, in colour.
pub(super) fn paint_input(text: &str) -> String {
    let Some((word, argument)) = split_command(text) else { return paint_code(text) };
    let command = Style::STRONG.on(&text[..text.len() - argument.len()]);
    if Usage::of(word).is_some_and(Usage::takes_expression) {
        format!("{command}{}", paint_code(argument))
    } else {
        format!("{command}{argument}")
    }
}

/// An expression, a printed value, a type or JSON, in colour.
pub(super) fn paint_code(text: &str) -> String {
    let (mut painted, mut done) = (String::with_capacity(text.len()), 0);
    for (kind, span) in syntax::tokens(text) {
        let range = span.range();
        let style = match kind {
            TokenKind::String => Style::STRING,
            TokenKind::Number => Style::NUMBER,
            TokenKind::Keyword => Style::KEYWORD,
            TokenKind::Comment => Style::FAINT,
            TokenKind::Invalid => Style::MISTAKE,
            TokenKind::Name if text[range.end..].starts_with('(') => Style::FUNCTION,
            _ => continue,
        };
        // A broken character can be reported in pieces.
        if let (Some(before), Some(token)) = (text.get(done..range.start), text.get(range.clone())) {
            _ = write!(painted, "{before}{}", style.on(token));
            done = range.end;
        }
    }
    painted + &text[done..]
}

/// `text` with its control characters spelt out, so that a heredoc's content cannot command the terminal.
pub(super) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
