//! Puts the values of an evaluated file back into its blocks.

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Location, Source, Span};
use crate::module::eval::Instance;
use crate::module::model::document::{Block, Member, Word};
use crate::module::model::{Kind, MergedBlock, Slot};
use crate::module::{Module, PlainFiles};

/// Whether the rest of a file can still be read after this error.
pub(super) fn is_recoverable(error: &Diagnostic) -> bool {
    !error.code().leaves_text_unread() && !error.code().is_fatal()
}

/// A plain file, or a module's outputs, as one block with no kind.
pub(super) fn of(instance: &Instance, module: &Module) -> Block {
    let blueprint = &instance.blueprint;
    let file = blueprint.files.first();
    let source = file.map_or_else(|| Source::new(blueprint.path.as_str(), ""), |file| file.source().clone());
    let members = match file.filter(|_| module.is_plain) {
        Some(file) => Collector::new(instance, module.environment.plain_files).members(&file.body, true),
        None => blueprint.outputs.values().filter_map(|&slot| output(instance, slot)).collect(),
    };
    Block { header: Vec::new(), location: source.at(Span::default()), members }
}

fn output(instance: &Instance, slot: Slot) -> Option<Member> {
    let definition = &instance.blueprint.definitions[slot];
    let name = Word { text: definition.name.clone(), location: definition.location.clone()? };
    let written = instance.blueprint.output(slot)?.value.clone();
    Some(Member::Attribute { name, written, value: Some(instance.values[slot].clone()) })
}

struct Collector<'a> {
    instance: &'a Instance,
    options: PlainFiles,
    /// The definitions of the file, by where their names are written.
    slots: HashMap<Span, Slot>,
}

impl<'a> Collector<'a> {
    fn new(instance: &'a Instance, options: PlainFiles) -> Self {
        let definitions = instance
            .blueprint
            .definitions
            .iter()
            .enumerate()
            .filter(|(_, definition)| !matches!(definition.kind, Kind::Variable(_)));
        // The blocks of a tuple stand at the name of the whole, which comes later and so wins.
        let slots =
            definitions.filter_map(|(slot, definition)| Some((definition.location.as_ref()?.span, slot)));
        Self { instance, options, slots: slots.collect() }
    }

    fn definition(&self, name: &Location) -> Option<(Slot, &'a Kind)> {
        self.slots.get(&name.span).map(|&slot| (slot, &self.instance.blueprint.definitions[slot].kind))
    }

    fn members(&self, body: &MergedBlock, is_top: bool) -> Vec<Member> {
        let (instance, mut members) = (self.instance, Vec::new());
        for argument in &body.arguments {
            let name = Word::new(&argument.name, &body.source);
            let slot = self.definition(&name.location).map(|(slot, _)| slot);
            let value =
                slot.filter(|&slot| instance.has_value(slot)).map(|slot| instance.values[slot].clone());
            members.push(Member::Attribute { name, written: argument.value.clone(), value });
        }
        // The first block of a kind stands for the definition of all.
        let mut are_written_out = HashMap::default();
        for block in
            body.blocks.iter().filter(|block| !(is_top && self.options.declares_names(&block.kind.text)))
        {
            let kind = Word::new(block.plain_kind(self.options), &body.source);
            let is_written_out = *are_written_out.entry(kind.text.clone()).or_insert_with(|| {
                match self.definition(&kind.location) {
                    Some((_, Kind::Group(..))) => return true,
                    Some((slot, Kind::Blocks(_))) if instance.has_value(slot) => {
                        members.extend(instance.generated[&slot].iter().cloned());
                    }
                    _ => members.push(Member::Failed(kind)),
                }
                false
            });
            if is_written_out {
                let (header, location) = (Word::header(block), block.location());
                members.push(Member::Block(Block { header, location, members: self.members(block, false) }));
            }
        }
        members.sort_by_key(|member| member.name().location.span.start);
        members
    }
}
