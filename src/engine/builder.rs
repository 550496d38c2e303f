use std::sync::Arc;

use super::variables::{Variable, VariableLookup, VariableType, Variables};
use super::{Engine, Shared};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limits};
use crate::function::{Closure, Function, Provider, ProviderLookup};
use crate::host::Host;
use crate::module::LibrarySource;
use crate::module::{Environment, PlainFiles};
use crate::providers::Providers;
use crate::syntax::is_identifier;

/// Sets up an [`Engine`]. Of two settings for one name, the later wins.
#[derive(Default)]
#[must_use = "nothing is made before `build`"]
pub struct EngineBuilder {
    environment: Environment,
    providers: Providers,
    variables: Vec<(String, VariableType)>,
    lookup: Option<Box<VariableLookup>>,
    libraries: Vec<(String, LibrarySource)>,
    has_strict_inputs: bool,
    errors: Vec<Diagnostic>,
}

impl EngineBuilder {
    /// Declares a variable for expressions and templates, with a type such as `"list(string)"` or `"any"`.
    pub fn variable(mut self, name: &str, ty: impl Into<VariableType>) -> Self {
        self.check_name(name);
        self.variables.push((name.to_owned(), ty.into()));
        self
    }

    /// Sets whom to ask, while compiling, for the type of a name that is not declared.
    pub fn variable_lookup<T: Into<VariableType>>(
        mut self,
        lookup: impl Fn(&str) -> Option<T> + Send + Sync + 'static,
    ) -> Self {
        self.lookup = Some(Box::new(move |name| lookup(name).map(T::into)));
        self
    }

    /// Makes programs refuse an input that the language would take only by converting a string, a number or
    /// a bool, or that is null where its type has neither `optional(…)` nor `any`.
    pub fn strict_inputs(mut self, is_strict: bool) -> Self {
        self.has_strict_inputs = is_strict;
        self
    }

    /// Sets which parts of a module's language plain files may use.
    pub fn plain_files(mut self, options: PlainFiles) -> Self {
        self.environment.plain_files = options;
        self
    }

    /// Adds a [closure](Closure) as a function, in place of any built-in of that name.
    pub fn function<Signature>(self, name: &str, closure: impl Closure<Signature>) -> Self {
        self.define(closure.into_function(name))
    }

    /// Adds a function that has more than a closure tells, such as a rule for its result's type.
    pub fn define(mut self, function: Function) -> Self {
        let name = function.name().to_owned();
        self.check_name(&name);
        self.environment.registry.set(&name, Some(Arc::new(function.held_to_its_type())));
        self
    }

    /// Removes a function. It is an error if there is none of that name.
    pub fn without_function(mut self, name: &str) -> Self {
        match self.environment.registry.find(name) {
            Ok(function) => self.environment.registry.set(function.name(), None),
            Err(fault) => self.errors.push(fault.nowhere()),
        }
        self
    }

    /// Adds the functions that are called as `provider::NAME::function`, most easily a [`Namespace`](crate::Namespace).
    pub fn provider(mut self, name: &str, provider: impl Provider + 'static) -> Self {
        self.check_name(name);
        self.providers.register(name, Arc::new(provider));
        self
    }

    /// Adds the symbol library in a folder, which is read through the host. Its functions and types are
    /// `symbols::NAME::…`, and its values `symbols.NAME.…`. They can call the engine's functions.
    pub fn symbols(mut self, name: &str, folder: impl Into<std::path::PathBuf>) -> Self {
        self.check_name(name);
        self.libraries.push((name.to_owned(), LibrarySource::Folder(folder.into())));
        self
    }

    /// The same for the text of one `.sym.hcl` file.
    ///
    /// ```
    /// let library = "function \"twice\" {\n  parameter \"n\" {}\n  return = 2 * param.n\n}";
    /// let engine = hclx::Engine::builder().symbols_from("math", library).build()?;
    /// assert_eq!(engine.compile("symbols::math::twice(21)")?.eval(&())?, 42.into());
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn symbols_from(mut self, name: &str, source: impl Into<crate::Source>) -> Self {
        self.check_name(name);
        self.libraries.push((name.to_owned(), LibrarySource::Text(source.into())));
        self
    }

    /// Sets whom to ask for a provider that was not added.
    pub fn provider_lookup(mut self, lookup: impl ProviderLookup + 'static) -> Self {
        self.providers.set_lookup(Arc::new(lookup));
        self
    }

    /// Sets where the schemas of resources come from. It is asked before any plugin.
    pub fn schemas(mut self, source: impl crate::schema::SchemaSource + 'static) -> Self {
        self.providers.set_schema_source(Arc::new(source));
        self
    }

    /// Lets calls to `provider::NAME::function` start provider plugins.
    #[cfg(feature = "plugins")]
    pub fn plugins(mut self, options: crate::providers::PluginOptions) -> Self {
        self.providers.set_plugins(options);
        self
    }

    /// Also warns of the risks that get the benefit of the doubt: those behind a switch that is off by
    /// default, or behind a test of a sibling attribute.
    pub fn strict_risks(mut self, is_strict: bool) -> Self {
        self.environment.has_strict_risks = is_strict;
        self
    }

    /// Sets the way to files, the clock and randomness.
    pub fn host(mut self, host: impl Host + 'static) -> Self {
        self.environment.host = Arc::new(host);
        self
    }

    /// Sets where `tofu init` keeps fetched modules, plugins and the selected workspace, as `TF_DATA_DIR` does.
    /// A relative path starts at the root module's folder. The default is `.terraform`.
    pub fn data_folder(mut self, path: impl Into<std::path::PathBuf>) -> Self {
        self.environment.data_folder = path.into();
        self
    }

    /// Sets the bounds on each input and each evaluation.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.environment.limits = limits;
        self
    }

    /// Turns shortcuts on or off: folding constants, and skipping branches and parts of inputs that are not
    /// needed. For inputs that fit their types, no result depends on it.
    pub fn shortcuts(mut self, shortcuts: bool) -> Self {
        self.environment.shortcuts = shortcuts;
        self
    }

    /// Makes the engine, unless a name or a type is malformed.
    pub fn build(mut self) -> Result<Engine, Error> {
        for (name, source) in std::mem::take(&mut self.libraries) {
            self.environment.import(&name, &source)?;
        }
        let mut variables = Variables::default();
        for (name, ty) in std::mem::take(&mut self.variables) {
            match Variable::new(&name, ty, &self.environment) {
                Ok(variable) => drop(variables.insert(variable.name.clone(), Arc::new(variable))),
                Err(error) => self.errors.push(error),
            }
        }
        Error::unless_clean(std::mem::take(&mut self.errors))?;
        if self.environment.plain_files.has_engine_variables {
            self.environment.plain_variables =
                variables.values().map(|variable| variable.declaration()).collect();
        }
        Ok(self.finish(variables))
    }

    pub(super) fn finish(mut self, variables: Variables) -> Engine {
        self.providers.set_host(self.environment.host.clone(), self.environment.data_folder.clone());
        let environment = Arc::new(Environment { providers: Arc::new(self.providers), ..self.environment });
        Engine(Arc::new(Shared {
            environment,
            registry: Default::default(),
            variables,
            lookup: self.lookup,
            has_strict_inputs: self.has_strict_inputs,
            whole_input: Default::default(),
        }))
    }

    fn check_name(&mut self, name: &str) {
        if !is_identifier(name) {
            let fault = Fault::new(Code::Syntax, "a name must be an identifier");
            self.errors.push(fault.detail(format_args!("{name:?} is not")).nowhere());
        }
    }
}
