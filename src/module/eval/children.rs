//! The instances of child modules: giving them their inputs, and reading their outputs.

use super::instance::{Failure, Instance, Run};
use super::phase::Phase;
use crate::diagnostic::{Error, Fault};
use crate::module::model::{Call, Checked, Instances, Selection, Slot, SourceExpr, View};
use crate::text::Keys;
use crate::types::Type;
use crate::value::Value;

/// About what one value and its state take in an instance.
const BYTES_PER_DEFINITION: usize = 32;

/// The instances of a block. Those of a module call are modules of their own.
pub(crate) struct Expansion {
    pub instances: Instances,
    pub children: Vec<Instance>,
    /// The arguments of each instance of a resource that has a schema, once its body has run.
    pub configurations: Vec<Value>,
}

impl Expansion {
    pub fn new(instances: Instances) -> Self {
        Self { instances, children: Vec::new(), configurations: Vec::new() }
    }
}

impl Instances {
    /// Says which instance of a repeated block some errors belong to.
    pub fn noting(&self, error: Error, address: &str, index: usize) -> Error {
        match self.suffix(index) {
            suffix if suffix.is_empty() => error,
            suffix => Error::new(
                error
                    .into_iter()
                    .map(|error| error.with_note(format!("this happened in {address}{suffix}")))
                    .collect(),
            ),
        }
    }
}

impl Instance {
    /// Makes the instances of the call at `slot`. They are given their inputs later, one by one.
    pub(super) fn expand_call(
        &self,
        slot: Slot,
        call: &Call,
        instances: Instances,
        run: &Run<'_>,
    ) -> Result<Expansion, Fault> {
        // Calls that fan out exponentially are refused before the first instance is made.
        run.context.ensure_room(call.child.tree_size.saturating_mul(BYTES_PER_DEFINITION))?;
        let each = size_of::<Instance>()
            + (call.child.definitions.len() + 2 * (call.inputs.len() + self.path.0.len()))
                * BYTES_PER_DEFINITION;
        run.context.allocate(each.saturating_mul(instances.len()))?;
        run.context.spend_on_bytes(each * instances.len())?;
        let child = |index| {
            let (mut child, suffix) = (Instance::new(call.child.clone(), false), instances.suffix(index));
            child.given.extend(call.inputs.keys().map(|&variable| (variable, Err(None))));
            child.path = self.path.child(&self.blueprint.definitions[slot].name, suffix.clone());
            run.supplies().inspect(|supplies| self.override_child(slot, &suffix, &mut child, supplies));
            child
        };
        Ok(Expansion { children: (0..instances.len()).map(child).collect(), ..Expansion::new(instances) })
    }

    /// Evaluates one argument of a call for each instance, and hands it to the child's variable.
    pub fn give(
        &mut self,
        call: Slot,
        variable: Slot,
        written: &SourceExpr,
        checked: &Checked,
        run: &Run<'_>,
    ) -> Result<Value, Failure> {
        let blueprint = self.blueprint.clone();
        let declared = blueprint.call(call).and_then(|call| call.child.variable(variable));
        let (Some(declared), Some(argument), Some(mut expansion)) =
            (declared, &checked.value, self.expansions.remove(&call))
        else {
            return Ok(Value::NULL);
        };
        let mut body = self.body_run(run.context);
        let accept = |value: Value| {
            let cost = value.conversion_cost(declared.constraint.ty());
            run.context.spend_on_bytes(cost).map_err(|fault| fault.at(written.location()))?;
            Ok(run.context.limits.with_stack(|| declared.accept_argument(&value, written))?)
        };
        let outcome = expansion.children.iter_mut().enumerate().try_for_each(|(index, child)| {
            body.set_extra(0, expansion.instances.symbol(index));
            let noted =
                |error| expansion.instances.noting(error, &blueprint.definitions[call].address(), index);
            child.given.insert(variable, Ok(body.converted(argument, accept).map_err(noted)?));
            Ok::<_, Error>(())
        });
        self.expansions.insert(call, expansion);
        Ok(outcome.map(|()| Value::NULL)?)
    }

    /// The value of `module.NAME`, with the outputs that the view selects.
    pub fn view(
        &mut self,
        View { call, outputs: selection }: View,
        run: &mut Run<'_>,
    ) -> Result<Value, Failure> {
        let blueprint = self.blueprint.clone();
        let declared = blueprint.call(call).ok_or(Failure(None))?;
        let child = &declared.child;
        let outputs = child
            .viewed_outputs(selection)
            .into_iter()
            .map(|slot| (child.definitions[slot].name.clone(), slot));
        let (names, slots) = Keys::split(outputs.collect());
        if run.phase == Phase::Validate {
            return Ok(
                declared.supposed_value(Type::object(names.iter().map(|name| (name.clone(), Type::Dynamic))))
            );
        }
        // OpenTofu finds the instances by their outputs, so a module without any seems to have none.
        match self.expansions[&call].instances {
            Instances::Counted(_) if slots.is_empty() => return Ok(Value::tuple([])),
            Instances::Keyed(..) if slots.is_empty() => return Ok(Value::object::<&str>([])),
            _ => {}
        }
        if selection == Selection::None {
            let instances = &self.expansions[&call].instances;
            let instance = Value::object_from(names, vec![Value::UNKNOWN; slots.len()].into_iter());
            return Ok(instances.gather(vec![instance; instances.len()], None));
        }
        let mut objects = Vec::new();
        self.in_each_child(call, run, |instance, run| {
            let values =
                slots.iter().map(|&slot| instance.demand(slot, run).then(|| instance.values[slot].clone()));
            let values: Vec<Value> = values.collect::<Option<_>>().ok_or(Failure(None))?;
            objects.push(Value::object_from(names.clone(), values.into_iter()));
            Ok(())
        })?;
        Ok(self.expansions[&call].instances.gather(objects, child.uniform_type(selection)))
    }

    /// Works in each instance of a call until one fails. New diagnostics are told the way there.
    pub fn in_each_child(
        &mut self,
        call: Slot,
        run: &mut Run<'_>,
        mut work: impl FnMut(&mut Instance, &mut Run<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let definition = &self.blueprint.definitions[call];
        let Expansion { instances, children, .. } = self.expansions.get_mut(&call).ok_or(Failure(None))?;
        children.iter_mut().enumerate().try_for_each(|(index, child)| {
            let before = run.diagnostics.len();
            let limits = run.context.limits;
            let outcome = limits.with_stack(|| work(child, run));
            let new = run.diagnostics.split_off(before);
            let has_failed = new.iter().any(|diagnostic| diagnostic.is_error());
            run.diagnostics.extend(new.into_iter().map(|diagnostic| {
                let way = format!("this happened in {}{}", definition.address(), instances.suffix(index));
                definition
                    .location
                    .iter()
                    .fold(diagnostic, |diagnostic, call| diagnostic.with_related(call.clone(), &way))
            }));
            if has_failed { Err(Failure(None)) } else { outcome }
        })
    }
}
