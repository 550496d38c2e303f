//! How the blocks of override files change those of the ordinary files.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Fault, Location};
use crate::module::model::{Argument, MergedBlock, ParsedFile};
use crate::syntax::ExprKind;

/// The top-level blocks of all files, with the overrides applied. The files come with overrides last.
pub(super) fn merged_blocks(
    files: &[Arc<ParsedFile>],
    errors: &mut Vec<Diagnostic>,
) -> Vec<Arc<MergedBlock>> {
    let blocks_of = |is_override| {
        let files = files.iter().filter(move |file| file.is_override == is_override);
        files.flat_map(|file| &file.body.blocks).filter(|block| block.schema.is_some())
    };
    let mut blocks = blocks_of(false).cloned().collect();
    if blocks_of(true).next().is_some() {
        let mut merger = Merger::new(&mut blocks, errors);
        blocks_of(true).for_each(|change| merger.apply(change));
    }
    blocks
}

/// The top-level blocks of a module, with an index for finding what an override means.
struct Merger<'a> {
    blocks: &'a mut Vec<Arc<MergedBlock>>,
    errors: &'a mut Vec<Diagnostic>,
    positions: foldhash::HashMap<String, usize>,
    /// For each local, the position of its block and its position there.
    locals: foldhash::HashMap<String, (usize, usize)>,
}

impl<'a> Merger<'a> {
    fn new(blocks: &'a mut Vec<Arc<MergedBlock>>, errors: &'a mut Vec<Diagnostic>) -> Self {
        let (mut positions, mut locals) = (foldhash::HashMap::default(), foldhash::HashMap::default());
        for (position, block) in blocks.iter().enumerate() {
            positions.insert(block.address(), position);
            if block.is("locals") {
                let names = block.arguments.iter().map(|local| local.name.text.to_string());
                locals.extend(names.enumerate().map(|(index, name)| (name, (position, index))));
            }
        }
        Self { blocks, errors, positions, locals }
    }

    /// Applies one top-level block of an override file.
    fn apply(&mut self, change: &Arc<MergedBlock>) {
        match change.kind.text.as_str() {
            "locals" => change.arguments.iter().for_each(|local| self.local(local)),
            "terraform" | "language" => self.blocks.push(change.clone()),
            kind @ ("check" | "import" | "moved" | "removed") => {
                self.errors.push(fixed(kind, change.location()))
            }
            _ => self.block(change),
        }
    }

    fn local(&mut self, local: &Argument) {
        match self.locals.get(local.name.text.as_str()) {
            Some(&(block, index)) => Arc::make_mut(&mut self.blocks[block]).arguments[index] = local.clone(),
            None => {
                self.errors.push(nothing_to_override(&format!("local.{}", local.name.text), local.location()))
            }
        }
    }

    fn block(&mut self, change: &Arc<MergedBlock>) {
        self.reject_fixed_parts(change);
        match self.positions.get(&change.address()).map(|&position| Arc::make_mut(&mut self.blocks[position]))
        {
            Some(base) if base.is("variable") => base.overrides.push(change.clone()),
            Some(base)
                if base.is("output")
                    && let Err(error) = base.require("value") =>
            {
                self.errors.push(error)
            }
            Some(base) => merge(base, change),
            None if change.is("provider") && change.get("alias").is_none() => {
                self.positions.insert(change.address(), self.blocks.len());
                self.blocks.push(change.clone());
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
        let nested = change.blocks_of("lifecycle").flat_map(|lifecycle| &lifecycle.blocks);
        let rules = nested.chain(&change.blocks).filter(|block| block.meaning_of("error_message").is_some());
        self.errors.extend(rules.map(|rule| fixed(&rule.kind.text, rule.location())));
    }
}

/// Gives `base` the arguments of `change` in place of its own, and likewise all blocks of each kind.
fn merge(base: &mut MergedBlock, change: &MergedBlock) {
    // OpenTofu accepts these in an override, and then ignores them.
    let is_ignored = |Argument { name, .. }: &Argument| {
        change.meaning_of(&name.text).is_some() && matches!(name.text.as_str(), "enabled" | "depends_on")
    };
    for argument in change.arguments.iter().filter(|argument| !is_ignored(argument)) {
        base.arguments.retain(|own| own.name.text != argument.name.text);
        base.arguments.push(argument.clone());
    }
    // Where an override brings the two together, `count` wins.
    if base.get("count").zip(base.get("for_each")).is_some_and(|(one, other)| one.source != other.source) {
        base.arguments.retain(|argument| argument.name.text != "for_each");
    }
    let (lifecycles, others): (Vec<_>, Vec<_>) =
        change.blocks.iter().partition(|block| block.is("lifecycle"));
    base.blocks.retain(|own| others.iter().all(|new| new.generated_kind().text != own.generated_kind().text));
    base.blocks.extend(others.into_iter().cloned());
    for lifecycle in lifecycles {
        let position = base.blocks.iter().position(|block| block.is("lifecycle")).unwrap_or_else(|| {
            let empty = MergedBlock { arguments: Vec::new(), blocks: Vec::new(), ..(**lifecycle).clone() };
            base.blocks.push(Arc::new(empty));
            base.blocks.len() - 1
        });
        merge(Arc::make_mut(&mut base.blocks[position]), lifecycle);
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
