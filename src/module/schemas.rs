//! Fills the schema cache with the providers that a module needs.

use super::Module;
use super::model::Kind;
use crate::diagnostic::Fault;
use crate::providers::{CachedSchema, SchemaDump};
use crate::schema::MissingSchema;

impl Module {
    /// Reads the installed plugin of each provider of this module and its children into the
    /// [cache](crate::PluginOptions::cache), and tells what the cache then has for each.
    ///
    /// If they need no provider, it reads every plugin in the folders, and lists the whole cache.
    pub fn cache_schemas(&self) -> Result<Vec<Result<CachedSchema, MissingSchema>>, Fault> {
        let used = self.blueprint.family().into_iter().flat_map(|member| {
            member.definitions.iter().filter_map(move |definition| match &definition.kind {
                Kind::Resource(resource) => member.providers.address(&resource.provider).ok(),
                _ => None,
            })
        });
        self.blueprint.providers.cache_schemas(used)
    }

    /// Puts each provider of `dump` into the cache, under the version in this module's lock file.
    pub fn import_schemas(
        &self,
        dump: &SchemaDump,
    ) -> Result<Vec<Result<CachedSchema, MissingSchema>>, Fault> {
        self.blueprint.providers.import_schemas(dump)
    }
}
