//! `module` blocks: matching a call's arguments with the variables of its child.

use std::sync::Arc;

use super::Declaring;
use crate::diagnostic::{Code, Diagnostic, Fault, suggest};
use crate::module::model::{
    Access, Argument, Blueprint, Call, Definition, Kind, MergedBlock, Slot, repetition,
};
use crate::value::Marks;

impl Declaring<'_> {
    /// Declares a call. A `child` that is not at hand makes it as unknown as a resource.
    pub fn call(&mut self, mut section: MergedBlock, child: Result<Option<Arc<Blueprint>>, Diagnostic>) {
        let kind = repetition::take(&mut section).and_then(|repetition| {
            Ok(match child? {
                Some(child) => Kind::Call(Box::new(Call::new(repetition, child))),
                None => Kind::Resource(Box::new(repetition), Marks::NONE),
            })
        });
        let (kind, path) = (self.or_broken(kind), ["module", section.name()]);
        let call = self.define(&path, kind, Some(section.location()));
        self.blueprint.names.entry(&path).access = Access::Module;
        self.take_depends_on(call, &mut section);
        self.leave_only_inputs(&mut section);
        match self.blueprint.call(call).map(|call| call.child.clone()) {
            Some(child) => self.connect(call, &child, section),
            None => self.body(Some(call), section),
        }
    }

    fn leave_only_inputs(&mut self, section: &mut MergedBlock) {
        section
            .arguments
            .retain(|argument| !matches!(argument.name.text.as_str(), "source" | "version" | "providers"));
        self.report(section.expect_at_most_one("lifecycle"));
        for lifecycle in section.take_blocks("lifecycle") {
            self.reject_strays(&lifecycle, &["enabled"], &[]);
        }
        // A block named `_` holds inputs whose names would otherwise have another meaning.
        for escaped in section.take_blocks("_") {
            section.arguments.extend(escaped.arguments);
        }
        self.blueprint.errors.extend(section.stray_blocks(&["lifecycle"]));
        section.blocks.clear();
    }

    fn connect(&mut self, call: Slot, child: &Blueprint, section: MergedBlock) {
        let (address, location) = (self.blueprint.definitions[call].address(), section.location());
        let inputs =
            section.arguments.into_iter().filter_map(|argument| self.input(call, &address, child, argument));
        let inputs: indexmap::IndexMap<_, _, _> = inputs.collect();
        let unset = child.variables().filter(|(_, slot)| !inputs.contains_key(slot));
        for variable in
            unset.filter_map(|(_, slot)| child.variable(slot)).filter(|variable| variable.default.is_none())
        {
            let fault = Fault::new(Code::InvalidModuleCall, "the call lacks a required variable")
                .detail(format_args!("`{}` is not given, and has no default", variable.name))
                .related(variable.location.clone(), "it is declared here");
            self.blueprint.errors.push(fault.at(location.clone()));
        }
        if let Some(import) = &child.import {
            let fault = Fault::new(Code::InvalidModuleCall, "only a root module can have an `import` block");
            self.blueprint
                .errors
                .push(fault.related(import.clone(), "this module has one").at(location.clone()));
        }
        let [whole, outline] = [Kind::View { call, output: None }, Kind::Outline { call }]
            .map(|kind| self.blueprint.add(Definition::new(kind, "", &address, Some(location.clone()))));
        if let Kind::Call(call) = &mut self.blueprint.definitions[call].kind {
            (call.inputs, call.whole, call.outline) = (inputs, whole, outline);
        }
    }

    /// Declares one argument, and gives the slot of its variable in the child and its own.
    fn input(
        &mut self,
        call: Slot,
        address: &str,
        child: &Blueprint,
        argument: Argument,
    ) -> Option<(Slot, Slot)> {
        let (name, location) = (argument.name.text.clone(), argument.location());
        let variable = child.variable_slot(&name);
        if child.may_be_secret(&name) {
            argument.value.conceal_literals();
        }
        // A child with syntax errors may well declare more than could be read.
        if variable.is_none() && child.errors.is_empty() {
            let fault = Fault::new(Code::InvalidModuleCall, "the module has no such variable")
                .detail(format_args!("it declares no `{name}`"))
                .maybe_help(
                    child.names.get(&["var"]).and_then(|variables| suggest(&name, variables.near(&name))),
                );
            self.blueprint.errors.push(fault.at(location.clone()));
        }
        let input = Kind::Input { call, variable: variable?, argument: Box::new(argument) };
        Some((variable?, self.blueprint.add(Definition::new(input, address, &name, Some(location)))))
    }
}
