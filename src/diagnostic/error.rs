use std::fmt;

use super::{Code, Diagnostic, Fault, Location};

/// Why an operation failed: one or more errors, and the warnings that came with them.
///
/// `Display` and `Debug` both draw every diagnostic with its source text.
#[derive(Clone, PartialEq)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// `diagnostics` must hold an error.
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        debug_assert!(diagnostics.iter().any(Diagnostic::is_error));
        Self(diagnostics)
    }

    /// Fails if any of `diagnostics` is an error, and otherwise hands the warnings back.
    pub fn unless_clean(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Self> {
        if diagnostics.iter().any(Diagnostic::is_error) { Err(Self(diagnostics)) } else { Ok(diagnostics) }
    }

    /// Every diagnostic, in the order found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// The code of the first error.
    pub fn code(&self) -> Code {
        self.first().code()
    }

    /// The place of the first error, if it has one.
    pub fn location(&self) -> Option<&Location> {
        self.first().location()
    }

    /// Draws every diagnostic with its source text, in a terminal's colours if `color` is set.
    pub fn render(&self, color: bool) -> String {
        self.0.iter().map(|diagnostic| diagnostic.render(color)).collect()
    }

    /// The first error alone.
    pub(crate) fn into_first(self) -> Diagnostic {
        self.first().clone()
    }

    fn first(&self) -> &Diagnostic {
        self.0.iter().find(|diagnostic| diagnostic.is_error()).unwrap_or(&self.0[0])
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.nowhere().into()
    }
}

impl IntoIterator for Error {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(false).trim_end())
    }
}

// `main` and `unwrap` print errors with `Debug`, and the drawn form is the one worth reading.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
