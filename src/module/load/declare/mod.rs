//! Turns the top-level blocks of a module into definitions, and refuses those that are malformed.

mod call;
mod resource;
mod settings;

pub(crate) use settings::requirements;

use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location, Source, suggest};
use crate::module::model::{
    Blueprint, BuiltinValue, Definition, Kind, MergedBlock, NAMESPACES, Output, Slot, SourceExpr, Variable,
};
use crate::syntax::{self, Name};

const BLOCK_KINDS: [&str; 13] = [
    "variable",
    "locals",
    "output",
    "module",
    "resource",
    "data",
    "ephemeral",
    "provider",
    "terraform",
    "check",
    "import",
    "moved",
    "removed",
];

const BUILTIN_VALUES: [(&str, &str, BuiltinValue); 7] = [
    ("path", "module", BuiltinValue::ModulePath),
    ("path", "root", BuiltinValue::RootPath),
    ("path", "cwd", BuiltinValue::WorkingFolder),
    ("terraform", "workspace", BuiltinValue::Workspace),
    ("terraform", "applying", BuiltinValue::Applying),
    ("tofu", "workspace", BuiltinValue::Workspace),
    ("tofu", "applying", BuiltinValue::Applying),
];

pub(crate) struct Declaring<'a> {
    pub blueprint: &'a mut Blueprint,
    limits: &'a Limits,
    /// The blocks that may stand only once, although no reference can name them.
    unique: foldhash::HashMap<String, Location>,
}

impl<'a> Declaring<'a> {
    pub fn new(blueprint: &'a mut Blueprint, limits: &'a Limits) -> Self {
        Self { blueprint, limits, unique: Default::default() }
    }

    /// Declares all but the `module` blocks, which it gives back: their sources may use variables and locals.
    pub fn all_but_calls(&mut self, blocks: Vec<MergedBlock>) -> Vec<MergedBlock> {
        for namespace in NAMESPACES {
            self.blueprint.names.entry(&[namespace]);
        }
        for (prefix, name, builtin) in BUILTIN_VALUES {
            self.define(&[prefix, name], Kind::BuiltinValue(builtin), None);
        }
        let mut calls = Vec::new();
        for section in blocks {
            let outcome = match section.kind.text.as_str() {
                "module" => section.expect_names(&["name"]).map(|()| calls.push(section)),
                "variable" => self.variable(section),
                "locals" => self.locals(section),
                "output" => self.output(section),
                "resource" | "data" | "ephemeral" => self.resource(section),
                "check" => self.check(section),
                "provider" => self.provider(section),
                "import" => self.import(section),
                "terraform" => self.settings(&section),
                "moved" | "removed" => self.refactoring(&section),
                other => Err(stray_at_top(other, section.location())),
            };
            self.report(outcome);
        }
        calls
    }

    fn variable(&mut self, mut section: MergedBlock) -> Result<(), Diagnostic> {
        Variable::conceal_default(&section);
        section.expect_names(&["name"])?;
        for block in section.with_overrides() {
            let arguments =
                ["type", "default", "description", "sensitive", "nullable", "ephemeral", "deprecated"];
            self.reject_strays(block, &arguments, &["validation"]);
            self.report(block.check_documentation(self.limits));
        }
        let variable = Variable::read(&mut section, self.limits);
        let kind = self.or_broken(variable.map(|variable| Kind::Variable(Box::new(variable))));
        self.define(&["var", section.name()], kind, Some(section.location()));
        Ok(())
    }

    fn locals(&mut self, mut section: MergedBlock) -> Result<(), Diagnostic> {
        section.expect_labels(&[])?;
        let is_json = section.is_json();
        for local in std::mem::take(&mut section.arguments) {
            let location = local.location();
            if is_json {
                self.report(expect_identifier(&local.name, &local.value.source));
            }
            self.define(&["local", &local.name.text], Kind::Local(local.value), Some(location));
        }
        self.reject_strays(&section, &[], &[]);
        Ok(())
    }

    fn output(&mut self, mut section: MergedBlock) -> Result<(), Diagnostic> {
        section.expect_names(&["name"])?;
        let arguments =
            ["value", "type", "description", "sensitive", "ephemeral", "depends_on", "deprecated"];
        self.reject_strays(&section, &arguments, &["precondition"]);
        self.report(section.check_documentation(self.limits));
        let output = Output::read(&mut section, self.limits);
        let kind = self.or_broken(output.map(|output| Kind::Output(Box::new(output))));
        let slot =
            self.blueprint.add(Definition::new(kind, "output", section.name(), Some(section.location())));
        let earlier = *self.blueprint.outputs.entry(section.name().into()).or_insert(slot);
        self.reject_duplicate(earlier, slot);
        self.take_depends_on(slot, &mut section);
        Ok(())
    }

    /// Adds a definition that references can name.
    fn define(&mut self, path: &[&str], kind: Kind, location: Option<Location>) -> Slot {
        let definition = match path {
            [prefix, name] => Definition::new(kind, prefix, name, location),
            [prefix @ .., name] => Definition::new(kind, &prefix.join("."), name, location),
            [] => unreachable!("a definition has a name"),
        };
        let slot = self.blueprint.add(definition);
        let earlier = *self.blueprint.names.entry(path).slot.get_or_insert(slot);
        self.reject_duplicate(earlier, slot);
        slot
    }

    /// Adds the expressions of a block whose schema is not known.
    fn body(&mut self, owner: Option<Slot>, mut section: MergedBlock) {
        section.find_json_blocks();
        let (location, name) = (section.location(), section.kind.text.clone());
        let body = Kind::Body { owner, section: Box::new(section) };
        self.blueprint.add(Definition::new(body, "", &name, Some(location)));
    }

    fn take_depends_on(&mut self, slot: Slot, section: &mut MergedBlock) {
        let listed = section.take("depends_on").map(|list| list.into_addresses(self.limits));
        let listed: Vec<SourceExpr> = listed.and_then(|listed| self.report(listed)).unwrap_or_default();
        self.blueprint.depends_on.extend(listed.into_iter().map(|address| (slot, address)));
    }

    /// Keeps the error, if there is one, so that the work can go on.
    fn report<T>(&mut self, outcome: Result<T, Diagnostic>) -> Option<T> {
        outcome.map_err(|error| self.blueprint.errors.push(error)).ok()
    }

    /// A definition that cannot be read keeps its name, so that its uses raise no further errors.
    fn or_broken(&mut self, kind: Result<Kind, Diagnostic>) -> Kind {
        kind.inspect_err(|error| self.blueprint.errors.push(error.clone())).unwrap_or_else(Kind::Broken)
    }

    fn reject_strays(&mut self, section: &MergedBlock, arguments: &[&str], blocks: &[&str]) {
        self.blueprint.errors.extend(section.strays(arguments, blocks));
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

    /// Fails if a block of this address has been seen before.
    fn expect_first(&mut self, address: String, section: &MergedBlock) -> Result<(), Diagnostic> {
        if let Some(first) = self.unique.get(&address) {
            return Err(duplicate(&address, first, section.location()));
        }
        self.unique.insert(address, section.location());
        Ok(())
    }
}

fn duplicate(address: &str, first: &Location, second: Location) -> Diagnostic {
    Fault::new(Code::Duplicate, "the name is declared twice")
        .detail(format_args!("`{address}` exists already"))
        .related(first.clone(), "it is first declared here")
        .at(second)
}

/// The error of a block or an attribute that no module can have at its top level.
pub(crate) fn stray_at_top(name: &str, location: Location) -> Diagnostic {
    Fault::new(Code::InvalidBlock, "a module cannot hold this")
        .detail(format_args!("`{name}` is no kind of block"))
        .maybe_help(suggest(name, BLOCK_KINDS))
        .at(location)
}

fn expect_identifier(name: &Name, source: &Source) -> Result<(), Diagnostic> {
    if syntax::is_identifier(&name.text) {
        return Ok(());
    }
    Err(Fault::new(Code::InvalidBlock, "the name is not an identifier")
        .help("start with a letter or `_`, and go on with letters, digits, `_` and `-`")
        .at(source.at(name.span)))
}

impl MergedBlock {
    /// Fails unless the block has one label for each of `names`, and each is an identifier.
    fn expect_names(&self, names: &[&str]) -> Result<(), Diagnostic> {
        self.expect_labels(names)?;
        self.labels.iter().try_for_each(|label| expect_identifier(label, &self.source))
    }
}
