//! A module as it is declared. All its instances share it.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::definition::{Call, Definition, Kind, Slot};
use super::file::ParsedFile;
use super::merged_block::MergedBlock;
use super::names::NameTree;
use super::output::Output;
use super::source_expr::Argument;
use super::unread::Unread;
use super::variable::Variable;
use crate::check::risk::RiskReport;
use crate::diagnostic::{Diagnostic, Location};
use crate::function::Registry;
use crate::host::InFolder;
use crate::providers::ProviderScope;
use crate::text::Str;

pub(crate) struct Blueprint {
    /// The parsed files, overrides last.
    pub files: Vec<Arc<ParsedFile>>,
    /// The top-level blocks of a module's files, with the overrides applied.
    pub blocks: Vec<Arc<MergedBlock>>,
    /// Everything that has a value, or expressions to check.
    pub definitions: Vec<Definition>,
    pub names: NameTree,
    pub outputs: IndexMap<Str, Slot, foldhash::fast::RandomState>,
    /// Whether every output declares an exact type, found when a caller first asks.
    pub has_typed_outputs: OnceLock<bool>,
    /// For each slot, how many definitions depend on it.
    pub readers: OnceLock<Vec<u32>>,
    /// The locals and outputs that a session overrides. The checker concludes nothing from their text.
    pub overridden: OnceLock<Vec<Slot>>,
    /// The errors that were found while loading this module, without those of its children.
    pub errors: Vec<Diagnostic>,
    /// The warnings that loading found. Only `check` shows them.
    pub warnings: Vec<Diagnostic>,
    /// Those of the errors that may only mean that the module is written for a newer release.
    pub unrecognized: Vec<Diagnostic>,
    pub unread: Unread,
    /// The provider aliases that it uses and does not declare, each with its error if no caller passes it.
    pub undeclared_aliases: Vec<(String, Diagnostic)>,
    pub validation: OnceLock<Validation>,
    /// Its risks as a root module.
    pub risks: OnceLock<RiskReport>,
    pub registry: Registry,
    pub providers: Arc<ProviderScope>,
    pub host: InFolder,
    /// The value of `path.module`.
    pub path: Str,
    /// Whether it was fetched by `init`, and so is not the user's to mend.
    pub is_downloaded: bool,
    /// Whether given values decide which children it has, since a `source` uses a variable.
    pub is_shaped_by_inputs: bool,
    /// How many definitions it has together with those below it, counting a module each time it is called.
    pub tree_size: usize,
}

/// What evaluating one module with unknown variables finds.
#[derive(Clone)]
pub(crate) struct Validation {
    pub always: Vec<Diagnostic>,
    /// The errors that it has only if no other module calls it.
    pub as_root: Vec<Diagnostic>,
}

impl Blueprint {
    pub fn new(host: InFolder, registry: Registry, providers: Arc<ProviderScope>, path: Str) -> Self {
        Self {
            files: Vec::new(),
            blocks: Vec::new(),
            definitions: Vec::new(),
            names: NameTree::default(),
            outputs: IndexMap::default(),
            has_typed_outputs: OnceLock::new(),
            readers: OnceLock::new(),
            overridden: OnceLock::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            unrecognized: Vec::new(),
            unread: Unread::default(),
            undeclared_aliases: Vec::new(),
            validation: OnceLock::new(),
            risks: OnceLock::new(),
            registry: registry.with_providers(providers.clone()),
            providers,
            host,
            path,
            is_downloaded: false,
            is_shaped_by_inputs: false,
            tree_size: 0,
        }
    }

    pub fn add(&mut self, definition: Definition) -> Slot {
        self.definitions.push(definition);
        self.definitions.len() - 1
    }

    pub fn call(&self, slot: Slot) -> Option<&Call> {
        if let Kind::Call(call) = &self.definitions[slot].kind { Some(call) } else { None }
    }

    /// Each call of a child module, with its slot.
    pub fn calls(&self) -> impl Iterator<Item = (Slot, &Call)> {
        (0..self.definitions.len()).filter_map(|slot| Some((slot, self.call(slot)?)))
    }

    pub fn variable(&self, slot: Slot) -> Option<&Variable> {
        if let Kind::Variable(variable) = &self.definitions[slot].kind { Some(variable) } else { None }
    }

    pub fn output(&self, slot: Slot) -> Option<&Output> {
        if let Kind::Output(output) = &self.definitions[slot].kind { Some(output) } else { None }
    }

    /// The name and slot of each declared variable, broken ones included.
    pub fn variables(&self) -> impl Iterator<Item = (&Str, Slot)> {
        let declared = self.names.get(&["var"]).into_iter().flat_map(|node| &node.children);
        declared.filter_map(|(name, node)| Some((name, node.slot?)))
    }

    pub fn variable_slot(&self, name: &str) -> Option<Slot> {
        self.names.get(&["var", name])?.slot
    }

    /// The argument in this module's files whose value holds a place.
    pub fn argument_at(&self, at: &Location) -> Option<&Argument> {
        let mut block = &self.files.iter().find(|file| *file.source() == at.source)?.body;
        loop {
            if let Some(argument) =
                block.arguments.iter().find(|argument| argument.value.expr.span.contains(at.span))
            {
                return Some(argument);
            }
            block = block.blocks.iter().find(|inner| inner.span.contains(at.span))?;
        }
    }

    /// This module and every one below it, each once.
    pub fn family(self: &Arc<Self>) -> Vec<&Arc<Blueprint>> {
        let (mut family, mut seen, mut next) = (vec![self], foldhash::HashSet::default(), 0);
        while let Some(&member) = family.get(next) {
            family.extend(
                member.calls().map(|(_, call)| &call.child).filter(|child| seen.insert(Arc::as_ptr(child))),
            );
            next += 1;
        }
        family
    }
}
