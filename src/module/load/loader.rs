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
    /// The folder that a call's source leads to from another one.
    folders: Memo<(PathBuf, String), Folder>,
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
    /// Whether checking them needs the way from the root module.
    pub depend_on_location: bool,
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
        // Only loading tells the children's constraints. They seldom add to those of the root.
        let mut choice = self.provider_choice(folder, &merged_blocks(&files.parsed, &mut Vec::new()));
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

    fn provider_choice(&self, root: &Path, blocks: &[Arc<MergedBlock>]) -> ProviderChoice {
        let Environment { host, limits, data_folder, .. } = &*self.environment;
        let is_installed = host.kind(&root.join(data_folder)).is_ok();
        ProviderChoice {
            constraints: constraints(blocks).collect(),
            lock_file: host.read(&root.join(LOCK_FILE), limits).ok(),
            installed_in: is_installed.then(|| root.to_owned()),
        }
    }

    pub(super) fn read_files(&self, folder: &Path) -> Result<Files, Fault> {
        let read = || self.read_listed(folder, files::module_files, language::module());
        self.shared.as_ref().map_or_else(read, |shared| shared.files.get_or_make(folder.to_owned(), read))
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
        read.depend_on_location =
            !self.shares_modules() || read.parsed.iter().any(|file| file.depends_on_location());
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
        let (folder, manifest) =
            (Folder::new(root, &*self.environment.host), Manifest::read(root, &self.environment));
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
        let host = InFolder { host: host.clone(), folder: start.to_owned() };
        Blueprint::new(host, registry.clone(), providers, path.into())
    }
}

fn constraints(blocks: &[Arc<MergedBlock>]) -> impl Iterator<Item = Requirement> + use<> {
    requirements(blocks).into_iter().filter(|requirement| requirement.version.is_some())
}
