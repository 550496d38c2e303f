//! What the modules of one tree share: the lock file, their version constraints, and so one version
//! of each provider.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::address::Address;
use super::lock_file::{self, LockFile};
use super::{Providers, Requirement, lock};
use crate::diagnostic::Fault;
use crate::schema::{Constraint, MissingSchema, ProviderSchema, SchemaRequest};

pub(super) type FoundSchema = Result<Arc<dyn ProviderSchema>, MissingSchema>;

/// The providers' versions and schemas for a root module and all below it.
pub(crate) struct Root {
    pub folder: PathBuf,
    pub(super) purpose: Purpose,
    /// Whether it has all its constraints, so that several trees can share it.
    is_sealed: bool,
    constraints: Mutex<BTreeMap<Address, BTreeSet<String>>>,
    lock_file: OnceLock<Result<LockFile, Fault>>,
    pub(super) schemas: Mutex<BTreeMap<Address, FoundSchema>>,
}

/// What a tree is loaded for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Functions may be called, and need a plugin that runs in the root's folder.
    Run,
    /// It is only checked, so all trees can share one plugin.
    Check,
    /// There is no module, and nothing is read from the folder.
    Expressions,
}

impl Root {
    pub fn new(folder: PathBuf, purpose: Purpose) -> Arc<Self> {
        Arc::new(Self::unsealed(folder, purpose))
    }

    fn unsealed(folder: PathBuf, purpose: Purpose) -> Self {
        let (constraints, lock_file, schemas) = Default::default();
        Self { folder, purpose, is_sealed: false, constraints, lock_file, schemas }
    }

    /// The root of the trees that are only checked, and whose modules together have these requirements.
    pub fn sealed<'a>(folder: PathBuf, requirements: impl IntoIterator<Item = &'a Requirement>) -> Arc<Self> {
        let root = Self::unsealed(folder, Purpose::Check);
        root.require(requirements);
        Arc::new(Self { is_sealed: true, ..root })
    }

    /// Adds the version constraints of one module. All modules are loaded before a provider is looked up.
    pub(super) fn require<'a>(&self, requirements: impl IntoIterator<Item = &'a Requirement>) {
        let mut constraints = lock(&self.constraints);
        for requirement in requirements.into_iter().filter(|_| !self.is_sealed) {
            if let Ok(address) = Address::of(requirement) {
                constraints.entry(address).or_default().extend(requirement.version.clone());
            }
        }
    }

    /// The providers in the `required_providers` of any module.
    #[cfg(feature = "plugins")]
    pub(super) fn declared(&self) -> Vec<Address> {
        lock(&self.constraints).keys().cloned().collect()
    }

    pub(super) fn lock_file(&self, providers: &Providers) -> Result<&LockFile, Fault> {
        let host = providers.host.as_ref().filter(|_| self.purpose != Purpose::Expressions);
        let read = || host.map_or(Ok(LockFile::new()), |host| lock_file::read(&**host, &self.folder));
        self.lock_file.get_or_init(read).as_ref().map_err(Fault::clone)
    }

    /// The versions of a provider that would do for this tree.
    pub(super) fn request(&self, address: &Address, providers: &Providers) -> Result<SchemaRequest, Fault> {
        let locked = self.lock_file(providers)?.get(address).cloned();
        let constraints = lock(&self.constraints);
        let texts = constraints.get(address).filter(|_| locked.is_none()).into_iter().flatten();
        let constraint = Constraint::all(texts)?;
        Ok(SchemaRequest { address: address.to_string(), locked, constraint })
    }
}
