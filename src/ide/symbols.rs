//! The outline of a file, and the search for a name in the whole workspace.

use std::path::Path;

use super::Workspace;
use super::cursor::extent;
use super::describe::Kind;
use crate::diagnostic::{Location, Span};
use crate::module::FileCache;
use crate::module::model::{Argument, MergedBlock};
use crate::schema::language;

/// The most results of one search.
const MOST_FOUND: usize = 500;

/// A block, a local or a top-level attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Symbol {
    /// The address, such as `var.region`, or else the block's first word and labels.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Its name in the file.
    pub location: Location,
    /// All of its text.
    pub span: Span,
    /// The blocks inside it.
    pub children: Vec<Symbol>,
}

impl Workspace {
    /// The outline of a file, in the order of the text.
    pub fn symbols(&self, path: impl AsRef<Path>) -> Vec<Symbol> {
        self.parse(path.as_ref()).map(|file| symbols_in(&file.body)).unwrap_or_default()
    }

    /// The top-level symbols of all modules whose name holds each word of `query`, in any case.
    pub fn search_symbols(&self, query: &str) -> Vec<Symbol> {
        let query = query.to_lowercase();
        let has_all = |text: &str| {
            let text = text.to_lowercase();
            query.split(['.', ' ']).all(|word| text.contains(word))
        };
        let sources = self.module_files(None).into_iter().filter_map(|path| Some((self.read(&path)?, path)));
        let files = sources.take_while(|_| !self.is_cancelled()).filter(|(source, _)| has_all(source.text()));
        let files = files.map(|(source, path)| {
            FileCache::default().parse(&path, &source, Some(language::module()), &self.environment.limits)
        });
        files
            .flat_map(|file| symbols_in(&file.body))
            .filter(|symbol| has_all(&symbol.name))
            .take(MOST_FOUND)
            .collect()
    }
}

fn symbols_in(body: &MergedBlock) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    if body.kind.text.is_empty() {
        symbols.extend(
            body.arguments
                .iter()
                .filter(|argument| !argument.name.text.is_empty())
                .map(|argument| attribute("", argument)),
        );
    }
    for block in &body.blocks {
        let (kind, first_word) = match (block.kind.text.as_str(), block.schema) {
            ("locals", Some(_)) => {
                symbols.extend(block.arguments.iter().map(|argument| attribute("local.", argument)));
                continue;
            }
            ("variable", Some(_)) => (Kind::Variable, Some("var")),
            ("resource", Some(_)) if !block.labels.is_empty() => (Kind::Resource, None),
            (word @ ("data" | "ephemeral"), Some(_)) => (Kind::Resource, Some(word)),
            (word @ "output", Some(_)) => (Kind::Output, Some(word)),
            (word @ "module", Some(_)) => (Kind::Module, Some(word)),
            (word, _) => (Kind::Block, Some(word)),
        };
        let words = Vec::from_iter(
            first_word.into_iter().chain(block.labels.iter().map(|label| label.text.as_str())),
        );
        let (name, location) = (words.join(if kind == Kind::Block { " " } else { "." }), block.location());
        let span = Span {
            start: block.span.start.min(location.span.start),
            end: block.span.end.max(location.span.end),
        };
        symbols.extend((!name.trim().is_empty()).then(|| Symbol {
            name,
            kind,
            location,
            span,
            children: symbols_in(block),
        }));
    }
    symbols.sort_by_key(|symbol| symbol.location.span);
    symbols
}

fn attribute(prefix: &str, argument: &Argument) -> Symbol {
    let name = format!("{prefix}{}", argument.name.text);
    Symbol {
        name,
        kind: Kind::Local,
        location: argument.location(),
        span: extent(argument),
        children: Vec::new(),
    }
}
