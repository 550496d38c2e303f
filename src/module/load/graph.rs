//! What depends on what. Nothing here recurses, since a chain of locals can be very long.

use crate::diagnostic::{Code, Diagnostic, Fault};
use crate::function::Context;
use crate::module::model::{
    Assertion, Blueprint, Definition, Kind, MergedBlock, Mode, Slot, SourceExpr, attribute_name, literal_key,
};
use crate::syntax::{ExprKind, Reference, Step, for_each_reference, references};

/// A definition, and the one output that is read if it is a call.
type Target = (Slot, Option<Slot>);

impl Blueprint {
    /// Works out every definition's dependencies, and breaks each cycle with an error.
    pub fn link(&mut self) {
        let mut slot = 0;
        // Views are added on the way.
        while slot < self.definitions.len() {
            let needed = self.structural_dependencies(&self.definitions[slot].kind);
            self.definitions[slot].dependencies.extend(needed);
            if let Some((dependent, targets)) = self.targets(slot) {
                self.add_dependencies(dependent, targets);
            }
            slot += 1;
        }
        for (slot, address) in std::mem::take(&mut self.depends_on) {
            self.wait_for(slot, &address, true);
        }
        for (slot, trigger) in std::mem::take(&mut self.triggers) {
            self.wait_for(slot, &trigger, false);
        }
        for Definition { dependencies, .. } in &mut self.definitions {
            dependencies.sort_unstable();
            dependencies.dedup();
        }
        self.break_cycles();
        self.tree_size = self
            .calls()
            .fold(self.definitions.len(), |size, (_, call)| size.saturating_add(call.child.tree_size));
    }

    /// All that a definition's expressions name, and the definition that depends on those.
    fn targets(&self, slot: Slot) -> Option<(Slot, Vec<Target>)> {
        let mut targets = Vec::new();
        // A reference to `own` makes no cycle.
        let mut add = |reference: Reference<'_>, own: Option<Slot>| {
            let target = self.target(reference).map(|(slot, output, _)| (slot, output));
            targets.extend(target.filter(|(slot, _)| Some(*slot) != own));
        };
        let dependent = match &self.definitions[slot].kind {
            // An input of a module that is not at hand need not bear on its outputs.
            Kind::Body { section, .. }
                if !matches!(section.kind.text.as_str(), "resource" | "data" | "ephemeral") =>
            {
                return None;
            }
            Kind::Body { owner, section } => {
                section.for_each_reference(&mut Vec::new(), false, &mut |reference, is_after_creation| {
                    add(reference, owner.filter(|_| is_after_creation));
                });
                (*owner)?
            }
            kind => {
                let own = self.variable(slot).map(|_| slot);
                kind.for_each_expression(|written| {
                    for_each_reference(&written.expr, |reference| add(reference, own))
                });
                slot
            }
        };
        Some((dependent, targets))
    }

    fn add_dependencies(&mut self, slot: Slot, targets: Vec<Target>) {
        for (target, output) in targets {
            let needed = match output {
                Some(output) => self.add_view(target, output),
                None => self.view(target, None),
            };
            self.definitions[slot].dependencies.push(needed);
        }
    }

    /// Puts a definition after the one that an address names. `is_whole` forbids attributes in the address.
    fn wait_for(&mut self, slot: Slot, SourceExpr { source, expr }: &SourceExpr, is_whole: bool) {
        let first = references(expr).into_iter().next();
        let Some(reference) = first.filter(|reference| !matches!(reference.root, "each" | "count")) else {
            return;
        };
        match self.target(reference) {
            None => {
                let (fault, span) = self.names.explain(reference);
                self.errors.push(fault.at(source.at(span)));
            }
            Some((_, _, steps)) if is_whole && goes_inside(reference.root, &reference.steps[steps..]) => {
                let fault = Fault::new(
                    Code::InvalidBlock,
                    "`depends_on` takes whole objects, and not their attributes",
                );
                self.errors.push(fault.at(source.at(expr.span)));
            }
            // OpenTofu lets a resource wait for itself.
            Some((target, ..)) if target == slot && reference.root != "module" => {}
            Some((target, output, _)) => self.add_dependencies(slot, vec![(target, output)]),
        }
    }

    /// What a definition needs apart from the names in its expressions.
    pub fn structural_dependencies(&self, kind: &Kind) -> Vec<Slot> {
        match kind {
            Kind::Group(_, members) => members.clone(),
            Kind::Input { call: owner, .. }
            | Kind::Outline { call: owner }
            | Kind::Body { owner: Some(owner), .. } => vec![*owner],
            Kind::View { call: slot, output } if let Some(call) = self.call(*slot) => {
                let mut needed = vec![*slot];
                match output {
                    Some(output) => needed.extend(
                        call.child.inputs_of(*output).iter().filter_map(|variable| call.inputs.get(variable)),
                    ),
                    None => needed.extend(call.inputs.values()),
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
        let named = self.call(slot).and_then(|call| {
            let is_repeated = matches!(&call.repetition, Some((mode, _)) if *mode != Mode::Enabled);
            Some((call, call.child.outputs.get(output_name(&reference.steps[steps..], is_repeated)?)))
        });
        Some(match named {
            Some((call, None)) => (call.outline, None, steps),
            _ => (slot, named.and_then(|(_, output)| output.copied()), steps),
        })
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
    fn inputs_of(&self, output: Slot) -> &[Slot] {
        let search = || {
            let (mut pending, mut seen) = (vec![output], foldhash::HashSet::default());
            let mut variables = Vec::new();
            while let Some(slot) = pending.pop() {
                pending.extend(
                    self.definitions[slot].dependencies.iter().filter(|&&needed| seen.insert(needed)),
                );
                variables.extend(self.variable(slot).map(|_| slot));
            }
            variables
        };
        self.output(output).map_or(&[], |output| output.inputs.get_or_init(search))
    }

    /// The errors of these definitions and of all that they need.
    pub fn errors_behind(&self, mut pending: Vec<Slot>, context: &Context<'_>) -> Vec<Diagnostic> {
        let (mut errors, mut seen) = (Vec::new(), foldhash::HashSet::default());
        while let Some(slot) = pending.pop() {
            if seen.insert(slot) {
                let checked = self.checked(slot, context);
                errors.extend(checked.findings.iter().filter(|finding| finding.is_error()).cloned());
                pending.extend(&checked.needs);
            }
        }
        errors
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
    fn for_each_expression(&self, mut visit: impl FnMut(&SourceExpr)) {
        match self {
            Kind::Local(value) => visit(value),
            Kind::Input { argument, .. } => visit(&argument.value),
            Kind::Resource(repetition, _) => repetition.iter().for_each(|(_, written)| visit(written)),
            Kind::Call(call) => call.repetition.iter().for_each(|(_, written)| visit(written)),
            Kind::Variable(variable) => variable.rules.iter().flat_map(Assertion::parts).for_each(visit),
            Kind::Output(output) => {
                visit(&output.value);
                output.preconditions.iter().flat_map(Assertion::parts).for_each(visit);
            }
            _ => {}
        }
    }
}

impl MergedBlock {
    /// Visits the references in a resource, but for those to the `iterators` of dynamic blocks.
    /// `visit` is also told whether the resource exists by the time that the reference is read.
    fn for_each_reference<'a>(
        &'a self,
        iterators: &mut Vec<&'a str>,
        is_after_creation: bool,
        visit: &mut dyn FnMut(Reference<'_>, bool),
    ) {
        let is_after_creation = is_after_creation || self.is("provisioner") || self.is("connection");
        for argument in &self.arguments {
            for_each_reference(&argument.value.expr, |reference| {
                if !iterators.contains(&reference.root) {
                    visit(reference, is_after_creation);
                }
            });
        }
        let outer = iterators.len();
        if self.is("dynamic") {
            iterators.push(match self.get("iterator").map(|iterator| &iterator.expr.kind) {
                Some(ExprKind::Name(name)) => name,
                _ => self.name(),
            });
        }
        self.blocks.iter().for_each(|block| block.for_each_reference(iterators, is_after_creation, visit));
        iterators.truncate(outer);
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

/// Whether the steps after a name lead further than to one instance, or to one of its outputs.
fn goes_inside(root: &str, steps: &[Step]) -> bool {
    let has_key = !matches!(root, "var" | "local") && steps.first().and_then(literal_key).is_some();
    steps.len() > usize::from(has_key) + usize::from(root == "module")
}
