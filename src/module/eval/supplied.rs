//! Evaluation with values from outside the configuration: a state file, and overrides.

use std::collections::BTreeMap;

use super::instance::{Instance, Run};
use super::overrides::Override;
use crate::diagnostic::Fault;
use crate::module::inputs::{State, StoredInstance};
use crate::module::model::{Instances, Kind, Mode, Slot};
use crate::text::Str;
use crate::value::Value;

/// What a session has been given besides its variables.
#[derive(Clone, Default)]
pub(crate) struct Supplies {
    pub state: Option<State>,
    /// Of two that give one attribute, the later wins.
    pub overrides: Vec<Override>,
}

impl Instance {
    /// The overrides of a definition, or of its instance with `suffix`.
    fn overrides<'a>(&self, slot: Slot, suffix: Option<&str>, supplies: &'a Supplies) -> Vec<&'a Override> {
        if supplies.overrides.is_empty() {
            return Vec::new();
        }
        let address = self.blueprint.definitions[slot].address();
        supplies.overrides.iter().filter(|given| given.applies(&self.path, &address, suffix)).collect()
    }

    /// Gives the overridden locals of a new instance their values.
    pub fn override_locals(&mut self, supplies: &Supplies) {
        for &slot in self.blueprint.clone().overridden.get().into_iter().flatten() {
            if let (Kind::Local(_), Some(last)) =
                (&self.blueprint.definitions[slot].kind, self.overrides(slot, None, supplies).last())
            {
                self.supply(slot, last.value.clone());
            }
        }
    }

    /// Gives a new instance of the `call` what is overridden in it. If the call itself is, no output is run.
    pub(super) fn override_child(&self, call: Slot, suffix: &str, child: &mut Instance, supplies: &Supplies) {
        child.override_locals(supplies);
        let overrides = self.overrides(call, Some(suffix), supplies);
        child.is_replaced = !overrides.is_empty();
        let module = child.blueprint.clone();
        for (name, &slot) in module.outputs.iter().filter(|_| !overrides.is_empty()) {
            let Some(output) = module.output(slot) else { continue };
            let given = overrides.iter().rev().find_map(|given| given.value.attribute(name));
            let unknown =
                || output.constraint.as_ref().map_or(Value::UNKNOWN, |(own, _)| Value::unknown(own.ty()));
            child.supply(slot, given.unwrap_or_else(unknown).with_marks(output.marks));
        }
    }

    /// The object of one instance of a resource or a missing module, with its overridden attributes.
    pub(super) fn overridden(
        &self,
        slot: Slot,
        suffix: impl FnOnce() -> String,
        object: Value,
        run: &Run<'_>,
    ) -> Value {
        let Some(supplies) = run.supplies().filter(|supplies| !supplies.overrides.is_empty()) else {
            return object;
        };
        let overrides = self.overrides(slot, Some(&suffix()), supplies);
        if overrides.is_empty() {
            return object;
        }
        let others =
            overrides.iter().flat_map(|given| &given.other_attributes).filter(|_| !object.is_known());
        let mut attributes: BTreeMap<Str, Value> =
            others.map(|name| (name.clone(), Value::UNKNOWN)).collect();
        for layer in [&object].into_iter().chain(overrides.iter().map(|given| &given.value)) {
            let entries = layer.bare().as_mapping().into_iter().flat_map(|entries| entries.iter());
            attributes.extend(entries.map(|(name, value)| (name.clone(), value.clone())));
        }
        let merged = Value::object(attributes).with_marks(object.marks());
        self.blueprint.schema_of(slot).into_iter().fold(merged, |merged, schema| schema.marked(merged))
    }

    /// The resource whose value or body a definition is, if that comes from the state and needs nothing.
    /// An override of a resource that the state lacks is applied to its configuration.
    pub(super) fn resource_in_state(&self, slot: Slot, supplies: Option<&Supplies>) -> Option<Slot> {
        let (supplies, state) = supplies.and_then(|supplies| Some((supplies, supplies.state.as_ref()?)))?;
        let owner = match self.blueprint.definitions[slot].kind {
            Kind::Body { owner, .. } => owner?,
            _ => slot,
        };
        self.blueprint.resource(owner)?;
        (self.overrides(owner, None, supplies).is_empty() || self.stored(owner, state).is_some())
            .then_some(owner)
    }

    pub(super) fn stored<'a>(&self, slot: Slot, state: &'a State) -> Option<&'a [StoredInstance]> {
        state.resource(&self.path.to_string(), &self.blueprint.definitions[slot].address())
    }

    /// The value of a resource as OpenTofu's console has it: the state also decides which instances there are.
    pub(super) fn value_in_state(&self, slot: Slot, run: &Run<'_>) -> Result<Value, Fault> {
        let (resource, state) =
            (self.blueprint.resource(slot), run.supplies().and_then(|own| own.state.as_ref()));
        let Some((resource, state)) = resource.zip(state) else { return Ok(Value::UNKNOWN) };
        let Some(stored) = self.stored(slot, state) else {
            return Ok(Value::UNKNOWN.with_marks(resource.marks()));
        };
        let schema = self.blueprint.schema_of(slot).map(|schema| &**schema);
        let unknown = || schema.map_or(Value::UNKNOWN, |schema| Value::unknown(schema.implied_type()));
        let object = |instance: &StoredInstance| {
            let object = instance.value(schema, &run.context.limits)?;
            run.context.allocate(object.weight())?;
            Ok::<_, Fault>(self.overridden(slot, || Instances::suffix_of(instance.key.as_ref()), object, run))
        };
        let only = || stored.iter().find(|instance| instance.key.is_none()).map(object).transpose();
        match resource.repetition.as_ref().map(|(mode, _)| mode) {
            None => Ok(only()?.unwrap_or_else(unknown)),
            Some(Mode::Enabled) => Ok(only()?.unwrap_or_else(|| Value::null(&unknown().ty()))),
            Some(Mode::ForEach) => {
                let keyed = stored.iter().filter_map(|one| Some((one.key.as_ref()?.as_string()?, one)));
                let objects = keyed.map(|(key, instance)| Ok((key.clone(), object(instance)?)));
                Ok(Value::object(objects.collect::<Result<Vec<_>, Fault>>()?))
            }
            Some(Mode::Count) => {
                let mut objects = Vec::new();
                for instance in stored {
                    let index = instance.key.as_ref().and_then(|key| key.as_number()?.to_u64());
                    let Some(index) = index.and_then(|index| usize::try_from(index).ok()) else { continue };
                    run.context.ensure_room(index.saturating_mul(size_of::<Value>()))?;
                    objects.resize(index, unknown());
                    objects.push(object(instance)?);
                }
                Ok(Value::tuple(objects))
            }
        }
    }
}
