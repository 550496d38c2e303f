use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::{Function, Symbols, split_symbol};
use crate::diagnostic::{Code, Fault, did_you_mean, suggest};
use crate::text::Str;

/// A source of functions under `provider::NAME::`.
pub trait Provider: Send + Sync {
    /// Every function that it has.
    fn functions(&self) -> Result<Vec<Arc<Function>>, Fault>;

    /// The function of that name, if it has one.
    fn function(&self, name: &str) -> Result<Option<Arc<Function>>, Fault> {
        Ok(self.functions()?.into_iter().find(|function| function.name() == name))
    }
}

/// The hook through which the NAME of `provider::NAME::function` resolves.
pub trait ProviderLookup: Send + Sync {
    /// The provider of that name, if there is one.
    fn provider(&self, name: &str) -> Result<Option<Arc<dyn Provider>>, Fault>;

    /// The names that are known without asking, for suggestions and listings.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

/// An entry in the static table of built-ins. The function itself is made at first use.
pub(crate) struct Builtin {
    pub name: &'static str,
    pub function: fn() -> &'static Arc<Function>,
}

/// Families of built-ins, with an index that is made at the first look-up.
pub(crate) struct Builtins {
    families: &'static [&'static [Builtin]],
    index: OnceLock<foldhash::HashMap<&'static str, &'static Builtin>>,
}

impl Builtins {
    pub const fn new(families: &'static [&'static [Builtin]]) -> Self {
        Self { families, index: OnceLock::new() }
    }

    fn all(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        self.families.iter().copied().flatten()
    }

    fn get(&self, name: &str) -> Option<&'static Arc<Function>> {
        let index = self.index.get_or_init(|| self.all().map(|builtin| (builtin.name, builtin)).collect());
        index.get(name).map(|builtin| (builtin.function)())
    }
}

/// The functions that a piece of source can call. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Registry(Arc<Tables>);

#[derive(Clone)]
struct Tables {
    builtins: &'static Builtins,
    /// The host's own functions. `None` removes a built-in.
    overrides: IndexMap<Str, Option<Arc<Function>>, foldhash::fast::RandomState>,
    providers: Option<Arc<dyn ProviderLookup>>,
    symbols: Symbols,
}

impl Registry {
    /// A registry with no functions at all.
    pub fn empty() -> Self {
        static NONE: Builtins = Builtins::new(&[]);
        Self::new(&NONE)
    }

    pub fn new(builtins: &'static Builtins) -> Self {
        Self(Arc::new(Tables {
            builtins,
            overrides: IndexMap::default(),
            providers: None,
            symbols: Symbols::default(),
        }))
    }

    /// Adds or replaces the function `name`, or removes it.
    pub fn set(&mut self, name: &str, function: Option<Arc<Function>>) {
        Arc::make_mut(&mut self.0).overrides.insert(name.into(), function);
    }

    /// The same functions, with `providers` behind `provider::`.
    pub fn with_providers(mut self, providers: Arc<dyn ProviderLookup>) -> Self {
        Arc::make_mut(&mut self.0).providers = Some(providers);
        self
    }

    /// The same functions, with these libraries behind `symbols::`.
    pub fn with_symbols(mut self, symbols: Symbols) -> Self {
        Arc::make_mut(&mut self.0).symbols = symbols;
        self
    }

    pub fn symbols(&self) -> &Symbols {
        &self.0.symbols
    }

    /// A number that this registry shares with its clones alone, for as long as one of them lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn providers(&self) -> Option<&Arc<dyn ProviderLookup>> {
        self.0.providers.as_ref()
    }

    /// The built-in of that name, whatever the host has changed.
    pub fn builtin(&self, name: &str) -> Option<&'static Arc<Function>> {
        self.0.builtins.get(name)
    }

    /// The function that a call names, such as `upper`, `core::upper` or `provider::time::rfc3339_parse`.
    ///
    /// A provider, or a function of one, that does not exist is [`Code::Undeclared`], which `try` does not forgive.
    pub fn find(&self, name: &str) -> Result<Arc<Function>, Fault> {
        if let Some((provider, function)) =
            name.strip_prefix("provider::").and_then(|rest| rest.split_once("::"))
        {
            // Between the two may stand the alias of a configured provider. All are unconfigured here.
            return self.find_in_provider(
                provider,
                function.split_once("::").map_or(function, |(_alias, name)| name),
            );
        }
        if let Some((library, name)) = split_symbol(name) {
            return self.symbols().function(library, name);
        }
        let name = name.strip_prefix("core::").unwrap_or(name);
        let found = self.0.overrides.get(name).cloned().unwrap_or_else(|| self.builtin(name).cloned());
        found.ok_or_else(|| {
            if let Some(feature) = missing_feature(name).filter(|_| self.lacks_builtin(name)) {
                // With this code `try` does not hide it, so no build gives another value than a full one.
                return Fault::new(Code::Undeclared, "this program was built without the function")
                    .detail(format_args!("`{name}` needs the `{feature}` feature of hclx"));
            }
            let unqualified = name.rsplit("::").next().unwrap_or(name);
            no_such_function(Code::UnknownFunction, name).maybe_help(did_you_mean(unqualified, self.names()))
        })
    }

    pub fn provider(&self, name: &str) -> Result<Arc<dyn Provider>, Fault> {
        self.providers().map(|lookup| lookup.provider(name)).transpose()?.flatten().ok_or_else(|| {
            Fault::new(Code::Undeclared, "there is no such provider")
                .detail(format_args!("no provider is named `{name}`"))
                .maybe_help(suggest(name, self.providers().map(|lookup| lookup.names()).unwrap_or_default()))
        })
    }

    fn find_in_provider(&self, provider: &str, name: &str) -> Result<Arc<Function>, Fault> {
        let provider = self.provider(provider)?;
        provider.function(name)?.ok_or_else(|| {
            let functions = provider.functions().unwrap_or_default();
            no_such_function(Code::Undeclared, name)
                .maybe_help(suggest(name, functions.iter().map(|function| function.name())))
        })
    }

    /// The names of all functions outside providers, sorted.
    pub fn names(&self) -> Vec<&str> {
        let builtins = self
            .0
            .builtins
            .all()
            .map(|builtin| builtin.name)
            .filter(|name| !self.0.overrides.contains_key(*name));
        let added =
            self.0.overrides.iter().filter_map(|(name, function)| function.as_ref().map(|_| name.as_str()));
        let mut names: Vec<&str> = added.collect();
        builtins.for_each(|name| names.push(name));
        names.sort_unstable();
        names
    }

    /// Whether the name is neither built in, nor removed by the host, where there are built-ins at all.
    fn lacks_builtin(&self, name: &str) -> bool {
        !self.0.builtins.families.is_empty() && !self.0.overrides.contains_key(name)
    }
}

/// The cargo feature that a built-in needs.
fn missing_feature(function: &str) -> Option<&'static str> {
    match function {
        "textdecodebase64" | "textencodebase64" => Some("charsets"),
        "base64gunzip" | "base64gzip" => Some("compression"),
        "bcrypt" | "rsadecrypt" => Some("crypto"),
        "yamldecode" | "yamlencode" => Some("yaml"),
        _ => None,
    }
}

fn no_such_function(code: Code, name: &str) -> Fault {
    Fault::new(code, "there is no such function").detail(format_args!("no function is named `{name}`"))
}
