//! What depends on what. Nothing here recurses, since a chain of locals can be very long.

use super::blueprint::{Blueprint, Definition, Kind, Slot};
use super::names::attribute_name;
use super::repetition::Mode;
use super::section::Written;
use crate::diagnostic::{Code, Fault};
use crate::syntax::{Reference, Step, StepKind, for_each_reference};

/// The most members of a cycle that its message lists.
const MOST_LISTED: usize = 12;

impl Blueprint {
    /// Works out every definition's dependencies, and breaks each cycle with an error.
    pub fn link(&mut self) {
        let mut slot = 0;
        // Views are added on the way.
        while slot < self.definitions.len() {
            self.definitions[slot].dependencies = self.find_dependencies(slot);
            slot += 1;
        }
        self.break_cycles();
    }

    fn find_dependencies(&mut self, slot: Slot) -> Vec<Slot> {
        let kind = &self.definitions[slot].kind;
        let (mut needed, mut outputs) = (self.structural_dependencies(kind), Vec::new());
        kind.for_each_expression(|written| {
            for_each_reference(&written.expr, |reference| match self.target(reference) {
                Some((call, Some(output), _)) => outputs.push((call, output)),
                Some((slot, None, _)) => needed.push(self.view(slot, None)),
                None => {}
            });
        });
        needed.extend(outputs.into_iter().map(|(call, output)| self.add_view(call, output)));
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    /// What a definition needs apart from the names in its expressions.
    pub fn structural_dependencies(&self, kind: &Kind) -> Vec<Slot> {
        match kind {
            Kind::Group(_, members) => members.clone(),
            Kind::Input { call: owner, .. }
            | Kind::Body { owner: Some(owner), .. }
            | Kind::Validation { variable: owner, .. } => vec![*owner],
            Kind::View { call: slot, output } => {
                let mut needed = vec![*slot];
                match (self.call(*slot), output) {
                    (Some(call), Some(output)) => {
                        needed.extend(
                            call.child
                                .inputs_of(*output)
                                .iter()
                                .filter_map(|variable| call.inputs.get(variable)),
                        );
                    }
                    (Some(call), None) => needed.extend(call.inputs.values()),
                    (None, _) => {}
                }
                needed
            }
            _ => Vec::new(),
        }
    }

    /// The definition that a reference names, the one output that it reads if that is a call, and the
    /// number of steps in the name.
    pub fn target(&self, reference: Reference<'_>) -> Option<(Slot, Option<Slot>, usize)> {
        let (slot, steps) = self.names.find(reference)?;
        let output = self.call(slot).and_then(|call| {
            let is_repeated = matches!(&call.repetition, Some((mode, _)) if *mode != Mode::Enabled);
            call.child.outputs.get(output_name(&reference.steps[steps..], is_repeated)?).copied()
        });
        Some((slot, output, steps))
    }

    /// The slot to read for a definition. For a call it is the narrowest view that there is.
    pub fn view(&self, slot: Slot, output: Option<Slot>) -> Slot {
        self.call(slot)
            .map_or(slot, |call| *output.and_then(|output| call.views.get(&output)).unwrap_or(&call.whole))
    }

    fn add_view(&mut self, slot: Slot, output: Slot) -> Slot {
        let (next, address) = (self.definitions.len(), self.definitions[slot].address());
        let location = self.definitions[slot].location.clone();
        let Kind::Call(call) = &mut self.definitions[slot].kind else { return slot };
        let view = *call.views.entry(output).or_insert(next);
        if view == next {
            let name = call.child.definitions[output].name.clone();
            self.add(Definition::new(
                Kind::View { call: slot, output: Some(output) },
                &address,
                &name,
                location,
            ));
        }
        view
    }

    /// The variables that an output depends on.
    fn inputs_of(&self, output: Slot) -> Vec<Slot> {
        let (mut seen, mut variables) = (vec![false; self.definitions.len()], Vec::new());
        let mut pending = vec![output];
        while let Some(slot) = pending.pop() {
            if !std::mem::replace(&mut seen[slot], true) {
                pending.extend(&self.definitions[slot].dependencies);
                variables.extend(self.variable(slot).map(|_| slot));
            }
        }
        variables
    }

    fn break_cycles(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Waiting,
            /// On the path, at this depth.
            Open(usize),
            Done,
        }
        let mut visits = vec![Visit::Waiting; self.definitions.len()];
        let mut path: Vec<(Slot, usize)> = Vec::new();
        for start in 0..visits.len() {
            if visits[start] == Visit::Waiting {
                visits[start] = Visit::Open(0);
                path.push((start, 0));
            }
            while let Some((slot, next)) = path.last_mut() {
                let (slot, dependency) = (*slot, self.definitions[*slot].dependencies.get(*next).copied());
                *next += 1;
                match dependency.map(|dependency| (dependency, visits[dependency])) {
                    Some((dependency, Visit::Waiting)) => {
                        visits[dependency] = Visit::Open(path.len());
                        path.push((dependency, 0));
                    }
                    Some((_, Visit::Open(depth))) => self.break_cycle(&path[depth..]),
                    Some((_, Visit::Done)) => {}
                    None => {
                        visits[slot] = Visit::Done;
                        path.pop();
                    }
                }
            }
        }
    }

    /// Cuts the last member of a cycle loose, and makes it the one that fails.
    fn break_cycle(&mut self, cycle: &[(Slot, usize)]) {
        let Some(&(last, _)) = cycle.last() else { return };
        let address = |slot: Slot| self.definitions[slot].address();
        let mut listed = vec![address(last)];
        listed.extend(cycle.iter().take(MOST_LISTED).map(|&(slot, _)| address(slot)));
        if cycle.len() > MOST_LISTED {
            listed.extend(["…".to_owned(), address(last)]);
        }
        let fault = Fault::new(Code::Cycle, "the value depends on itself").detail(listed.join(" → "));
        let definition = &mut self.definitions[last];
        definition.cycle = Some(
            definition.location.iter().cloned().fold(fault.nowhere(), |error, location| error.at(location)),
        );
        definition.dependencies.clear();
    }

    /// Calls `visit` on `start` and on all that it needs and that is not `done`, dependencies first.
    pub fn in_order<S>(
        start: Slot,
        state: &mut S,
        needs: impl Fn(&S, Slot, usize) -> Option<Slot>,
        is_done: impl Fn(&S, Slot) -> bool,
        mut visit: impl FnMut(&mut S, Slot),
    ) {
        let (mut current, mut waiting) = ((start, 0), Vec::new());
        while !is_done(state, start) {
            match needs(state, current.0, current.1) {
                Some(needed) if is_done(state, needed) => current.1 += 1,
                Some(needed) => waiting.push(std::mem::replace(&mut current, (needed, 0))),
                None => {
                    visit(state, current.0);
                    let Some(resumed) = waiting.pop() else { return };
                    current = resumed;
                }
            }
        }
    }
}

impl Kind {
    /// The expressions that the definition's value depends on.
    fn for_each_expression(&self, mut visit: impl FnMut(&Written)) {
        match self {
            Kind::Local(value) => visit(value),
            Kind::Input { argument, .. } => visit(&argument.value),
            Kind::Resource(repetition, _) => repetition.iter().for_each(|(_, written)| visit(written)),
            Kind::Call(call) => call.repetition.iter().for_each(|(_, written)| visit(written)),
            Kind::Output(output) => {
                visit(&output.value);
                output.preconditions.iter().flat_map(|rule| [&rule.condition, &rule.message]).for_each(visit);
            }
            _ => {}
        }
    }
}

/// The one output that the steps after `module.NAME` read, if they read no other.
fn output_name(steps: &[Step], is_repeated: bool) -> Option<&str> {
    match (steps, steps.first().map(|step| &step.kind)) {
        (_, Some(StepKind::Splat(each))) => attribute_name(each.first()?),
        ([first, ..], _) if !is_repeated => attribute_name(first),
        ([_instance, output, ..], Some(StepKind::Index(_) | StepKind::Attribute(_))) => {
            attribute_name(output)
        }
        _ => None,
    }
}
