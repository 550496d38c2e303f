//! Functions under `provider::NAME::`: the host's own, the built-in providers, and plugins.
//!
//! [`Providers`] holds what an engine can reach, and [`Providers::lookup`] gives the view of one
//! module, with its schemas. Every provider function passes through the same purity checks.

mod address;
mod choice;
#[cfg(feature = "plugins")]
mod inventory;
mod lock_file;
#[cfg(feature = "lua")]
mod lua;
mod missing;
mod namespace;
#[cfg(feature = "plugins")]
mod plugin;
mod purity;
mod root;
mod schemas;
mod scope;
mod terraform;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use crate::function::{Provider, ProviderLookup};
use crate::host::Host;
use crate::schema::SchemaSource;

pub(crate) use address::Address;
pub(crate) use lock_file::LOCK_FILE;
pub use namespace::Namespace;
#[cfg(feature = "plugins")]
pub use plugin::{CachedSchema, PluginOptions, SchemaDump, SchemaProgress};
#[cfg(fuzzing)]
pub use plugin::{decode_plugin_result, read_schema_archive};
pub(crate) use root::{Purpose, Root};
pub(crate) use schemas::NoSchema;
pub(crate) use scope::ProviderScope;

/// One entry of a module's `required_providers`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Requirement {
    /// The local name, which calls use.
    pub name: String,
    pub source: Option<String>,
    /// A version constraint, such as `~> 5.0`.
    pub version: Option<String>,
}

/// Every provider that an engine can reach. By default these are the built-in ones alone.
#[derive(Default)]
pub(crate) struct Providers {
    registered: IndexMap<String, Arc<dyn Provider>>,
    on_demand: Option<Arc<dyn ProviderLookup>>,
    schema_source: Option<Arc<dyn SchemaSource>>,
    host: Option<Arc<dyn Host>>,
    /// Where `init` installs plugins, seen from a root module.
    data_folder: PathBuf,
    #[cfg(feature = "plugins")]
    plugins: Option<plugin::Plugins>,
    /// Whether each call is made twice, and the answers compared.
    verify: bool,
}

impl Providers {
    /// Adds one of the host's providers. It comes before any other of that name.
    pub fn register(&mut self, name: &str, provider: Arc<dyn Provider>) {
        self.registered.insert(name.to_owned(), provider);
    }

    /// Sets the lookup for names that are not registered.
    pub fn set_lookup(&mut self, lookup: Arc<dyn ProviderLookup>) {
        self.on_demand = Some(lookup);
    }

    /// Sets the host's source of schemas, which comes before the cache and the plugins.
    pub fn set_schema_source(&mut self, source: Arc<dyn SchemaSource>) {
        self.schema_source = Some(source);
    }

    /// Sets the host and the data folder. Relative paths start from the host's working folder.
    pub fn set_host(&mut self, host: Arc<dyn Host>, data_folder: PathBuf) {
        (self.host, self.data_folder) = (Some(host), data_folder);
    }

    /// Allows plugins to be started.
    #[cfg(feature = "plugins")]
    pub fn set_plugins(&mut self, options: PluginOptions) {
        self.verify = options.verify;
        self.plugins = Some(plugin::Plugins::new(options));
    }

    /// The plugins as the module tree at `root` sees them, if plugins are allowed.
    #[cfg(feature = "plugins")]
    fn plugins(&self, root: &Root) -> Option<plugin::Search<'_>> {
        let plugins = self.plugins.as_ref()?;
        let working_folder = self.host.as_ref().and_then(|host| host.working_folder().ok());
        Some(plugins.search(working_folder, &self.data_folder, root))
    }

    /// The providers of expressions that belong to no module.
    pub fn without_module(self: &Arc<Self>) -> Arc<ProviderScope> {
        self.lookup(Root::new(".".into(), Purpose::Expressions), None)
    }

    pub fn stop_plugins(&self) {
        #[cfg(feature = "plugins")]
        self.plugins.iter().for_each(plugin::Plugins::stop);
    }

    /// The providers as one module names them. Nothing is read or started until one is asked for.
    ///
    /// `required` is the module's own `required_providers`. Without a module, a provider's name is its type.
    pub fn lookup(
        self: &Arc<Self>,
        root: Arc<Root>,
        required: Option<Vec<Requirement>>,
    ) -> Arc<ProviderScope> {
        root.require(required.iter().flatten());
        Arc::new(ProviderScope::new(self.clone(), root, required))
    }
}

/// Ignores poisoning, since a panic leaves nothing here half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
