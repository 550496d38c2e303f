//! One instance of a module, whose definitions are evaluated once, on demand.

use std::sync::Arc;

use super::address::ModulePath;
use super::children::Expansion;
use super::phase::Phase;
use super::supplied::Supplies;
use crate::check::prevents_running;
use crate::diagnostic::{Diagnostic, Error};
use crate::function::Context;
use crate::module::check::concerns_a_run;
use crate::module::inputs::GatheredInputs;
use crate::module::model::document::Member;
use crate::module::model::{Blueprint, Checked, Definition, Kind, Slot, in_order};
use crate::value::Value;

/// What all instances share during one request.
pub(crate) struct Run<'a> {
    pub context: &'a Context<'a>,
    pub checking: &'a Context<'a>,
    pub inputs: &'a GatheredInputs,
    pub supplies: Option<&'a Supplies>,
    pub phase: Phase,
    /// Whether some block has had no instance, so that its expressions have not been run.
    pub has_skipped: bool,
    /// Whether the instances of some block have turned out to be unknown.
    pub has_unknown_instances: bool,
    /// Counts the requests of a session. What failed in an earlier one is tried again, to tell why.
    pub request: u32,
    /// The memory counted when a definition last got a value that stays.
    pub memory_kept: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// The checker's objections to code that ran well all the same.
    pub unreached: Vec<Diagnostic>,
}

impl<'a> Run<'a> {
    pub fn new(
        phase: Phase,
        context: &'a Context<'a>,
        checking: &'a Context<'a>,
        inputs: &'a GatheredInputs,
    ) -> Self {
        let (diagnostics, unreached) = Default::default();
        Self {
            context,
            checking,
            inputs,
            supplies: None,
            phase,
            has_skipped: false,
            has_unknown_instances: false,
            request: 0,
            memory_kept: 0,
            diagnostics,
            unreached,
        }
    }

    /// The state and the overrides. Only a plan uses them.
    pub fn supplies(&self) -> Option<&'a Supplies> {
        self.supplies.filter(|_| self.phase == Phase::Plan)
    }

    pub fn has_failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether a limit or the like has ended the run.
    pub fn is_over(&self) -> bool {
        self.diagnostics.last().is_some_and(|error| error.code().is_fatal())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Done,
    Failed { request: u32 },
}

/// A failure, with its errors unless they have been reported already.
pub(crate) struct Failure(pub Option<Error>);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(Some(error.into()))
    }
}

pub(crate) struct Instance {
    pub blueprint: Arc<Blueprint>,
    pub values: Vec<Value>,
    states: Vec<State>,
    /// What the caller gives each variable. An error that the caller reports itself is `Err(None)`.
    pub given: foldhash::HashMap<Slot, Result<Value, Option<Diagnostic>>>,
    pub expansions: foldhash::HashMap<Slot, Expansion>,
    pub path: ModulePath,
    /// The blocks behind each value of a [`Kind::Blocks`].
    pub generated: foldhash::HashMap<Slot, Vec<Member>>,
    pub is_root: bool,
    /// Whether its call is overridden, so that nothing in it is evaluated.
    pub is_replaced: bool,
}

impl Instance {
    pub fn new(blueprint: Arc<Blueprint>, is_root: bool) -> Self {
        let count = blueprint.definitions.len();
        Self {
            blueprint,
            values: vec![Value::NULL; count],
            states: vec![State::Waiting; count],
            given: Default::default(),
            expansions: Default::default(),
            generated: Default::default(),
            path: ModulePath::default(),
            is_root,
            is_replaced: false,
        }
    }

    /// Gives a definition its value, so that it is never evaluated.
    pub(super) fn supply(&mut self, slot: Slot, value: Value) {
        (self.values[slot], self.states[slot]) = (value, State::Done);
    }

    pub fn has_value(&self, slot: Slot) -> bool {
        self.states[slot] == State::Done
    }

    /// A definition's value, if nothing must be run to get it. A variable's rules are left unchecked.
    pub fn value_at_hand(&self, slot: Slot, checking: &Context<'_>) -> Option<Value> {
        match (self.blueprint.variable(slot), self.given.get(&slot)) {
            _ if self.has_value(slot) => Some(self.values[slot].clone()),
            (Some(_), Some(given)) => given.as_ref().ok().cloned(),
            (Some(variable), None) => {
                let unknown = || Value::unknown(variable.constraint.ty());
                Some(variable.default.clone().unwrap_or_else(unknown).with_marks(variable.marks))
            }
            (None, _) => self.blueprint.checked(slot, checking).facts.known.clone(),
        }
    }

    /// Evaluates a definition and all that it needs, and tells whether that went well.
    pub fn demand(&mut self, slot: Slot, run: &mut Run<'_>) -> bool {
        if !self.has_value(slot) {
            let (blueprint, checking, request) = (self.blueprint.clone(), run.checking, run.request);
            let supplies = run.supplies();
            in_order(
                slot,
                self,
                |instance, slot, index| match instance.resource_in_state(slot, supplies) {
                    Some(_) => None,
                    None => blueprint.checked(slot, checking).needs.get(index).copied(),
                },
                |instance, slot| [State::Done, State::Failed { request }].contains(&instance.states[slot]),
                |instance, slot| {
                    instance.settle(
                        &blueprint.definitions[slot],
                        slot,
                        blueprint.checked(slot, checking),
                        run,
                    )
                },
            );
        }
        self.has_value(slot)
    }

    /// Evaluates every definition, here and in all children.
    pub fn complete(&mut self, run: &mut Run<'_>) {
        if self.is_replaced {
            return;
        }
        let blueprint = self.blueprint.clone();
        self.demand_all(run);
        run.has_skipped |= self.expansions.values().any(|expansion| expansion.instances.len() == 0);
        for (slot, _) in blueprint.calls() {
            _ = self.in_each_child(slot, run, |child, run| {
                child.complete(run);
                Ok(())
            });
        }
    }

    /// Evaluates every definition of this module, the variables first, so that their errors come first.
    pub fn demand_all(&mut self, run: &mut Run<'_>) {
        self.demand_variables(run);
        for (slot, definition) in self.blueprint.clone().definitions.iter().enumerate() {
            // A view that nothing uses would only gather outputs that the children evaluate anyway.
            if !matches!(definition.kind, Kind::View(_) | Kind::BuiltinValue(_)) {
                self.demand(slot, run);
            }
        }
    }

    pub fn demand_variables(&mut self, run: &mut Run<'_>) {
        for (_, slot) in self.blueprint.clone().variables() {
            self.demand(slot, run);
        }
    }

    fn settle(&mut self, definition: &Definition, slot: Slot, checked: &Checked, run: &mut Run<'_>) {
        let (blocking, unreached): (Vec<_>, Vec<_>) = checked
            .findings
            .iter()
            .filter(|finding| concerns_a_run(finding))
            .cloned()
            .partition(|finding| definition.is_stopped_by(finding));
        let outcome = match Error::unless_clean(blocking) {
            _ if run.is_over() => Err(Failure(None)),
            _ if let Some(resource) = self.resource_in_state(slot, run.supplies()) => {
                match self.blueprint.value_slot(resource) == slot {
                    true => {
                        self.value_in_state(resource, run).map_err(|fault| definition.error(fault).into())
                    }
                    false => Ok(Value::NULL),
                }
            }
            Err(error) => Err(error.into()),
            Ok(_) if !checked.needs.iter().all(|&needed| self.has_value(needed)) => Err(Failure(None)),
            Ok(_) => self.evaluate(definition, slot, checked, run),
        };
        self.states[slot] = match outcome {
            Ok(value) => {
                self.values[slot] = value;
                run.unreached.extend(unreached);
                if run.phase == Phase::Plan {
                    run.memory_kept = run.context.memory_used();
                }
                State::Done
            }
            Err(Failure(error)) => {
                run.diagnostics.extend(error.into_iter().flatten());
                State::Failed { request: run.request }
            }
        };
    }
}

impl Definition {
    /// Whether one of the checker's findings is an error even if the run does not reach its place.
    fn is_stopped_by(&self, finding: &Diagnostic) -> bool {
        match (&self.kind, finding.location()) {
            (Kind::Broken(_), _) => true,
            // OpenTofu looks at the content of a dynamic block only once it makes a block of it.
            (Kind::Body { block, .. }, Some(at)) if block.has_in_content(at) => finding.code().is_fatal(),
            _ => prevents_running(finding.code()),
        }
    }
}
