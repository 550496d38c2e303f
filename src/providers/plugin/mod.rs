//! Terraform and OpenTofu plugins: finding them, running them, speaking their protocol, and keeping
//! their schemas.

mod cache;
mod client;
mod connection;
mod decode;
mod discovery;
mod encode;
mod grpc;
mod messages;
mod options;
mod package;
mod process;
mod remote;
mod schema_messages;
mod socket;
mod tail;
mod tls;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::address::Address;
use super::missing::MissingPlugin;
use super::{Purpose, Root, lock};
use crate::diagnostic::{Fault, Help, Setting};
use crate::function::Provider;
use crate::schema::{MissingSchema, SchemaRequest, Version};
#[cfg(fuzzing)]
pub use cache::read_schema_archive;
use cache::{CacheFolder, Release, Stamp, Unavailable};
pub use cache::{CachedSchema, SchemaDump, SchemaProgress};
use client::Client;
#[cfg(fuzzing)]
pub use decode::decode_plugin_result;
pub use options::PluginOptions;
use process::Launch;
use remote::Plugin;

const FILL_CACHE: &str = "run `tofu init` and then `hclx schemas`";

/// The plugins of one engine. Each program in each folder is one [`Plugin`], however many modules and names lead to it.
pub(super) struct Plugins {
    options: PluginOptions,
    by_program: Mutex<HashMap<(PathBuf, PathBuf), Arc<Plugin>>>,
    releases: Mutex<HashMap<ReleaseKey, Release>>,
}

/// The stamp is that of the program, or else of the cache entry, so a long run sees either change.
type ReleaseKey = (Address, Version, Option<Stamp>);

impl Plugins {
    pub fn new(options: PluginOptions) -> Self {
        Self { options, by_program: Mutex::default(), releases: Mutex::default() }
    }

    pub fn stop(&self) {
        lock(&self.by_program).values().for_each(|plugin| plugin.stop());
    }

    /// Relative paths start from `working_folder`, and `data_folder` from the root module's folder.
    pub fn search(&self, working_folder: Option<PathBuf>, data_folder: &Path, root: &Root) -> Search<'_> {
        let PluginOptions { folders, use_module_folder, cache, .. } = &self.options;
        // Without a working folder, the host's paths need not exist for a plugin.
        let runs_in_module = root.purpose == Purpose::Run && working_folder.is_some();
        let working_folder = working_folder.unwrap_or_else(|| ".".into());
        let module_folder = working_folder.join(&root.folder);
        let uses_own = *use_module_folder && root.purpose != Purpose::Expressions;
        let own = uses_own.then(|| module_folder.join(data_folder).join("providers"));
        Search {
            plugins: self,
            folders: own
                .into_iter()
                .chain(folders.iter().map(|folder| working_folder.join(folder)))
                .collect(),
            cache: cache.as_ref().map(|folder| CacheFolder(working_folder.join(folder).join("schemas"))),
            unpacks_in: cache.as_ref().map(|folder| working_folder.join(folder).join("plugins")),
            runs_in: if runs_in_module { module_folder } else { working_folder },
            only_checks: root.purpose == Purpose::Check,
        }
    }
}

/// Where one tree of modules finds its plugins and their schemas.
pub(super) struct Search<'a> {
    plugins: &'a Plugins,
    folders: Vec<PathBuf>,
    cache: Option<CacheFolder>,
    unpacks_in: Option<PathBuf>,
    runs_in: PathBuf,
    only_checks: bool,
}

/// The functions of a provider that needs a plugin.
pub(super) enum Functions {
    /// They call the plugin, which is not started yet.
    Callable(Arc<Plugin>),
    /// They give unknowns.
    Uncallable(Arc<dyn Provider>),
}

impl Search<'_> {
    /// The newest version that fits: of a plugin if one is installed, and otherwise of the cache.
    pub fn choose(&self, address: &Address, request: &SchemaRequest) -> Option<(Version, Option<PathBuf>)> {
        match discovery::newest(&self.folders, address, request) {
            Some((version, program)) => Some((version, Some(program))),
            None => self
                .cached_versions(address)
                .into_iter()
                .rfind(|version| request.fits(version))
                .map(|version| (version, None)),
        }
    }

    /// The schemas of the version that [`Self::choose`] gives. Nothing is read yet.
    pub fn schemas(&self, address: &Address, request: &SchemaRequest) -> Result<Release, MissingSchema> {
        let (version, program) =
            self.choose(address, request).ok_or_else(|| self.missing_schema(address, request))?;
        Ok(self.release(address, &version, program))
    }

    pub fn functions(&self, address: &Address, request: &SchemaRequest) -> Result<Functions, Fault> {
        let missing = || {
            let why = if request.locked.is_some() { ", which the lock file asks for" } else { "" };
            MissingPlugin::new(format_args!("{request}{why}"), self.advice())
        };
        let Some((version, program)) = self.choose(address, request) else {
            return Ok(Functions::Uncallable(Arc::new(missing())));
        };
        let release = self.release(address, &version, program.clone());
        let in_background = self.plugins.options.reads_in_background;
        if let Some(program) = program.filter(|_| !in_background) {
            return Ok(Functions::Callable(self.plugin((address, &version), program, release)));
        }
        let warning = (!self.only_checks && !in_background).then(|| missing().warning);
        Ok(Functions::Uncallable(match release.functions() {
            Ok(declared) => Arc::new(remote::signatures(&declared, warning)),
            Err(Unavailable::Failed(fault)) => return Err(fault),
            Err(Unavailable::Pending | Unavailable::Damaged) => Arc::new(missing()),
        }))
    }

    /// The address of every plugin that has a program for this platform, sorted.
    pub fn installed(&self) -> Vec<Address> {
        discovery::installed(&self.folders)
    }

    pub fn cached_addresses(&self) -> Vec<Address> {
        self.cache.iter().flat_map(CacheFolder::addresses).collect()
    }

    pub fn cached_versions(&self, address: &Address) -> Vec<Version> {
        self.cache.iter().flat_map(|cache| cache.versions(address)).collect()
    }

    pub fn release(&self, address: &Address, version: &Version, program: Option<PathBuf>) -> Release {
        let entry = self.cache.as_ref().map(|cache| cache.entry(address, version));
        let stamp = program.as_ref().or(entry.as_ref()).and_then(|path| Stamp::of(path));
        let new = || {
            // A schema depends on no module, so the plugin runs in its own folder.
            let client = |program: PathBuf| {
                let folder = program.parent().unwrap_or(&program).to_owned();
                self.client((address, version), program, folder)
            };
            Release::new((address, version), entry, program.map(client).zip(stamp), &self.plugins.options)
        };
        lock(&self.plugins.releases)
            .entry((address.clone(), version.clone(), stamp))
            .or_insert_with(new)
            .clone()
    }

    fn plugin(&self, name: (&Address, &Version), program: PathBuf, release: Release) -> Arc<Plugin> {
        let key = (program.clone(), self.runs_in.clone());
        let prefers_cache = self.only_checks && self.cache.is_some();
        let new = || {
            Arc::new(Plugin::new(self.client(name, program, self.runs_in.clone()), release, prefers_cache))
        };
        lock(&self.plugins.by_program).entry(key).or_insert_with(new).clone()
    }

    fn client(
        &self,
        (address, version): (&Address, &Version),
        program: PathBuf,
        working_folder: PathBuf,
    ) -> Client {
        let launch = Launch {
            program,
            kind: address.kind.clone(),
            working_folder,
            unpacks_in: self.unpacks_in.clone(),
        };
        Client::new(format!("{address} {version}"), launch, self.plugins.options.timeout)
    }

    fn missing_schema(&self, address: &Address, request: &SchemaRequest) -> MissingSchema {
        let mut others = self.cached_versions(address);
        others.extend(self.folders.iter().flat_map(|folder| discovery::versions(folder, address)));
        others.sort_unstable();
        others.dedup();
        let others = Vec::from_iter(others.iter().map(Version::to_string)).join(", ");
        let reason = match &request.locked {
            _ if others.is_empty() => "it is neither in the cache nor in a plugin folder".to_owned(),
            Some(locked) => format!("the lock file asks for {locked}, not {others}"),
            None if request.constraint.is_empty() => format!("no module asks for the pre-release {others}"),
            None => format!("the modules ask for \"{}\", not {others}", request.constraint),
        };
        MissingSchema::new(address, reason, FILL_CACHE)
    }

    fn advice(&self) -> Help {
        let (advice, setting) = if self.plugins.options.use_module_folder {
            ("or add a folder that holds it to `PluginOptions::folders`", Setting::PluginFolders)
        } else {
            ("and allow it to run with `PluginOptions::use_module_folder`", Setting::ModulePlugins)
        };
        Help::new(format_args!("install it with `tofu init`, {advice}")).about(setting)
    }
}
