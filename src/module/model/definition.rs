//! One thing in a module that has a value, or expressions to check.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::blueprint::Blueprint;
use super::checked::Checked;
use super::merged_block::MergedBlock;
use super::output::Output;
use super::repetition::Repetition;
use super::resource::Resource;
use super::source_expr::{Argument, SourceExpr};
use super::variable::Variable;
use crate::diagnostic::{Diagnostic, Fault, Location};
use crate::text::{Keys, Str};

/// A position in [`Blueprint::definitions`], and in each instance's values.
pub(crate) type Slot = usize;

pub(crate) struct Definition {
    pub kind: Kind,
    /// The word before the name in a reference, such as `local`. In a plain file it is empty.
    pub prefix: Str,
    pub name: Str,
    pub location: Option<Location>,
    /// The top-level block that declares it, with all its syntax.
    pub block: Option<Arc<MergedBlock>>,
    /// All that OpenTofu would handle first, whether or not the value needs it. No cycle is left among them.
    pub dependencies: Vec<Slot>,
    /// The error of the cycle that was cut here.
    pub cycle: Option<Diagnostic>,
    pub checked: OnceLock<Box<Checked>>,
}

pub(crate) enum Kind {
    Variable(Box<Variable>),
    /// A local, or an attribute of a plain file.
    Local(SourceExpr),
    /// A plain file's block as an object, or its repeated blocks as a tuple.
    Group(Option<Keys>, Vec<Slot>),
    /// A plain file's blocks of one kind, of which `dynamic` makes some.
    Blocks(Vec<Arc<MergedBlock>>),
    BuiltinValue(BuiltinValue),
    Output(Box<Output>),
    /// A resource, a data source or an ephemeral resource.
    Resource(Box<Resource>),
    /// A `provider` or an `action` block. It has instances, but no expression can name it.
    Unnamed(Box<Repetition>),
    /// The call of a child module. Evaluating it makes the instances.
    Call(Box<Call>),
    /// The call of a module that is not fetched, or whose source is not known yet.
    MissingCall(Box<MissingCall>),
    /// One input of a call, for all its instances.
    Input {
        call: Slot,
        variable: Slot,
        argument: Box<Argument>,
    },
    View(View),
    /// The expressions in a block. They run once for each instance of `owner`.
    Body {
        owner: Option<Slot>,
        block: Arc<MergedBlock>,
    },
    /// It could not be read. Whatever uses it fails with no further report.
    Broken(Diagnostic),
}

/// A value that comes from the run and not from the source.
#[derive(Clone, Copy)]
pub(crate) enum BuiltinValue {
    ModulePath,
    RootPath,
    WorkingFolder,
    Workspace,
    Applying,
    /// `var` in a plain file: all given values.
    Inputs,
}

pub(crate) struct Call {
    pub repetition: Repetition,
    pub child: Arc<Blueprint>,
    /// The [`Kind::Input`] of each variable that is given, by the variable's slot in the child.
    pub inputs: IndexMap<Slot, Slot, foldhash::fast::RandomState>,
    /// The [`Kind::View`] of each selection that the module uses.
    pub views: foldhash::HashMap<Selection, Slot>,
}

pub(crate) struct MissingCall {
    pub repetition: Repetition,
    /// The text of `source`, unless it depends on a value that is not given.
    pub source: Option<Str>,
}

/// What `module.NAME` gives: the instances of a call, with some of their outputs.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub call: Slot,
    pub outputs: Selection,
}

/// The outputs that a reference to a module call needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Selection {
    All,
    /// One, by its slot in the child. That lets a module be given its own output as another input.
    One(Slot),
    /// None, as in `try(module.m.undeclared, 0)`. All outputs are there, but unknown.
    None,
}

impl Selection {
    pub fn only(self) -> Option<Slot> {
        if let Selection::One(output) = self { Some(output) } else { None }
    }
}

impl Call {
    /// A call whose inputs and views are yet to be declared.
    pub fn new(repetition: Repetition, child: Arc<Blueprint>) -> Self {
        Self { repetition, child, inputs: Default::default(), views: Default::default() }
    }
}

impl Kind {
    /// What repeats a block of a kind that can have several instances.
    pub fn repetition(&self) -> Option<&Repetition> {
        match self {
            Kind::Resource(resource) => Some(&resource.repetition),
            Kind::Unnamed(repetition) => Some(repetition),
            Kind::Call(call) => Some(&call.repetition),
            Kind::MissingCall(call) => Some(&call.repetition),
            _ => None,
        }
    }
}

impl Definition {
    pub fn new(kind: Kind, prefix: &str, name: &str, location: Option<Location>) -> Self {
        Self {
            kind,
            prefix: prefix.into(),
            name: name.into(),
            location,
            block: None,
            dependencies: Vec::new(),
            cycle: None,
            checked: OnceLock::new(),
        }
    }

    /// The definition of a whole block.
    pub fn of_block(kind: Kind, prefix: &str, name: &str, block: &Arc<MergedBlock>) -> Self {
        Self { block: Some(block.clone()), ..Self::new(kind, prefix, name, Some(block.location())) }
    }

    /// The fault as an error at the definition's name.
    pub fn error(&self, fault: Fault) -> Diagnostic {
        match &self.location {
            Some(location) => fault.at(location.clone()),
            None => fault.nowhere(),
        }
    }

    /// How a reference writes it: `local.name`.
    pub fn address(&self) -> String {
        if self.prefix.is_empty() { self.name.to_string() } else { format!("{}.{}", self.prefix, self.name) }
    }
}
