//! `module` blocks: matching a call's arguments with the variables of its child.

use std::sync::Arc;

use super::Declarer;
use crate::diagnostic::{Code, Diagnostic, Fault, suggest};
use crate::module::load::link::add_view;
use crate::module::model::{
    Access, Argument, Blueprint, Call, Definition, Kind, MergedBlock, MissingCall, Selection, Slot, View,
    repetition,
};
use crate::text::Str;

/// The module that a call means.
pub(crate) enum Child {
    Loaded(Arc<Blueprint>),
    /// It is not at hand. This is its source, if that is known.
    Missing(Option<Str>),
}

impl Declarer<'_> {
    pub(super) fn call(&mut self, block: &Arc<MergedBlock>, child: Result<Child, Diagnostic>) {
        let kind = repetition::read(block).and_then(|repetition| {
            Ok(match child? {
                Child::Loaded(child) => Kind::Call(Box::new(Call::new(repetition, child))),
                Child::Missing(source) => Kind::MissingCall(Box::new(MissingCall { repetition, source })),
            })
        });
        let (kind, path) = (self.or_broken(kind), ["module", block.name()]);
        let call = self.define_block(&path, kind, block);
        self.blueprint.names.entry(&path).access = Access::Module;
        match self.blueprint.call(call).map(|call| call.child.clone()) {
            Some(child) => self.connect(call, &child, block),
            None => self.body(Some(call), block),
        }
    }

    fn connect(&mut self, call: Slot, child: &Blueprint, block: &MergedBlock) {
        let address = self.blueprint.definitions[call].address();
        let inputs =
            block.payload_arguments().filter_map(|argument| self.input(call, &address, child, argument));
        let inputs: indexmap::IndexMap<_, _, _> = inputs.collect();
        let unset = child.variables().filter(|(_, slot)| !inputs.contains_key(slot));
        for variable in
            unset.filter_map(|(_, slot)| child.variable(slot)).filter(|variable| variable.default.is_none())
        {
            let fault = Fault::new(Code::InvalidModuleCall, "the call lacks a required variable")
                .detail(format_args!("`{}` is not given, and has no default", variable.name))
                .related(variable.location.clone(), "it is declared here");
            self.blueprint.errors.push(fault.at(block.location()));
        }
        if let Kind::Call(call) = &mut self.blueprint.definitions[call].kind {
            call.inputs = inputs;
        }
        add_view(self.blueprint, View { call, outputs: Selection::All });
    }

    /// Declares one argument, and gives the slot of its variable in the child and its own.
    fn input(
        &mut self,
        call: Slot,
        address: &str,
        child: &Blueprint,
        argument: &Argument,
    ) -> Option<(Slot, Slot)> {
        let (name, location) = (argument.name.text.as_str(), argument.location());
        let variable = child.variable_slot(name);
        if variable.is_none() && !child.unread.may_declare(name) && !argument.is_broken() {
            let fault = Fault::new(Code::InvalidModuleCall, "the module has no such variable")
                .detail(format_args!("it declares no `{name}`"))
                .maybe_help(
                    child.names.get(&["var"]).and_then(|variables| suggest(name, variables.near(name))),
                );
            self.blueprint.errors.push(fault.at(location.clone()));
        }
        let input = Kind::Input { call, variable: variable?, argument: Box::new(argument.clone()) };
        Some((variable?, self.blueprint.add(Definition::new(input, address, name, Some(location)))))
    }
}
