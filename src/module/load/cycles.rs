//! Finding the cycles among definitions, and cutting each with an error that lists its members.

use crate::diagnostic::{Code, Fault};
use crate::module::model::{Definition, Kind, Selection, Slot, View};

/// The most members of a cycle that its message lists.
const MOST_LISTED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    /// On the path, at this depth.
    Open(usize),
    Done,
}

pub(super) fn break_cycles(definitions: &mut [Definition]) {
    let mut visits = vec![Visit::Waiting; definitions.len()];
    let mut path: Vec<(Slot, usize)> = Vec::new();
    for start in 0..visits.len() {
        if visits[start] == Visit::Waiting {
            visits[start] = Visit::Open(0);
            path.push((start, 0));
        }
        while let Some((slot, next)) = path.last_mut() {
            let (slot, dependency) = (*slot, definitions[*slot].dependencies.get(*next).copied());
            *next += 1;
            match dependency.map(|dependency| (dependency, visits[dependency])) {
                Some((dependency, Visit::Waiting)) => {
                    visits[dependency] = Visit::Open(path.len());
                    path.push((dependency, 0));
                }
                Some((_, Visit::Open(depth))) => break_cycle(definitions, &path[depth..]),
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
fn break_cycle(definitions: &mut [Definition], cycle: &[(Slot, usize)]) {
    let Some(&(last, _)) = cycle.last() else { return };
    let address = |slot: Slot| match &definitions[slot] {
        input @ Definition { kind: Kind::Input { .. }, .. } => {
            format!("{}'s input {}", input.prefix, input.name)
        }
        view @ Definition { kind: Kind::View(View { outputs: Selection::All, .. }), .. } => {
            format!("{}'s outputs", view.name)
        }
        other => other.address(),
    };
    let mut listed = vec![address(last)];
    listed.extend(cycle.iter().take(MOST_LISTED).map(|&(slot, _)| address(slot)));
    if cycle.len() > MOST_LISTED {
        listed.extend(["…".to_owned(), address(last)]);
    }
    let fault = Fault::new(Code::Cycle, "the value depends on itself").detail(listed.join(" → "));
    let definition = &mut definitions[last];
    definition.cycle = Some(definition.error(fault));
    definition.dependencies.clear();
}
