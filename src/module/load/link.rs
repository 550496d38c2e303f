//! Works out what each definition depends on.

use super::address::addresses;
use super::cycles::break_cycles;
use crate::diagnostic::{Code, Fault, Limits};
use crate::module::model::{
    Assertion, Blueprint, Definition, Kind, MergedBlock, Slot, SourceExpr, Target, View, literal_key,
};
use crate::syntax::{Reference, Step, for_each_reference, references};

/// Gives every definition its dependencies, and breaks each cycle with an error.
pub(super) fn link(blueprint: &mut Blueprint, limits: &Limits) {
    let mut slot = 0;
    // Views are added on the way.
    while slot < blueprint.definitions.len() {
        let needed = blueprint.structural_dependencies(&blueprint.definitions[slot].kind);
        blueprint.definitions[slot].dependencies.extend(needed);
        if let Some((dependent, targets)) = targets(blueprint, slot) {
            targets.into_iter().for_each(|target| depend(blueprint, dependent, target));
        }
        follow_addresses(blueprint, slot, limits);
        slot += 1;
    }
    for Definition { dependencies, .. } in &mut blueprint.definitions {
        dependencies.sort_unstable();
        dependencies.dedup();
    }
    break_cycles(&mut blueprint.definitions);
    let sizes = blueprint.calls().map(|(_, call)| call.child.tree_size);
    blueprint.tree_size = sizes.fold(blueprint.definitions.len(), usize::saturating_add);
}

/// All that a definition's expressions name, and the definition that depends on those.
fn targets(blueprint: &Blueprint, slot: Slot) -> Option<(Slot, Vec<Target>)> {
    let mut targets = Vec::new();
    // A reference to `own` makes no cycle.
    let mut add = |reference: Reference<'_>, own: Option<Slot>| {
        targets.extend(blueprint.target(reference).filter(|target| Some(target.slot) != own));
    };
    let dependent = match &blueprint.definitions[slot].kind {
        Kind::Body { owner, block } => {
            // The inputs of a module that is not at hand need not bear on its outputs.
            let resource =
                owner.filter(|&owner| matches!(blueprint.definitions[owner].kind, Kind::Resource(_)));
            references_in(block, &mut Vec::new(), false, &mut |reference, is_after_creation| {
                add(reference, resource.filter(|_| is_after_creation));
            });
            resource.unwrap_or(slot)
        }
        Kind::Blocks(blocks) => {
            for block in blocks {
                references_in(block, &mut Vec::new(), false, &mut |reference, _| add(reference, None));
            }
            slot
        }
        kind => {
            let own = blueprint.variable(slot).map(|_| slot);
            let mut visit = |written: &SourceExpr| for_each_reference(&written.expr, |found| add(found, own));
            for_each_expression(kind, &mut visit);
            let keys = blueprint.definitions[slot].block.iter().flat_map(|block| block.provider_keys());
            keys.for_each(|key| visit(&key));
            slot
        }
    };
    Some((dependent, targets))
}

fn depend(blueprint: &mut Blueprint, slot: Slot, target: Target) {
    let needed = target.view().map_or(target.slot, |view| add_view(blueprint, view));
    blueprint.definitions[slot].dependencies.push(needed);
}

/// The definition of a view, which is made if need be.
pub(super) fn add_view(blueprint: &mut Blueprint, view: View) -> Slot {
    let next = blueprint.definitions.len();
    let owner = &mut blueprint.definitions[view.call];
    let Kind::Call(call) = &mut owner.kind else { return view.call };
    let slot = *call.views.entry(view.outputs).or_insert(next);
    if slot == next {
        let output = view.outputs.only().map(|output| call.child.definitions[output].name.clone());
        let (address, location) = (owner.address(), owner.location.clone());
        let (prefix, name) = output.as_ref().map_or(("", address.as_str()), |output| (&address, output));
        blueprint.add(Definition::new(Kind::View(view), prefix, name, location));
    }
    slot
}

/// Puts a definition after all that its `depends_on` and `replace_triggered_by` name.
fn follow_addresses(blueprint: &mut Blueprint, slot: Slot, limits: &Limits) {
    let Some(block) = blueprint.definitions[slot].block.clone() else { return };
    let triggers = block.block("lifecycle").and_then(|lifecycle| lifecycle.argument("replace_triggered_by"));
    let waits = block.argument("depends_on").filter(|_| block.meaning_of("depends_on").is_some());
    for (list, is_whole) in [(waits, true), (triggers, false)] {
        match list.map(|list| addresses(list, is_whole, limits)) {
            Some(Ok(listed)) => {
                listed.iter().for_each(|address| wait_for(blueprint, slot, address, is_whole))
            }
            Some(Err(error)) => blueprint.errors.push(error),
            None => {}
        }
    }
}

/// `is_whole` forbids attributes in the address.
fn wait_for(blueprint: &mut Blueprint, slot: Slot, SourceExpr { source, expr }: &SourceExpr, is_whole: bool) {
    let first = references(expr).into_iter().next();
    let Some(reference) = first.filter(|reference| !matches!(reference.root, "each" | "count")) else {
        return;
    };
    match blueprint.target(reference) {
        None => {
            let (fault, span) = blueprint.names.explain(reference);
            blueprint.errors.push(fault.at(source.at(span)));
        }
        Some(target) if is_whole && goes_inside(reference.root, &reference.steps[target.steps..]) => {
            let summary = "`depends_on` takes whole objects, and not their attributes";
            blueprint.errors.push(Fault::new(Code::InvalidBlock, summary).at(source.at(expr.span)));
        }
        // OpenTofu lets a resource wait for itself.
        Some(target) if target.slot == slot && reference.root != "module" => {}
        Some(target) => depend(blueprint, slot, target),
    }
}

/// Whether the steps after a name lead further than to one instance, or to one of its outputs.
fn goes_inside(root: &str, steps: &[Step]) -> bool {
    let has_key = !matches!(root, "var" | "local") && steps.first().and_then(literal_key).is_some();
    steps.len() > usize::from(has_key) + usize::from(root == "module")
}

/// Visits the expressions that a definition's value depends on.
fn for_each_expression(kind: &Kind, mut visit: impl FnMut(&SourceExpr)) {
    match kind {
        Kind::Local(value) => visit(value),
        Kind::Input { argument, .. } => visit(&argument.value),
        Kind::Variable(variable) => variable.rules.iter().flat_map(Assertion::parts).for_each(visit),
        Kind::Output(output) => {
            visit(&output.value);
            output.preconditions.iter().flat_map(Assertion::parts).for_each(visit);
        }
        _ => kind.repetition().into_iter().flatten().for_each(|(_, written)| visit(written)),
    }
}

/// Visits the references in a block, but for those to the `iterators` of dynamic blocks.
/// `visit` is also told whether the resource exists by the time that the reference is read.
fn references_in<'a>(
    block: &'a MergedBlock,
    iterators: &mut Vec<&'a str>,
    is_after_creation: bool,
    visit: &mut dyn FnMut(Reference<'_>, bool),
) {
    let is_after_creation = is_after_creation || block.is("provisioner") || block.is("connection");
    let mut visit_all = |written: &SourceExpr, iterators: &[&str]| {
        for_each_reference(&written.expr, |reference| {
            if !iterators.contains(&reference.root) {
                visit(reference, is_after_creation);
            }
        });
    };
    if let Some(dynamic) = block.as_dynamic() {
        visit_all(dynamic.for_each, iterators);
        iterators.push(dynamic.iterator);
        dynamic.labels.iter().for_each(|labels| visit_all(labels, iterators));
        references_in(dynamic.content, iterators, is_after_creation, visit);
        iterators.pop();
        return;
    }
    let loops = block.get("for_each").filter(|_| block.is("import"));
    block.values().map(|argument| &argument.value).chain(loops).for_each(|value| visit_all(value, iterators));
    // `values` has the arguments of `_`, and a check's data source is a definition of its own.
    let own =
        block.blocks.iter().filter(|inner| inner.schema.is_some() && !inner.is("_") && !inner.is("data"));
    for inner in own.map(|inner| &**inner).filter(|inner| !inner.is("dynamic")).chain(block.payload_blocks())
    {
        references_in(inner, iterators, is_after_creation, visit);
    }
}
