//! The text of a module that could not be read, and the findings that it may explain.

use crate::diagnostic::{Code, Diagnostic, Location};

#[derive(Default)]
pub(crate) struct Unread {
    /// Whether some file has no text at all, so that it may declare anything.
    pub has_whole_file: bool,
    /// The blocks that a syntax error has cut short.
    pub parts: Vec<Location>,
    /// The arguments that hold a syntax error, and the first lines of blocks that are not whole.
    pub guesses: Vec<Location>,
}

impl Unread {
    pub fn is_empty(&self) -> bool {
        !self.has_whole_file && self.parts.is_empty()
    }

    /// Whether `name` may be declared in the text that was not read.
    pub fn may_declare(&self, name: &str) -> bool {
        self.has_whole_file || self.parts.iter().any(|part| stands_alone(name, part.source.slice(part.span)))
    }

    /// Whether an error of loading is about the parser's guess, and not about what was written.
    pub fn causes(&self, error: &Diagnostic) -> bool {
        let is_guessed = |at: &Location| {
            self.guesses.iter().any(|guess| guess.span.contains(at.span) && guess.source == at.source)
        };
        !matches!(error.code(), Code::Syntax | Code::Limit | Code::Duplicate)
            && error.location().is_some_and(is_guessed)
    }

    /// Whether a finding may only say that something in that text is missing.
    pub fn explains(&self, finding: &Diagnostic) -> bool {
        let name =
            |at: &Location| self.may_declare(at.source.slice(at.span).rsplit('.').next().unwrap_or_default());
        finding.code() == Code::Undeclared && finding.location().is_some_and(name)
    }
}

/// Whether `name` is a word of `text` somewhere other than in a path such as `var.name`.
fn stands_alone(name: &str, text: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    text.match_indices(name).any(|(at, _)| {
        let before = &text[..at];
        !before.strip_suffix('.').unwrap_or(before).ends_with(is_in_word)
            && !text[at + name.len()..].starts_with(is_in_word)
    })
}
