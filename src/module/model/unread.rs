//! The text of a module that could not be read, and the findings that it may explain.

use crate::diagnostic::{Code, Diagnostic, Location};

#[derive(Default)]
pub(crate) struct Unread {
    /// Whether some file has no text at all, so that it may declare anything.
    pub has_whole_file: bool,
    /// The blocks that a syntax error has cut short.
    pub parts: Vec<Location>,
}

impl Unread {
    pub fn is_empty(&self) -> bool {
        !self.has_whole_file && self.parts.is_empty()
    }

    /// Whether `name` may be declared in the text that was not read.
    pub fn may_declare(&self, name: &str) -> bool {
        self.has_whole_file || self.parts.iter().any(|part| part.source.slice(part.span).contains(name))
    }

    /// Whether a finding may only say that something in that text is missing.
    pub fn explains(&self, finding: &Diagnostic) -> bool {
        let name =
            |at: &Location| self.may_declare(at.source.slice(at.span).rsplit('.').next().unwrap_or_default());
        finding.code() == Code::Undeclared && finding.location().is_some_and(name)
    }
}
