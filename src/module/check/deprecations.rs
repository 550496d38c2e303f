//! Warnings for a deprecated variable that a call sets, and a deprecated output that is read.

use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Location};
use crate::module::model::{Blueprint, Kind, MergedBlock, Slot, attribute_name};
use crate::syntax::{self, Reference, Step, StepKind};
use crate::text::Str;

impl Blueprint {
    /// The deprecations that this module and its local children meet. A call with
    /// `ignore_nested_deprecations = true` hides those inside its module, but not its own.
    pub fn deprecations(&self, limits: &Limits) -> Vec<Diagnostic> {
        let (mut pending, mut seen, mut warnings) = (vec![self], foldhash::HashSet::default(), Vec::new());
        while let Some(module) = pending.pop() {
            module.deprecated_inputs(&mut warnings);
            module.deprecated_outputs(&mut warnings);
            for (slot, call) in module.calls() {
                let block = module.definitions[slot].block.as_ref();
                let is_ignored = block
                    .is_some_and(|block| block.flag("ignore_nested_deprecations", limits) == Ok(Some(true)));
                if !is_ignored && !call.child.is_downloaded && seen.insert(std::ptr::from_ref(&*call.child)) {
                    pending.push(&call.child);
                }
            }
        }
        warnings
    }

    fn deprecated_inputs(&self, warnings: &mut Vec<Diagnostic>) {
        for definition in &self.definitions {
            if let Kind::Input { call, variable, argument } = &definition.kind
                && let Some(variable) = self.call(*call).and_then(|call| call.child.variable(*variable))
                && let Some(advice) = &variable.deprecation
                // Null counts as not setting it.
                && argument.value.expr.kind != syntax::ExprKind::Null
            {
                warnings.push(warning("the variable is deprecated", advice, argument.location()));
            }
        }
    }

    fn deprecated_outputs(&self, warnings: &mut Vec<Diagnostic>) {
        let has_any =
            |child: &Blueprint| child.outputs.values().any(|&slot| child.deprecation_of(slot).is_some());
        if !self.calls().any(|(_, call)| has_any(&call.child)) {
            return;
        }
        // An output that is deprecated itself may pass another one on.
        let is_deprecated_output =
            |block: &MergedBlock| block.is("output") && block.get("deprecated").is_some();
        for block in self.blocks.iter().filter(|block| !is_deprecated_output(block)) {
            block.for_each_argument(&mut |argument| {
                syntax::for_each_reference(&argument.value.expr, |reference| {
                    warnings.extend(self.deprecated_output(reference).map(|(advice, step)| {
                        warning(
                            "the output is deprecated",
                            advice,
                            argument.value.source.at(reference.span.to(step.span)),
                        )
                    }));
                });
            });
        }
    }

    /// The advice of the deprecated output that a reference reads, and the step that names it.
    fn deprecated_output<'a>(&self, reference: Reference<'a>) -> Option<(&Str, &'a Step)> {
        let (slot, steps) = self.names.find(reference)?;
        let child = &self.call(slot)?.child;
        let step = match &reference.steps[steps..] {
            [Step { kind: StepKind::Splat(each), .. }, ..] => each.first()?,
            [Step { kind: StepKind::Index(_), .. }, output, ..] | [output, ..] => output,
            [] => return None,
        };
        Some((child.deprecation_of(*child.outputs.get(attribute_name(step)?)?)?, step))
    }

    fn deprecation_of(&self, output: Slot) -> Option<&Str> {
        self.output(output)?.deprecation.as_ref()
    }
}

fn warning(summary: &'static str, advice: &str, location: Location) -> Diagnostic {
    Fault::new(Code::Deprecated, summary).note(advice.trim()).at(location).into_warning()
}
