//! How each kind of definition gets its value, once all that it needs has one.

use super::body::BodyRun;
use super::instance::{Failure, Instance, Run};
use super::phase::Phase;
use super::sample::sample_of;
use crate::check::Compiled;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::function::Context;
use crate::host::path::with_slashes;
use crate::module::model::{
    Blueprint, BuiltinValue, Checked, Definition, Instances, Item, Kind, Output, Repetition, Slot, Variable,
};
use crate::text::Keys;
use crate::types::Type;
use crate::value::{Marks, Value};

impl Instance {
    pub fn body_run<'a>(&'a mut self, context: &'a Context<'a>) -> BodyRun<'a> {
        BodyRun::new(&mut self.values, self.blueprint.definitions.len(), context)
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
            Kind::Blocks(_) => self.generate_blocks(slot, checked, run)?,
            Kind::Variable(variable) => self.variable(variable, slot, checked, run)?,
            Kind::Output(output) => self.output(&definition.name, output, checked, run)?,
            Kind::Resource(_) | Kind::Unnamed(_) | Kind::MissingCall(_) => {
                let instances =
                    self.instances(definition.kind.repetition().unwrap_or(&None), checked, run)?;
                self.opaque_instances(slot, instances, run)
            }
            Kind::Call(call) => {
                let instances = self.instances(&call.repetition, checked, run)?;
                let expansion = self.expand_call(slot, call, instances, run).map_err(here)?;
                self.expansions.insert(slot, expansion);
                Value::NULL
            }
            Kind::Input { call, variable, argument } => {
                self.give(*call, *variable, &argument.value, checked, run)?
            }
            Kind::View(view) => self.view(*view, run)?,
            // Its instances may share a large value, which `admit` would count once for each.
            Kind::Body { owner: Some(owner), .. } => return Ok(self.body(*owner, checked, run)?),
            Kind::Body { owner: None, .. } => self.check(checked, run)?,
        };
        // A large variable or output was counted where it was made, and many instances may share it.
        let is_shared = value.is_large() && matches!(definition.kind, Kind::Variable(_) | Kind::Output(_));
        run.context.admit(&value, if is_shared { 0 } else { value.own_weight() }).map_err(here)?;
        Ok(value)
    }

    fn builtin(&self, builtin: BuiltinValue, run: &Run<'_>) -> Value {
        match builtin {
            BuiltinValue::Workspace if run.inputs.workspace.is_empty() => Value::unknown(&Type::String),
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
            _ if run.phase == Phase::Sample
                && self.is_root
                && let Some(sample) = sample_of(variable) =>
            {
                sample
            }
            (Some(given), _) => given.clone().map_err(|error| Failure(error.map(Error::from)))?,
            (None, Some(default)) => default.clone().with_marks(variable.marks),
            (None, None) if run.inputs.allows_unset || !self.is_root => variable.unknown(),
            (None, None) => return Err(variable.unset().into()),
        };
        self.values[slot] = value.clone();
        if run.phase != Phase::Sample {
            self.validate(&variable.name, &value, checked, run)?;
        }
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
        run: &mut Run<'_>,
    ) -> Result<Instances, Error> {
        let Some((mode, written)) = repetition else { return Ok(Instances::One) };
        let argument = self.main_value(checked, run)?;
        let instances = mode.expand(&argument, run.context).map_err(|fault| fault.at(written.location()))?;
        if run.phase == Phase::Validate {
            return Ok(Instances::Supposed);
        }
        run.has_unknown_instances |= matches!(instances, Instances::Unknown);
        Ok(instances)
    }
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
