//! Checks the arguments and nested blocks that a provider defines against its schema.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::definition::DefinitionChecker;
use super::misplaced::{self, Misplaced};
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::module::model::{
    Argument, BlockGroup, Configuration, DynamicHead, GroupMember, MergedBlock, TypedArgument, only_computed,
};
use crate::schema::{ArgumentSchema, BlockSchema, NestedBlock, Nesting, Presence};
use crate::text::Str;

/// How strictly a block and those inside it are held to their schema.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Whether the arguments are saved in the state.
    pub is_stored: bool,
    /// Whether a list of objects may be written as blocks.
    pub takes_arguments_as_blocks: bool,
    /// Whether OpenTofu ignores the names that the schema lacks, as it does in an overridden block.
    pub ignores_strays: bool,
    /// Whether it is in the content of a `dynamic` block.
    pub is_dynamic: bool,
    /// Whether it is in the content of a `dynamic` block that makes no block.
    pub is_never_made: bool,
}

/// The parts of one block, with the nested blocks that JSON spells as arguments.
struct Parts<'a> {
    arguments: Vec<&'a Argument>,
    blocks: Vec<Cow<'a, MergedBlock>>,
}

impl<'a> Parts<'a> {
    fn of(block: &'a MergedBlock, schema: &BlockSchema) -> Self {
        let mut parts =
            Self { arguments: Vec::new(), blocks: block.payload_blocks().map(Cow::Borrowed).collect() };
        for argument in block.payload_arguments() {
            let nested = schema.blocks.get(argument.name.text.as_str());
            match nested.and_then(|nested| argument.to_json_blocks(label_count(nested))) {
                Some(blocks) => parts.blocks.extend(blocks.into_iter().map(Cow::Owned)),
                None => parts.arguments.push(argument),
            }
        }
        parts.drop_overridden(block);
        parts
    }

    /// Loading cannot tell that a JSON argument and a block of one name replace each other.
    fn drop_overridden(&mut self, block: &MergedBlock) {
        let arguments = self.arguments.iter().map(|argument| (&argument.name, &argument.value.source));
        let blocks = self.blocks.iter().map(|inner| (inner.generated_kind(), &inner.source));
        let overriding = arguments.chain(blocks).filter(|(_, source)| **source != block.source);
        let names: foldhash::HashSet<_> = overriding.map(|(name, _)| name.text.clone()).collect();
        self.arguments.retain(|own| own.value.source != block.source || !names.contains(&own.name.text));
        self.blocks.retain(|own| own.source != block.source || !names.contains(&own.generated_kind().text));
    }

    fn has(&self, name: &str) -> bool {
        self.arguments.iter().any(|argument| argument.name.text == name)
            || self.blocks.iter().any(|block| block.generated_kind().text == name)
    }
}

fn label_count(nested: &NestedBlock) -> usize {
    usize::from(nested.nesting == Nesting::Map)
}

impl DefinitionChecker<'_> {
    pub(super) fn configuration(
        &mut self,
        block: &MergedBlock,
        schema: &Arc<BlockSchema>,
        mut rules: Rules,
    ) -> Configuration {
        rules.takes_arguments_as_blocks &= schema.takes_arguments_as_blocks();
        let parts = Parts::of(block, schema);
        let is_written = |name: &str| parts.has(name);
        let mut misplaced = Misplaced::new(block, schema, &is_written, rules.ignores_strays);
        let mut arguments = Vec::with_capacity(parts.arguments.len());
        for &argument in &parts.arguments {
            match schema.arguments.get(argument.name.text.as_str()) {
                Some(meaning) => {
                    arguments.push(self.argument(argument, meaning, schema, rules, &mut misplaced))
                }
                None => {
                    misplaced.stray_argument(argument);
                    self.compile(&argument.value);
                }
            }
        }
        let groups = self.groups(block, &parts, schema, rules, &mut misplaced);
        let findings = misplaced.finish();
        let error = findings.iter().find(|finding| finding.is_error()).cloned();
        if !rules.is_never_made {
            self.findings.extend(findings);
        }
        Configuration { schema: schema.clone(), arguments, groups, error }
    }

    fn argument(
        &mut self,
        written: &Argument,
        meaning: &ArgumentSchema,
        schema: &BlockSchema,
        rules: Rules,
        misplaced: &mut Misplaced<'_>,
    ) -> TypedArgument {
        let (position, is_stored) =
            (position_in(schema, &written.name.text), rules.is_stored && !meaning.is_write_only);
        let argument = TypedArgument { position, is_stored, ..self.typed_argument(written, meaning) };
        match meaning.presence {
            _ if argument.value.facts.is_null() => {}
            // Validation refuses even an unknown, but never sees this one. A plan accepts null.
            Presence::Computed
                if rules.is_dynamic
                    && argument.value.facts.known.is_none()
                    && !argument.value.facts.is_present =>
            {
                misplaced.push(
                    only_computed(&written.name.text)
                        .at(written.location())
                        .with_note("it fails unless the value is null")
                        .into_warning(),
                )
            }
            Presence::Computed => misplaced.push(only_computed(&written.name.text).at(written.location())),
            _ if meaning.is_deprecated => misplaced.push(misplaced::deprecated(
                &written.name.text,
                &meaning.description,
                written.location(),
            )),
            _ => {}
        }
        argument
    }

    /// Checks the value of an argument that a provider or the language defines.
    pub(super) fn typed_argument(&mut self, written: &Argument, meaning: &ArgumentSchema) -> TypedArgument {
        let argument = TypedArgument {
            written: written.clone(),
            value: self.compile(&written.value),
            position: 0,
            constraint: meaning.constraint(),
            presence: meaning.presence,
            is_sensitive: meaning.is_sensitive,
            is_stored: false,
        };
        let facts = &argument.value.facts;
        let converts = match &facts.known {
            _ if meaning.presence == Presence::Computed => Ok(()),
            Some(value) => value.converted(&argument.constraint).map(drop),
            None => facts.ty.without_null().converted(&argument.constraint).map(drop),
        };
        match converts {
            Err(mismatch) => self.report(argument.misfit(mismatch, false)),
            Ok(()) if meaning.presence == Presence::Required && facts.is_null() => {
                self.report(argument.null_refused())
            }
            Ok(()) if let Some((mismatch, span)) = argument.value.misfit_arm(&argument.constraint) => {
                self.report(argument.misfit(mismatch, false).at(argument.value.source.at(span)));
            }
            Ok(()) => {}
        }
        argument
    }

    fn groups(
        &mut self,
        block: &MergedBlock,
        parts: &Parts<'_>,
        schema: &BlockSchema,
        rules: Rules,
        misplaced: &mut Misplaced<'_>,
    ) -> Vec<BlockGroup> {
        let mut groups = IndexMap::<&str, BlockGroup, RandomState>::default();
        for inner in &parts.blocks {
            let kind = inner.generated_kind().text.as_str();
            let is_argument_too = || parts.arguments.iter().any(|argument| argument.name.text == kind);
            let as_blocks = || schema.argument_as_blocks(kind).filter(|_| rules.takes_arguments_as_blocks);
            let Some(nested) = schema.blocks.get(kind).or_else(|| as_blocks().filter(|_| !is_argument_too()))
            else {
                misplaced.stray_block(inner);
                self.block(inner, &mut Vec::new());
                continue;
            };
            let group = groups.entry(kind).or_insert_with(|| {
                misplaced.first_of_kind(inner, nested);
                BlockGroup {
                    kind: kind.into(),
                    schema: nested.clone(),
                    position: position_in(schema, kind),
                    outer: block.location(),
                    members: Vec::with_capacity(1),
                }
            });
            group.members.extend(self.member(inner, nested, rules, misplaced));
        }
        // The evaluator counts the blocks that `dynamic` makes.
        for group in groups.values() {
            let written = || group.members.iter().filter(|member| member.dynamic.is_none());
            misplaced.extend(written().zip(1..).find_map(|(member, count)| group.too_many(count, member)));
            let are_all_written = written().count() == group.members.len() && !group.members.is_empty();
            misplaced.extend(group.too_few(group.members.len()).filter(|_| are_all_written));
        }
        groups.into_values().collect()
    }

    fn member(
        &mut self,
        block: &MergedBlock,
        nested: &NestedBlock,
        rules: Rules,
        misplaced: &mut Misplaced<'_>,
    ) -> Option<GroupMember> {
        let (location, rules) = (block.location(), Rules { ignores_strays: false, ..rules });
        if !block.is("dynamic") {
            misplaced.extend(wrong_labels(block, nested, block.labels.len()));
            let content = self.configuration(block, &nested.body, rules);
            return Some(GroupMember { location, label: block.name().into(), dynamic: None, content });
        }
        let dynamic = block.as_dynamic()?;
        misplaced.extend(wrong_labels(block, nested, usize::from(dynamic.labels.is_some())));
        let for_each = self.compile(dynamic.for_each);
        let is_never_made = rules.is_never_made || for_each.facts.is_empty();
        let rules = Rules { is_dynamic: true, is_never_made, ..rules };
        let iterator = self.extras.len();
        let (labels, content) =
            self.with_iterator(dynamic.iterator, Some(dynamic.declaration), &for_each, |this| {
                let labels = dynamic.labels.map(|labels| this.compile(labels));
                (labels, this.configuration(dynamic.content, &nested.body, rules))
            });
        let dynamic = Some(DynamicHead { for_each, iterator, labels });
        Some(GroupMember { location, label: Str::default(), dynamic, content })
    }
}

fn position_in(schema: &BlockSchema, name: &str) -> usize {
    schema.keys().position(name).expect("each argument and block is an attribute")
}

fn wrong_labels(block: &MergedBlock, nested: &NestedBlock, count: usize) -> Option<Diagnostic> {
    (count != label_count(nested)).then(|| {
        let need = if label_count(nested) == 0 { "takes no label" } else { "needs one label" };
        Fault::new(Code::InvalidBlock, "the block has the wrong number of labels")
            .detail(format_args!("the `{}` block {need}", block.generated_kind().text))
            .at(block.location())
    })
}
