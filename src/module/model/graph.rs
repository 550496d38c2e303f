//! What depends on what. Nothing here recurses, since a chain of locals can be very long.

use super::blueprint::Blueprint;
use super::definition::{Kind, Selection, Slot, View};
use super::names::{attribute_name, literal_key};
use super::repetition::Mode;
use crate::syntax::{Reference, Step};

/// What a reference names.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub slot: Slot,
    /// The outputs that it reads, if the definition is a module call.
    pub outputs: Option<Selection>,
    /// How many of the steps after the first word belong to the name.
    pub steps: usize,
}

impl Target {
    pub fn view(self) -> Option<View> {
        self.outputs.map(|outputs| View { call: self.slot, outputs })
    }
}

impl Blueprint {
    pub fn target(&self, reference: Reference<'_>) -> Option<Target> {
        let (slot, steps) = self.names.find(reference)?;
        let outputs = self.call(slot).map(|call| {
            let is_repeated = matches!(&call.repetition, Some((mode, _)) if *mode != Mode::Enabled);
            output_name(&reference.steps[steps..], is_repeated).map_or(Selection::All, |name| {
                call.child.outputs.get(name).map_or(Selection::None, |&output| Selection::One(output))
            })
        });
        Some(Target { slot, outputs, steps })
    }

    /// The definition of a view, if the module's own expressions use it. Every call has that of all outputs.
    pub fn view_slot(&self, View { call, outputs }: View) -> Option<Slot> {
        self.call(call)?.views.get(&outputs).copied()
    }

    /// How many definitions depend on this one. The module must be linked.
    pub fn reader_count(&self, slot: Slot) -> u32 {
        let count_all = || {
            let mut counts = vec![0; self.definitions.len()];
            self.definitions
                .iter()
                .flat_map(|reader| &reader.dependencies)
                .for_each(|&read| counts[read] += 1);
            counts
        };
        self.readers.get_or_init(count_all)[slot]
    }

    /// The outputs that are in a view's value.
    pub fn viewed_outputs(&self, selection: Selection) -> Vec<Slot> {
        match selection {
            Selection::One(output) => vec![output],
            Selection::All | Selection::None => self.outputs.values().copied().collect(),
        }
    }

    /// What a definition needs apart from the names in its expressions.
    pub fn structural_dependencies(&self, kind: &Kind) -> Vec<Slot> {
        match kind {
            Kind::Group(_, members) => members.clone(),
            Kind::Input { call: owner, .. } | Kind::Body { owner: Some(owner), .. } => vec![*owner],
            Kind::View(view) if let Some(call) = self.call(view.call) => {
                let mut needed = vec![view.call];
                match view.outputs {
                    Selection::One(output) => needed.extend(
                        call.child.inputs_of(output).iter().filter_map(|variable| call.inputs.get(variable)),
                    ),
                    Selection::All => needed.extend(call.inputs.values()),
                    Selection::None => {}
                }
                needed
            }
            _ => Vec::new(),
        }
    }

    /// The variables that an output depends on.
    fn inputs_of(&self, output: Slot) -> &[Slot] {
        let search = || self.behind([output]).filter(|&slot| self.variable(slot).is_some()).collect();
        self.output(output).map_or(&[], |output| output.inputs.get_or_init(search))
    }

    /// These definitions and all that they depend on, each once.
    pub fn behind(&self, starts: impl IntoIterator<Item = Slot>) -> impl Iterator<Item = Slot> {
        let mut seen = foldhash::HashSet::default();
        let mut pending: Vec<Slot> = starts.into_iter().filter(|&start| seen.insert(start)).collect();
        std::iter::from_fn(move || {
            let slot = pending.pop()?;
            pending.extend(self.definitions[slot].dependencies.iter().filter(|&&needed| seen.insert(needed)));
            Some(slot)
        })
    }
}

/// Calls `visit` on `start` and on all that it needs and that is not done, dependencies first.
pub(crate) fn in_order<S>(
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

/// The output that the steps after `module.NAME` read. After a splat or a computed key, OpenTofu takes them to read all.
fn output_name(steps: &[Step], is_repeated: bool) -> Option<&str> {
    match steps {
        [output, ..] if !is_repeated => attribute_name(output),
        [key, output, ..] => literal_key(key).and(attribute_name(output)),
        _ => None,
    }
}
