//! Help with an expression that is being typed at a prompt.

use std::sync::Arc;

use super::complete::{self, CompletionContext};
use super::document_kind::DocumentKind;
use super::file::File;
use super::occurrences::{follow, words};
use super::tree::{for_each_expr, loops_of, path_span, split_path};
use super::{Completion, Signature, template};
use crate::check::Index;
use crate::diagnostic::{Code, Diagnostic, Location, Source, Span};
use crate::module::model::{attribute_name, literal_key};
use crate::module::{Answer, Session};
use crate::syntax::{self, Expr, Step, StepKind};
use crate::text::Str;
use crate::value::{Value, View};

/// What a REPL asks of a session while the user types. It is quick, has no effect, and runs no call.
#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a>(&'a Session);

impl<'a> Prompt<'a> {
    /// A prompt in the session's current scope.
    pub fn new(session: &'a Session) -> Self {
        Self(session)
    }

    /// What can be written at `offset` in an expression. Keys also come from values that are at hand.
    pub fn complete(self, text: &str, offset: usize) -> Vec<Completion> {
        let Some(file) = complete::mark(text, offset).map(|marked| self.file(&marked)) else {
            return Vec::new();
        };
        let whole = &file.parsed.body.arguments[0].value;
        let index = self.0.index(whole);
        let values = KnownValues { prompt: self, file: &file, index: &index, whole: &whole.expr };
        CompletionContext::new(&file, offset).expression(&index, &|term, steps| values.keys(term, steps))
    }

    /// The functions and namespaces that can go on from a function's name, such as `provider::ti`.
    pub fn complete_function(self, name: &str) -> Vec<Completion> {
        let start = name.rfind("::").map_or(0, |colons| colons + 2);
        complete::functions(&self.0.module(), &name[..start], Span::new(start, name.len()))
    }

    /// The signature of the innermost call that is open at `offset`.
    pub fn signature(self, text: &str, offset: usize) -> Option<Signature> {
        self.file(text).signature(offset)
    }

    /// The declared names that can follow `path`: the variables for `["var"]`, and every first word for `[]`.
    pub fn names(self, path: &[&str]) -> Vec<&'a str> {
        self.0.names(path)
    }

    /// The value of an expression that has no call, if all that it uses is at hand: variables, constants,
    /// temporaries, and what has been evaluated before.
    pub fn peek(self, expression: &str) -> Option<Value> {
        self.0.peek(&expression.into())
    }

    /// The text at a place in the module's files, with stars for its secrets.
    pub fn text_at(self, place: &Location) -> String {
        let carrier = Diagnostic::error(Code::Syntax, "").at(place.clone());
        self.0
            .module()
            .redact(vec![carrier])
            .iter()
            .map(|redacted| redacted.shown(&place.source).slice(place.span))
            .collect()
    }

    fn file(self, text: &str) -> File {
        let (source, module) = (Source::from(text), self.0.module());
        let parsed = syntax::parse_expression_lenient(&source, &module.environment.limits);
        File { kind: DocumentKind::Plain, parsed: Arc::new(template::as_file(&source, parsed)), module }
    }
}

/// Whether the expression was `type(…)`, which asks for the type of the answer's value.
pub fn asks_for_type(answer: &Answer) -> bool {
    answer.shows_type
}

/// Finds the values of a path without running a call. A loop's variable has one for each element.
struct KnownValues<'a> {
    prompt: Prompt<'a>,
    file: &'a File,
    index: &'a Index,
    whole: &'a Expr,
}

impl KnownValues<'_> {
    fn keys(&self, term: &Expr, steps: &[&Step]) -> Option<Vec<Str>> {
        let values = self.values(term, steps);
        let keys = values.iter().filter_map(Value::as_mapping).flat_map(|mapping| mapping.keys()).cloned();
        (!values.iter().any(is_hidden)).then(|| keys.collect())
    }

    fn values(&self, term: &Expr, steps: &[&Step]) -> Vec<Value> {
        let (start, named) =
            match self.index.scoped_at(term.span).and_then(|scoped| scoped.declaration.as_ref()) {
                Some(declaration) => (self.elements_bound_at(declaration.span), 0),
                None => {
                    let named = follow(self.file.blueprint(), &words(term, steps)).len().saturating_sub(1);
                    let name = path_span(term, &steps[..named]);
                    (Vec::from_iter(self.prompt.peek(self.file.text(name))), named)
                }
            };
        steps[named..]
            .iter()
            .fold(start, |values, step| values.iter().flat_map(|value| apply(step, value)).collect())
    }

    /// The elements of the collection of the loop whose variable is declared at `span`.
    fn elements_bound_at(&self, span: Span) -> Vec<Value> {
        let mut collection = None;
        for_each_expr(self.whole, |expr| {
            collection = collection.or(loops_of(expr)
                .into_iter()
                .find(|head| head.value.span == span)
                .map(|head| &head.collection));
        });
        let values =
            collection.map(split_path).map(|(term, steps)| self.values(term, &steps)).unwrap_or_default();
        values.iter().flat_map(elements).collect()
    }
}

/// The values that a step can lead to. After a splat or a computed key, that is every element.
fn apply(step: &Step, value: &Value) -> Vec<Value> {
    let key = match &step.kind {
        StepKind::Index(_) => literal_key(step),
        StepKind::Splat(_) if value.as_sequence().is_none() => return vec![value.clone()],
        StepKind::Slice(..) => return vec![value.clone()],
        _ => attribute_name(step),
    };
    match key {
        Some(key) if !is_hidden(value) => Vec::from_iter(value.index(&key.into())),
        _ => elements(value),
    }
}

/// A secret gives itself, so that the caller still sees that a secret is involved.
fn elements(value: &Value) -> Vec<Value> {
    if is_hidden(value) { vec![value.clone()] } else { value.elements().unwrap_or_default().to_vec() }
}

fn is_hidden(value: &Value) -> bool {
    matches!(value.view(), View::Hidden)
}
