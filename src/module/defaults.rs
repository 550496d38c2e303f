//! The risk that a module fails when its optional variables keep their defaults.
//!
//! The module is planned once with those defaults, and with every other variable unknown.

use std::sync::Arc;

use super::environment::Environment;
use super::eval::{Instance, Phase, Run};
use super::inputs::Gathered;
use super::model::{Argument, Blueprint, Slot, Variable};
use crate::check::fails_on_purpose;
use crate::diagnostic::{Code, Diagnostic, Location, Span};
use crate::syntax::{self, Expr, Reference, Visitor};

/// The most variables that one warning names.
const MOST_NAMED: usize = 3;

/// The warnings of a plan in which the variables `given` are unknown, since they do not keep their defaults.
pub(super) fn risks(root: &Arc<Blueprint>, given: &[Slot], environment: &Environment) -> Vec<Diagnostic> {
    let (context, checking) =
        (environment.running(&root.host).deferring_effects(), environment.checking(&root.host));
    let inputs = Gathered::allowing_unset();
    let (mut instance, mut run) =
        (Instance::new(root.clone(), true), Run::new(Phase::Plan, &context, &checking, &inputs));
    instance.given.extend(given.iter().filter_map(|&slot| Some((slot, Ok(root.variable(slot)?.unknown())))));
    instance.complete(&mut run);
    run.diagnostics.into_iter().filter_map(|found| as_risk(found, root, given)).collect()
}

fn as_risk(found: Diagnostic, root: &Arc<Blueprint>, given: &[Slot]) -> Option<Diagnostic> {
    match found.code() {
        code if !found.is_error() => return (code != Code::ConditionFailed).then_some(found),
        // This holds whatever the variables are, but only if the module is used as a root.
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
