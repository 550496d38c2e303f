//! The risk that `count`, or the keys of `for_each`, depend on what only an apply can tell.
//! A first plan then fails.

use std::rc::Rc;

use indexmap::IndexMap;

use super::instance::{Instance, Run};
use super::origin::Origin;
use super::trace::{Place, trace_to_apply};
use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::module::model::{Instances, Kind, Mode, Slot, SourceExpr};

/// The most origins that one warning shows.
const MOST_SHOWN: usize = 3;

/// A warning, and the definition of the root module that is the block or leads to it.
pub(crate) struct UnknownRepetition {
    pub warning: Diagnostic,
    pub root_slot: Slot,
}

/// The warnings for the blocks that have been evaluated, in `root` and below.
pub(crate) fn unknown_repetitions(root: &Instance, run: &Run<'_>) -> Vec<UnknownRepetition> {
    let (mut found, mut traced) = (IndexMap::new(), foldhash::HashSet::default());
    let parts = Rc::default();
    for (place, slot) in run.has_unknown_instances.then(|| unknown_blocks(root)).into_iter().flatten() {
        let module = &place.instance.blueprint;
        let Some(Some((mode, written))) = module.definitions[slot].kind.repetition() else { continue };
        let is_impure =
            |slot| module.checked(slot, run.checking).value.as_ref().is_some_and(|it| !it.is_pure);
        let may_be_late = |slot: Slot| match module.definitions[slot].kind {
            Kind::Variable(_) => place.caller.is_some(),
            Kind::Resource(_) | Kind::View(_) => true,
            _ => is_impure(slot),
        };
        if traced.insert(place.identity(slot))
            && (is_impure(slot)
                || module.behind(module.checked(slot, run.checking).needs.iter().copied()).any(may_be_late))
            && let Some(origins) = trace_to_apply(&place, written, run, &parts)
        {
            // One input of a call can reach many blocks. That is one mistake.
            let root_slot = place.callers().last().map_or(slot, |(_, call)| *call);
            let first = || (warning(&place, *mode, written, &origins), 0);
            found.entry((root_slot, origins[0].address.clone())).or_insert_with(first).1 += 1;
        }
    }
    let counted = |((root_slot, _), (warning, blocks)): (_, (Diagnostic, usize))| {
        let note = (blocks > 1).then(|| format!("{blocks} blocks below that call fail for this reason"));
        UnknownRepetition { warning: note.into_iter().fold(warning, Diagnostic::with_note), root_slot }
    };
    found.into_iter().map(counted).collect()
}

/// Each block whose instances are not known, in a fixed order.
fn unknown_blocks(root: &Instance) -> Vec<(Rc<Place<'_>>, Slot)> {
    let (mut blocks, mut pending) = (Vec::new(), std::collections::VecDeque::from([Place::root(root)]));
    while let Some(place) = pending.pop_front() {
        let mut expansions = Vec::from_iter(&place.instance.expansions);
        expansions.sort_unstable_by_key(|(slot, _)| **slot);
        for (&slot, expansion) in expansions {
            blocks.extend(matches!(expansion.instances, Instances::Unknown).then(|| (place.clone(), slot)));
            pending.extend(place.children(slot));
        }
    }
    blocks
}

fn warning(place: &Place<'_>, mode: Mode, written: &SourceExpr, origins: &[Origin]) -> Diagnostic {
    let (summary, help) = match mode {
        Mode::ForEach => (
            "the keys of `for_each` are not known until apply, so a first plan fails",
            "use a map whose keys are known beforehand, such as names, and keep this among its values",
        ),
        Mode::Count => (
            "`count` is not known until apply, so a first plan fails",
            "decide from what is known beforehand, such as a bool variable or the length of a list",
        ),
        Mode::Enabled => (
            "`enabled` is not known until apply, so a first plan fails",
            "decide from what is known beforehand, such as a bool variable",
        ),
    };
    let mut fault = Fault::new(Code::UnknownRepetition, summary)
        .detail(format_args!("this depends on `{}`", origins[0].address))
        .help(help);
    for origin in origins.iter().take(MOST_SHOWN) {
        fault = origin.location.iter().fold(fault, |fault, at| fault.related(at.clone(), origin.to_string()));
    }
    // A fetched module is not the user's to mend, so the warning stands at the call.
    let own_call = place.callers().find(|(caller, _)| !caller.instance.blueprint.is_downloaded);
    match own_call.and_then(|(caller, call)| caller.instance.blueprint.definitions[*call].location.clone()) {
        Some(call) if place.instance.blueprint.is_downloaded => {
            fault.related(written.location(), "the module repeats a block here").at(call)
        }
        Some(call) => {
            fault.related(call, format!("this happens in {}", place.instance.path)).at(written.location())
        }
        None => fault.at(written.location()),
    }
    .into_warning()
}
