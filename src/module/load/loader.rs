//! Reads modules and plain files from a host.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file_cache::FileCache;
use super::files;
use super::folder::Folder;
use super::link::link;
use super::manifest::Manifest;
use super::memo::Memo;
use super::overrides::merged_blocks;
use super::plain;
use super::requirements::requirements;
use super::reuse::Reuse;
use super::source::Remote;
use super::static_eval::InputSource;
use super::symbols::{Importer, is_import};
use super::tree::{Group, Tree};
use crate::diagnostic::{Diagnostic, Fault, Source};
use crate::host::path::clean;
use crate::host::{self, EntryKind, InFolder};
use crate::module::environment::Environment;
use crate::module::model::{Blueprint, MergedBlock, ParsedFile};
use crate::providers::{Address, LOCK_FILE, Purpose, Requirement, Root};
use crate::schema::{BlockSchema, language};

/// Several threads can share one.
pub(crate) struct Loader {
    pub environment: Arc<Environment>,
    cache: Option<Arc<FileCache>>,
    /// It is there if modules are only to be checked.
    shared: Option<Shared>,
}

/// What the trees of one check have in common.
#[derive(Default)]
struct Shared {
    /// The trees that agree on their providers share their modules.
    groups: Memo<ProviderChoice, Arc<Group>>,
    /// Whether a requirement changes the version that is chosen.
    narrowing: Memo<Requirement, bool>,
    files: Memo<PathBuf, Result<Files, Fault>>,
    /// The folder that a call's source leads to from another one. A root has an empty source.
    folders: Memo<(PathBuf, String), Folder>,
    outlines: Memo<PathBuf, Arc<Outline>>,
}

/// What a module's text tells without loading it.
struct Outline {
    constraints: Vec<Requirement>,
    /// The folders of the calls whose `source` is a local path, written out.
    children: Vec<Folder>,
}

/// All that decides which version of each provider a tree gets.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ProviderChoice {
    constraints: BTreeSet<Requirement>,
    lock_file: Option<Vec<u8>>,
    /// The root, if `init` has installed providers or modules in it.
    installed_in: Option<PathBuf>,
}

/// The parsed files of one folder, and the errors of those that could not be read.
#[derive(Clone, Default)]
pub(super) struct Files {
    pub parsed: Vec<Arc<ParsedFile>>,
    pub unreadable: Vec<Diagnostic>,
    pub reuse: Reuse,
}

impl Loader {
    /// A loader of modules that can be run.
    pub fn for_running(environment: &Arc<Environment>, cache: Option<Arc<FileCache>>) -> Self {
        Self { environment: environment.clone(), cache, shared: None }
    }

    /// A loader that makes each module once for all its callers, where that changes no finding.
    pub fn for_checking(environment: &Arc<Environment>, cache: Arc<FileCache>) -> Self {
        Self { environment: environment.clone(), cache: Some(cache), shared: Some(Shared::default()) }
    }

    pub(super) fn shares_modules(&self) -> bool {
        self.shared.is_some()
    }

    /// The module in `folder`, which is a clean path, with its children.
    pub fn module(&self, folder: &Path, inputs_from: InputSource<'_>) -> Result<Arc<Blueprint>, Fault> {
        let files = self.read_files(folder)?;
        if files.parsed.is_empty()
            && files.unreadable.is_empty()
            && let Ok(library) = self.library(folder)
        {
            return Ok(library);
        }
        let load = |group: &Group| Tree::new(self, group, folder).load(files.clone(), inputs_from);
        let Some(shared) = &self.shared else {
            return load(&Group::new(Root::new(folder.to_owned(), Purpose::Run)));
        };
        let load_with = |choice: &ProviderChoice| {
            let make = || Arc::new(Group::new(Root::sealed(folder.to_owned(), &choice.constraints)));
            load(&shared.groups.get_or_make(choice.clone(), make))
        };
        // Only loading tells the constraints of fetched children, and of those with a computed source.
        let mut choice = self.provider_choice(folder, shared);
        let guess = self.decisive(&choice, shared, folder);
        let blueprint = load_with(&guess)?;
        choice
            .constraints
            .extend(blueprint.family().into_iter().flat_map(|member| constraints(&member.blocks)));
        let choice = self.decisive(&choice, shared, folder);
        if choice == guess { Ok(blueprint) } else { load_with(&choice) }
    }

    /// The choice without the constraints on each provider that gets its newest version all the same.
    /// Most modules only ask for a least version, each in its own words.
    fn decisive(&self, choice: &ProviderChoice, shared: &Shared, root: &Path) -> ProviderChoice {
        let mut decisive = choice.clone();
        if choice.lock_file.is_none() && choice.installed_in.is_none() {
            let narrows = |&requirement: &&Requirement| {
                let ask = || self.environment.providers.is_narrowed_by(requirement, root);
                shared.narrowing.get_or_make(requirement.clone(), ask)
            };
            let address = |requirement: &Requirement| Address::of(requirement).ok();
            let narrowed = Vec::from_iter(choice.constraints.iter().filter(narrows).map(address));
            decisive.constraints.retain(|requirement| narrowed.contains(&address(requirement)));
        }
        decisive
    }

    fn provider_choice(&self, root: &Path, shared: &Shared) -> ProviderChoice {
        let Environment { host, limits, data_folder, .. } = &*self.environment;
        let is_installed = host.kind(&root.join(data_folder)).is_ok();
        ProviderChoice {
            constraints: self.evident_constraints(self.root_folder(root), shared),
            lock_file: host.read(&root.join(LOCK_FILE), limits).ok(),
            installed_in: is_installed.then(|| root.to_owned()),
        }
    }

    /// The constraints of a module, and of the children that its outline leads to.
    fn evident_constraints(&self, root: Folder, shared: &Shared) -> BTreeSet<Requirement> {
        let (mut found, mut seen, mut pending) = (BTreeSet::new(), foldhash::HashSet::default(), vec![root]);
        while let Some(folder) = pending.pop() {
            if seen.insert(folder.real.as_os_str().to_owned()) {
                let outline =
                    shared.outlines.get_or_make(folder.path.clone(), || self.outline(&folder).into());
                found.extend(outline.constraints.iter().cloned());
                pending.extend(outline.children.iter().cloned());
            }
        }
        found
    }

    fn outline(&self, folder: &Folder) -> Outline {
        let blocks =
            merged_blocks(&self.read_files(&folder.path).unwrap_or_default().parsed, &mut Vec::new());
        let calls = blocks.iter().filter(|block| block.is("module"));
        let sources = calls.filter_map(|call| call.get("source")?.literal_text());
        let local = sources.filter(|source| matches!(Remote::parse(source), Ok(None)));
        let children = local.map(|source| self.called_folder(folder, source)).collect();
        Outline { constraints: constraints(&blocks).collect(), children }
    }

    pub(super) fn read_files(&self, folder: &Path) -> Result<Files, Fault> {
        let read = || self.read_listed(folder, files::module_files, language::module());
        self.shared.as_ref().map_or_else(read, |shared| shared.files.get_or_make(folder.to_owned(), read))
    }

    pub(super) fn root_folder(&self, path: &Path) -> Folder {
        let (resolve, key) =
            (|| Folder::new(path, &*self.environment.host), (path.to_owned(), String::new()));
        self.shared.as_ref().map_or_else(resolve, |shared| shared.folders.get_or_make(key, resolve))
    }

    /// The folder that the local `source` of a call leads to.
    pub(super) fn called_folder(&self, caller: &Folder, source: &str) -> Folder {
        let join = || caller.join(&source.replace('\\', "/"), &*self.environment.host);
        let key = (caller.path.clone(), source.to_owned());
        self.shared.as_ref().map_or_else(join, |shared| shared.folders.get_or_make(key, join))
    }

    /// Reads the files that `choose` picks among a folder's sorted entries.
    pub(super) fn read_listed(
        &self,
        folder: &Path,
        choose: fn(&[String]) -> Vec<&str>,
        schema: &'static BlockSchema,
    ) -> Result<Files, Fault> {
        let Environment { host, limits, .. } = &*self.environment;
        let mut read = Files::default();
        for name in choose(&host::entries(&**host, folder)?) {
            let path = clean(folder.join(name));
            match host::read_source(&**host, &path, limits) {
                Ok(source) => read.parsed.push(self.parse(&path, &source, Some(schema))),
                Err(_) if host.kind(&path).is_ok_and(|kind| kind == EntryKind::Folder) => {}
                Err(error) => read.unreadable.push(error),
            }
        }
        if self.shares_modules() {
            read.reuse = read.parsed.iter().map(|file| Reuse::of(file)).fold(Reuse::InGroup, Ord::min);
        }
        Ok(read)
    }

    fn parse(&self, path: &Path, source: &Source, schema: Option<&'static BlockSchema>) -> Arc<ParsedFile> {
        let limits = &self.environment.limits;
        match &self.cache {
            Some(cache) => cache.parse(path, source, schema, limits),
            None => Arc::new(files::parse(path, source, schema, limits)),
        }
    }

    /// The symbol library in `folder`.
    pub fn library(&self, folder: &Path) -> Result<Arc<Blueprint>, Fault> {
        let (importer, folder) = self.importer(folder);
        importer.library(&folder, "")
    }

    /// The symbol library that one text makes up. Its imports start from the working folder.
    pub fn library_of(&self, source: &Source) -> Arc<Blueprint> {
        let (importer, folder) = self.importer(Path::new("."));
        let file = self.parse(Path::new(""), source, Some(crate::schema::symbols::library()));
        Arc::new(importer.read(Files { parsed: vec![file], ..Files::default() }, &folder, ""))
    }

    fn importer(&self, root: &Path) -> (Importer<'_>, Folder) {
        let (folder, manifest) = (self.root_folder(root), Manifest::read(root, &self.environment));
        (Importer::new(self, folder.clone(), manifest.into()), folder)
    }

    /// A file that is no part of a module. Its relative paths start from `folder`.
    pub fn plain_file(&self, path: &Path, source: &Source, folder: &Path) -> Arc<Blueprint> {
        let (limits, file) =
            (&self.environment.limits, self.parse(path, source, plain::schema(self.environment.plain_files)));
        let root =
            Root::new(folder.to_owned(), if self.shares_modules() { Purpose::Check } else { Purpose::Run });
        let mut blueprint = Blueprint { errors: file.errors.clone(), ..self.blank(folder, ".", &root, &[]) };
        if file.body.blocks.iter().any(|block| is_import(block)) {
            let (importer, folder) = self.importer(folder);
            let imported = importer.imports(&file.body.blocks, &folder, "");
            blueprint = imported.add_to(blueprint);
            blueprint.errors.extend(imported.errors);
        }
        limits.with_stack(|| plain::declare(&mut blueprint, &file.body, &self.environment));
        link(&mut blueprint, limits);
        plain::excuse_unused_variables(&mut blueprint, &self.environment);
        Arc::new(Blueprint { files: vec![file], ..blueprint })
    }

    /// A module with no definitions yet, at `path` from the folder `start`. With no `blocks` it names
    /// providers by their type.
    pub(super) fn blank(
        &self,
        start: &Path,
        path: &str,
        root: &Arc<Root>,
        blocks: &[Arc<MergedBlock>],
    ) -> Blueprint {
        let Environment { registry, providers, host, .. } = &*self.environment;
        let providers = providers.lookup(root.clone(), (!blocks.is_empty()).then(|| requirements(blocks)));
        Blueprint::new(InFolder::new(host.clone(), start), registry.clone(), providers, path.into())
    }
}

fn constraints(blocks: &[Arc<MergedBlock>]) -> impl Iterator<Item = Requirement> + use<> {
    requirements(blocks).into_iter().filter(|requirement| requirement.version.is_some())
}
