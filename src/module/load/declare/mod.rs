//! Turns the top-level blocks of a module into definitions.

mod call;
mod resource;

use std::sync::Arc;

pub(super) use call::Child;

use super::shape;
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location, Source};
use crate::module::model::{
    Blueprint, BuiltinValue, Definition, Kind, MergedBlock, NAMESPACES, Output, Slot, Syntax, Variable,
};
use crate::syntax::{self, Name};

const BUILTIN_VALUES: [(&str, &str, BuiltinValue); 7] = [
    ("path", "module", BuiltinValue::ModulePath),
    ("path", "root", BuiltinValue::RootPath),
    ("path", "cwd", BuiltinValue::WorkingFolder),
    ("terraform", "workspace", BuiltinValue::Workspace),
    ("terraform", "applying", BuiltinValue::Applying),
    ("tofu", "workspace", BuiltinValue::Workspace),
    ("tofu", "applying", BuiltinValue::Applying),
];

pub(super) struct Declarer<'a> {
    pub blueprint: &'a mut Blueprint,
    limits: &'a Limits,
    /// The blocks that may stand only once, although no reference can name them.
    unique: foldhash::HashMap<String, Location>,
}

impl<'a> Declarer<'a> {
    /// Starts with no names, as a plain file does.
    pub fn bare(blueprint: &'a mut Blueprint, limits: &'a Limits) -> Self {
        Self { blueprint, limits, unique: Default::default() }
    }

    /// Starts with the names that every module has.
    pub fn new(blueprint: &'a mut Blueprint, limits: &'a Limits) -> Self {
        let mut declarer = Self::bare(blueprint, limits);
        for namespace in NAMESPACES {
            declarer.blueprint.names.entry(&[namespace]);
        }
        for (prefix, name, builtin) in BUILTIN_VALUES {
            declarer
                .define(&[prefix, name], Definition::new(Kind::BuiltinValue(builtin), prefix, name, None));
        }
        declarer
    }

    /// Checks the form of a block and declares it. `child` finds the module that a call means.
    pub fn block(
        &mut self,
        block: &Arc<MergedBlock>,
        child: impl FnOnce(&Arc<MergedBlock>) -> Result<Child, Diagnostic>,
    ) {
        block.with_overrides().for_each(|block| shape::check(block, self.limits, self.blueprint));
        let known_errors = self.blueprint.errors.len();
        if self.report(expect_names(block)).is_some() {
            self.declare(block, child);
        }
        if block.is_broken {
            // What seems to be missing may be what the parser could not read.
            let is_sure =
                |error: &Diagnostic| !matches!(error.code(), Code::InvalidBlock | Code::InvalidModuleCall);
            let later = self.blueprint.errors.split_off(known_errors);
            self.blueprint.errors.extend(later.into_iter().filter(is_sure));
        }
    }

    fn declare(
        &mut self,
        block: &Arc<MergedBlock>,
        child: impl FnOnce(&Arc<MergedBlock>) -> Result<Child, Diagnostic>,
    ) {
        match block.kind.text.as_str() {
            "variable" => self.variable(block),
            "locals" => self.locals(block),
            "output" => self.output(block),
            "module" => self.call(block, child(block)),
            "resource" | "data" | "ephemeral" => self.resource(block),
            "check" => self.check(block),
            "provider" | "action" => self.unnamed(block),
            "import" => self.body(None, block),
            _ => {}
        }
    }

    fn variable(&mut self, block: &Arc<MergedBlock>) {
        let kind = self.or_broken(
            Variable::read(block, self.blueprint.registry.symbols(), self.limits)
                .map(Box::new)
                .map(Kind::Variable),
        );
        self.define_block(&["var", block.name()], kind, block);
    }

    fn locals(&mut self, block: &MergedBlock) {
        for local in &block.arguments {
            if local.syntax == Syntax::Json {
                self.report(expect_identifier(&local.name, &local.value.source));
            }
            let (kind, name) = (Kind::Local(local.value.clone()), local.name.text.as_str());
            self.define(&["local", name], Definition::new(kind, "local", name, Some(local.location())));
        }
    }

    fn output(&mut self, block: &Arc<MergedBlock>) {
        let kind = self.or_broken(
            Output::read(block, self.blueprint.registry.symbols(), self.limits)
                .map(Box::new)
                .map(Kind::Output),
        );
        let slot = self.blueprint.add(Definition::of_block(kind, "output", block.name(), block));
        let earlier = *self.blueprint.outputs.entry(block.name().into()).or_insert(slot);
        self.reject_duplicate(earlier, slot);
    }

    /// Adds a definition that references can name by `path`.
    pub fn define(&mut self, path: &[&str], definition: Definition) -> Slot {
        let slot = self.blueprint.add(definition);
        let earlier = *self.blueprint.names.entry(path).slot.get_or_insert(slot);
        self.reject_duplicate(earlier, slot);
        slot
    }

    /// The same for a whole block, whose last label ends `path`.
    fn define_block(&mut self, path: &[&str], kind: Kind, block: &Arc<MergedBlock>) -> Slot {
        let prefix = path[..path.len() - 1].join(".");
        self.define(path, Definition::of_block(kind, &prefix, block.name(), block))
    }

    /// Adds the expressions in a block.
    fn body(&mut self, owner: Option<Slot>, block: &Arc<MergedBlock>) {
        let body = Kind::Body { owner, block: block.clone() };
        self.blueprint.add(Definition::new(body, "", &block.kind.text, Some(block.location())));
    }

    /// Keeps the error, if there is one, so that the work can go on.
    fn report<T>(&mut self, outcome: Result<T, Diagnostic>) -> Option<T> {
        outcome.map_err(|error| self.blueprint.errors.push(error)).ok()
    }

    /// A definition that cannot be read keeps its name, so that its uses raise no further errors.
    fn or_broken(&mut self, kind: Result<Kind, Diagnostic>) -> Kind {
        kind.inspect_err(|error| self.blueprint.errors.push(error.clone())).unwrap_or_else(Kind::Broken)
    }

    /// Reports `later`, unless it is the `earlier` definition of its name itself.
    fn reject_duplicate(&mut self, earlier: Slot, later: Slot) {
        let [first, second] = [earlier, later].map(|slot| &self.blueprint.definitions[slot]);
        if earlier != later
            && let (Some(first_place), Some(place)) = (&first.location, &second.location)
        {
            let error = duplicate(&second.address(), first_place, place.clone());
            self.blueprint.errors.push(error);
        }
    }

    /// Whether no block of this address has been seen before. A second one is reported.
    fn is_first(&mut self, block: &MergedBlock) -> bool {
        let (address, location) = (block.address(), block.location());
        let first = self.unique.entry(address.clone()).or_insert(location.clone());
        let is_first = *first == location;
        self.blueprint.errors.extend((!is_first).then(|| duplicate(&address, first, location)));
        is_first
    }
}

pub(super) fn duplicate(address: &str, first: &Location, second: Location) -> Diagnostic {
    Fault::new(Code::Duplicate, "the name is declared twice")
        .detail(format_args!("`{address}` exists already"))
        .related(first.clone(), "it is first declared here")
        .at(second)
}

/// Fails unless the block has its labels, and each is an identifier.
pub(super) fn expect_names(block: &MergedBlock) -> Result<(), Diagnostic> {
    shape::expect_labels(block)?;
    block.labels.iter().try_for_each(|label| expect_identifier(label, &block.source))
}

fn expect_identifier(name: &Name, source: &Source) -> Result<(), Diagnostic> {
    if syntax::is_identifier(&name.text) {
        return Ok(());
    }
    Err(Fault::new(Code::InvalidBlock, "the name is not an identifier")
        .help("start with a letter or `_`, and go on with letters, digits, `_` and `-`")
        .at(source.at(name.span)))
}
