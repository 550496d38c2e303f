//! A declared resource, data source or ephemeral resource, and its provider's schema.

use std::sync::{Arc, OnceLock};

use super::blueprint::Blueprint;
use super::definition::{Kind, Slot};
use super::merged_block::MergedBlock;
use super::names::root_name;
use super::repetition::{self, Repetition};
use crate::diagnostic::Diagnostic;
use crate::providers::NoSchema;
use crate::schema::{BlockSchema, SchemaKind};
use crate::text::Str;
use crate::types::Type;
use crate::value::Marks;

pub(crate) struct Resource {
    pub repetition: Repetition,
    pub kind: SchemaKind,
    pub type_name: Str,
    /// The provider's local name: that in the argument `provider`, or else the start of the type.
    pub provider: Str,
    schema: OnceLock<Result<Arc<BlockSchema>, NoSchema>>,
}

impl Resource {
    /// Reads a block that has its two labels.
    pub fn read(block: &MergedBlock) -> Result<Self, Diagnostic> {
        let chosen = block.get("provider").and_then(|provider| match provider.literal_text() {
            Some(quoted) => quoted.split('.').next(),
            None => root_name(&provider.expr),
        });
        let type_name = &block.labels[0].text;
        Ok(Self {
            repetition: repetition::read(block)?,
            kind: match block.kind.text.as_str() {
                "data" => SchemaKind::Data,
                "ephemeral" => SchemaKind::Ephemeral,
                _ => SchemaKind::Resource,
            },
            type_name: type_name.into(),
            provider: chosen.or(type_name.split('_').next()).unwrap_or_default().into(),
            schema: OnceLock::new(),
        })
    }

    /// The marks that every instance has.
    pub fn marks(&self) -> Marks {
        if self.kind == SchemaKind::Ephemeral { Marks::EPHEMERAL } else { Marks::NONE }
    }

    /// Whether the provider may fill in a kind of nested block that the configuration leaves out.
    pub fn may_gain_blocks(&self, schema: &BlockSchema) -> bool {
        self.kind != SchemaKind::Resource || schema.may_be_legacy()
    }
}

impl Blueprint {
    pub fn resource(&self, slot: Slot) -> Option<&Resource> {
        if let Kind::Resource(resource) = &self.definitions[slot].kind { Some(resource) } else { None }
    }

    /// The schema of a resource, or why there is none. The provider is asked at the first need.
    pub fn find_schema(&self, slot: Slot) -> Option<&Result<Arc<BlockSchema>, NoSchema>> {
        let Resource { kind, type_name, provider, schema, .. } = self.resource(slot)?;
        let block = self.definitions[slot].block.as_ref()?;
        let has = |name: &str| {
            block.argument(name).is_some()
                || block.blocks.iter().any(|nested| nested.generated_kind().text == name)
        };
        Some(schema.get_or_init(|| self.providers.schema_for(provider, *kind, type_name, has)))
    }

    pub fn schema_of(&self, slot: Slot) -> Option<&Arc<BlockSchema>> {
        self.find_schema(slot)?.as_ref().ok()
    }

    /// What the checker knows about one instance of a block.
    pub fn instance_type(&self, slot: Slot) -> Type {
        self.schema_of(slot).map_or(Type::Any, |schema| schema.checked_type().clone())
    }

    /// The definition of a block's body, which is declared right after the block.
    pub fn body_of(&self, owner: Slot) -> Slot {
        debug_assert!(
            matches!(self.definitions[owner + 1].kind, Kind::Body { owner: Some(own), .. } if own == owner)
        );
        owner + 1
    }

    /// The slot that a reference to a definition reads. With a schema, a resource's body makes its value.
    pub fn value_slot(&self, slot: Slot) -> Slot {
        let is_typed = self.definitions[slot].cycle.is_none() && self.schema_of(slot).is_some();
        if is_typed { self.body_of(slot) } else { slot }
    }
}
