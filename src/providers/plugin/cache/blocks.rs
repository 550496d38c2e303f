//! Decodes the protobuf schema of one type.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use foldhash::HashMap;
use prost::Message;

use crate::providers::plugin::schema_messages as messages;
use crate::schema::{ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Presence};
use crate::text::Str;
use crate::types::Type;

/// How deeply blocks and nested attributes may nest. The deepest types of aws have about 20 levels.
pub(super) const DEEPEST: usize = 64;

/// The kinds of nesting in the order of their numbers from 1, with their names in JSON.
pub(super) const NESTINGS: [(Nesting, &str); 5] = [
    (Nesting::Single, "single"),
    (Nesting::List, "list"),
    (Nesting::Set, "set"),
    (Nesting::Map, "map"),
    (Nesting::Group, "group"),
];

/// The schema that an encoded `Block` describes, unless it is malformed.
pub(super) fn decode(block: Bytes, protocol: u8) -> Option<Arc<BlockSchema>> {
    Decoder { protocol, blocks: HashMap::default(), types: HashMap::default() }.block(block, 0)
}

/// Decodes equal parts once. The largest types repeat a few blocks thousands of times.
struct Decoder {
    protocol: u8,
    blocks: HashMap<Bytes, Arc<BlockSchema>>,
    types: HashMap<String, Type>,
}

impl Decoder {
    fn block(&mut self, encoded: Bytes, depth: usize) -> Option<Arc<BlockSchema>> {
        if let Some(block) = self.blocks.get(&encoded) {
            return Some(block.clone());
        }
        let message = messages::Block::decode(encoded.clone()).ok()?;
        let block = Arc::new(BlockSchema {
            arguments: self.arguments(message.attributes, depth)?,
            blocks: message
                .blocks
                .into_iter()
                .map(|nested| self.nested(nested, depth))
                .collect::<Option<_>>()?,
            description: message.description.as_str().into(),
            is_deprecated: message.deprecated,
            ..BlockSchema::default()
        });
        self.blocks.insert(encoded, block.clone());
        Some(block)
    }

    fn nested(&mut self, message: messages::NestedBlock, depth: usize) -> Option<(Str, NestedBlock)> {
        let (nesting, mut body) = (nesting(message.nesting)?, self.block(message.block, depth + 1)?);
        if nesting == Nesting::Map {
            Arc::make_mut(&mut body).labels = vec!["key".into()];
        }
        let mut nested = NestedBlock::new(nesting, body);
        // OpenTofu counts only list and set blocks, and asks for a single block if its minimum is 1.
        if nesting != Nesting::Map {
            let most = usize::try_from(message.max_items).ok().filter(|most| *most > 0);
            nested.min_items = usize::try_from(message.min_items).ok()?;
            nested.max_items = nested.max_items.or(most);
        }
        Some((message.name.as_str().into(), nested))
    }

    fn arguments(&mut self, encoded: Vec<Bytes>, depth: usize) -> Option<BTreeMap<Str, ArgumentSchema>> {
        if depth > DEEPEST {
            return None;
        }
        encoded.into_iter().map(|attribute| self.argument(attribute, depth)).collect()
    }

    fn argument(&mut self, encoded: Bytes, depth: usize) -> Option<(Str, ArgumentSchema)> {
        let message = messages::Attribute::decode(encoded.clone()).ok()?;
        let messages::Attribute6 { nested_type, write_only } = if self.protocol == 5 {
            let messages::Attribute5 { write_only } = Message::decode(encoded).ok()?;
            messages::Attribute6 { nested_type: None, write_only }
        } else {
            Message::decode(encoded).ok()?
        };
        let kind = match nested_type {
            Some(nested) => {
                let arguments = self.arguments(nested.attributes, depth + 1)?;
                let body = BlockSchema { arguments, ..BlockSchema::default() };
                ArgumentKind::Nested(nesting(nested.nesting)?, Arc::new(body))
            }
            None => ArgumentKind::Value(self.ty(message.type_json)?),
        };
        let presence = match (message.required, message.optional, message.computed) {
            (true, _, _) => Presence::Required,
            (_, true, true) => Presence::OptionalComputed,
            (_, false, true) => Presence::Computed,
            (_, _, false) => Presence::Optional,
        };
        let argument = ArgumentSchema {
            is_sensitive: message.sensitive,
            is_write_only: write_only,
            is_deprecated: message.deprecated,
            description: message.description.as_str().into(),
            ..ArgumentSchema::new(kind, presence)
        };
        Some((message.name.as_str().into(), argument))
    }

    fn ty(&mut self, json: String) -> Option<Type> {
        if let Some(ty) = self.types.get(&json) {
            return Some(ty.clone());
        }
        let ty = Type::from_json(&json)?;
        self.types.insert(json, ty.clone());
        Some(ty)
    }
}

fn nesting(number: i32) -> Option<Nesting> {
    Some(NESTINGS.get(usize::try_from(number).ok()?.checked_sub(1)?)?.0)
}
