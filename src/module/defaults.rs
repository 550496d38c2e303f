//! The risk that a module fails when its optional variables keep their defaults.
//!
//! The module is planned once with those defaults, and with every other variable unknown.

use std::sync::Arc;

use super::environment::Environment;
use super::eval::{Instance, Phase, Run, sampled_risks, unknown_repetitions};
use super::inputs::GatheredInputs;
use super::model::{Argument, Blueprint, Slot, SourceExpr, Variable};
use crate::check::fails_on_purpose;
use crate::diagnostic::{Code, Diagnostic, Location, Span};
use crate::syntax::{self, Expr, Reference, Visitor};

/// The most variables that one warning names.
const MOST_NAMED: usize = 3;

/// The warnings of a plan in which the variables `given` are unknown, since they do not keep their defaults.
pub(super) fn risks(root: &Arc<Blueprint>, given: &[Slot], environment: &Environment) -> Vec<Diagnostic> {
    let (context, checking) =
        (environment.running(&root.host).deferring_effects(), environment.checking(&root.host));
    let inputs = GatheredInputs::allowing_unset();
    let (mut instance, mut run) =
        (Instance::new(root.clone(), true), Run::new(Phase::Plan, &context, &checking, &inputs));
    instance.given.extend(given.iter().filter_map(|&slot| Some((slot, Ok(root.variable(slot)?.unknown())))));
    instance.complete(&mut run);
    let mut risks = Vec::from_iter(unknown_repetitions(&instance, &run).into_iter().map(|risk| risk.warning));
    risks.extend(sampled_risks(root, &mut Run::new(Phase::Sample, &context, &checking, &inputs)));
    risks.extend(run.diagnostics.into_iter().filter_map(|found| as_risk(found, root, given)));
    risks
}

fn as_risk(found: Diagnostic, root: &Arc<Blueprint>, given: &[Slot]) -> Option<Diagnostic> {
    match found.code() {
        code if !found.is_error() => return (code != Code::ConditionFailed).then_some(found),
        Code::SensitiveOutput if found.location().is_some_and(|at| is_always_exposed(root, at)) => {
            return Some(found);
        }
        Code::SensitiveOutput => return Some(found.into_warning()),
        code if crate::check::prevents_running(code) => return None,
        _ => {}
    }
    let at = found.location()?;
    let (module, argument) =
        root.family().into_iter().find_map(|module| Some((module, module.argument_at(at)?)))?;
    let is_own = Arc::ptr_eq(module, root);
    if is_deliberate(&argument.value.expr, at.span)
        || (found.code() == Code::ConditionFailed && is_demand(module, argument, is_own))
    {
        return None;
    }
    let defaults = if is_own { defaults_behind(root, argument, at, given) } else { Vec::new() };
    let cause = match found.detail() {
        "" => found.summary().to_owned(),
        detail => format!("{}: {detail}", found.summary()),
    };
    let mut risk =
        Diagnostic::error(Code::FailsWithDefaults, "this fails when the variables keep their defaults")
            .at(at.clone())
            .with_detail(cause);
    for variable in defaults.iter().take(MOST_NAMED) {
        let default = variable.default.clone()?.with_marks(variable.marks);
        risk = risk.with_related(variable.location.clone(), format!("by default it is {}", default.brief()));
    }
    let risk = found
        .related()
        .iter()
        .fold(risk, |risk, label| risk.with_related(label.location.clone(), &label.message));
    let risk = found.notes().iter().fold(risk, Diagnostic::with_note);
    Some(
        risk.with_help("handle that value here, or give the variable another default or none").into_warning(),
    )
}

/// Whether the root's output at `at` reads an attribute of a resource that is there whatever the variables
/// are. A module that gives a whole resource is usually meant to be called, and may then pass secrets on.
fn is_always_exposed(root: &Blueprint, at: &Location) -> bool {
    let is_there = |slot: &&Slot| root.output(**slot).is_some_and(|output| output.value.location() == *at);
    let Some(&output) = root.outputs.values().find(is_there) else { return false };
    let uses_variable = |written: &SourceExpr| {
        let targets = syntax::references(&written.expr).into_iter().filter_map(|found| root.target(found));
        root.behind(targets.map(|target| target.slot)).any(|slot| root.variable(slot).is_some())
    };
    let is_whole_resource = |written: &SourceExpr| {
        syntax::references(&written.expr).into_iter().any(|found| {
            root.target(found)
                .is_some_and(|to| root.resource(to.slot).is_some() && to.steps == found.steps.len())
        })
    };
    let mut repetitions =
        root.behind([output]).filter_map(|slot| root.definitions[slot].kind.repetition()?.as_ref());
    !repetitions.any(|(_, written)| uses_variable(written))
        && root.output(output).is_some_and(|output| !is_whole_resource(&output.value))
}

/// Whether a condition that does not hold is the author's way to demand an input: a precondition, or a
/// validation that ties several of the root's variables together.
fn is_demand(module: &Blueprint, condition: &Argument, is_root: bool) -> bool {
    let holds = |variable: &Variable| {
        variable.rules.iter().any(|rule| Arc::ptr_eq(&rule.condition.expr, &condition.value.expr))
    };
    let Some((_, own)) = module.variables().find(|(_, slot)| module.variable(*slot).is_some_and(holds))
    else {
        return true;
    };
    is_root && module.behind([own]).any(|slot| slot != own && module.variable(slot).is_some())
}

/// The variables with defaults that the failing part of an argument reads, or else that the argument does.
fn defaults_behind<'a>(
    module: &'a Blueprint,
    argument: &Argument,
    at: &Location,
    given: &[Slot],
) -> Vec<&'a Variable> {
    let references = syntax::references(&argument.value.expr);
    let behind = |is_wanted: &dyn Fn(&&Reference<'_>) -> bool| {
        let targets =
            references.iter().filter(is_wanted).filter_map(|&found| Some(module.target(found)?.slot));
        let mut slots = Vec::from_iter(module.behind(targets).filter(|slot| !given.contains(slot)));
        slots.sort_unstable();
        Vec::from_iter(
            slots
                .into_iter()
                .filter_map(|slot| module.variable(slot))
                .filter(|variable| variable.default.is_some()),
        )
    };
    Some(behind(&|found| at.span.contains(found.span)))
        .filter(|near| !near.is_empty())
        .unwrap_or_else(|| behind(&|_| true))
}

/// Whether `span` lies in a part of `expr` that is written to fail.
fn is_deliberate(expr: &Expr, span: Span) -> bool {
    struct Search(Span, bool);

    impl Visitor<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            if expr.span.contains(self.0) {
                self.1 |= fails_on_purpose(expr);
                syntax::walk_expr(self, expr);
            }
        }
    }

    let mut search = Search(span, false);
    search.visit_expr(expr);
    search.1
}
