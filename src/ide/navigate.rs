//! Go to definition, and find references.

use std::path::{Path, PathBuf};

use super::Workspace;
use super::cursor::Place;
use super::describe::Kind;
use super::document_kind::DocumentKind;
use super::file::File;
use super::occurrences::{Occurrence, Role};
use crate::diagnostic::{Location, Span};
use crate::module::Survey;

/// A place where a name is written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mention {
    /// The name, without quotes.
    pub location: Location,
    /// Whether the name is declared here, and not used.
    pub is_declaration: bool,
}

/// The declaration of a name, with the file that holds it.
pub(super) struct Declared {
    pub file: File,
    pub at: Location,
    pub role: Role,
    /// Keeps the modules that have been loaded, for the search for uses.
    pub survey: Survey,
}

impl Declared {
    pub fn name(&self) -> &str {
        self.at.source.slice(self.at.span)
    }

    /// Whether its uses are found through types, as those of an output or of a key are.
    pub fn is_attribute(&self) -> bool {
        matches!(self.role, Role::TypeKey | Role::ObjectKey) || self.kind() == Some(Kind::Output)
    }

    /// The kind of definition that it is, if it is one.
    pub fn kind(&self) -> Option<Kind> {
        let Role::Definition(slot) = self.role else { return None };
        Some(Kind::of(&self.file.blueprint().definitions[slot]))
    }
}

impl Workspace {
    /// The declaration of the name at `offset`. On a call's `source`, it is the start of the child module.
    pub fn definition(&self, path: impl AsRef<Path>, offset: usize) -> Option<Location> {
        let file = self.open(path.as_ref())?;
        let cursor = file.cursor(offset);
        if let (Place::Value(argument), Some(child)) = (cursor.place, file.module_set_by(&cursor.blocks))
            && argument.name.text == "source"
        {
            let main =
                child.files.iter().find(|file| file.path.file_stem().is_some_and(|stem| stem == "main"));
            return Some(main.or(child.files.first())?.source().at(Span::default()));
        }
        Some(file.occurrence_at(offset)?.declaration)
    }

    /// Every mention of the thing named at `offset`: in its module, in values and tests, and in callers.
    pub fn references(&self, path: impl AsRef<Path>, offset: usize) -> Vec<Mention> {
        let Some(declared) = self.declared(path.as_ref(), offset) else { return Vec::new() };
        let files =
            self.files_that_see(&declared).into_iter().filter(|path| self.mentions(path, declared.name()));
        let files = files.filter_map(|path| self.open_in(&declared.survey, &path));
        files.flat_map(|file| self.uses_of(&declared, &file)).map(mention).collect()
    }

    /// The same within the one file.
    pub fn references_in_file(&self, path: impl AsRef<Path>, offset: usize) -> Vec<Mention> {
        let find = |file: File| Some(self.occurrences_of(&file.occurrence_at(offset)?.declaration, &file));
        self.open(path.as_ref()).and_then(find).into_iter().flatten().map(mention).collect()
    }

    pub(super) fn declared(&self, path: &Path, offset: usize) -> Option<Declared> {
        let survey = self.survey();
        let at = self.open_in(&survey, path)?.occurrence_at(offset)?.declaration;
        let file = self.open_in(&survey, Self::path_of(&at))?;
        let role = file.occurrence_at(at.span.start as usize)?.role;
        Some(Declared { file, at, role, survey })
    }

    /// The files in which something declared can be named.
    pub(super) fn files_that_see(&self, declared: &Declared) -> Vec<PathBuf> {
        let path = Self::path_of(&declared.at);
        if declared.role == Role::Symbol
            || (declared.role != Role::Binding && declared.file.kind == DocumentKind::Library)
        {
            return self.files_with_symbols(path);
        }
        if declared.role == Role::Binding || declared.file.kind != DocumentKind::Module {
            return vec![path.to_owned()];
        }
        let folder = self.module_folder(path);
        // A caller names a variable only in a call, and a resource or a call only in an address.
        let (callers, words): (_, &[&str]) = match declared.kind() {
            _ if declared.is_attribute() => (self.callers(&folder), &[""]),
            Some(Kind::Local) => Default::default(),
            Some(Kind::Variable) => (self.callers_within(&folder, 1), &["module"]),
            _ => (self.callers(&folder), &["import", "moved", "removed", "target"]),
        };
        let in_callers = callers.iter().flat_map(|caller| self.files_of(caller));
        let in_callers = in_callers.filter(|path| words.iter().any(|word| self.mentions(path, word)));
        self.files_of(&folder).into_iter().chain(in_callers).collect()
    }

    /// The occurrences in one file. A caller is type-checked only if the name is found through types.
    pub(super) fn uses_of(&self, declared: &Declared, file: &File) -> Vec<Occurrence> {
        let is_caller = file.kind == DocumentKind::Module
            && file.parsed.path.parent() != declared.file.parsed.path.parent();
        if !is_caller || declared.kind().is_none() || declared.is_attribute() {
            return self.occurrences_of(&declared.at, file);
        }
        let mut found = file.occurrences_without_types(declared.name());
        found.retain(|found| self.is_same_place(&found.declaration, &declared.at));
        found
    }

    pub(super) fn mentions(&self, path: &Path, name: &str) -> bool {
        !self.is_cancelled() && self.read(path).is_some_and(|source| source.text().contains(name))
    }

    pub(super) fn occurrences_of(&self, declaration: &Location, file: &File) -> Vec<Occurrence> {
        let mut found = file.occurrences(declaration.source.slice(declaration.span));
        found.retain(|found| self.is_same_place(&found.declaration, declaration));
        found
    }

    /// Compares real paths, because a caller may reach the same file through a link.
    pub(super) fn is_same_place(&self, a: &Location, b: &Location) -> bool {
        let [a_path, b_path] = [a, b].map(Self::path_of);
        a.span == b.span && (a_path == b_path || self.real(a_path) == self.real(b_path))
    }
}

fn mention(found: Occurrence) -> Mention {
    Mention { location: found.location, is_declaration: found.role.declares() }
}
