//! How each kind of definition gets its value, once all that it needs has one.

use super::children::Expansion;
use super::instance::{Failure, Instance, Run};
use super::phase::Phase;
use crate::check::Compiled;
use crate::diagnostic::{Code, Diagnostic, Error, Fault};
use crate::function::Context;
use crate::host::path::with_slashes;
use crate::module::check::BodyRun;
use crate::module::model::{
    Blueprint, BuiltinValue, Checked, Definition, Instances, Item, Kind, Output, Repetition, Slot, Variable,
};
use crate::text::Keys;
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
        let here = |fault| definition.error(fault);
        let value = match &definition.kind {
            Kind::Local(_) | Kind::Broken(_) => return Ok(self.main_value(checked, run)?),
            Kind::BuiltinValue(_) if let Some(Ok(given)) = self.given.get(&slot) => given.clone(),
            Kind::BuiltinValue(builtin) => self.builtin(*builtin, run),
            Kind::Group(keys, members) => self.group(keys.as_ref(), members),
            Kind::Variable(variable) => self.variable(variable, slot, checked, run)?,
            Kind::Output(output) => self.output(&definition.name, output, checked, run)?,
            Kind::Resource(_) | Kind::Unnamed(_) | Kind::MissingCall(_) => {
                let repetition = definition.kind.repetition().unwrap_or(&None);
                let marks = if let Kind::Resource(resource) = &definition.kind {
                    resource.marks
                } else {
                    Marks::NONE
                };
                let instances = self.instances(repetition, checked, run)?;
                let value =
                    instances.gather(vec![Value::unknown_object().with_marks(marks); instances.len()], None);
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
            Kind::View(view) => self.view(*view, run)?,
            Kind::Body { owner: Some(owner), .. } => self.body(*owner, checked, run)?,
            Kind::Body { owner: None, .. } => self.check(checked, run)?,
        };
        run.context.admit(&value, value.own_weight()).map_err(here)?;
        Ok(value)
    }

    fn builtin(&self, builtin: BuiltinValue, run: &Run<'_>) -> Value {
        match builtin {
            BuiltinValue::Workspace => run.inputs.workspace.as_str().into(),
            BuiltinValue::Applying => Value::from(false).with_marks(Marks::EPHEMERAL),
            BuiltinValue::Inputs => run.inputs.object(),
            path => self.blueprint.path_value(path).unwrap_or(Value::UNKNOWN),
        }
    }

    fn group(&self, keys: Option<&Keys>, members: &[Slot]) -> Value {
        let members = Vec::from_iter(members.iter().map(|&member| self.values[member].clone())).into_iter();
        match keys {
            Some(keys) => Value::object_from(keys.clone(), members),
            None => Value::tuple_from(members),
        }
    }

    fn variable(
        &mut self,
        variable: &Variable,
        slot: Slot,
        checked: &Checked,
        run: &Run<'_>,
    ) -> Result<Value, Failure> {
        let supposed = || Value::unknown(variable.constraint.ty()).with_marks(variable.marks);
        let value = match (self.given.get(&slot), &variable.default) {
            _ if run.phase == Phase::Validate && self.is_root => supposed(),
            (Some(given), _) => given.clone().map_err(|error| Failure(error.map(Error::from)))?,
            (None, Some(default)) => default.clone().with_marks(variable.marks),
            (None, None) if run.inputs.allows_unset || !self.is_root => variable.unknown(),
            (None, None) => return Err(variable.unset().into()),
        };
        self.values[slot] = value.clone();
        self.validate(&variable.name, &value, checked, run)?;
        Ok(if run.phase == Phase::Validate { supposed() } else { value })
    }

    fn validate(&mut self, name: &str, value: &Value, checked: &Checked, run: &Run<'_>) -> Result<(), Error> {
        let is_root = self.is_root;
        let refusal = |condition: &Compiled| {
            let error = Diagnostic::error(
                Code::ConditionFailed,
                format!("the value of variable `{name}` is not valid"),
            )
            .at(condition.location())
            .with_detail(format!("var.{name} is {}", value.brief()));
            if is_root { run.inputs.with_origin(error, name) } else { error }
        };
        let mut body = self.body_run(run.context);
        checked.items.iter().try_for_each(|item| match item {
            // While the condition holds, the message must not fail, but need not be a string.
            Item::Assertion(rule) if body.value(&rule.condition)?.bare().as_bool() == Some(true) => {
                body.value(&rule.message).map(drop)
            }
            _ => body.items(std::slice::from_ref(item), &refusal),
        })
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
        let value = output.convert(name, self.main_value(checked, run)?, &run.context.limits)?;
        if run.phase != Phase::Validate {
            output.check_exposure(name, &value, self.is_root)?;
        }
        Ok(value.with_marks(output.marks))
    }

    fn instances(
        &self,
        repetition: &Repetition,
        checked: &Checked,
        run: &Run<'_>,
    ) -> Result<Instances, Error> {
        let Some((mode, written)) = repetition else { return Ok(Instances::One) };
        let argument = self.main_value(checked, run)?;
        let instances = mode.expand(&argument, run.context).map_err(|fault| fault.at(written.location()))?;
        Ok(if run.phase == Phase::Validate { Instances::Supposed } else { instances })
    }

    /// Runs a block's expressions for each instance of its owner, until one instance fails.
    fn body(&mut self, owner: Slot, checked: &Checked, run: &Run<'_>) -> Result<Value, Error> {
        if checked.items.is_empty() {
            return Ok(Value::NULL);
        }
        let (instances, blueprint) = (self.expansions[&owner].instances.clone(), self.blueprint.clone());
        let mut body = self.body_run(run.context);
        for index in 0..instances.len() {
            run.context.spend(10)?;
            body.set_extra(0, instances.symbol(index));
            // A precondition guards the arguments, which are independent of each other.
            for is_precondition in [true, false] {
                let items =
                    checked.items.iter().filter(|item| matches!(item, Item::Assertion(_)) == is_precondition);
                Error::unless_clean(failures(
                    &mut body,
                    items,
                    "a condition of the resource does not hold",
                    run,
                ))
                .map_err(|error| instances.noting(error, &blueprint.definitions[owner].address(), index))?;
            }
        }
        Ok(Value::NULL)
    }

    /// Runs a `check` block. An assertion that does not hold is only a warning.
    fn check(&mut self, checked: &Checked, run: &mut Run<'_>) -> Result<Value, Error> {
        let failures =
            failures(&mut self.body_run(run.context), checked.items.iter(), "a check does not hold", run);
        let soften = |failure: Diagnostic| {
            if failure.code() == Code::ConditionFailed { failure.into_warning() } else { failure }
        };
        run.diagnostics.extend(Error::unless_clean(failures.into_iter().map(soften).collect())?);
        Ok(Value::NULL)
    }
}

/// The errors of all items. `refusal` is the summary for a condition that does not hold.
fn failures<'a>(
    body: &mut BodyRun<'_>,
    items: impl Iterator<Item = &'a Item>,
    refusal: &'static str,
    run: &Run<'_>,
) -> Vec<Diagnostic> {
    let refusal = |condition: &Compiled| Fault::new(Code::ConditionFailed, refusal).at(condition.location());
    let mut failures = Vec::new();
    for item in items {
        match body.items(std::slice::from_ref(item), &refusal) {
            Err(error) if error.code().is_fatal() => return error.into_iter().collect(),
            // Validation evaluates these conditions, but does not ask them to hold.
            Err(error) if run.phase == Phase::Validate && error.code() == Code::ConditionFailed => {}
            outcome => failures.extend(outcome.err().into_iter().flatten()),
        }
    }
    failures
}

impl Blueprint {
    /// The value of an attribute of `path`, which needs no run.
    pub fn path_value(&self, builtin: BuiltinValue) -> Option<Value> {
        match builtin {
            BuiltinValue::ModulePath => Some(self.path.clone().into()),
            BuiltinValue::RootPath => Some(".".into()),
            BuiltinValue::WorkingFolder => {
                let folder = self.host.host.working_folder();
                Some(
                    folder.map_or_else(
                        |_| Value::unknown(&Type::String),
                        |folder| with_slashes(&folder).into(),
                    ),
                )
            }
            BuiltinValue::Workspace | BuiltinValue::Applying | BuiltinValue::Inputs => None,
        }
    }
}
