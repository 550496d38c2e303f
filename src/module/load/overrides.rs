//! How the blocks of override files change those of the ordinary files.

use super::files;
use crate::diagnostic::{Code, Diagnostic, Fault, Location};
use crate::module::model::{Argument, MergedBlock};
use crate::syntax::ExprKind;

/// The top-level blocks of a module, with an index for finding what an override means.
pub(crate) struct Overriding<'a> {
    blocks: &'a mut Vec<MergedBlock>,
    errors: &'a mut Vec<Diagnostic>,
    positions: foldhash::HashMap<String, usize>,
    /// For each local, the position of its block and its position there.
    locals: foldhash::HashMap<ecow::EcoString, (usize, usize)>,
}

impl<'a> Overriding<'a> {
    pub fn new(blocks: &'a mut Vec<MergedBlock>, errors: &'a mut Vec<Diagnostic>) -> Self {
        let (mut positions, mut locals) = (foldhash::HashMap::default(), foldhash::HashMap::default());
        for (block, section) in blocks.iter().enumerate() {
            positions.insert(section.address(), block);
            if section.is("locals") {
                let names = section.arguments.iter().map(|local| local.name.text.clone());
                locals.extend(names.enumerate().map(|(position, name)| (name, (block, position))));
            }
        }
        Self { blocks, errors, positions, locals }
    }

    /// Applies one top-level block of an override file.
    pub fn apply(&mut self, change: MergedBlock) {
        match change.kind.text.as_str() {
            "locals" => change.arguments.into_iter().for_each(|local| self.local(local)),
            "variable" | "output" | "module" | "resource" | "data" | "ephemeral" | "provider" => {
                self.block(change)
            }
            kind @ ("check" | "import" | "moved" | "removed") => {
                self.errors.push(fixed(kind, change.location()))
            }
            _ => self.blocks.push(change),
        }
    }

    fn local(&mut self, local: Argument) {
        match self.locals.get(&local.name.text) {
            Some(&(block, position)) => self.blocks[block].arguments[position] = local,
            None => {
                self.errors.push(nothing_to_override(&format!("local.{}", local.name.text), local.location()))
            }
        }
    }

    fn block(&mut self, change: MergedBlock) {
        self.reject_fixed_parts(&change);
        match self.positions.get(&change.address()).map(|&position| &mut self.blocks[position]) {
            Some(base) if base.is("variable") => base.overrides.push(change),
            Some(base)
                if base.is("output")
                    && let Err(error) = base.require("value") =>
            {
                self.errors.push(error)
            }
            Some(base) => base.merge(change),
            None if change.is("provider") && change.get("alias").is_none() => {
                self.positions.insert(change.address(), self.blocks.len());
                self.blocks.push(change);
            }
            None => self.errors.push(nothing_to_override(&change.address(), change.location())),
        }
    }

    fn reject_fixed_parts(&mut self, change: &MergedBlock) {
        if let Some(list) =
            change.get("depends_on").filter(|list| list.expr.kind != ExprKind::Tuple(Vec::new()))
        {
            self.errors.push(fixed("depends_on", list.location()));
        }
        let lifecycles = change.blocks.iter().filter(|block| block.is("lifecycle"));
        let rules = lifecycles.flat_map(|lifecycle| &lifecycle.blocks);
        let own_rules = change.blocks.iter().filter(|_| change.is("variable") || change.is("output"));
        self.errors.extend(rules.chain(own_rules).map(|rule| fixed(&rule.kind.text, rule.location())));
    }
}

impl MergedBlock {
    pub fn is_override(&self) -> bool {
        std::path::Path::new(self.source.name())
            .file_name()
            .is_some_and(|name| files::is_override(&name.to_string_lossy()))
    }

    /// The block, and then those that override it.
    pub fn with_overrides(&self) -> impl Iterator<Item = &MergedBlock> {
        std::iter::once(self).chain(&self.overrides)
    }

    /// Takes the arguments of `other` in place of its own, and likewise all blocks of each kind.
    fn merge(&mut self, mut other: MergedBlock) {
        for mut lifecycle in other.take_blocks("lifecycle") {
            // OpenTofu accepts `enabled` in an override, and then ignores it.
            lifecycle.take("enabled");
            match self.blocks.iter_mut().find(|section| section.is("lifecycle")) {
                Some(own) => own.merge(lifecycle),
                None => self.blocks.push(lifecycle),
            }
        }
        self.arguments.retain(|argument| other.get(&argument.name.text).is_none());
        self.arguments.append(&mut other.arguments);
        // Where an override brings the two together, `count` wins.
        if self.get("count").zip(self.get("for_each")).is_some_and(|(one, other)| one.source != other.source)
        {
            self.take("for_each");
        }
        self.blocks.retain(|own| other.blocks.iter().all(|new| new.generated_kind() != own.generated_kind()));
        self.blocks.append(&mut other.blocks);
    }

    /// The kind of block that this one stands for. A `dynamic` block names it in its label.
    fn generated_kind(&self) -> &str {
        if self.is("dynamic") { self.name() } else { &self.kind.text }
    }
}

fn nothing_to_override(address: &str, location: Location) -> Diagnostic {
    Fault::new(Code::InvalidBlock, "there is nothing to override")
        .detail(format_args!("no ordinary file of the module declares `{address}`"))
        .at(location)
}

fn fixed(name: &str, location: Location) -> Diagnostic {
    Fault::new(Code::InvalidBlock, "an override file cannot hold this")
        .detail(format_args!("`{name}` belongs in an ordinary file"))
        .at(location)
}
