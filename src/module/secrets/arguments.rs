//! The arguments that a provider's schema calls sensitive or write-only, such as a database's `password`.

use std::sync::Arc;

use super::{damaged, literals};
use crate::diagnostic::{Span, closest};
use crate::module::model::{Blueprint, MergedBlock};
use crate::schema::{ArgumentSchema, BlockSchema, SchemaKind};

/// Adds the literals in such arguments of a top-level block. A damaged block may have lost some to the parser.
pub(super) fn in_block(block: &MergedBlock, is_damaged: bool, module: &Blueprint, spans: &mut Vec<Span>) {
    let Some(schema) = schema_of(block, module) else { return };
    in_body(block, &schema, spans);
    if is_damaged {
        let (text, start) = (block.source.text(), block.span.start as usize);
        let is_secret = |name: &str| schema.arguments.get(name).is_some_and(is_secret);
        for value in damaged::assigned_values(block.source.slice(block.span), is_secret) {
            damaged::hide_words(text, start + value.start..start + value.end, |_| false, spans);
        }
    }
}

fn schema_of(block: &MergedBlock, module: &Blueprint) -> Option<Arc<BlockSchema>> {
    let (kind, ty, name) = (block.kind.text.as_str(), block.labels.first()?.text.as_str(), block.name());
    let declared = match kind {
        "provider" => return module.providers.schema(name, SchemaKind::Provider, "").ok(),
        "resource" => module.names.get(&[ty, name]),
        "data" | "ephemeral" => module.names.get(&[kind, ty, name]),
        _ => None,
    };
    module.schema_of(declared?.slot?).cloned()
}

fn in_body(block: &MergedBlock, schema: &BlockSchema, spans: &mut Vec<Span>) {
    for argument in block.payload_arguments() {
        let name = argument.name.text.as_str();
        // A misspelt `password` is no less secret.
        let meant = || schema.arguments.get(closest(name, schema.arguments.keys())?.as_str());
        let is_hidden = match schema.blocks.get(name) {
            // JSON writes a block as an argument.
            Some(nested) => nested.body.has_sensitive(),
            None => schema.arguments.get(name).or_else(meant).is_some_and(is_secret),
        };
        if is_hidden {
            literals::all(&argument.value.expr, spans);
        }
    }
    for nested in block.payload_blocks() {
        let content = nested.as_dynamic().map_or(nested, |dynamic| dynamic.content);
        if let Some(kind) = schema.blocks.get(nested.generated_kind().text.as_str()) {
            in_body(content, &kind.body, spans);
        }
    }
}

fn is_secret(argument: &ArgumentSchema) -> bool {
    argument.has_sensitive() || argument.is_write_only
}
