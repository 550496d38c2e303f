use std::fmt;

use super::{Code, Diagnostic, Help, Label, Location, Severity};

pub(super) const WITHHELD: &str = "details are withheld, because a sensitive value is involved";

/// A failure that has no place in the source yet.
///
/// The summary is a `&'static str`, so it cannot hold a secret and is always shown. Everything that
/// is computed goes into the detail, the help and the causes, and is withheld whenever a sensitive
/// value was involved.
#[derive(Clone, Debug)]
pub struct Fault(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    code: Code,
    summary: &'static str,
    argument: Option<usize>,
    derived: Derived,
}

/// The parts that may be computed from a value, and so may show a secret.
#[derive(Clone, Debug, Default)]
struct Derived {
    detail: String,
    notes: Vec<String>,
    help: Vec<Help>,
    related: Vec<Label>,
    causes: Vec<Diagnostic>,
}

impl Fault {
    /// A fault of any kind. The summary is a lower-case phrase that says what is wrong.
    #[cold]
    pub fn new(code: Code, summary: &'static str) -> Self {
        Self(Box::new(Parts { code, summary, argument: None, derived: Derived::default() }))
    }

    /// A function's failure that no single argument causes.
    pub fn call(summary: &'static str) -> Self {
        Self::new(Code::CallFailed, summary)
    }

    /// A function's failure that is caused by the argument at `index`, counted from 0.
    pub fn argument(index: usize, summary: &'static str) -> Self {
        Self::new(Code::InvalidArgument, summary).blame(index)
    }

    /// Says what was found. It is shown under the source text at fault.
    pub fn detail(mut self, detail: impl fmt::Display) -> Self {
        self.0.derived.detail = detail.to_string();
        self
    }

    /// Says which part of a value the detail is about.
    pub(crate) fn within(self, path: impl fmt::Display) -> Self {
        let detail = format!("at {path}: {}", self.0.derived.detail);
        self.detail(detail)
    }

    /// Adds advice on how to mend it.
    pub fn help(mut self, help: impl Into<Help>) -> Self {
        self.0.derived.help.push(help.into());
        self
    }

    /// Drops the advice, for a caller that knows better.
    pub(crate) fn without_help(mut self) -> Self {
        self.0.derived.help.clear();
        self
    }

    /// Adds advice, if there is any.
    pub(crate) fn maybe_help(self, help: Option<impl Into<Help>>) -> Self {
        help.into_iter().fold(self, Self::help)
    }

    /// Adds a line of background.
    pub fn note(mut self, note: impl fmt::Display) -> Self {
        self.0.derived.notes.push(note.to_string());
        self
    }

    /// Puts `notes` before those that it has.
    pub(crate) fn preceded_by_notes(mut self, notes: Vec<String>) -> Self {
        self.0.derived.notes.splice(..0, notes);
        self
    }

    /// Points at a second place, such as a declaration.
    pub(crate) fn related(mut self, location: Location, message: impl Into<String>) -> Self {
        self.0.derived.related.push(Label { location, message: message.into() });
        self
    }

    /// Names the diagnostics behind this fault, such as those inside a template.
    pub(crate) fn caused_by(mut self, causes: impl IntoIterator<Item = Diagnostic>) -> Self {
        self.0.derived.causes.extend(causes);
        self
    }

    /// Names the argument or operand at `index` as the cause.
    pub fn blame(mut self, index: usize) -> Self {
        self.0.argument = Some(index);
        self
    }

    /// Changes the code and the summary, and keeps the rest. A fatal fault is not changed.
    pub(crate) fn restate(mut self, code: Code, summary: &'static str) -> Self {
        if !self.is_fatal() {
            (self.0.code, self.0.summary) = (code, summary);
        }
        self
    }

    /// Files the fault under another code.
    pub(crate) fn with_code(self, code: Code) -> Self {
        let summary = self.0.summary;
        self.restate(code, summary)
    }

    /// Gives the fault another summary, under the same code.
    pub(crate) fn reworded(mut self, summary: &'static str) -> Self {
        self.0.summary = summary;
        self
    }

    /// Copies the summary into the detail, for a fault that is about to be restated.
    pub(crate) fn explained_by_summary(self) -> Self {
        let whole = self.to_string();
        self.detail(whole)
    }

    /// Drops the computed parts. Those of a limit stay, since they only name the limit.
    pub(crate) fn withhold(mut self) -> Self {
        self.0.derived.causes.clear();
        if self.0.code != Code::Limit {
            self.0.derived = Derived::default();
            self = self.detail(WITHHELD);
        }
        self
    }

    /// Drops the computed parts if a secret value is involved.
    pub(crate) fn withheld_if(self, is_secret: bool) -> Self {
        if is_secret { self.withhold() } else { self }
    }

    /// The kind of fault.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The position of the argument at fault, if there is one.
    pub fn blamed(&self) -> Option<usize> {
        self.0.argument
    }

    /// Whether it ends the evaluation, even inside `try` and `can`.
    pub(crate) fn is_fatal(&self) -> bool {
        self.0.code.is_fatal()
    }

    /// The fault as an error at `location`.
    pub fn at(self, location: Location) -> Diagnostic {
        self.nowhere().at(location)
    }

    /// The fault as an error that belongs to no place in any source.
    pub fn nowhere(self) -> Diagnostic {
        let Parts { code, summary, derived: Derived { detail, notes, help, related, causes }, .. } = *self.0;
        Diagnostic::from_parts(super::report::Report {
            severity: Severity::Error,
            is_unreached: false,
            repeats: 0,
            code,
            summary: summary.into(),
            location: None,
            detail,
            related,
            notes,
            help,
            causes,
            redactions: Vec::new(),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.derived.detail.as_str() {
            "" => f.write_str(self.0.summary),
            detail => write!(f, "{}: {detail}", self.0.summary),
        }
    }
}

impl std::error::Error for Fault {}

impl From<String> for Fault {
    fn from(detail: String) -> Self {
        Self::call("the function failed").detail(detail)
    }
}

impl From<&'static str> for Fault {
    fn from(summary: &'static str) -> Self {
        Self::call(summary)
    }
}
