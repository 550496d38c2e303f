//! The front door for programs that embed the language.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Error, Limits, Source};
use crate::function::{Host, Provider, ProviderLookup};
use crate::module::{Environment, Module, Survey};
use crate::providers::Providers;

/// The functions, limits and host that sources are compiled and run with. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Engine {
    environment: Arc<Environment>,
}

/// Sets up an [`Engine`].
#[derive(Default)]
pub struct EngineBuilder {
    environment: Environment,
    providers: Providers,
}

impl Engine {
    /// Starts from the defaults: every built-in function, and no access to files or processes.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.environment.limits
    }

    /// Loads, through the host, the module in a folder, the module that a file belongs to, or a plain file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Module, Error> {
        Module::load(&self.environment, path.as_ref())
    }

    /// Reads a file, such as a template, through the host.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Source, Error> {
        Ok(crate::module::read_source(&*self.environment.host, path.as_ref(), self.limits())?)
    }

    /// Ends every plugin's process now, as dropping all that uses the engine would. A later call starts it anew.
    pub fn stop_plugins(&self) {
        self.environment.providers.stop_plugins();
    }

    /// Reads a text as a plain file: attributes that may use each other, and blocks.
    pub fn load_plain(&self, source: &Source) -> Module {
        Module::plain(&self.environment, source)
    }

    /// Starts checking many modules that may share children.
    pub fn survey(&self) -> Survey {
        Survey::new(&self.environment)
    }
}

impl EngineBuilder {
    /// Sets the way to files, the clock and randomness.
    pub fn host(mut self, host: impl Host + 'static) -> Self {
        self.environment.host = Arc::new(host);
        self
    }

    /// Sets the bounds on each input and each evaluation.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.environment.limits = limits;
        self
    }

    /// Turns constant folding and the skipping of needless branches on or off. No result depends on it.
    pub fn shortcuts(mut self, shortcuts: bool) -> Self {
        self.environment.shortcuts = shortcuts;
        self
    }

    /// Offers a provider's functions as `provider::NAME::function`, in every module and expression.
    pub fn provider(mut self, name: &str, provider: impl Provider + 'static) -> Self {
        self.providers.register(name, Arc::new(provider));
        self
    }

    /// Sets whom to ask for a provider that has not been added by name.
    pub fn provider_lookup(mut self, lookup: impl ProviderLookup + 'static) -> Self {
        self.providers.set_lookup(Arc::new(lookup));
        self
    }

    /// Lets calls to `provider::NAME::function` start provider plugins.
    #[cfg(feature = "plugins")]
    pub fn plugins(mut self, options: crate::providers::PluginOptions) -> Self {
        self.providers.set_plugins(options);
        self
    }

    /// Makes the engine.
    pub fn build(mut self) -> Result<Engine, Error> {
        self.providers.set_host(self.environment.host.clone());
        Ok(Engine {
            environment: Arc::new(Environment { providers: Arc::new(self.providers), ..self.environment }),
        })
    }
}
