//! One file together with the module that gives its names a meaning.

use std::path::Path;
use std::sync::Arc;

use super::Workspace;
use super::cursor::{Cursor, extent, within};
use super::discovery::folder_of;
use super::document_kind::DocumentKind;
use super::tree::innermost;
use crate::check::Index;
use crate::diagnostic::{Location, Source, Span};
use crate::module::model::{Argument, Blueprint, MergedBlock, ParsedFile, Slot};
use crate::module::{Module, Survey};
use crate::schema::{ArgumentKind, language};
use crate::syntax;

/// The bytes of text whose trees are kept. A tree takes about ten times as much.
const CACHED_TEXT: usize = 2 << 20;

pub(super) struct File {
    pub kind: DocumentKind,
    pub module: Module,
    /// For a template, the body has one nameless argument, whose value is the whole text.
    pub parsed: Arc<ParsedFile>,
}

impl Workspace {
    pub(super) fn survey(&self) -> Survey {
        self.parsed.trim(CACHED_TEXT);
        Survey::cached(&self.environment, self.parsed.clone())
    }

    pub(super) fn open(&self, path: &Path) -> Option<File> {
        self.open_in(&self.survey(), path)
    }

    /// Files that are opened in one survey share the modules that it has loaded.
    pub(super) fn open_in(&self, survey: &Survey, path: &Path) -> Option<File> {
        let kind = DocumentKind::of(path);
        let module = match kind {
            DocumentKind::Module => survey.load(&folder_of(path)),
            DocumentKind::Plain | DocumentKind::Library => survey.load(path),
            _ => survey.load(&self.module_folder(path)),
        };
        let module = module.ok()?;
        // A `.tf` file that a `.tofu` file hides is not among the module's.
        let loaded = module.blueprint.files.iter().find(|file| file.path == path).cloned();
        Some(File { kind, parsed: loaded.or_else(|| self.parse(path))?, module })
    }

    pub(super) fn parse(&self, path: &Path) -> Option<Arc<ParsedFile>> {
        let (source, limits) = (self.read(path)?, &self.environment.limits);
        Some(match DocumentKind::of(path) {
            DocumentKind::Template => {
                Arc::new(super::template::as_file(&source, syntax::parse_template_lenient(&source, limits)))
            }
            DocumentKind::Library => {
                self.parsed.parse(path, &source, Some(crate::schema::symbols::library()), limits)
            }
            kind => self.parsed.parse(
                path,
                &source,
                (kind == DocumentKind::Module).then(language::module),
                limits,
            ),
        })
    }
}

impl File {
    pub fn source(&self) -> &Source {
        self.parsed.source()
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.module.blueprint
    }

    /// The files of its module.
    pub fn module_files(&self) -> impl Iterator<Item = File> {
        let file = |parsed| File { kind: DocumentKind::Module, module: self.module.clone(), parsed };
        self.blueprint().files.iter().cloned().map(file)
    }

    pub fn cursor(&self, offset: usize) -> Cursor<'_> {
        Cursor::new(&self.parsed.body, offset)
    }

    /// Calls `visit` with each argument, and with the blocks around it, starting at the file's body.
    pub fn for_each_argument<'a>(&'a self, mut visit: impl FnMut(&[&'a MergedBlock], &'a Argument)) {
        self.for_each_block(|blocks| {
            innermost(blocks).arguments.iter().for_each(|argument| visit(blocks, argument))
        });
    }

    /// Calls `visit` with each chain of blocks that starts at the file's body.
    pub fn for_each_block<'a>(&'a self, mut visit: impl FnMut(&[&'a MergedBlock])) {
        let (mut chain, mut pending) = (Vec::new(), vec![(0, &self.parsed.body)]);
        while let Some((depth, block)) = pending.pop() {
            chain.truncate(depth);
            chain.push(block);
            visit(&chain);
            pending.extend(block.blocks.iter().rev().map(|inner| (depth + 1, &**inner)));
        }
    }

    /// The checker's index of the `wanted` arguments. Only their definitions are checked, and what those need.
    pub fn index(&self, wanted: impl Fn(&Argument) -> bool) -> Index {
        if self.kind == DocumentKind::Template {
            return self.index_template();
        } else if self.kind == DocumentKind::Library {
            return self.index_library();
        }
        // A definition's place is the name of an argument, or the header of a block around it.
        let (mut places, mut arguments) = (foldhash::HashSet::default(), Vec::new());
        self.for_each_argument(|blocks, argument| {
            if wanted(argument) {
                places.extend(
                    blocks[1..].iter().map(|block| block.location().span).chain([argument.name.span]),
                );
                arguments.extend(holds_names(innermost(blocks), argument).then_some(&argument.value));
            }
        });
        let is_wanted = |place: &Location| places.contains(&place.span) && place.source == *self.source();
        let (blueprint, is_override) = (self.blueprint(), self.parsed.is_override);
        let slots = (0..blueprint.definitions.len()).filter(|&slot| {
            is_override || blueprint.definitions[slot].location.as_ref().is_some_and(is_wanted)
        });
        blueprint.index(self.source(), slots, &arguments, &self.module.environment.checking(&blueprint.host))
    }

    pub fn index_at(&self, offset: usize) -> Index {
        self.index(|argument| within(extent(argument), offset))
    }

    /// The definition, here or in a child, whose name stands at `declaration`.
    pub fn definition_at(&self, declaration: &Location) -> Option<(&Blueprint, Slot)> {
        let is_there = |place: &Location| {
            within(place.span, declaration.span.start as usize) && place.source == declaration.source
        };
        self.module.blueprint.family().into_iter().find_map(|member| {
            Some((
                &**member,
                member
                    .definitions
                    .iter()
                    .position(|definition| definition.location.as_ref().is_some_and(is_there))?,
            ))
        })
    }

    pub fn text(&self, span: Span) -> &str {
        self.source().slice(span)
    }
}

/// Whether the bare words in an argument are names from its scope, and not keywords, types or providers.
pub(super) fn holds_names(block: &MergedBlock, argument: &Argument) -> bool {
    match block.meaning_of(&argument.name.text).map(|meaning| &meaning.kind) {
        Some(ArgumentKind::Keyword(_) | ArgumentKind::Type) => false,
        Some(ArgumentKind::Reference) => {
            !matches!(argument.name.text.as_str(), "provider" | "providers" | "ignore_changes")
        }
        _ => true,
    }
}
