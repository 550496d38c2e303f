//! Looks for unknown repetitions that only some inputs bring out, by planning with made-up ones.
//!
//! A loop over a required variable gives nothing while that variable is unknown, and one over an empty
//! default gives nothing at all. With one element each, the keys that such a loop makes can be seen.

use std::sync::Arc;

use super::instance::{Instance, Run};
use super::unknown_repetition::{UnknownRepetition, unknown_repetitions};
use crate::diagnostic::Diagnostic;
use crate::module::model::{Blueprint, Kind, Slot, Variable, in_order};
use crate::schema::SchemaKind;
use crate::types::Type;
use crate::value::Value;

/// The most variables that one warning names.
const MOST_NAMED: usize = 3;

/// What a definition depends on. Only one that depends on both is worth evaluating.
#[derive(Clone, Copy, Default)]
struct Reliance {
    on_sample: bool,
    on_resource: bool,
}

impl Reliance {
    fn or(self, other: Self) -> Self {
        Self {
            on_sample: self.on_sample || other.on_sample,
            on_resource: self.on_resource || other.on_resource,
        }
    }

    fn is_on_both(self) -> bool {
        self.on_sample && self.on_resource
    }
}

/// The warnings of a `run` in [`Phase::Sample`](super::Phase::Sample).
pub(crate) fn sampled_risks(root: &Arc<Blueprint>, run: &mut Run<'_>) -> Vec<Diagnostic> {
    let sampled = root.variables().filter(|(_, slot)| root.variable(*slot).is_some_and(needs_sample));
    let seeds = sampled.map(|(_, slot)| (slot, Reliance { on_sample: true, on_resource: false })).collect();
    let mut instance = Instance::new(root.clone(), true);
    instance.demand_repetitions(&seeds, run);
    let with_inputs = |UnknownRepetition { warning, root_slot }| {
        let inputs = root.call(root_slot).into_iter().flat_map(|call| call.inputs.values().copied());
        let starts = inputs.chain(root.checked(root_slot, run.checking).needs.iter().copied());
        let used = root.behind(starts).filter(|slot| seeds.contains_key(slot) && instance.has_value(*slot));
        let shown =
            |slot: Slot| format!("var.{} = {}", root.definitions[slot].name, instance.values[slot].brief());
        match Vec::from_iter(used.take(MOST_NAMED).map(shown)).join(", ") {
            inputs if inputs.is_empty() => warning,
            inputs => warning.with_note(format!("it fails with {inputs}")),
        }
    };
    unknown_repetitions(&instance, run).into_iter().map(with_inputs).collect()
}

impl Instance {
    /// Evaluates the repetitions, here and below, that depend both on a sample and on a resource.
    fn demand_repetitions(&mut self, variables: &foldhash::HashMap<Slot, Reliance>, run: &mut Run<'_>) {
        let module = self.blueprint.clone();
        let mut known = vec![None; module.definitions.len()];
        for (slot, definition) in module.definitions.iter().enumerate() {
            let mut reliance = |slots: &[Slot]| module.reliance(slots, variables, &mut known);
            if matches!(definition.kind.repetition(), Some(Some(_)))
                && reliance(&module.checked(slot, run.checking).needs).is_on_both()
            {
                self.demand(slot, run);
            }
            let Some(call) = module.call(slot) else { continue };
            let inputs: foldhash::HashMap<_, _> =
                call.inputs.iter().map(|(&variable, &input)| (variable, reliance(&[input]))).collect();
            if inputs.values().fold(Reliance::default(), |all, one| all.or(*one)).is_on_both() {
                call.inputs.values().for_each(|&input| _ = self.demand(input, run));
                _ = self.in_each_child(slot, run, |child, run| {
                    child.demand_repetitions(&inputs, run);
                    Ok(())
                });
            }
        }
    }
}

impl Blueprint {
    fn reliance(
        &self,
        slots: &[Slot],
        variables: &foldhash::HashMap<Slot, Reliance>,
        known: &mut Vec<Option<Reliance>>,
    ) -> Reliance {
        let together = |slots: &[Slot], known: &[Option<Reliance>]| {
            slots.iter().filter_map(|&slot| known[slot]).fold(Reliance::default(), Reliance::or)
        };
        let own = |slot: Slot| {
            let on_resource = match &self.definitions[slot].kind {
                Kind::Resource(resource) => resource.kind == SchemaKind::Resource,
                kind => matches!(kind, Kind::View(_)),
            };
            variables.get(&slot).copied().unwrap_or(Reliance { on_sample: false, on_resource })
        };
        for &start in slots {
            in_order(
                start,
                known,
                |_, slot, index| self.definitions[slot].dependencies.get(index).copied(),
                |known, slot| known[slot].is_some(),
                |known, slot| {
                    known[slot] = Some(own(slot).or(together(&self.definitions[slot].dependencies, known)))
                },
            );
        }
        together(slots, known)
    }
}

/// A default of null or false is a switch that is off, and gets the benefit of the doubt.
fn needs_sample(variable: &Variable) -> bool {
    variable.default.as_ref().is_none_or(|default| {
        default.elements() == Some(&[]) && variable.constraint.ty().collection_element().is_some()
    })
}

/// The made-up value of a root module's variable, unless it is to keep its default.
pub(super) fn sample_of(variable: &Variable) -> Option<Value> {
    needs_sample(variable).then(|| variable.accept(&sample(variable.constraint.ty())).ok()?)?
}

fn sample(ty: &Type) -> Value {
    match ty {
        Type::String => "a".into(),
        Type::Number => 1.into(),
        Type::Bool => true.into(),
        Type::List(element) | Type::Set(element) => Value::tuple([sample(element)]),
        Type::Map(element) => Value::object([("a", sample(element))]),
        Type::Tuple(tuple) => Value::tuple(tuple.items().iter().map(sample)),
        Type::Object(object) => {
            let given = object.attributes().enumerate();
            let given =
                given.filter(|(at, (_, ty))| !object.is_optional(*at) || ty.collection_element().is_some());
            Value::object(given.map(|(_, (name, ty))| (name.clone(), sample(ty))))
        }
        _ => Value::UNKNOWN,
    }
}
