//! Plain files: attributes that use each other by name, and blocks that become nested objects.

use indexmap::IndexMap;

use crate::diagnostic::{Code, Fault, Location, Source};
use crate::module::model::{
    Blueprint, BuiltinValue, Definition, Kind, MergedBlock, NameTree, Slot, SourceExpr,
};
use crate::syntax::Name;
use crate::text::{Keys, Str};

/// Everything that is written under one name.
enum Entry<'a> {
    Attribute(&'a SourceExpr),
    /// Blocks with the labels that are still to be used.
    Blocks(Vec<(&'a [Name], &'a MergedBlock)>),
}

pub(crate) fn declare(blueprint: &mut Blueprint, body: &MergedBlock) {
    let source = &body.source;
    let mut names = NameTree::default();
    let members = Declarer { blueprint, source }.members("", body, &mut names);
    blueprint.outputs = members.into_iter().collect();
    let inputs = blueprint.add(Definition::new(Kind::BuiltinValue(BuiltinValue::Inputs), "", "var", None));
    names.entry(&["var"]).slot.get_or_insert(inputs);
    blueprint.names = names;
}

struct Declarer<'a> {
    blueprint: &'a mut Blueprint,
    source: &'a Source,
}

impl<'a> Declarer<'a> {
    /// Defines each attribute and each kind of block, so that one can use another without a cycle.
    fn members(&mut self, prefix: &str, body: &'a MergedBlock, names: &mut NameTree) -> Vec<(Str, Slot)> {
        let attributes =
            body.arguments.iter().map(|argument| (&argument.name, Entry::Attribute(&argument.value)));
        let blocks =
            body.blocks.iter().map(|block| (&block.kind, Entry::Blocks(vec![(&block.labels, block)])));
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
                (Some((first, _)), _) => {
                    let fault = Fault::new(Code::Duplicate, "an attribute and a block have the same name");
                    self.blueprint
                        .errors
                        .push(fault.related(first.clone(), "the attribute is here").at(location));
                }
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
        mut blocks: Vec<(&'a [Name], &'a MergedBlock)>,
        location: &Location,
        names: &mut NameTree,
    ) -> Kind {
        let labelled = blocks.iter().filter(|(labels, _)| !labels.is_empty()).count();
        let members = match blocks.len() {
            count if count == labelled => {
                let by_label = |(labels, body): (&'a [Name], &'a MergedBlock)| {
                    let (label, rest) = labels.split_first()?;
                    Some((label, Entry::Blocks(vec![(rest, body)])))
                };
                self.entries(address, blocks.into_iter().filter_map(by_label).collect(), names)
            }
            _ if labelled > 0 => {
                let fault =
                    Fault::new(Code::InvalidBlock, "blocks of one kind must have the same number of labels");
                let error = fault.at(location.clone());
                self.blueprint.errors.push(error.clone());
                return Kind::Broken(error);
            }
            1 => self.members(address, blocks.remove(0).1, names),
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
