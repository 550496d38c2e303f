//! The rules of blocks that their schema cannot express. `tofu validate` or every plan refuses what breaks one.

mod constant_inputs;
mod endpoint;
mod lifecycle;
mod provider_order;
mod provider_passing;
mod providers;
mod refactoring;
mod settings;
mod test_file;
mod test_providers;

use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location};
use crate::module::model::{Blueprint, MergedBlock, Slot};
pub(super) use test_providers::ModuleUnderTest;

/// Adds the errors of a module whose definitions are all declared, and the aliases that it expects.
pub(super) fn check(module: &mut Blueprint, limits: &Limits) {
    let blueprint = &*module;
    let blocks =
        blueprint.definitions.iter().enumerate().filter_map(|(slot, it)| Some((slot, it.block.as_deref()?)));
    let providers = blocks.clone().filter(|(_, block)| block.is("provider"));
    let providers = providers.map(|(slot, block)| (block.address(), slot)).collect();
    let mut rules = Rules { providers, ..Rules::new(blueprint, limits) };
    rules.settings();
    rules.refactoring();
    for (slot, block) in blocks.filter(|(_, block)| !block.is_broken) {
        match block.kind.text.as_str() {
            "resource" | "data" | "ephemeral" | "action" => {
                rules.provider_argument(block);
                rules.lifecycle(slot, block);
            }
            "provider" => {
                rules.provider_block(block);
                rules.provider_instances(slot, block);
                rules.provider_cycle(slot, block);
            }
            "module" => {
                rules.passed_providers(block, blueprint.call(slot).map(|call| &*call.child));
                blueprint.call(slot).into_iter().for_each(|call| rules.constant_inputs(call));
            }
            _ => {}
        }
    }
    rules.blocks_of("check").for_each(|check| rules.check_block(check));
    let Rules { errors, undeclared_aliases, .. } = rules;
    let (errors, warnings): (Vec<_>, _) = errors.into_iter().partition(Diagnostic::is_error);
    module.errors.extend(errors);
    module.warnings.extend(warnings);
    module.undeclared_aliases = undeclared_aliases;
}

/// The errors and warnings of a test file, whose top-level blocks are those of `test`.
pub(super) fn check_test(
    test: &Blueprint,
    under_test: &ModuleUnderTest<'_>,
    limits: &Limits,
) -> Vec<Diagnostic> {
    let mut rules = Rules::new(test, limits);
    rules.test_file(under_test);
    rules.errors
}

struct Rules<'a> {
    blueprint: &'a Blueprint,
    limits: &'a Limits,
    /// The `provider` blocks by their addresses.
    providers: foldhash::HashMap<String, Slot>,
    /// The errors, and a few warnings.
    errors: Vec<Diagnostic>,
    undeclared_aliases: Vec<(String, Diagnostic)>,
}

impl<'a> Rules<'a> {
    fn new(blueprint: &'a Blueprint, limits: &'a Limits) -> Self {
        Self {
            blueprint,
            limits,
            providers: Default::default(),
            errors: Vec::new(),
            undeclared_aliases: Vec::new(),
        }
    }

    /// The top-level blocks of one kind that were read whole.
    fn blocks_of(&self, kind: &'static str) -> impl Iterator<Item = &'a MergedBlock> + use<'a> {
        self.blueprint
            .blocks
            .iter()
            .map(|block| &**block)
            .filter(move |block| block.is(kind) && !block.is_broken)
    }

    /// The first resource or module call among `starts` and all that they depend on.
    fn first_planned(&self, starts: impl IntoIterator<Item = Slot>) -> Option<Slot> {
        self.blueprint
            .behind(starts)
            .find(|&slot| self.blueprint.definitions[slot].kind.repetition().is_some())
    }

    fn refuse(&mut self, summary: &'static str, location: Location) {
        self.errors.push(invalid(summary).at(location));
    }

    /// Keeps the error, if there is one, so that the work can go on.
    fn report<T>(&mut self, outcome: Result<T, Diagnostic>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(error)).ok()
    }
}

fn invalid(summary: &'static str) -> Fault {
    Fault::new(Code::InvalidBlock, summary)
}
