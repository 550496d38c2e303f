//! The validate phase: each module is evaluated once, with every variable unknown and one instance of
//! every block. OpenTofu does that before it plans, so what fails there fails every run.

use std::sync::Arc;

use super::instance::{Instance, Run};
use super::phase::Phase;
use crate::diagnostic::{Code, Diagnostic};
use crate::module::model::{Blueprint, Call, Definition, Kind, Mode, Slot, Validation};
use crate::types::Type;
use crate::value::Value;

/// Adds the errors that validation would find in `root` and below, if the run has left something out.
pub(crate) fn validate_skipped(root: &Arc<Blueprint>, run: &mut Run<'_>) {
    if !run.has_skipped || run.has_failed() {
        return;
    }
    let (warnings, unreached) = (std::mem::take(&mut run.diagnostics), run.unreached.len());
    run.phase = Phase::Validate;
    let own = root.family().into_iter().filter(|member| !member.is_downloaded);
    let errors: Vec<_> = own.flat_map(|member| validate(member, run).always).collect();
    run.phase = Phase::Plan;
    run.unreached.truncate(unreached);
    run.diagnostics = [errors, warnings].concat();
}

/// Validates one module, and what it gives to the variables of its children.
pub(crate) fn validate(module: &Arc<Blueprint>, run: &mut Run<'_>) -> Validation {
    let mut instance = Instance::new(module.clone(), true);
    instance.demand_all(run);
    let mut always = std::mem::take(&mut run.diagnostics);
    for (slot, call) in module.calls() {
        for (_, variable) in call.child.variables().filter(|(_, slot)| has_rules(&call.child, *slot)) {
            _ = instance.in_each_child(slot, run, |child, run| Ok(_ = child.demand(variable, run)));
            let argument = call.inputs.get(&variable).map(|&input| &module.definitions[input]);
            always.extend(run.diagnostics.drain(..).map(|error| at_argument(error, argument)));
        }
    }
    always.retain(Diagnostic::is_error);
    let mut as_root = Vec::from_iter(module.undeclared_aliases.iter().map(|(_, error)| error.clone()));
    for (name, &slot) in module.outputs.iter().filter(|(_, slot)| instance.has_value(**slot)) {
        let exposure =
            |is_root| module.output(slot)?.check_exposure(name, &instance.values[slot], is_root).err();
        always.extend(exposure(false));
        as_root.extend(exposure(true).filter(|_| exposure(false).is_none()));
    }
    Validation { always, as_root }
}

fn has_rules(module: &Blueprint, variable: Slot) -> bool {
    module.variable(variable).is_some_and(|variable| !variable.rules.is_empty())
}

/// A value that breaks a child's rule is the caller's mistake, so it is shown where the caller writes it.
fn at_argument(error: Diagnostic, argument: Option<&Definition>) -> Diagnostic {
    match (argument.map(|argument| &argument.kind), error.location()) {
        (Some(Kind::Input { argument, .. }), Some(rule)) if error.code() == Code::ConditionFailed => {
            let moved = Diagnostic::error(error.code(), error.summary().to_owned())
                .at(argument.value.location())
                .with_detail(error.detail())
                .with_related(rule.clone(), "this rule does not hold");
            error.notes().iter().fold(moved, Diagnostic::with_note)
        }
        _ => error,
    }
}

impl Call {
    /// What `module.NAME` is in validation: unknown, but with the names of the outputs in its type.
    pub fn supposed_value(&self, outputs: Type) -> Value {
        match self.repetition {
            None => Value::unknown(&outputs),
            Some((Mode::Count, _)) => Value::unknown(&Type::list(outputs)),
            Some((Mode::ForEach, _)) => Value::unknown(&Type::map(outputs)),
            Some((Mode::Enabled, _)) => Value::UNKNOWN,
        }
    }
}
