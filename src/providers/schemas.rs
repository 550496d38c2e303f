//! The schemas of the providers that one module names.

use std::sync::Arc;

use super::address::Address;
use super::root::FoundSchema;
use super::{ProviderScope, Requirement, lock, terraform};
use crate::diagnostic::Fault;
use crate::schema::{BlockSchema, MissingSchema, SchemaKind, SchemaRequest};
use crate::text::Str;

/// Why a block has no schema.
#[derive(Clone, Debug)]
pub(crate) enum NoSchema {
    /// The provider has no such type.
    UnknownType {
        /// The provider's address and version, such as `hashicorp/aws 6.46.0`.
        provider: String,
        /// The types of that kind that it does have, sorted.
        names: Vec<Str>,
    },
    /// The provider's schemas are not at hand.
    Missing(MissingSchema),
}

impl ProviderScope {
    /// The schema of one type of the provider with that local name. A `provider` block's type name is empty.
    pub fn schema(&self, provider: &str, kind: SchemaKind, name: &str) -> Result<Arc<BlockSchema>, NoSchema> {
        let schemas = self.schemas(provider).map_err(NoSchema::Missing)?;
        schemas.block(kind, name).map_err(NoSchema::Missing)?.ok_or_else(|| {
            let address =
                self.address(provider).map_or_else(|_| provider.to_owned(), |address| address.to_string());
            let provider = schemas.version().map(|version| format!("{address} {version}")).unwrap_or(address);
            NoSchema::UnknownType { provider, names: schemas.names(kind) }
        })
    }

    /// The same for one block, where `has` tells whether it holds an argument or a block of some name.
    pub fn schema_for(
        &self,
        provider: &str,
        kind: SchemaKind,
        name: &str,
        has: impl Fn(&str) -> bool,
    ) -> Result<Arc<BlockSchema>, NoSchema> {
        let schema = self.schema(provider, kind, name)?;
        Ok(if name == "terraform_data" && has("store") { terraform::data_with_store() } else { schema })
    }

    /// All schemas of the provider with that local name. Every module of a tree gets the same answer.
    pub fn schemas(&self, provider: &str) -> FoundSchema {
        let address = self
            .address(provider)
            .map_err(|fault| MissingSchema::new(provider, fault, "correct its `source`"))?;
        if let Some(found) = lock(&self.root.schemas).get(&address) {
            return found.clone();
        }
        let found = self.find_schemas(&address);
        lock(&self.root.schemas).entry(address).or_insert(found).clone()
    }

    /// The source address of a local name. One that is not declared means `hashicorp/NAME`.
    pub fn address(&self, name: &str) -> Result<Address, Fault> {
        match self.required.iter().flatten().find(|requirement| requirement.name == name) {
            Some(requirement) => Address::of(requirement),
            None => Address::of(&Requirement { name: name.to_owned(), source: None, version: None }),
        }
    }

    pub(super) fn request(&self, address: &Address) -> Result<SchemaRequest, MissingSchema> {
        self.root
            .request(address, &self.providers)
            .map_err(|fault| MissingSchema::new(address, fault, "correct that first"))
    }

    fn find_schemas(&self, address: &Address) -> FoundSchema {
        if address.is_built_in() && address.kind == "terraform" {
            return Ok(terraform::schema());
        }
        let request = self.request(address)?;
        if let Some(schemas) =
            self.providers.schema_source.as_ref().and_then(|source| source.provider(&request))
        {
            return Ok(schemas);
        }
        #[cfg(feature = "plugins")]
        if let Some(plugins) = self.providers.plugins(&self.root) {
            let release = plugins.schemas(address, &request)?;
            release.load()?;
            return Ok(Arc::new(release));
        }
        Err(MissingSchema::new(
            address,
            format_args!("the host has none for {request}"),
            "give the engine a source of schemas",
        ))
    }
}
