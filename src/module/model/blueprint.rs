//! A module as it is declared. All its instances share it.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::merged_block::{Argument, MergedBlock, SourceExpr};
use super::names::NameTree;
pub(crate) use super::output::Output;
use super::repetition::Repetition;
use super::variable::Variable;
use crate::diagnostic::{Diagnostic, Fault, Location};
use crate::function::Registry;
use crate::module::check::Checked;
use crate::module::environment::InFolder;
use crate::providers::ProviderScope;
use crate::text::{Keys, Str};
use crate::value::Marks;

/// A position in [`Blueprint::definitions`], and in each instance's values.
pub(crate) type Slot = usize;

pub(crate) struct Blueprint {
    /// Everything that has a value, or expressions to check.
    pub definitions: Vec<Definition>,
    pub names: NameTree,
    pub outputs: IndexMap<Str, Slot, foldhash::fast::RandomState>,
    /// Whether every output declares an exact type, found when a caller first asks.
    pub has_typed_outputs: OnceLock<bool>,
    /// The errors that were found while loading this module, without those of its children.
    pub errors: Vec<Diagnostic>,
    pub registry: Registry,
    pub providers: Arc<ProviderScope>,
    pub host: InFolder,
    /// The value of `path.module`.
    pub path: Str,
    /// Whether it was fetched by `init`, and so is not the user's to mend.
    pub is_downloaded: bool,
    /// Whether given values decide which children it has, since a `source` uses a variable.
    pub is_shaped_by_inputs: bool,
    /// Each address in a `depends_on`, with the definition that waits for it. Linking uses them up.
    pub depends_on: Vec<(Slot, SourceExpr)>,
    /// The same for `replace_triggered_by`.
    pub triggers: Vec<(Slot, SourceExpr)>,
    /// How many definitions it has together with those below it, counting a module each time it is called.
    pub tree_size: usize,
    /// Its first `import` block. With one, it cannot be called.
    pub import: Option<Location>,
}

pub(crate) struct Definition {
    pub kind: Kind,
    /// The word before the name in a reference, such as `local`. In a plain file it is empty.
    pub prefix: Str,
    pub name: Str,
    pub location: Option<Location>,
    /// All that OpenTofu would handle first, whether or not the value needs it. No cycle is left among them.
    pub dependencies: Vec<Slot>,
    /// The error of the cycle that was cut here.
    pub cycle: Option<Diagnostic>,
    pub checked: OnceLock<Checked>,
}

pub(crate) enum Kind {
    Variable(Box<Variable>),
    /// A local, or an attribute of a plain file.
    Local(SourceExpr),
    /// A plain file's block as an object, or its repeated blocks as a tuple.
    Group(Option<Keys>, Vec<Slot>),
    BuiltinValue(BuiltinValue),
    Output(Box<Output>),
    /// A resource, a data source, or the call of a module that is not at hand.
    Resource(Box<Repetition>, Marks),
    /// The call of a child module. Evaluating it makes the instances.
    Call(Box<Call>),
    /// One input of a call, for all its instances.
    Input {
        call: Slot,
        variable: Slot,
        argument: Box<Argument>,
    },
    /// What `module.NAME` gives: the instances of a call with one of their outputs, or with all.
    /// With one, a module can be given its own output as another input.
    View {
        call: Slot,
        output: Option<Slot>,
    },
    /// What `module.NAME` gives before an output that is not declared: instances whose outputs are all
    /// unknown. It needs no input, so `try` can ask for such an output without making a cycle.
    Outline {
        call: Slot,
    },
    /// The expressions in a block, on which nothing depends. They run once for each instance of `owner`.
    Body {
        owner: Option<Slot>,
        section: Box<MergedBlock>,
    },
    /// It could not be read. Whatever uses it fails without a word.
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
    /// The [`Kind::View`] of each output that is used on its own, by the output's slot in the child.
    pub views: foldhash::HashMap<Slot, Slot>,
    /// The [`Kind::View`] of all outputs.
    pub whole: Slot,
    /// The [`Kind::Outline`].
    pub outline: Slot,
}

/// A `validation`, a `precondition` or the like.
pub(crate) struct Assertion<E> {
    pub condition: E,
    pub message: E,
}

impl<E> Assertion<E> {
    pub fn parts(&self) -> [&E; 2] {
        [&self.condition, &self.message]
    }
}

impl Call {
    /// A call whose inputs and views are yet to be declared.
    pub fn new(repetition: Repetition, child: Arc<Blueprint>) -> Self {
        Self {
            repetition,
            child,
            inputs: Default::default(),
            views: Default::default(),
            whole: 0,
            outline: 0,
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
            dependencies: Vec::new(),
            cycle: None,
            checked: OnceLock::new(),
        }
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

impl Blueprint {
    pub fn new(host: InFolder, registry: Registry, providers: Arc<ProviderScope>, path: Str) -> Self {
        Self {
            definitions: Vec::new(),
            names: NameTree::default(),
            outputs: IndexMap::default(),
            has_typed_outputs: OnceLock::new(),
            errors: Vec::new(),
            registry: registry.with_providers(providers.clone()),
            providers,
            host,
            path,
            is_downloaded: false,
            is_shaped_by_inputs: false,
            depends_on: Vec::new(),
            triggers: Vec::new(),
            tree_size: 0,
            import: None,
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
