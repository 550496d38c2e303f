//! The schemas of one provider, and where they come from.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::BlockSchema;
use super::version::{Constraint, Version};
use crate::text::Str;

/// Which of a provider's blocks a schema describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SchemaKind {
    /// The `provider` block. There is one, and its type name is empty.
    Provider,
    /// A `resource` block.
    Resource,
    /// A `data` block.
    Data,
    /// An `ephemeral` block.
    Ephemeral,
}

/// The schemas of one version of one provider. [`SchemaTable`] is the simplest.
pub trait ProviderSchema: Send + Sync {
    /// The schema of a type such as `aws_vpc`, or `None` if the provider has no such type.
    fn block(&self, kind: SchemaKind, name: &str) -> Result<Option<Arc<BlockSchema>>, MissingSchema>;

    /// The names of its types of one kind, sorted.
    fn names(&self, kind: SchemaKind) -> Vec<Str>;

    /// The provider's version, if that is known.
    fn version(&self) -> Option<&str> {
        None
    }
}

/// Gives an engine the schemas of providers. A closure from a [`SchemaRequest`] is one.
pub trait SchemaSource: Send + Sync {
    /// The provider's schemas, if the source has a version that the request
    /// [allows](SchemaRequest::allows). A wrong schema is worse than none.
    fn provider(&self, request: &SchemaRequest) -> Option<Arc<dyn ProviderSchema>>;
}

impl<F: Fn(&SchemaRequest) -> Option<Arc<dyn ProviderSchema>> + Send + Sync> SchemaSource for F {
    fn provider(&self, request: &SchemaRequest) -> Option<Arc<dyn ProviderSchema>> {
        self(request)
    }
}

/// The provider that a tree of modules needs, and the versions that would do.
#[derive(Clone, Debug)]
pub struct SchemaRequest {
    pub(crate) address: String,
    pub(crate) locked: Option<Version>,
    pub(crate) constraint: Constraint,
}

impl SchemaRequest {
    /// The provider's source address in lower case, such as `hashicorp/aws`. It has a host only if
    /// that is not one of the two public registries.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Whether `version` is the one in the lock file, or else fits the constraints of all modules.
    pub fn allows(&self, version: &str) -> bool {
        version.parse().is_ok_and(|version| self.fits(&version))
    }

    pub(crate) fn fits(&self, version: &Version) -> bool {
        match &self.locked {
            Some(locked) => locked.cmp_precedence(version).is_eq(),
            None => self.constraint.allows(version),
        }
    }
}

/// As in `hashicorp/aws ~> 5.0`.
impl fmt::Display for SchemaRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.locked {
            Some(locked) => write!(f, "{} {locked}", self.address),
            None if self.constraint.is_empty() => f.write_str(&self.address),
            None => write!(f, "{} {}", self.address, self.constraint),
        }
    }
}

/// Why a provider has no schema. Its resources are then not checked, and have the type `any`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct MissingSchema {
    /// The provider's address, such as `hashicorp/aws`.
    pub provider: String,
    /// What is wrong, as a lower-case phrase.
    pub reason: String,
    /// How to mend it, as a lower-case phrase.
    pub advice: String,
}

impl MissingSchema {
    /// Says that `provider` has no schema, why, and what to do about it.
    pub fn new(provider: impl fmt::Display, reason: impl fmt::Display, advice: impl fmt::Display) -> Self {
        Self { provider: provider.to_string(), reason: reason.to_string(), advice: advice.to_string() }
    }
}

impl fmt::Display for MissingSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no schema for {}: {}; {}", self.provider, self.reason, self.advice)
    }
}

impl std::error::Error for MissingSchema {}

/// A [`ProviderSchema`] that is held in memory.
#[derive(Clone, Debug, Default)]
pub struct SchemaTable {
    blocks: BTreeMap<(SchemaKind, Str), Arc<BlockSchema>>,
}

impl SchemaTable {
    /// A provider with no types.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the schema of one type, in place of any other of that kind and name.
    pub fn with(mut self, kind: SchemaKind, name: &str, block: impl Into<Arc<BlockSchema>>) -> Self {
        self.blocks.insert((kind, name.into()), block.into());
        self
    }
}

impl ProviderSchema for SchemaTable {
    fn block(&self, kind: SchemaKind, name: &str) -> Result<Option<Arc<BlockSchema>>, MissingSchema> {
        Ok(self.blocks.get(&(kind, name.into())).cloned())
    }

    fn names(&self, kind: SchemaKind) -> Vec<Str> {
        self.blocks.keys().filter(|(other, _)| *other == kind).map(|(_, name)| name.clone()).collect()
    }
}
