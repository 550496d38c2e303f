//! The instances of resources and of other repeated blocks, and what their bodies make of each.

use super::body::BodyRun;
use super::children::Expansion;
use super::instance::{Instance, Run};
use super::phase::Phase;
use crate::check::Compiled;
use crate::diagnostic::{Code, Diagnostic, Error, Fault};
use crate::module::model::{Checked, Instances, Item, Slot};
use crate::value::{Marks, Value};

/// The position of `self` among the extra slots. It follows `count` or `each`.
const SELF: usize = 1;

impl Instance {
    /// Keeps the instances of a block, and gives them as objects about which nothing is known.
    pub(super) fn opaque_instances(&mut self, slot: Slot, instances: Instances, run: &Run<'_>) -> Value {
        let marks = self.blueprint.resource(slot).map_or(Marks::NONE, |resource| resource.marks());
        let mut objects = vec![Value::unknown_object().with_marks(marks); instances.len()];
        if self.blueprint.schema_of(slot).is_none() {
            self.override_each(slot, &instances, &mut objects, run);
        }
        let value = instances.gather(objects, None);
        self.expansions.insert(slot, Expansion::new(instances));
        value
    }

    fn override_each(&self, slot: Slot, instances: &Instances, objects: &mut [Value], run: &Run<'_>) {
        for (index, object) in objects.iter_mut().enumerate() {
            *object = self.overridden(slot, || instances.suffix(index), object.clone(), run);
        }
    }

    /// Runs a block's body for each instance of its owner, until one instance fails.
    ///
    /// If the owner is a resource with a schema, this gives the value that references to it read.
    pub(super) fn body(&mut self, owner: Slot, checked: &Checked, run: &Run<'_>) -> Result<Value, Error> {
        if checked.items.is_empty() {
            return Ok(Value::NULL);
        }
        let (instances, blueprint) = (self.expansions[&owner].instances.clone(), self.blueprint.clone());
        // Validation sees no resource's type.
        let typed = blueprint.resource(owner).zip(blueprint.schema_of(owner));
        let typed = typed.filter(|_| run.phase != Phase::Validate);
        let (mut body, mut configurations, mut objects) =
            (self.body_run(run.context), Vec::new(), Vec::new());
        body.is_lenient = run.phase == Phase::Sample;
        for index in 0..instances.len() {
            run.context.spend(10)?;
            body.set_extra(0, instances.symbol(index));
            let plan = |configuration: Value| {
                let Some((resource, schema)) = typed else { return Value::unknown_object() };
                let object = schema.planned(&configuration, resource.may_gain_blocks(schema));
                objects.push(object.clone().with_marks(resource.marks()));
                configurations.push(configuration);
                object
            };
            one_instance(&mut body, &checked.items, plan, run)
                .map_err(|error| instances.noting(error, &blueprint.definitions[owner].address(), index))?;
        }
        let Some((_, schema)) = typed else { return Ok(self.values[owner].clone()) };
        self.override_each(owner, &instances, &mut objects, run);
        run.context.allocate(objects.iter().map(Value::own_weight).sum())?;
        self.expansions.entry(owner).and_modify(|expansion| expansion.configurations = configurations);
        Ok(match instances {
            Instances::Disabled => Value::null(schema.implied_type()),
            _ => instances.gather(objects, None),
        })
    }

    /// Runs a `check` block. An assertion that does not hold is only a warning.
    pub(super) fn check(&mut self, checked: &Checked, run: &mut Run<'_>) -> Result<Value, Error> {
        let failures =
            failures(&mut self.body_run(run.context), checked.items.iter(), "a check does not hold", run);
        let soften = |failure: Diagnostic| {
            if failure.code() == Code::ConditionFailed { failure.into_warning() } else { failure }
        };
        run.diagnostics.extend(Error::unless_clean(failures.into_iter().map(soften).collect())?);
        Ok(Value::NULL)
    }
}

/// Runs the preconditions, then the arguments, then the postconditions. `plan` makes `self` of the arguments.
fn one_instance(
    body: &mut BodyRun<'_>,
    items: &[Item],
    plan: impl FnOnce(Value) -> Value,
    run: &Run<'_>,
) -> Result<(), Error> {
    let stage = |body: &mut BodyRun<'_>, belongs: fn(&&Item) -> bool| {
        let refusal = "a condition of the resource does not hold";
        Error::unless_clean(failures(body, items.iter().filter(belongs), refusal, run))
    };
    stage(body, |item| matches!(item, Item::Assertion(_)))?;
    stage(body, |item| matches!(item, Item::Value(_) | Item::Dynamic(..)))?;
    let own = match items.first() {
        Some(Item::Configuration(configuration)) => plan(body.configuration(configuration)?),
        _ => Value::unknown_object(),
    };
    body.set_extra(SELF, own);
    stage(body, |item| matches!(item, Item::Postcondition(_))).map(drop)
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
            Err(_) if run.phase == Phase::Sample => {}
            // Validation evaluates these conditions, but does not ask them to hold.
            Err(error) if run.phase == Phase::Validate && error.code() == Code::ConditionFailed => {}
            outcome => failures.extend(outcome.err().into_iter().flatten()),
        }
    }
    failures
}
