//! How each kind of definition gets its value, once all that it needs has one.

use super::blueprint::{Ambient, Definition, Kind, Output, Slot};
use super::body::BodyRun;
use super::checking::Checked;
use super::children::Expansion;
use super::instance::{Failure, Instance, Run};
use super::repetition::{Instances, Repetition};
use super::variable::Variable;
use crate::builtins::path::with_slashes;
use crate::check::Compiled;
use crate::diagnostic::{Code, Diagnostic, Error, Fault};
use crate::function::Context;
use crate::types::Type;
use crate::value::{Marks, Value};

impl Instance {
    pub fn body_run<'a>(&'a mut self, context: &'a Context<'a>) -> BodyRun<'a> {
        BodyRun { first_extra: self.blueprint.definitions.len(), slots: &mut self.values, context }
    }

    fn main_value(&self, checked: &Checked, run: &Run<'_>) -> Result<Value, Error> {
        checked.value.as_ref().map_or(Ok(Value::NULL), |value| value.run(&self.values, run.context))
    }

    pub fn evaluate(
        &mut self,
        definition: &Definition,
        slot: Slot,
        checked: &Checked,
        run: &mut Run<'_>,
    ) -> Result<Value, Failure> {
        let here = |fault: Fault| definition.location.iter().cloned().fold(fault.nowhere(), Diagnostic::at);
        let value = match &definition.kind {
            Kind::Local(_) | Kind::Broken(_) => return Ok(self.main_value(checked, run)?),
            Kind::Ambient(ambient) => self.ambient(*ambient, run),
            Kind::Group(keys, members) => {
                let members =
                    Vec::from_iter(members.iter().map(|&member| self.values[member].clone())).into_iter();
                match keys {
                    Some(keys) => Value::object_from(keys.clone(), members),
                    None => Value::tuple_from(members),
                }
            }
            Kind::Variable(variable) => {
                self.values[slot] = self.variable(variable, slot, run)?;
                self.validate(slot, checked, run)?
            }
            Kind::Validation { variable, .. } => self.validate(*variable, checked, run)?,
            Kind::Output(output) => self.output(&definition.name, output, checked, run)?,
            Kind::Resource(repetition, marks) => {
                let instances = self.instances(repetition, checked, run)?;
                let value =
                    instances.gather(vec![Value::unknown_object().with_marks(*marks); instances.len()], None);
                self.expansions.insert(slot, Expansion { instances, children: Vec::new() });
                value
            }
            Kind::Call(call) => {
                let instances = self.instances(&call.repetition, checked, run)?;
                self.expansions.insert(slot, Expansion::of_call(call, instances, run.context).map_err(here)?);
                Value::NULL
            }
            Kind::Input { call, variable, argument } => {
                self.give(*call, *variable, &argument.value, checked, run)?
            }
            Kind::View { call, output } => self.view(*call, *output, run)?,
            Kind::Body { owner, section } => self.body(*owner, section.is("check"), checked, run)?,
        };
        run.context.admit(&value, value.own_weight()).map_err(here)?;
        Ok(value)
    }

    fn ambient(&self, ambient: Ambient, run: &Run<'_>) -> Value {
        match ambient {
            Ambient::ModulePath => self.blueprint.path.clone().into(),
            Ambient::RootPath => ".".into(),
            Ambient::WorkingFolder => {
                let folder = self.blueprint.host.host.working_folder();
                folder.map_or_else(|_| Value::unknown(&Type::String), |folder| with_slashes(&folder).into())
            }
            Ambient::Workspace => run.workspace.into(),
            Ambient::Applying => Value::from(false).with_marks(Marks::EPHEMERAL),
            Ambient::Inputs => run.inputs.object(),
        }
    }

    fn variable(&self, variable: &Variable, slot: Slot, run: &Run<'_>) -> Result<Value, Failure> {
        match (self.given.get(&slot), &variable.default) {
            (Some(given), _) => given.clone().map_err(|error| Failure(error.map(Error::from))),
            (None, Some(default)) => Ok(default.clone().with_marks(variable.marks)),
            (None, None) if run.allows_unset || !self.is_root => {
                let unknown = Value::unknown(variable.constraint.ty());
                Ok(if variable.is_nullable { unknown } else { unknown.assume_not_null() }
                    .with_marks(variable.marks))
            }
            (None, None) => Err(Fault::new(Code::MissingVariable, "a required variable has no value")
                .detail(format_args!("`{}` has no default", variable.name))
                .help(format_args!(
                    "give it one with --var {}=… or --var-file, or let it be unknown with --allow-unset",
                    variable.name
                ))
                .at(variable.location.clone())
                .into()),
        }
    }

    /// Runs a variable's rules, and gives its value.
    fn validate(&mut self, variable: Slot, checked: &Checked, run: &Run<'_>) -> Result<Value, Error> {
        let (name, value, is_root) =
            (self.blueprint.definitions[variable].name.clone(), self.values[variable].clone(), self.is_root);
        let refusal = |condition: &Compiled| {
            let error = Diagnostic::error(
                Code::ConditionFailed,
                format!("the value of variable `{name}` is not valid"),
            );
            let error =
                error.at(condition.location()).with_detail(format!("var.{name} is {}", value.brief()));
            if is_root { run.inputs.with_origin(error, &name) } else { error }
        };
        self.body_run(run.context).items(&checked.items, &refusal)?;
        Ok(value)
    }

    fn output(
        &mut self,
        name: &str,
        output: &Output,
        checked: &Checked,
        run: &Run<'_>,
    ) -> Result<Value, Error> {
        self.body_run(run.context).items(&checked.items, &|condition| {
            Diagnostic::error(
                Code::ConditionFailed,
                format!("a precondition of output `{name}` does not hold"),
            )
            .at(condition.location())
        })?;
        let mut value = self.main_value(checked, run)?;
        if let Some((constraint, _)) = &output.constraint {
            let converted = run.context.limits.with_stack(|| constraint.apply(&value));
            value = converted
                .map_err(|mismatch| output.misfit(name, &value.ty(), mismatch, value.deep_marks().any()))?;
        }
        let exposed = value.deep_marks().without(output.marks);
        let refusal = |summary, help| {
            let fault = Fault::new(Code::SensitiveOutput, summary)
                .detail(format_args!("this is the value of output `{name}`"));
            Err(fault.help(help).at(output.value.location()).into())
        };
        match self.is_root {
            true if (exposed | output.marks).has(Marks::EPHEMERAL) => refusal(
                "a root module's output cannot be ephemeral",
                "leave those parts out with `ephemeralasnull(…)`",
            ),
            false if exposed.has(Marks::EPHEMERAL) => {
                refusal("the output holds an ephemeral value", "add `ephemeral = true` to the output")
            }
            true if exposed.has(Marks::SENSITIVE) => refusal(
                "the output would show a sensitive value",
                "add `sensitive = true` to the output, or use `nonsensitive(…)`",
            ),
            _ => Ok(value.with_marks(output.marks)),
        }
    }

    fn instances(
        &self,
        repetition: &Repetition,
        checked: &Checked,
        run: &Run<'_>,
    ) -> Result<Instances, Error> {
        let Some((mode, written)) = repetition else { return Ok(Instances::One) };
        Ok(mode
            .expand(&self.main_value(checked, run)?, run.context)
            .map_err(|fault| fault.at(written.location()))?)
    }

    /// Runs a block's expressions for each instance of its owner. In a `check` block, failures are only warnings.
    fn body(
        &mut self,
        owner: Option<Slot>,
        is_check: bool,
        checked: &Checked,
        run: &mut Run<'_>,
    ) -> Result<Value, Error> {
        let expansion = owner.and_then(|owner| self.expansions.get(&owner));
        let instances = expansion.map_or(Instances::One, |expansion| expansion.instances.clone());
        let address = owner.map(|owner| self.blueprint.definitions[owner].address()).unwrap_or_default();
        let summary = if is_check { "a check does not hold" } else { "a precondition does not hold" };
        let refusal =
            |condition: &Compiled| Fault::new(Code::ConditionFailed, summary).at(condition.location());
        let mut body = self.body_run(run.context);
        for index in 0..if checked.items.is_empty() { 0 } else { instances.len() } {
            run.context.spend(10)?;
            body.set_extra(0, instances.symbol(index));
            match body.items(&checked.items, &refusal) {
                Err(error) if is_check && error.code() == Code::ConditionFailed => {
                    run.diagnostics.extend(error.into_iter().map(Diagnostic::into_warning));
                }
                outcome => outcome.map_err(|error| instances.noting(error, &address, index))?,
            }
        }
        Ok(Value::NULL)
    }
}
