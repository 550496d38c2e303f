//! The parts of a source that no report may show. A diagnostic carries them beside its sources.

use std::sync::{Arc, OnceLock};

use super::{Code, Diagnostic, Location, Source, Span};

/// The secret parts of one source.
#[derive(Debug)]
pub(crate) struct Redaction {
    source: Source,
    /// In order, with no overlap.
    spans: Vec<Span>,
    masked: OnceLock<Source>,
}

impl Redaction {
    pub fn new(source: &Source, mut spans: Vec<Span>) -> Arc<Self> {
        spans.retain(|span| span.start < span.end);
        spans.sort_unstable();
        spans.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        Arc::new(Self { source: source.clone(), spans, masked: OnceLock::new() })
    }

    /// True if `span` overlaps a secret, or is empty and stands at the edge of one.
    fn covers(&self, span: Span) -> bool {
        let margin = u32::from(span.start == span.end);
        let next = self.spans.partition_point(|secret| secret.end + margin <= span.start);
        self.spans.get(next).is_some_and(|secret| secret.start < span.end + margin)
    }

    /// The source with a star for each secret byte that is not white space. Every offset stays valid.
    fn masked(&self) -> &Source {
        if self.spans.is_empty() {
            return &self.source;
        }
        self.masked.get_or_init(|| {
            let mut bytes = self.source.text().as_bytes().to_vec();
            for span in &self.spans {
                let secret = bytes.get_mut(span.range()).unwrap_or_default();
                secret.iter_mut().filter(|byte| !byte.is_ascii_whitespace()).for_each(|byte| *byte = b'*');
            }
            Source::new(self.source.name(), String::from_utf8_lossy(&bytes))
        })
    }
}

impl PartialEq for Redaction {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.spans == other.spans
    }
}

impl Code {
    /// Whether a message of this kind can quote the source text at fault. The others show only values, whose marks
    /// keep secrets hidden.
    fn may_quote(self) -> bool {
        !self.is_fatal()
            && !matches!(
                self,
                Code::SensitiveOutput
                    | Code::ConditionFailed
                    | Code::Cycle
                    | Code::MissingVariable
                    | Code::Unused
            )
    }
}

impl Diagnostic {
    /// `source` as this diagnostic may show it: with stars in place of secrets, and the same offsets.
    /// Take snippets from this, and lines and columns from the [`Location`].
    pub fn shown<'a>(&'a self, source: &'a Source) -> &'a Source {
        self.redaction(source).map_or(source, |redaction| redaction.masked())
    }

    /// The same report with all of `source` hidden, such as a line at which a secret is typed.
    pub fn concealing(self, source: &Source) -> Self {
        self.redacted_by(&Redaction::new(source, vec![source.span()]))
    }

    /// Hides the secrets of one source, in place of any that were known for it.
    pub(crate) fn redacted_by(mut self, redaction: &Arc<Redaction>) -> Self {
        self.0.redactions.retain(|known| known.source != redaction.source);
        self.redacted_with(&mut |source| (*source == redaction.source).then(|| redaction.clone()))
    }

    /// Asks `secrets_of` about each source that the report uses and has no redaction for. The details go if
    /// the fault lies in a secret, and so does any advice that would edit one.
    pub(crate) fn redacted_with(
        mut self,
        secrets_of: &mut impl FnMut(&Source) -> Option<Arc<Redaction>>,
    ) -> Self {
        let report = &mut *self.0;
        let edits = report.help.iter().flat_map(|help| help.edits()).map(|edit| &edit.location);
        let related = report.related.iter().map(|label| &label.location);
        for Location { source, .. } in report.location.iter().chain(related).chain(edits) {
            if report.redactions.iter().all(|known| known.source != *source) {
                report.redactions.extend(secrets_of(source));
            }
        }
        report.causes = report.causes.drain(..).map(|cause| cause.redacted_with(secrets_of)).collect();
        if self.code().may_quote() && self.location().is_some_and(|at| self.is_secret(at)) {
            return self.withheld();
        }
        let mut help = std::mem::take(&mut self.0.help);
        help.retain(|help| !help.edits().iter().any(|edit| self.is_secret(&edit.location)));
        self.0.help = help;
        self
    }

    /// The same report without anything that may quote the text at fault.
    pub(crate) fn withheld(mut self) -> Self {
        (self.0.notes, self.0.help, self.0.causes) = Default::default();
        self.with_detail(super::fault::WITHHELD)
    }

    fn is_secret(&self, at: &Location) -> bool {
        self.redaction(&at.source).is_some_and(|redaction| redaction.covers(at.span))
    }

    fn redaction(&self, source: &Source) -> Option<&Arc<Redaction>> {
        self.0.redactions.iter().find(|redaction| redaction.source == *source)
    }
}
