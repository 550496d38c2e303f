//! Fills the schema cache for a tree of modules, and tells what it then holds.

use std::collections::BTreeSet;

use super::ProviderScope;
use super::address::Address;
use super::plugin::{CachedSchema, SchemaDump, Search};
use crate::diagnostic::{Code, Fault};
use crate::schema::MissingSchema;

/// One item for each provider, ordered by address.
pub(crate) type Inventory = Vec<Result<CachedSchema, MissingSchema>>;

impl ProviderScope {
    /// Reads the plugin of each provider that the tree locks, declares or has in `used`.
    ///
    /// If there is none, it reads every plugin in the folders, and lists the whole cache.
    pub fn cache_schemas(&self, used: impl IntoIterator<Item = Address>) -> Result<Inventory, Fault> {
        let search = self.search()?;
        let refresh = |address: &Address| search.schemas(address, &self.request(address)?)?.refresh();
        let mut needed: BTreeSet<Address> = self.root.lock_file(&self.providers)?.keys().cloned().collect();
        needed.extend(self.root.declared().into_iter().chain(used));
        needed.retain(|address| !address.is_built_in());
        if !needed.is_empty() {
            return Ok(needed.iter().map(refresh).collect());
        }
        let mut inventory = Vec::from_iter(search.installed().iter().map(refresh).filter(Result::is_err));
        for address in BTreeSet::from_iter(search.cached_addresses()) {
            let versions = search.cached_versions(&address);
            inventory
                .extend(versions.iter().map(|version| search.release(&address, version, None).refresh()));
        }
        Ok(inventory)
    }

    /// Puts each provider of `dump` into the cache, under the version in the lock file.
    pub fn import_schemas(&self, dump: &SchemaDump) -> Result<Inventory, Fault> {
        let (search, locked) = (self.search()?, self.root.lock_file(&self.providers)?);
        let import = |address: &Address| match locked.get(address) {
            Some(version) => search.release(address, version, None).import(dump),
            None => Err(MissingSchema::new(
                address,
                "no lock file gives its version",
                "import in the folder where the file was made, after `tofu init`",
            )),
        };
        Ok(dump.addresses().filter(|address| !address.is_built_in()).map(import).collect())
    }

    fn search(&self) -> Result<Search<'_>, Fault> {
        let off = || Fault::new(Code::ProviderFailure, "this program has not turned plugins on");
        self.providers.plugins(&self.root).ok_or_else(off)
    }
}
