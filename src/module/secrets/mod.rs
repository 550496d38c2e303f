//! Which text is secret, worked out from syntax and declarations alone.
//!
//! Every diagnostic passes through a `Redactor` on its way out of the library. So the parser, the checker
//! and the evaluator need not know which text is secret, and it does not matter how far any of them got.
//! Secret *values* are another matter: they carry marks, and a fault that involves one is withheld at once.

mod arguments;
mod damaged;
mod declared;
mod keys;
mod literals;

use std::sync::Arc;

use foldhash::HashMap;

use super::load::files::{self, is_test_file};
use super::model::{Blueprint, ParsedFile};
use crate::diagnostic::{Diagnostic, Error, Limits, Redaction, Source, Span};
use crate::schema::test_file::test_file;
use crate::syntax;
pub(super) use damaged::hide_words;
pub(super) use declared::SecretVariables;
use declared::{Declarations, MARKING_WORDS};
pub(super) use literals::in_sensitive_calls;

/// Hides the secrets in diagnostics. It looks at a source only when a diagnostic uses it, and only once.
struct Redactor<'a> {
    /// The files of a module and its children, by name.
    files: HashMap<&'a str, (&'a Blueprint, &'a ParsedFile)>,
    /// The module whose variables any other text may give values to.
    root: Option<&'a Blueprint>,
    limits: &'a Limits,
    declarations: Declarations,
    done: HashMap<String, Vec<(Source, Arc<Redaction>)>>,
}

impl<'a> Redactor<'a> {
    fn new(modules: Vec<&'a Arc<Blueprint>>, limits: &'a Limits) -> Self {
        let root = modules.first().map(|root| &***root);
        let files = modules.into_iter().flat_map(|module| {
            module.files.iter().map(move |file| (file.source().name(), (&**module, &**file)))
        });
        Self {
            files: files.collect(),
            root,
            limits,
            declarations: Declarations::default(),
            done: HashMap::default(),
        }
    }

    fn redact(mut self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let redact =
            |diagnostic: Diagnostic| diagnostic.redacted_with(&mut |source| Some(self.redaction(source)));
        diagnostics.into_iter().map(redact).collect()
    }

    fn redaction(&mut self, source: &Source) -> Arc<Redaction> {
        let mut namesakes = self.done.get(source.name()).into_iter().flatten();
        if let Some((_, redaction)) = namesakes.find(|(known, _)| known == source) {
            return redaction.clone();
        }
        let spans = self.limits.with_stack(|| match self.files.get(source.name()) {
            Some(&(module, file)) if file.source() == source => {
                self.declarations.secrets_in(file, Some(module))
            }
            _ => {
                let mut spans = secrets_in_text(source, self.limits);
                if is_test_file(source.name().as_ref()) {
                    let file = files::parse(source.name().as_ref(), source, Some(test_file()), self.limits);
                    self.declarations.in_test_file(&file, self.root, &mut spans);
                }
                self.root.inspect(|root| self.declarations.in_assignments(source.text(), root, &mut spans));
                spans
            }
        });
        let redaction = Redaction::new(source, spans);
        self.done.entry(source.name().to_owned()).or_default().push((source.clone(), redaction.clone()));
        redaction
    }
}

/// The secrets that a text declares by itself, be it an expression, a file or neither.
fn secrets_in_text(source: &Source, limits: &Limits) -> Vec<Span> {
    let (text, mut spans) = (source.text(), Vec::new());
    if !MARKING_WORDS.iter().chain(&["module"]).any(|word| text.contains(word)) {
        return spans;
    }
    if let Ok(expr) = syntax::parse_expression(source, limits) {
        literals::in_sensitive_calls(&expr, &mut spans);
        return spans;
    }
    Declarations::default().secrets_in(&files::parse("".as_ref(), source, None, limits), None)
}

/// Hides the secrets that the sources of diagnostics declare by themselves.
pub(crate) fn redact(diagnostics: Vec<Diagnostic>, limits: &Limits) -> Vec<Diagnostic> {
    Redactor::new(Vec::new(), limits).redact(diagnostics)
}

impl Blueprint {
    /// Hides the secrets of this module, of its children, and of any other text that the diagnostics show.
    pub fn redact(self: &Arc<Self>, diagnostics: Vec<Diagnostic>, limits: &Limits) -> Vec<Diagnostic> {
        if diagnostics.is_empty() {
            diagnostics
        } else {
            Redactor::new(self.family(), limits).redact(diagnostics)
        }
    }
}

impl Error {
    /// Hides the secrets that its sources declare by themselves, such as a literal given to `sensitive`.
    ///
    /// What an [`Engine`](crate::Engine) and all that it makes report is redacted already. This is for the
    /// errors of the functions in [`syntax`].
    pub fn redacted(self, limits: &Limits) -> Self {
        Self::new(redact(self.into_iter().collect(), limits))
    }
}

/// Whether `text` gives a literal to `sensitive`, however deeply nested. It need not parse.
///
/// ```
/// assert!(hclx::spells_secret(r#"x = sensitive(trimspace("hunter2"))"#));
/// assert!(!hclx::spells_secret("sensitive(var.name)"));
/// ```
pub fn spells_secret(text: &str) -> bool {
    let limits = &Limits::default();
    !limits.with_stack(|| secrets_in_text(&text.into(), limits)).is_empty()
}
