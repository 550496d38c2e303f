//! Finds the files of a workspace: those of a module, the module of a file, and a module's callers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Workspace;
use super::document_kind::DocumentKind;
use crate::host::path::clean;
use crate::host::{EntryKind, Host};
use crate::module::{FileCache, is_module_file};
use crate::schema::language;

pub(super) fn folder_of(path: &Path) -> PathBuf {
    clean(path.join(".."))
}

impl Workspace {
    /// The folders of the modules that call the one in `folder`, directly or through others, nearest first.
    pub fn callers(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        self.callers_within(&clean(folder), usize::MAX)
    }

    /// The callers that are at most `levels` calls away.
    pub(super) fn callers_within(&self, folder: &Path, levels: usize) -> Vec<PathBuf> {
        let mut calls = Vec::new();
        for path in self.module_files(Some(folder)) {
            let caller = folder_of(&path);
            calls.extend(self.local_sources(&path).into_iter().map(|child| (caller.clone(), child)));
        }
        let (mut found, mut next) = (indexmap::IndexMap::<_, _>::from([(folder.to_owned(), 0)]), 0);
        while let Some((called, &level)) = found.get_index(next).filter(|(_, level)| **level < levels) {
            let called = self.real(called);
            for (caller, _) in
                calls.iter().filter(|(_, child)| child.as_ref().is_none_or(|child| *child == called))
            {
                found.entry(caller.clone()).or_insert(level + 1);
            }
            next += 1;
        }
        found.into_keys().skip(1).collect()
    }

    /// The folder of each local module that a file calls. `None` is a computed source, which may be any.
    fn local_sources(&self, path: &Path) -> Vec<Option<PathBuf>> {
        let starts_call = |rest: &str| rest.starts_with([' ', '\t', '"', '/']);
        let source = self.read(path).filter(|source| source.text().split("module").skip(1).any(starts_call));
        let Some(source) = source.filter(|_| !self.is_cancelled()) else { return Vec::new() };
        // These files bypass the cache, which they would only flush.
        let file =
            FileCache::default().parse(path, &source, Some(language::module()), &self.environment.limits);
        let sources = file.body.blocks_of("module").filter_map(|call| call.get("source"));
        let local = sources.filter_map(|source| match source.literal_text() {
            Some(text) if text.starts_with('.') => {
                Some(Some(self.real(&clean(folder_of(path).join(text.replace('\\', "/"))))))
            }
            Some(_) => None,
            None => Some(None),
        });
        local.collect()
    }

    /// Every module file in the workspace's folders, beside an open file, or below `also`.
    pub(super) fn module_files(&self, also: Option<&Path>) -> BTreeSet<PathBuf> {
        let is_outside = |path: &&Path| !self.folders.iter().any(|folder| path.starts_with(folder));
        let mut files = BTreeSet::new();
        for root in self.folders.iter().map(PathBuf::as_path).chain(also.filter(is_outside)) {
            self.walk(
                root,
                |_, _| true,
                |path| files.extend((DocumentKind::of(&path) == DocumentKind::Module).then_some(path)),
            );
        }
        for folder in self.overlay.paths().filter(is_outside).map(folder_of) {
            let names = self.overlay.list(&folder).unwrap_or_default();
            files.extend(names.iter().filter(|name| is_module_file(name)).map(|name| folder.join(name)));
        }
        files
    }

    /// Every file that could use a symbol of the library, or an import, that the file at `path` declares.
    pub(super) fn files_with_symbols(&self, path: &Path) -> Vec<PathBuf> {
        let (own, mut files) = (folder_of(path), BTreeSet::from([path.to_owned()]));
        let is_outside = !self.folders.iter().any(|folder| own.starts_with(folder));
        for root in self.folders.iter().chain(is_outside.then_some(&own)) {
            self.walk(root, |_, _| true, |path| _ = files.insert(path));
        }
        files.extend(self.overlay.paths().map(Path::to_owned));
        files.into_iter().filter(|path| DocumentKind::of(path) != DocumentKind::Template).collect()
    }

    /// The module files in `folder`, and the values and tests for which it is the nearest module.
    pub(super) fn files_of(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let is_own = |below: &Path, names: &[String]| {
            below == folder || !names.iter().any(|name| is_module_file(name))
        };
        self.walk(folder, is_own, |path| {
            files.extend(
                matches!(
                    DocumentKind::of(&path),
                    DocumentKind::Module | DocumentKind::Values | DocumentKind::Test
                )
                .then_some(path),
            )
        });
        files
    }

    /// The nearest folder at or above a file's own that holds a module. Without one, it is the file's own.
    pub(super) fn module_folder(&self, path: &Path) -> PathBuf {
        let own = folder_of(path);
        let holds_module = |folder: &&Path| {
            self.overlay.list(folder).is_ok_and(|names| names.iter().any(|name| is_module_file(name)))
        };
        own.ancestors().find(holds_module).unwrap_or(&own).to_owned()
    }

    /// Visits all files of a known kind in the folders that it `enters`. It skips hidden folders and links.
    fn walk(&self, root: &Path, enters: impl Fn(&Path, &[String]) -> bool, mut visit: impl FnMut(PathBuf)) {
        let mut pending = vec![(root.to_owned(), self.real(root))];
        while let Some((folder, real)) = pending.pop().filter(|_| !self.is_cancelled()) {
            let names = self.overlay.list(&folder).unwrap_or_default();
            if !enters(&folder, &names) {
                continue;
            }
            for name in names.iter().filter(|name| !name.starts_with('.') && *name != "node_modules") {
                let path = clean(folder.join(name));
                if DocumentKind::of(&path) != DocumentKind::Plain || name.ends_with(".hcl") {
                    visit(path);
                } else if self.overlay.kind(&path).is_ok_and(|kind| kind == EntryKind::Folder)
                    && let real = clean(real.join(name))
                    && self.real(&path) == real
                {
                    pending.push((path, real));
                }
            }
        }
    }

    /// The path with its links resolved, if it exists.
    pub(super) fn real(&self, path: &Path) -> PathBuf {
        self.overlay.real_path(path).unwrap_or_else(|_| path.to_owned())
    }
}
