//! How the blocks of override files change those of the ordinary files.

use super::files;
use super::section::{Argument, Section};
use crate::diagnostic::{Code, Diagnostic, Fault, Location};
use crate::syntax::ExprKind;

/// The top-level blocks of a module, with an index for finding what an override means.
pub(super) struct Overriding<'a> {
    sections: &'a mut Vec<Section>,
    errors: &'a mut Vec<Diagnostic>,
    blocks: foldhash::HashMap<String, usize>,
    /// For each local, the position of its block and its position there.
    locals: foldhash::HashMap<ecow::EcoString, (usize, usize)>,
}

impl<'a> Overriding<'a> {
    pub fn new(sections: &'a mut Vec<Section>, errors: &'a mut Vec<Diagnostic>) -> Self {
        let (mut blocks, mut locals) = (foldhash::HashMap::default(), foldhash::HashMap::default());
        for (block, section) in sections.iter().enumerate() {
            blocks.insert(section.address(), block);
            if section.is("locals") {
                let names = section.arguments.iter().map(|local| local.name.text.clone());
                locals.extend(names.enumerate().map(|(position, name)| (name, (block, position))));
            }
        }
        Self { sections, errors, blocks, locals }
    }

    /// Applies one top-level block of an override file.
    pub fn apply(&mut self, change: Section) {
        match change.kind.text.as_str() {
            "locals" => change.arguments.into_iter().for_each(|local| self.local(local)),
            "variable" | "output" | "module" | "resource" | "data" | "ephemeral" | "provider" => {
                self.block(change)
            }
            kind @ ("check" | "import" | "moved" | "removed") => {
                self.errors.push(fixed(kind, change.location()))
            }
            _ => self.sections.push(change),
        }
    }

    fn local(&mut self, local: Argument) {
        match self.locals.get(&local.name.text) {
            Some(&(block, position)) => self.sections[block].arguments[position] = local,
            None => {
                self.errors.push(nothing_to_override(&format!("local.{}", local.name.text), local.location()))
            }
        }
    }

    fn block(&mut self, change: Section) {
        self.reject_fixed_parts(&change);
        match self.blocks.get(&change.address()).map(|&position| &mut self.sections[position]) {
            Some(base) if base.is("variable") => base.overrides.push(change),
            Some(base)
                if base.is("output")
                    && let Err(error) = base.require("value") =>
            {
                self.errors.push(error)
            }
            Some(base) => base.merge(change),
            None if change.is("provider") && change.get("alias").is_none() => {
                self.blocks.insert(change.address(), self.sections.len());
                self.sections.push(change);
            }
            None => self.errors.push(nothing_to_override(&change.address(), change.location())),
        }
    }

    fn reject_fixed_parts(&mut self, change: &Section) {
        if let Some(list) =
            change.get("depends_on").filter(|list| list.expr.kind != ExprKind::Tuple(Vec::new()))
        {
            self.errors.push(fixed("depends_on", list.location()));
        }
        let lifecycles = change.sections.iter().filter(|block| block.is("lifecycle"));
        let rules = lifecycles.flat_map(|lifecycle| &lifecycle.sections);
        let own_rules = change.sections.iter().filter(|_| change.is("variable") || change.is("output"));
        self.errors.extend(rules.chain(own_rules).map(|rule| fixed(&rule.kind.text, rule.location())));
    }
}

impl Section {
    pub fn is_override(&self) -> bool {
        std::path::Path::new(self.source.name())
            .file_name()
            .is_some_and(|name| files::is_override(&name.to_string_lossy()))
    }

    /// The block, and then those that override it.
    pub fn with_overrides(&self) -> impl Iterator<Item = &Section> {
        std::iter::once(self).chain(&self.overrides)
    }

    /// Takes the arguments of `other` in place of its own, and likewise all blocks of each kind.
    fn merge(&mut self, mut other: Section) {
        for mut lifecycle in other.take_sections("lifecycle") {
            // OpenTofu accepts `enabled` in an override, and then ignores it.
            lifecycle.take("enabled");
            match self.sections.iter_mut().find(|section| section.is("lifecycle")) {
                Some(own) => own.merge(lifecycle),
                None => self.sections.push(lifecycle),
            }
        }
        self.arguments.retain(|argument| other.get(&argument.name.text).is_none());
        self.arguments.append(&mut other.arguments);
        // Where an override brings the two together, `count` wins.
        if self.get("count").zip(self.get("for_each")).is_some_and(|(one, other)| one.source != other.source)
        {
            self.take("for_each");
        }
        self.sections
            .retain(|own| other.sections.iter().all(|new| new.generated_kind() != own.generated_kind()));
        self.sections.append(&mut other.sections);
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
