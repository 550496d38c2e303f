//! Turns the top-level blocks of a module into definitions.

use std::sync::Arc;

use super::blueprint::{Ambient, Assertion, Blueprint, Call, Definition, Kind, Output, Slot};
use super::constant;
use super::repetition;
use super::section::{Section, Written};
use super::variable::Variable;
use crate::check::type_constraint;
use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location, suggest};
use crate::providers::Requirement;
use crate::syntax::{self, ExprKind};
use crate::types::Type;
use crate::value::{Marks, TypeConstraint};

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

const AMBIENT: [(&str, &str, Ambient); 7] = [
    ("path", "module", Ambient::ModulePath),
    ("path", "root", Ambient::RootPath),
    ("path", "cwd", Ambient::WorkingFolder),
    ("terraform", "workspace", Ambient::Workspace),
    ("terraform", "applying", Ambient::Applying),
    ("tofu", "workspace", Ambient::Workspace),
    ("tofu", "applying", Ambient::Applying),
];

/// Finds the module that a call of some name and source means, if it is at hand.
pub(super) type LoadChild<'a> = dyn FnMut(&str, &str) -> Result<Option<Arc<Blueprint>>, Fault> + 'a;

pub(super) struct Declaring<'a> {
    pub blueprint: &'a mut Blueprint,
    pub limits: &'a Limits,
    pub load_child: &'a mut LoadChild<'a>,
}

impl Declaring<'_> {
    pub fn module(&mut self, sections: Vec<Section>) {
        for namespace in ["var", "local", "module", "data"] {
            self.blueprint.names.entry(&[namespace]);
        }
        for (prefix, name, ambient) in AMBIENT {
            self.define(&[prefix, name], Kind::Ambient(ambient), None);
        }
        for section in sections {
            if let Err(error) = self.section(section) {
                self.blueprint.errors.push(error);
            }
        }
    }

    fn section(&mut self, mut section: Section) -> Result<(), Diagnostic> {
        match section.kind.text.as_str() {
            "variable" => self.variable(section)?,
            "output" => self.output(section)?,
            "module" => self.call(section)?,
            "resource" | "data" | "ephemeral" => self.resource(section)?,
            "locals" => {
                section.expect_labels(&[])?;
                for local in std::mem::take(&mut section.arguments) {
                    let location = local.location();
                    self.define(&["local", &local.name.text], Kind::Local(local.value), Some(location));
                }
                self.reject_strays(&section, &[], &[]);
            }
            "check" => {
                section.expect_labels(&["name"])?;
                section.take_sections("data").into_iter().try_for_each(|data| self.resource(data))?;
                self.body(None, section);
            }
            "provider" | "import" => {
                section.take("to");
                let repetition = repetition::take(&mut section)?;
                let owner = Kind::Resource(Box::new(repetition), Marks::NONE);
                let owner = self.blueprint.add(Definition::new(
                    owner,
                    "",
                    &section.kind.text,
                    Some(section.location()),
                ));
                self.body(Some(owner), section);
            }
            "terraform" | "moved" | "removed" => {}
            other => return Err(stray_at_top(other, section.location())),
        }
        Ok(())
    }

    /// Adds a definition that references can name.
    fn define(&mut self, path: &[&str], kind: Kind, location: Option<Location>) -> Slot {
        let (name, prefix) = path.split_last().unwrap_or((&"", &[]));
        let prefix =
            if let [single] = prefix { (*single).into() } else { ecow::EcoString::from(prefix.join(".")) };
        let slot = self.blueprint.add(Definition::new(kind, &prefix, name, location));
        let earlier = *self.blueprint.names.entry(path).slot.get_or_insert(slot);
        self.blueprint.reject_duplicate(earlier, slot);
        slot
    }

    fn reject_strays(&mut self, section: &Section, arguments: &[&str], blocks: &[&str]) {
        self.blueprint.errors.extend(section.strays(arguments, blocks));
    }

    /// A definition that cannot be read keeps its name, so that its uses raise no further errors.
    fn or_broken(&mut self, kind: Result<Kind, Diagnostic>) -> Kind {
        kind.unwrap_or_else(|error| {
            self.blueprint.errors.push(error.clone());
            Kind::Broken(error)
        })
    }

    fn variable(&mut self, mut section: Section) -> Result<(), Diagnostic> {
        let name = single_name(&section)?;
        let arguments =
            ["type", "default", "description", "sensitive", "nullable", "ephemeral", "deprecated", "const"];
        self.reject_strays(&section, &arguments, &["validation"]);
        let mut wider_rules = Vec::new();
        let variable = Variable::read(&name, &mut section, self.limits).map(|(variable, rules)| {
            wider_rules = rules;
            Kind::Variable(Box::new(variable))
        });
        let kind = self.or_broken(variable);
        let variable = self.define(&["var", &name], kind, Some(section.location()));
        if !wider_rules.is_empty() {
            let validation = Kind::Validation { variable, rules: wider_rules };
            self.blueprint.add(Definition::new(validation, "var", &name, Some(section.location())));
        }
        Ok(())
    }

    fn output(&mut self, mut section: Section) -> Result<(), Diagnostic> {
        let name = single_name(&section)?;
        let arguments =
            ["value", "type", "description", "sensitive", "ephemeral", "depends_on", "deprecated"];
        self.reject_strays(&section, &arguments, &["precondition"]);
        let output = read_output(&mut section, self.limits).map(|output| Kind::Output(Box::new(output)));
        let kind = self.or_broken(output);
        let slot = self.blueprint.add(Definition::new(kind, "output", &name, Some(section.location())));
        let earlier = *self.blueprint.outputs.entry(name.as_str().into()).or_insert(slot);
        self.blueprint.reject_duplicate(earlier, slot);
        Ok(())
    }

    fn resource(&mut self, mut section: Section) -> Result<(), Diagnostic> {
        section.expect_labels(&["type", "name"])?;
        let marks = if section.is("ephemeral") { Marks::EPHEMERAL } else { Marks::NONE };
        let resource =
            repetition::take(&mut section).map(|repetition| Kind::Resource(Box::new(repetition), marks));
        let kind = self.or_broken(resource);
        let path = [&section.kind, &section.labels[0], &section.labels[1]].map(|name| name.text.as_str());
        let owner = self.define(&path[usize::from(section.is("resource"))..], kind, Some(section.location()));
        self.body(Some(owner), section);
        Ok(())
    }

    fn body(&mut self, owner: Option<Slot>, section: Section) {
        let (location, name) = (section.location(), section.kind.text.clone());
        self.blueprint.add(Definition::new(
            Kind::Body { owner, section: Box::new(section) },
            "",
            &name,
            Some(location),
        ));
    }

    fn call(&mut self, mut section: Section) -> Result<(), Diagnostic> {
        let name = single_name(&section)?;
        section.arguments.retain(|argument| {
            !matches!(argument.name.text.as_str(), "version" | "providers" | "depends_on")
        });
        let read = self.read_call(&name, &mut section);
        let kind = self.or_broken(read);
        let call = self.define(&["module", &name], kind, Some(section.location()));
        match self.blueprint.call(call).map(|call| call.child.clone()) {
            Some(child) => self.connect(call, &child, section),
            None => self.body(Some(call), section),
        }
        Ok(())
    }

    fn read_call(&mut self, name: &str, section: &mut Section) -> Result<Kind, Diagnostic> {
        let (source, repetition) = (section.take_required("source")?, repetition::take(section)?);
        let child = (self.load_child)(name, source.literal_text().unwrap_or_default());
        let child = child.map_err(|fault| {
            fault.restate(Code::InvalidModuleCall, "the module cannot be loaded").at(source.location())
        })?;
        Ok(match child {
            Some(child) => Kind::Call(Box::new(Call {
                repetition,
                child,
                inputs: Default::default(),
                views: Default::default(),
                whole: 0,
            })),
            None => Kind::Resource(Box::new(repetition), Marks::NONE),
        })
    }

    /// Matches the arguments of a call with the child's variables.
    fn connect(&mut self, call: Slot, child: &Blueprint, mut section: Section) {
        let (address, location) = (self.blueprint.definitions[call].address(), section.location());
        // A child with syntax errors may well declare more than could be read.
        let is_complete = child.errors.is_empty();
        let mut inputs = indexmap::IndexMap::default();
        for argument in std::mem::take(&mut section.arguments) {
            let (name, location) = (argument.name.text.clone(), argument.location());
            if let Some(variable) = child.variable_slot(&name) {
                let input = Kind::Input { call, variable, argument: Box::new(argument) };
                inputs.insert(
                    variable,
                    self.blueprint.add(Definition::new(input, &address, &name, Some(location))),
                );
            } else if is_complete {
                let fault = Fault::new(Code::InvalidModuleCall, "the module has no such variable")
                    .detail(format_args!("it declares no `{name}`"))
                    .maybe_help(suggest(&name, child.variables().map(|(name, _)| name)));
                self.blueprint.errors.push(fault.at(location));
            }
        }
        self.reject_strays(&section, &[], &["lifecycle"]);
        for (name, slot) in child.variables().filter(|(_, slot)| !inputs.contains_key(slot)) {
            if let Some(variable) = child.variable(slot).filter(|variable| variable.default.is_none()) {
                let fault = Fault::new(Code::InvalidModuleCall, "the call lacks a required variable")
                    .detail(format_args!("`{name}` is not given, and has no default"))
                    .related(variable.location.clone(), "it is declared here");
                self.blueprint.errors.push(fault.at(location.clone()));
            }
        }
        let whole = self.blueprint.add(Definition::new(
            Kind::View { call, output: None },
            "",
            &address,
            Some(location),
        ));
        if let Kind::Call(call) = &mut self.blueprint.definitions[call].kind {
            (call.inputs, call.whole) = (inputs, whole);
        }
    }
}

impl Blueprint {
    /// Reports `later`, unless it is the `earlier` definition of its name itself.
    pub fn reject_duplicate(&mut self, earlier: Slot, later: Slot) {
        let [first, second] = [earlier, later].map(|slot| &self.definitions[slot]);
        if let (Some(first_place), Some(place), true) = (&first.location, &second.location, earlier != later)
        {
            let fault = Fault::new(Code::Duplicate, "the name is declared twice")
                .detail(format_args!("`{}` exists already", second.address()))
                .related(first_place.clone(), "it is first declared here");
            self.errors.push(fault.at(place.clone()));
        }
    }
}

/// The error of a block or an attribute that no module can have at its top level.
pub(super) fn stray_at_top(name: &str, location: Location) -> Diagnostic {
    Fault::new(Code::InvalidBlock, "a module cannot hold this")
        .detail(format_args!("`{name}` is no kind of block"))
        .maybe_help(suggest(name, BLOCK_KINDS))
        .at(location)
}

fn single_name(section: &Section) -> Result<ecow::EcoString, Diagnostic> {
    section.expect_labels(&["name"])?;
    let label = &section.labels[0];
    if syntax::is_identifier(&label.text) {
        return Ok(label.text.clone());
    }
    Err(Fault::new(Code::InvalidBlock, "the name is not an identifier")
        .help("start with a letter or `_`, and go on with letters, digits, `_` and `-`")
        .at(section.source.at(label.span)))
}

fn read_output(section: &mut Section, limits: &Limits) -> Result<Output, Diagnostic> {
    Ok(Output {
        value: section.take_required("value")?,
        constraint: section
            .get("type")
            .map(|ty| read_type(ty, limits).map(|read| (read, ty.location())))
            .transpose()?,
        marks: read_marks(section, limits)?,
        preconditions: read_assertions(section, "precondition")?,
    })
}

/// The argument `type`. There alone, a bare `list` or `map` is one of any type.
pub(super) fn read_type(
    Written { source, expr }: &Written,
    limits: &Limits,
) -> Result<TypeConstraint, Diagnostic> {
    match &expr.kind {
        ExprKind::Name(name) if name == "list" => Ok(Type::list(Type::Dynamic).into()),
        ExprKind::Name(name) if name == "map" => Ok(Type::map(Type::Dynamic).into()),
        _ => type_constraint(expr, source, &mut |default| constant::evaluate(default, source, limits)),
    }
}

pub(super) fn read_flag(section: &Section, name: &str, limits: &Limits) -> Result<Option<bool>, Diagnostic> {
    let Some(flag) = section.get(name) else { return Ok(None) };
    let value = constant::evaluate(&flag.expr, &flag.source, limits)?;
    let truth = value.convert(&Type::Bool).ok().and_then(|truth| truth.as_bool());
    truth.map(Some).ok_or_else(|| {
        Fault::new(Code::InvalidBlock, "the argument must be true or false").at(flag.location())
    })
}

/// The marks that the arguments `sensitive` and `ephemeral` ask for.
pub(super) fn read_marks(section: &Section, limits: &Limits) -> Result<Marks, Diagnostic> {
    [("sensitive", Marks::SENSITIVE), ("ephemeral", Marks::EPHEMERAL)].into_iter().try_fold(
        Marks::NONE,
        |marks, (name, mark)| {
            Ok(if read_flag(section, name, limits)? == Some(true) { marks | mark } else { marks })
        },
    )
}

pub(super) fn read_assertions(
    section: &mut Section,
    kind: &str,
) -> Result<Vec<Assertion<Written>>, Diagnostic> {
    let read = |mut block: Section| {
        block.strays(&["condition", "error_message"], &[]).into_iter().try_for_each(Err)?;
        Ok(Assertion {
            condition: block.take_required("condition")?,
            message: block.take_required("error_message")?,
        })
    };
    section.take_sections(kind).into_iter().map(read).collect()
}

/// The entries of every `required_providers` block. Of two with one name, the later one comes from an override.
pub(super) fn requirements(sections: &[Section]) -> Vec<Requirement> {
    let blocks =
        sections.iter().filter(|section| section.is("terraform")).flat_map(|section| &section.sections);
    let entries = blocks.filter(|block| block.is("required_providers")).flat_map(|block| &block.arguments);
    let by_name: indexmap::IndexMap<_, _> =
        entries.map(|entry| (entry.name.text.as_str(), &entry.value)).collect();
    let requirement = |(name, value): (&str, &Written)| {
        let field = |wanted: &str| match &value.expr.kind {
            ExprKind::Object(items) => {
                items.iter().find_map(|item| match (&item.key.kind, &item.value.kind) {
                    (ExprKind::String(key), ExprKind::String(text)) if key == wanted => {
                        Some(text.to_string())
                    }
                    _ => None,
                })
            }
            _ => None,
        };
        let version = field("version").or(value.literal_text().map(str::to_owned));
        Requirement { name: name.to_owned(), source: field("source"), version }
    };
    by_name.into_iter().map(requirement).collect()
}
