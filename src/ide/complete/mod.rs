//! Completion.
//!
//! A marker is put into the text at the cursor, so that `var.` and a blank line parse as names. What the
//! marker turns out to be in the tree decides what is offered.

mod body;
mod expression;
mod guess;

use std::path::Path;

pub(super) use expression::functions;

use super::Workspace;
use super::cursor::{Cursor, Place, word_at};
use super::describe::{Documentation, Kind};
use super::file::File;
use crate::diagnostic::Span;
use crate::function::Function;

const MARKER: &str = "_hclx";

/// Something that can be written at the cursor. The list is not narrowed to the letters typed so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The name.
    pub label: String,
    /// What it is.
    pub kind: Kind,
    /// The text to replace: the word up to the cursor, and perhaps what leads up to it.
    pub span: Span,
    /// The part of that text before the word, such as `provider::time::`.
    pub qualifier: String,
    /// The new text up to where the cursor goes.
    pub before_cursor: String,
    /// The new text after that, such as a closing parenthesis. It can be left out.
    pub after_cursor: String,
    /// The type or the signature. It may be empty.
    pub detail: String,
    /// The description.
    pub documentation: Documentation,
    /// Whether it should no longer be used.
    pub is_deprecated: bool,
}

impl Completion {
    /// One that replaces `span` with its label.
    pub(super) fn new(label: &str, kind: Kind, span: Span) -> Self {
        Self {
            label: label.to_owned(),
            kind,
            span,
            qualifier: String::new(),
            before_cursor: label.to_owned(),
            after_cursor: String::new(),
            detail: String::new(),
            documentation: Documentation::default(),
            is_deprecated: false,
        }
    }

    /// One for `name` after a `namespace` such as `provider::time::`, which ends where `typed` starts.
    pub(super) fn qualified(namespace: &str, name: &str, ending: &str, kind: Kind, typed: Span) -> Self {
        Self {
            span: Span { start: typed.start - namespace.len() as u32, ..typed },
            qualifier: namespace.to_owned(),
            before_cursor: format!("{namespace}{name}{ending}"),
            ..Self::new(name, kind, typed)
        }
    }

    /// Makes it the start of a call of `function`.
    pub(super) fn of_function(self, function: &Function) -> Self {
        let documentation = Documentation::of_function(function);
        Self { after_cursor: ")".into(), detail: function.to_string(), documentation, ..self }
    }
}

/// The text with the marker at `offset`. It is `None` inside a number, and for an offset that is not in the text.
pub(super) fn mark(text: &str, offset: usize) -> Option<String> {
    let (before, after) = text.split_at_checked(offset)?;
    let is_number =
        text[word_at(text, offset).start as usize..offset].starts_with(|first: char| first.is_ascii_digit());
    let is_key = before.trim_end_matches(|next| !matches!(next, '"' | '\n')).ends_with("[\"");
    (!is_number || is_key).then(|| [before, MARKER, after].concat())
}

/// What is around the marker in a file.
pub(super) struct CompletionContext<'a> {
    pub file: &'a File,
    pub cursor: Cursor<'a>,
    /// The word up to the marker.
    typed: Span,
    /// The rest of the line after the whole word.
    rest: &'a str,
}

impl<'a> CompletionContext<'a> {
    pub fn new(file: &'a File, offset: usize) -> Self {
        let (text, word) = (file.source().text(), word_at(file.source().text(), offset));
        let rest = text[word.end as usize..].lines().next().unwrap_or_default();
        Self { file, cursor: file.cursor(offset + 1), typed: Span::new(word.start as usize, offset), rest }
    }

    fn offer(&self, label: &str, kind: Kind) -> Completion {
        Completion::new(label, kind, self.typed)
    }
}

impl Workspace {
    /// What can be written at `offset`, the likeliest first.
    pub fn complete(&self, path: impl AsRef<Path>, offset: usize) -> Vec<Completion> {
        let path = path.as_ref();
        let Some(marked) = self.read(path).and_then(|source| mark(source.text(), offset)) else {
            return Vec::new();
        };
        let mut trial = self.trial();
        trial.set_text(path, &marked);
        let Some(file) = trial.open(path) else { return Vec::new() };
        let context = CompletionContext::new(&file, offset);
        match context.cursor.place {
            Place::Body => Vec::new(),
            Place::BlockKind => context.members(context.cursor.outer_blocks()),
            Place::Label(position) => context.labels(position),
            Place::ArgumentName(_) => context.members(&context.cursor.blocks),
            Place::Value(argument) => context.unevaluated(argument).unwrap_or_else(|| {
                let index = file.index_at(offset + 1);
                let mut found = context.expression(&index, &|_, _| Some(Vec::new()));
                found.extend(context.guesses(&index, &found));
                found
            }),
        }
    }
}
