use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Code, Fault, Help, Location, Redaction};

/// Whether a diagnostic stops the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The input is wrong.
    Error,
    /// The input runs, but is unlikely to do what was meant.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// A remark on a second place, such as the declaration of a type.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The place.
    pub location: Location,
    /// What it has to do with the fault.
    pub message: String,
}

/// An error or a warning, with all that is needed to show it. `Display` draws it with its source.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(pub(super) Box<Report>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Report {
    pub severity: Severity,
    /// See [`Diagnostic::is_unreached`].
    pub is_unreached: bool,
    pub code: Code,
    pub summary: Cow<'static, str>,
    pub location: Option<Location>,
    pub detail: String,
    pub related: Vec<Label>,
    /// How many of the last labels are further places of the same mistake.
    pub repeats: usize,
    pub notes: Vec<String>,
    pub help: Vec<Help>,
    pub causes: Vec<Diagnostic>,
    /// The secrets of each source that it shows.
    pub redactions: Vec<Arc<Redaction>>,
}

impl Diagnostic {
    pub(super) fn from_parts(report: Report) -> Self {
        Self(Box::new(report))
    }

    /// An error whose summary is computed. The caller makes sure that it holds no secret.
    pub fn error(code: Code, summary: impl Into<Cow<'static, str>>) -> Self {
        let mut error = Fault::new(code, "").nowhere();
        error.0.summary = summary.into();
        error
    }

    /// Sets the place of the fault.
    pub fn at(mut self, location: Location) -> Self {
        self.0.help.iter_mut().for_each(|help| help.place(&location));
        self.0.location = Some(location);
        self
    }

    /// Sets what is said under the source text at fault.
    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.0.detail = detail.into();
        self
    }

    /// Points at a second place.
    pub fn with_related(mut self, location: Location, message: impl Into<String>) -> Self {
        let end = self.0.related.len() - self.0.repeats;
        self.0.related.insert(end, Label { location, message: message.into() });
        self
    }

    /// Points at a further place that has the same mistake.
    pub(crate) fn with_repeat(mut self, location: Location) -> Self {
        self.0.related.push(Label { location, message: "and here".into() });
        self.0.repeats += 1;
        self
    }

    /// One diagnostic for each place that has the mistake. Only the first keeps the edits.
    pub fn into_occurrences(mut self) -> Vec<Self> {
        let first_repeat = self.0.related.len() - std::mem::take(&mut self.0.repeats);
        let repeats = self.0.related.split_off(first_repeat);
        let repeat =
            |Label { location, .. }| self.clone().map_help(&|help| help.message().into()).at(location);
        let mut all = Vec::from_iter(repeats.into_iter().map(repeat));
        all.insert(0, self);
        all
    }

    /// Adds a line of background below the source text.
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Adds advice on how to mend it.
    pub fn with_help(mut self, help: impl Into<Help>) -> Self {
        let mut help = help.into();
        self.0.location.iter().for_each(|location| help.place(location));
        self.0.help.push(help);
        self
    }

    /// Rewrites each piece of advice, in the causes too. A program names its own options this way.
    pub fn map_help(mut self, rewrite: &impl Fn(Help) -> Help) -> Self {
        self.0.help = self.0.help.drain(..).map(rewrite).collect();
        self.0.causes = self.0.causes.drain(..).map(|cause| cause.map_help(rewrite)).collect();
        self
    }

    /// The same report as a warning.
    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// The same report as an error.
    pub fn into_error(mut self) -> Self {
        self.0.severity = Severity::Error;
        self
    }

    /// The same report as a warning, for a run that did not reach its place.
    pub(crate) fn into_unreached(mut self) -> Self {
        self.0.is_unreached = self.is_error();
        self.into_warning()
    }

    /// True for an error of the checker that is only a warning here, because the run did not reach it.
    pub fn is_unreached(&self) -> bool {
        self.0.is_unreached
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// The kind of fault.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// What is wrong, in one line.
    pub fn summary(&self) -> &str {
        &self.0.summary
    }

    /// What was found at the place of the fault. It may be empty.
    pub fn detail(&self) -> &str {
        &self.0.detail
    }

    /// All that it says besides its summary, in lines of plain text: detail, other places, notes, help and causes.
    pub fn full_detail(&self) -> String {
        let mut lines = vec![self.detail().to_owned()];
        lines.extend(self.related().iter().map(|label| format!("{}: {}", label.location, label.message)));
        lines.extend_from_slice(self.notes());
        lines.extend(self.help().iter().map(|help| format!("help: {}", help.message())));
        for cause in self.causes() {
            let place = cause.location().map(|location| format!("{location}: ")).unwrap_or_default();
            lines.extend([place + cause.summary(), cause.full_detail()]);
        }
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }

    /// The place of the fault, if it has one.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Other places that bear on the fault.
    pub fn related(&self) -> &[Label] {
        &self.0.related
    }

    /// Background, a line each.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// Advice on how to mend it, with edits where the fix is known.
    pub fn help(&self) -> &[Help] {
        &self.0.help
    }

    /// The diagnostics behind this one, such as those inside a template that a call rendered.
    pub fn causes(&self) -> &[Diagnostic] {
        &self.0.causes
    }

    /// Draws the report with its source text, in a terminal's colours if `color` is set.
    pub fn render(&self, color: bool) -> String {
        super::render::render(self, color)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(false).trim_end())
    }
}
