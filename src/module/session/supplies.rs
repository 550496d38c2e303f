//! Giving a session the values that only a cloud could: a state file, and overrides.

use std::sync::Arc;

use super::Session;
use crate::diagnostic::{Error, Source};
use crate::module::State;
use crate::module::eval::{Instance, Override, address, not_overridable};
use crate::module::model::{Blueprint, Slot};
use crate::value::Value;

impl Session {
    /// Gives resources and data sources their values from a state, as OpenTofu's console does.
    ///
    /// The state wins over the configuration, also in the number of instances. What it lacks is unknown.
    pub fn use_state(&mut self, state: State) -> Result<(), Error> {
        Arc::make_mut(&mut self.supplies).state = Some(state);
        self.restart()
    }

    /// Gives a value to a local, or attributes to a data source, a resource or a module call.
    ///
    /// The address starts in the module that expressions see, as in `data.aws_region.current` or
    /// `module.vpc.local.zones`. With no key it means every instance. The attributes that `value` leaves out
    /// stay as they were: configured, or unknown. An overridden module call is not evaluated.
    ///
    /// ```
    /// use hclx::{Engine, InMemory, Inputs, Source, Value};
    ///
    /// let main = r#"data "aws_region" "current" {}"#;
    /// let engine = Engine::builder().host(InMemory::new().file("main.tf", main)).build()?;
    /// let mut session = engine.load(".")?.session(&Inputs::new())?;
    /// session.override_value("data.aws_region.current", Value::object([("region", "eu-west-1".into())]))?;
    /// let answer = session.eval(&Source::new("example", "data.aws_region.current.region"))?;
    /// assert_eq!(answer.value.as_str(), Some("eu-west-1"));
    /// # Ok::<(), hclx::Error>(())
    /// ```
    pub fn override_value(&mut self, address: &str, value: Value) -> Result<(), Error> {
        let (source, limits) = (Source::new("<address>", address), &self.environment.limits);
        let added =
            address::parse(&source, limits)?.ok_or_else(not_overridable).and_then(|(mut path, rest)| {
                self.environment.running(&self.root.blueprint.host).admit(&value, 0)?;
                path.0.splice(..0, self.scoped().path.0.iter().cloned());
                limits.with_stack(|| Override::new(&self.root.blueprint, path, rest, value))
            });
        let added = added.map_err(|fault| fault.at(source.at(source.span())))?;
        // What fails on the way is reported by whatever needs it later.
        let (keys, _) = self.request(|session, run| {
            let keys = session.root.check_keys(&added, run);
            run.diagnostics.clear();
            Some(keys)
        })?;
        keys.map_err(|fault| fault.at(source.at(source.span())))?;
        // What the checker has concluded about a replaced definition no longer holds.
        let must_reload = added.replaced(&self.root.blueprint).is_some_and(|(module, slots)| {
            slots.iter().any(|slot| module.overridden.get().is_none_or(|marked| !marked.contains(slot)))
        });
        if must_reload {
            let given: Vec<_> =
                self.inputs.accepted(&self.root.blueprint, &self.environment.limits).collect();
            self.module = self.module.reloaded(&given, &self.inputs.workspace)?;
        }
        Arc::make_mut(&mut self.supplies).overrides.push(added);
        if must_reload {
            self.mark_overridden();
        }
        self.restart()
    }

    /// Tells each module, before anything in it is checked, which of its definitions are replaced.
    fn mark_overridden(&self) {
        let mut by_module: foldhash::HashMap<_, (&Blueprint, Vec<Slot>)> = Default::default();
        for (module, slots) in
            self.supplies.overrides.iter().filter_map(|one| one.replaced(&self.module.blueprint))
        {
            by_module.entry(std::ptr::from_ref(module)).or_insert((module, Vec::new())).1.extend(slots);
        }
        by_module.into_values().for_each(|(module, slots)| _ = module.overridden.set(slots));
    }

    /// Forgets all that has been evaluated, and enters the same module again.
    pub(super) fn restart(&mut self) -> Result<(), Error> {
        let (scope, blueprint) = (self.scoped().path.to_string(), &self.module.blueprint);
        self.scope.clear();
        self.root = Instance::new(blueprint.clone(), true);
        let given = self.inputs.accepted(blueprint, &self.environment.limits);
        self.root.given.extend(given.map(|(slot, value)| (slot, value.map_err(Some))));
        self.root.override_locals(&self.supplies);
        self.memory_kept = self.temporaries.values().map(Value::weight).fold(0, usize::saturating_add);
        if scope.is_empty() { Ok(()) } else { self.enter(&scope) }
    }
}
