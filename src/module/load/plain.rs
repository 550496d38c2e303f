//! Plain files: attributes that use each other by name, and blocks that become nested objects.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;

use super::symbols::is_import;
use super::{declare, shape};
use crate::diagnostic::{Code, Fault, Limit, Location, Source};
use crate::module::environment::Environment;
use crate::module::model::document::{same_label_count, same_name};
use crate::module::model::{
    Blueprint, BuiltinValue, Definition, Kind, MergedBlock, NameTree, Slot, SourceExpr, Variable,
};
use crate::module::plain_files::PlainFiles;
use crate::schema::{BlockSchema, Others, language};
use crate::syntax::Name;
use crate::text::{Keys, Str};

/// Everything that is written under one name.
enum Entry<'a> {
    Attribute(&'a SourceExpr),
    /// Blocks with the labels that are still to be used.
    Blocks(Vec<(&'a [Name], &'a Arc<MergedBlock>)>),
}

/// The schema of a file's top level, if some of a module's blocks are turned on.
pub(super) fn schema(options: PlainFiles) -> Option<&'static BlockSchema> {
    static SCHEMAS: LazyLock<[BlockSchema; 3]> = LazyLock::new(|| {
        [&["variable"][..], &["locals"], &["variable", "locals"]].map(|kinds| {
            let blocks = kinds.iter().map(|&kind| (kind.into(), language::module().blocks[kind].clone()));
            BlockSchema { blocks: blocks.collect(), others: Others::Provider, ..BlockSchema::default() }
        })
    });
    let choice = usize::from(options.has_variable_blocks) + 2 * usize::from(options.has_locals_blocks);
    Some(&SCHEMAS[choice.checked_sub(1)?])
}

pub(super) fn declare(blueprint: &mut Blueprint, body: &MergedBlock, environment: &Environment) {
    let options = environment.plain_files;
    let (declarations, blocks): (Vec<_>, Vec<_>) = body
        .blocks
        .iter()
        .filter(|block| !is_import(block))
        .partition(|block| options.declares_names(&block.kind.text));
    let mut names = NameTree::default();
    let members =
        Declarer { blueprint, source: &body.source, environment }.members("", body, blocks, &mut names);
    blueprint.outputs = members.into_iter().collect();
    blueprint.names = names;
    let has_variables = options.has_variable_blocks || options.has_engine_variables;
    if has_variables {
        reserve(blueprint, "var");
    } else {
        let inputs =
            blueprint.add(Definition::new(Kind::BuiltinValue(BuiltinValue::Inputs), "", "var", None));
        blueprint.names.entry(&["var"]).slot.get_or_insert(inputs);
    }
    if options.has_locals_blocks {
        reserve(blueprint, "local");
    }
    let mut declarer = declare::Declarer::bare(blueprint, &environment.limits);
    for (name, constraint, location) in &environment.plain_variables {
        let variable = Variable::typed(name.clone(), constraint.clone(), location.clone());
        let definition =
            Definition::new(Kind::Variable(Box::new(variable)), "var", name, Some(location.clone()));
        declarer.define(&["var", name], definition);
    }
    for block in declarations {
        declarer.block(block, |_| unreachable!("only a `module` block has a child"));
    }
}

/// Makes `name` the first word of declared names, which the file's own attributes and blocks cannot have.
fn reserve(blueprint: &mut Blueprint, name: &str) {
    if let Some(slot) = std::mem::take(blueprint.names.entry(&[name])).slot {
        let fault = Fault::new(Code::Duplicate, "the name is reserved")
            .detail(format_args!("`{name}` is the start of `{name}.NAME`"));
        blueprint.errors.push(blueprint.definitions[slot].error(fault));
    }
}

/// Lets the engine's variables that the file does not use go without a value.
pub(super) fn excuse_unused_variables(blueprint: &mut Blueprint, environment: &Environment) {
    for (name, ..) in &environment.plain_variables {
        let is_unused =
            |slot: &Slot| blueprint.definitions.iter().all(|user| !user.dependencies.contains(slot));
        if let Some(slot) = blueprint.variable_slot(name).filter(is_unused)
            && let Kind::Variable(variable) = &mut blueprint.definitions[slot].kind
        {
            variable.default = Some(variable.unknown());
        }
    }
}

struct Declarer<'a> {
    blueprint: &'a mut Blueprint,
    source: &'a Source,
    environment: &'a Environment,
}

impl<'a> Declarer<'a> {
    /// Defines each attribute and each kind of block, so that one can use another without a cycle.
    fn members(
        &mut self,
        prefix: &str,
        body: &'a MergedBlock,
        blocks: impl IntoIterator<Item = &'a Arc<MergedBlock>>,
        names: &mut NameTree,
    ) -> Vec<(Str, Slot)> {
        let options = self.environment.plain_files;
        let attributes =
            body.arguments.iter().map(|argument| (&argument.name, Entry::Attribute(&argument.value)));
        let blocks = blocks
            .into_iter()
            .map(|block| (block.plain_kind(options), Entry::Blocks(vec![(&block.labels, block)])));
        self.entries(prefix, attributes.chain(blocks).collect(), names)
    }

    fn entries(
        &mut self,
        prefix: &str,
        entries: Vec<(&'a Name, Entry<'a>)>,
        names: &mut NameTree,
    ) -> Vec<(Str, Slot)> {
        let mut by_name = IndexMap::<Str, (Location, Entry)>::new();
        for (name, entry) in entries {
            let location = self.source.at(name.span);
            match (by_name.get_mut(&Str::from(&name.text)), entry) {
                (None, entry) => drop(by_name.insert(Str::from(&name.text), (location, entry))),
                (Some((_, Entry::Blocks(earlier))), Entry::Blocks(blocks)) => earlier.extend(blocks),
                (Some((first, _)), _) => self.blueprint.errors.push(same_name(first, location)),
            }
        }
        by_name.sort_by(|_, a, _, b| a.0.span.cmp(&b.0.span));
        let define = |(name, (location, entry)): (Str, (Location, Entry<'a>))| {
            let node = names.entry(&[&name]);
            let kind = match entry {
                Entry::Attribute(value) => Kind::Local(value.clone()),
                Entry::Blocks(blocks) => {
                    self.blocks(format!("{prefix}.{name}").trim_start_matches('.'), blocks, &location, node)
                }
            };
            let slot = self.blueprint.add(Definition::new(kind, prefix, &name, Some(location)));
            node.slot = Some(slot);
            (name, slot)
        };
        by_name.into_iter().map(define).collect()
    }

    /// The blocks of one name: an object by their next label, the one block's body, or a tuple of several.
    fn blocks(
        &mut self,
        address: &str,
        blocks: Vec<(&'a [Name], &'a Arc<MergedBlock>)>,
        location: &Location,
        names: &mut NameTree,
    ) -> Kind {
        let Environment { limits, plain_files, .. } = self.environment;
        let too_deep = blocks.iter().find(|(labels, _)| labels.len() > limits.nesting);
        let is_dynamic =
            plain_files.has_dynamic_blocks && blocks.iter().any(|(_, block)| block.is("dynamic"));
        let checked = match too_deep {
            Some((_, block)) => Err(limits.exceeded(Limit::Nesting).at(block.location())),
            None if is_dynamic => Ok(()),
            None => same_label_count(blocks.iter().map(|(_, block)| (block.labels.len(), block.location()))),
        };
        if let Err(error) = checked {
            self.blueprint.errors.push(error.clone());
            return Kind::Broken(error);
        }
        let members = match blocks.len() {
            _ if is_dynamic => {
                blocks.iter().for_each(|(_, block)| shape::check(block, limits, self.blueprint));
                return Kind::Blocks(blocks.into_iter().map(|(_, block)| block.clone()).collect());
            }
            _ if !blocks[0].0.is_empty() => {
                let by_label = |(labels, body): (&'a [Name], &'a Arc<MergedBlock>)| {
                    let (label, rest) = labels.split_first()?;
                    Some((label, Entry::Blocks(vec![(rest, body)])))
                };
                self.entries(address, blocks.into_iter().filter_map(by_label).collect(), names)
            }
            1 => self.members(address, blocks[0].1, &blocks[0].1.blocks, names),
            _ => {
                let items = blocks.into_iter().enumerate().map(|(index, block)| {
                    let address = format!("{address}[{index}]");
                    let node = names.entry(&[&index.to_string()]);
                    let item = self.blocks(&address, vec![block], location, node);
                    *node.slot.insert(self.blueprint.add(Definition::new(
                        item,
                        "",
                        &address,
                        Some(location.clone()),
                    )))
                });
                return Kind::Group(None, items.collect());
            }
        };
        let (keys, slots) = Keys::split(members);
        Kind::Group(Some(keys), slots)
    }
}
