//! The arguments and nested blocks that a block takes, from the language, a provider, or a module's variables.

use std::sync::Arc;

use super::describe::{Documentation, deprecation};
use super::document_kind::DocumentKind;
use super::file::File;
use super::occurrences::{follow, words};
use super::tree::innermost;
use crate::module::model::{Blueprint, MergedBlock, Resource, attribute_name};
use crate::schema::{ArgumentKind, BlockSchema, Others, Presence, SchemaKind, language};
use crate::syntax::{Expr, Step};
use crate::text::Str;
use crate::types::Type;

/// An argument or a kind of nested block.
pub(super) struct Member {
    pub name: Str,
    pub form: Form,
    pub is_required: bool,
    pub is_deprecated: bool,
    pub documentation: Documentation,
}

pub(super) enum Form {
    /// With the type that its value is converted to, if it is a value.
    Argument(Option<Type>),
    Block {
        labels: usize,
        is_repeatable: bool,
    },
}

impl File {
    /// The `wanted` members of the last of `blocks`. A provider's and a module's come before the language's.
    pub fn members(&self, blocks: &[&MergedBlock], wanted: impl Fn(&str) -> bool) -> Vec<Member> {
        let (block, mut members) = (innermost(blocks), Vec::new());
        if let Some(module) = self.module_set_by(blocks) {
            members.extend(module.variables().filter(|(name, _)| wanted(name)).map(|(name, slot)| {
                let (definition, variable) = (&module.definitions[slot], module.variable(slot));
                Member {
                    name: name.clone(),
                    form: Form::Argument(variable.map(|variable| variable.constraint.ty().clone())),
                    is_required: variable.is_some_and(|variable| variable.default.is_none()),
                    is_deprecated: deprecation(definition).is_some(),
                    documentation: Documentation::of_definition(definition),
                }
            }));
        }
        if let Some(schema) = self.provider_schema(blocks) {
            members.extend(schema_members(&schema, &wanted, Documentation::plain));
            let dynamic = language::nested(None, "dynamic", "")
                .filter(|_| !schema.blocks.is_empty() && wanted("dynamic"));
            members.extend(
                dynamic.map(|dynamic| block_member("dynamic".into(), dynamic, Documentation::markdown)),
            );
        }
        members.extend(
            block
                .schema
                .into_iter()
                .flat_map(|schema| schema_members(schema, &wanted, Documentation::markdown)),
        );
        members
    }

    pub fn member(&self, blocks: &[&MergedBlock], name: &str) -> Option<Member> {
        self.members(blocks, |known| known == name).into_iter().next()
    }

    /// The module whose variables the innermost block sets: a call's child, or the module of a `.tfvars` file or test.
    pub fn module_set_by(&self, blocks: &[&MergedBlock]) -> Option<&Blueprint> {
        let module = self.blueprint();
        match (self.kind, blocks) {
            (DocumentKind::Values, [_]) => Some(module),
            (DocumentKind::Test, [.., parent, last])
                if last.is("variables") && parent.block("module").is_none() =>
            {
                Some(module)
            }
            (DocumentKind::Module, [_, call, rest @ ..])
                if call.is("module") && rest.iter().all(|block| block.is("_")) =>
            {
                Some(&module.call(module.names.get(&["module", call.name()])?.slot?)?.child)
            }
            _ => None,
        }
    }

    /// The provider's schema for the last of `blocks`.
    pub fn provider_schema(&self, blocks: &[&MergedBlock]) -> Option<Arc<BlockSchema>> {
        let first = blocks.iter().position(|block| schema_kind(block).is_some())?;
        let mut schema = root_schema(self.blueprint(), blocks[first])?;
        for block in &blocks[first + 1..] {
            match block.schema {
                // `content` and `_` hold more of what the block around them does.
                Some(own) if own.others == Others::Provider => {}
                Some(_) if !block.is("dynamic") => return None,
                _ => schema = nested_schema(&schema, &block.generated_kind().text)?,
            }
        }
        Some(schema).filter(|_| !innermost(blocks).is("dynamic"))
    }

    /// The provider's schema for the object that a path from a resource leads to.
    pub fn schema_of_path(&self, term: &Expr, steps: &[&Step]) -> Option<Arc<BlockSchema>> {
        let (module, nodes) = (self.blueprint(), follow(self.blueprint(), &words(term, steps)));
        let resource = module.definitions[nodes.last()?.slot?].block.as_ref()?;
        let mut names = steps[nodes.len() - 1..].iter().filter_map(|step| attribute_name(step));
        names.try_fold(root_schema(module, resource)?, |schema, name| nested_schema(&schema, name))
    }
}

/// Which of a provider's schemas describes a block, if it is one that names a provider's type.
pub(super) fn schema_kind(block: &MergedBlock) -> Option<SchemaKind> {
    block.schema.filter(|schema| schema.others == Others::Provider)?;
    match block.kind.text.as_str() {
        "resource" => Some(SchemaKind::Resource),
        "data" => Some(SchemaKind::Data),
        "ephemeral" => Some(SchemaKind::Ephemeral),
        "provider" => Some(SchemaKind::Provider),
        _ => None,
    }
}

pub(super) fn root_schema(module: &Blueprint, block: &MergedBlock) -> Option<Arc<BlockSchema>> {
    match (schema_kind(block)?, &block.labels[..]) {
        (SchemaKind::Provider, [name]) => module.providers.schema(&name.text, SchemaKind::Provider, "").ok(),
        (kind, [ty, _]) => {
            module.providers.schema(&Resource::read(block).ok()?.provider, kind, &ty.text).ok()
        }
        _ => None,
    }
}

/// The schema of a nested block, or of the objects in an argument.
fn nested_schema(schema: &BlockSchema, name: &str) -> Option<Arc<BlockSchema>> {
    match schema.arguments.get(name).map(|argument| &argument.kind) {
        Some(ArgumentKind::Nested(_, body)) => Some(body.clone()),
        _ => Some(schema.blocks.get(name).or(schema.argument_as_blocks(name))?.body.clone()),
    }
}

fn schema_members(
    schema: &BlockSchema,
    wanted: &impl Fn(&str) -> bool,
    document: fn(&str) -> Documentation,
) -> Vec<Member> {
    let settable = schema
        .arguments
        .iter()
        .filter(|(name, argument)| argument.presence != Presence::Computed && wanted(name));
    let arguments = settable.map(|(name, argument)| {
        let is_value = matches!(
            argument.kind,
            ArgumentKind::Value(_) | ArgumentKind::Constant(_) | ArgumentKind::Nested(..)
        );
        Member {
            name: name.clone(),
            form: Form::Argument(is_value.then(|| argument.constraint())),
            is_required: argument.presence == Presence::Required,
            is_deprecated: argument.is_deprecated,
            documentation: document(&argument.description),
        }
    });
    let blocks = schema.blocks.iter().filter(|(name, _)| wanted(name)).map(|(name, nested)| Member {
        form: Form::Block { labels: nested.body.labels.len(), is_repeatable: nested.max_items != Some(1) },
        is_required: nested.min_items > 0,
        ..block_member(name.clone(), &nested.body, document)
    });
    arguments.chain(blocks).collect()
}

fn block_member(name: Str, schema: &BlockSchema, document: fn(&str) -> Documentation) -> Member {
    Member {
        name,
        form: Form::Block { labels: schema.labels.len(), is_repeatable: true },
        is_required: false,
        is_deprecated: schema.is_deprecated,
        documentation: document(&schema.description),
    }
}

impl Member {
    /// Whether `block` has it already.
    pub fn is_in(&self, block: &MergedBlock) -> bool {
        block.argument(&self.name).is_some()
            || block.blocks.iter().any(|inner| inner.generated_kind().text == self.name.as_str())
    }
}

/// What a provider says about an attribute, and whether it is deprecated.
pub(super) fn document_attribute(owner: &BlockSchema, name: &str) -> (Documentation, bool) {
    let argument = owner.arguments.get(name).map(|argument| (&argument.description, argument.is_deprecated));
    let block = || owner.blocks.get(name).map(|nested| (&nested.body.description, nested.body.is_deprecated));
    argument
        .or_else(block)
        .map(|(text, is_deprecated)| (Documentation::plain(text), is_deprecated))
        .unwrap_or_default()
}
