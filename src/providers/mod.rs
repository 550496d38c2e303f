//! Functions under `provider::NAME::`: the host's own, the built-in providers, and plugins.
//!
//! [`Providers`] holds what an engine can reach, and [`Providers::lookup`] gives the view of one
//! module. Whatever its origin, each function passes through the same guard of purity.

mod address;
#[cfg(feature = "lua")]
mod lua;
mod missing;
mod namespace;
#[cfg(feature = "plugins")]
mod plugin;
mod purity;
mod scope;
mod terraform;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::function::{Provider, ProviderLookup};
use crate::host::Host;

pub use namespace::Namespace;
#[cfg(feature = "plugins")]
pub use plugin::PluginOptions;
#[cfg(fuzzing)]
pub use plugin::decode_plugin_result;

/// One entry of a module's `required_providers`.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    /// The local name, which calls use.
    pub name: String,
    pub source: Option<String>,
    /// A version constraint, such as `~> 5.0`.
    #[cfg_attr(not(feature = "plugins"), expect(dead_code, reason = "only plugins have versions"))]
    pub version: Option<String>,
}

/// The first module of a tree.
#[cfg_attr(not(feature = "plugins"), expect(dead_code, reason = "only plugins are found and run in folders"))]
pub(crate) struct Root {
    pub folder: PathBuf,
    /// Whether functions may be called, and so need a plugin that runs in that folder. Checked modules share one.
    pub may_run: bool,
}

/// Every provider that an engine can reach. By default these are the built-in ones alone.
#[derive(Default)]
pub(crate) struct Providers {
    registered: IndexMap<String, Arc<dyn Provider>>,
    on_demand: Option<Arc<dyn ProviderLookup>>,
    host: Option<Arc<dyn Host>>,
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

    /// Sets whom to ask for a name that is not registered.
    pub fn set_lookup(&mut self, lookup: Arc<dyn ProviderLookup>) {
        self.on_demand = Some(lookup);
    }

    /// Sets the host, from whose working folder the paths of plugins and modules start.
    pub fn set_host(&mut self, host: Arc<dyn Host>) {
        self.host = Some(host);
    }

    /// Allows plugins to be started.
    #[cfg(feature = "plugins")]
    pub fn set_plugins(&mut self, options: PluginOptions) {
        self.verify = options.verify;
        self.plugins = Some(plugin::Plugins::new(options));
    }

    /// The plugins as the module tree at `root` sees them, if plugins are allowed.
    #[cfg(feature = "plugins")]
    fn plugins(&self, root: Option<&Root>) -> Option<plugin::Search<'_>> {
        let plugins = self.plugins.as_ref()?;
        Some(plugins.search(self.host.as_ref().and_then(|host| host.working_folder().ok()), root))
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
        root: Option<Root>,
        required: Option<Vec<Requirement>>,
    ) -> Arc<dyn ProviderLookup> {
        Arc::new(scope::Scope::new(self.clone(), root, required))
    }
}
