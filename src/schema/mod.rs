//! What a block may hold. One type describes the language's own blocks and those of providers.

mod block;
mod implied;
pub(crate) mod language;
mod provider;
pub(crate) mod symbols;
pub(crate) mod test_file;
mod values;
mod version;

pub use block::{ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Others, Presence};
pub use provider::{MissingSchema, ProviderSchema, SchemaKind, SchemaRequest, SchemaSource, SchemaTable};
pub(crate) use version::{Constraint, Version};
