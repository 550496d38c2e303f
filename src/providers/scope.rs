//! What the NAME of `provider::NAME::function` means in one module or plain file.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::address::Address;
use super::missing::MissingPlugin;
#[cfg(feature = "plugins")]
use super::plugin::Functions;
use super::purity::Pure;
use super::{Providers, Requirement, Root, lock};
use crate::diagnostic::{Code, Fault};
use crate::function::{Provider, ProviderLookup};

type Found = Result<Option<Arc<dyn Provider>>, Fault>;

struct BuiltIn {
    name: &'static str,
    /// Whether a module must list it in `required_providers`, as OpenTofu demands.
    must_be_declared: bool,
    make: fn() -> super::Namespace,
}

const BUILT_IN: &[BuiltIn] = &[
    BuiltIn { name: "terraform", must_be_declared: true, make: super::terraform::provider },
    #[cfg(feature = "lua")]
    BuiltIn { name: "lua", must_be_declared: false, make: super::lua::provider },
];

/// The providers as one module names them.
pub(crate) struct ProviderScope {
    pub(super) providers: Arc<Providers>,
    pub(super) root: Arc<Root>,
    pub(super) required: Option<Vec<Requirement>>,
    resolved: Mutex<HashMap<String, Arc<dyn Provider>>>,
}

impl ProviderScope {
    pub(super) fn new(
        providers: Arc<Providers>,
        root: Arc<Root>,
        required: Option<Vec<Requirement>>,
    ) -> Self {
        Self { providers, root, required, resolved: Mutex::default() }
    }

    fn resolve(&self, name: &str) -> Found {
        if let Some(provider) = self.of_host(name, name)? {
            return Ok(Some(provider));
        }
        let Some(required) = &self.required else {
            return self.built_in(name, name).map_or_else(|| self.by_type(name), |found| Ok(Some(found)));
        };
        if let Some(requirement) = required.iter().find(|requirement| requirement.name == name) {
            return self.declared(requirement);
        }
        match BUILT_IN.iter().find(|built_in| built_in.name == name) {
            Some(built_in) if !built_in.must_be_declared => Ok(self.built_in(name, name)),
            Some(_) => Err(undeclared(name, format_args!("terraform.io/builtin/{name}"))),
            None => match self.installed().iter().find(|address| address.kind == name) {
                Some(address) => Err(undeclared(name, address)),
                None => Ok(None),
            },
        }
    }

    fn declared(&self, requirement: &Requirement) -> Found {
        let (name, address) = (&requirement.name, Address::of(requirement)?);
        if address.kind != *name
            && let Some(provider) = self.of_host(name, &address.kind)?
        {
            return Ok(Some(provider));
        }
        if address.is_built_in()
            && let Some(provider) = self.built_in(name, &address.kind)
        {
            return Ok(Some(provider));
        }
        #[cfg(feature = "plugins")]
        if let Some(plugins) = self.providers.plugins(&self.root) {
            let request = self.root.request(&address, &self.providers)?;
            return Ok(Some(match plugins.functions(&address, &request)? {
                Functions::Callable(plugin) => self.pure(name, plugin.identity(), plugin),
                Functions::Uncallable(provider) => provider,
            }));
        }
        Ok(Some(Arc::new(MissingPlugin::new(address, "this program has not turned plugins on"))))
    }

    /// The provider that the host program has under `key`. `name` is the local name, for messages.
    fn of_host(&self, name: &str, key: &str) -> Found {
        let provider = match (self.providers.registered.get(key), &self.providers.on_demand) {
            (Some(provider), _) => Some(provider.clone()),
            (None, Some(lookup)) => lookup.provider(key)?,
            (None, None) => None,
        };
        Ok(provider.map(|provider| self.pure(name, format!("host {key}"), provider)))
    }

    fn built_in(&self, name: &str, kind: &str) -> Option<Arc<dyn Provider>> {
        let built_in = BUILT_IN.iter().find(|built_in| built_in.name == kind)?;
        Some(self.pure(name, format!("built-in {kind}"), Arc::new((built_in.make)())))
    }

    /// The installed plugin of that type. Of several, the one in the default namespace is meant.
    fn by_type(&self, name: &str) -> Found {
        let mut candidates = self.installed();
        candidates.retain(|address| address.kind == name);
        if let Some(usual) = Address::parse(name).filter(|usual| candidates.contains(usual)) {
            candidates = vec![usual];
        }
        match &candidates[..] {
            [] => Ok(None),
            [only] => self.declared(&Requirement {
                name: name.into(),
                source: Some(only.to_string()),
                version: None,
            }),
            [first, second, ..] => Err(Fault::new(Code::Undeclared, "several plugins have this type")
                .detail(format_args!("`{name}` may be {first} or {second}"))
                .help("choose one in a module's `required_providers`")),
        }
    }

    fn installed(&self) -> Vec<Address> {
        #[cfg(feature = "plugins")]
        if let Some(plugins) = self.providers.plugins(&self.root) {
            return plugins.installed();
        }
        Vec::new()
    }

    fn pure(&self, name: &str, identity: String, provider: Arc<dyn Provider>) -> Arc<dyn Provider> {
        Arc::new(Pure { provider, name: name.to_owned(), identity, verify: self.providers.verify })
    }
}

impl ProviderLookup for ProviderScope {
    fn provider(&self, name: &str) -> Found {
        let resolved = || lock(&self.resolved);
        if let Some(provider) = resolved().get(name) {
            return Ok(Some(provider.clone()));
        }
        Ok(self.resolve(name)?.map(|provider| resolved().entry(name.to_owned()).or_insert(provider).clone()))
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = match &self.required {
            Some(required) => required.iter().map(|requirement| requirement.name.clone()).collect(),
            None => self.installed().into_iter().map(|address| address.kind).collect(),
        };
        let built_in =
            BUILT_IN.iter().filter(|built_in| self.required.is_none() || !built_in.must_be_declared);
        names.extend(built_in.map(|built_in| built_in.name.to_owned()));
        names.extend(self.providers.registered.keys().cloned());
        names.extend(self.providers.on_demand.iter().flat_map(|lookup| lookup.names()));
        names.sort_unstable();
        names.dedup();
        names
    }
}

fn undeclared(name: &str, source: impl std::fmt::Display) -> Fault {
    Fault::new(Code::Undeclared, "the module does not declare this provider")
        .detail(format_args!("`{name}` is not in its `required_providers`"))
        .help(format_args!("add `{name} = {{ source = \"{source}\" }}` there"))
}
