//! The type of a call to a routine, from the types of its arguments.
//!
//! The body is checked once for each distinct list of argument types. So thirty functions that each call the
//! next twice take thirty checks. Where the lists keep changing, a budget ends the inference.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::routine::{CheckedRoutine, Routine, RoutineParameter};
use super::{Checking, Facts};
use crate::diagnostic::{Diagnostic, Fault, Span};
use crate::function::{Context, Function, Operand};
use crate::syntax::{BinaryOp, Expr, ExprKind, Part, Visitor, walk_expr, walk_part};
use crate::types::Type;
use crate::value::Value;

/// The most expressions that are checked for calls in one run of the checker.
const BUDGET: usize = 200_000;

/// The inferences of one run of the checker.
#[derive(Default)]
struct Inferences {
    known: RefCell<foldhash::HashMap<Key, Inference>>,
    spent: Cell<usize>,
}

/// A routine's address, and each parameter's type and printed constant.
type Key = (usize, Vec<(Type, Option<String>)>);

struct Inference {
    outcome: Result<Type, Fault>,
    /// Keeps the address in the key from being used again.
    _function: Arc<Function>,
}

/// The type of a call. The `operands` are converted to the parameters' types already.
pub(super) fn call_type(
    function: &Arc<Function>,
    checked: &CheckedRoutine,
    operands: &[Operand],
    context: &Context<'_>,
) -> Result<Type, Fault> {
    let (routine, inferences) = (&checked.routine, context.state::<Inferences>());
    let is_generic =
        routine.parameters.values().any(|parameter| !parameter.constraint.static_type().is_exact())
            || !function.result_type().is_exact();
    if !is_generic {
        return Ok(function.result_type().clone());
    }
    let facts = routine.parameters.values().enumerate();
    let facts: Vec<Facts> =
        facts.map(|(position, parameter)| given(parameter, &operands[position..])).collect();
    let describe = |facts: &Facts| (facts.ty.clone(), facts.known.as_ref().map(Value::to_string));
    let key = (Arc::as_ptr(function).addr(), facts.iter().map(describe).collect());
    if let Some(known) = inferences.known.borrow().get(&key) {
        return known.outcome.clone();
    }
    if inferences.spent.get() > BUDGET {
        return Ok(function.result_type().clone());
    }
    inferences.spent.update(|spent| spent + 20 + checked.body.parts().map(|part| part.cost).sum::<usize>());
    let outcome = infer(checked, facts, context);
    inferences
        .known
        .borrow_mut()
        .insert(key, Inference { outcome: outcome.clone(), _function: function.clone() });
    outcome
}

/// What is known about a parameter whose argument is the first of `operands`.
fn given(parameter: &RoutineParameter, operands: &[Operand]) -> Facts {
    let (general, is_untyped) = (parameter.facts(), *parameter.constraint.ty() == Type::Dynamic);
    match operands {
        [first, ..] if !parameter.is_variadic => {
            // Defaults can fill an `any` with something that the argument did not have.
            let keeps_type = is_untyped || !(general.ty.is_exact() || parameter.constraint.has_defaults());
            let ty = if keeps_type { first.ty.clone() } else { general.ty };
            // A flag or a short name often chooses a branch. Other constants would only multiply the checks.
            let known =
                first.value.clone().filter(|value| value.elements().is_none() && value.weight() < 100);
            Facts { known, ..Facts::of(ty) }
        }
        [first, ..] if is_untyped && operands.iter().all(|operand| operand.ty.is_exact()) => {
            let types = operands.iter().map(|operand| operand.ty.clone());
            let are_alike = types.clone().all(|ty| ty == first.ty);
            Facts::of(if are_alike { Type::list(first.ty.clone()) } else { Type::tuple(types) })
        }
        _ => general,
    }
}

fn infer(checked: &CheckedRoutine, facts: Vec<Facts>, context: &Context<'_>) -> Result<Type, Fault> {
    let (routine, mut findings) = (&checked.routine, Vec::new());
    let body = routine.compile_for(facts, &mut Checking::new(&routine.registry, context, &mut findings));
    // A generic function may have a branch for each kind of argument, so only certain failures count.
    let skippable =
        if body.result.facts.always_fails() { unneeded(routine) } else { skippable_parts(routine) };
    let is_certain =
        |span: Span| !checked.own_errors.contains(&span) && !skippable.iter().any(|part| part.contains(span));
    findings.retain(|finding| finding.is_error() && finding.location().is_some_and(|at| is_certain(at.span)));
    match findings.is_empty() {
        true => Ok(routine.result_type_of(&body.result.facts).unwrap_or(Type::Any)),
        false => Err(failure_inside("the function fails for arguments of these types", findings)),
    }
}

/// The fault of a call in whose routine these errors arise.
pub(crate) fn failure_inside(summary: &'static str, errors: Vec<Diagnostic>) -> Fault {
    match errors.first() {
        // The way to a passed limit may be hundreds of calls that all look alike.
        Some(fatal) if fatal.code().is_fatal() => {
            let innermost = fatal.causes().first().unwrap_or(fatal).clone();
            Fault::new(fatal.code(), "the function was stopped").caused_by([innermost])
        }
        // Of errors in further calls the first tells enough, and all of them could double at each level.
        _ => {
            let mut has_call = false;
            let is_shown =
                |error: &Diagnostic| error.causes().is_empty() || !std::mem::replace(&mut has_call, true);
            Fault::call(summary).caused_by(errors.into_iter().filter(is_shown))
        }
    }
}

fn unneeded(routine: &Routine) -> Vec<Span> {
    routine.locals.values().filter(|local| !local.is_needed).map(|local| local.value.span).collect()
}

/// The parts of a routine that a call need not evaluate.
fn skippable_parts(routine: &Routine) -> Vec<Span> {
    let mut parts = Skippable(unneeded(routine));
    for [condition, message] in routine.parameters.values().flat_map(|parameter| &parameter.validations) {
        parts.visit_expr(condition);
        parts.0.push(message.span);
    }
    routine.locals.values().for_each(|local| parts.visit_expr(&local.value));
    parts.visit_expr(&routine.result);
    parts.0
}

struct Skippable(Vec<Span>);

impl Visitor<'_> for Skippable {
    fn visit_expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Conditional(parts) => self.0.push(parts[1].span.to(parts[2].span)),
            ExprKind::Binary(_, rest) => {
                let logical =
                    rest.iter().filter(|(operator, _)| matches!(operator, BinaryOp::And | BinaryOp::Or));
                self.0.extend(logical.map(|(_, operand)| operand.span));
            }
            ExprKind::For(each) if each.filter.is_some() => {
                self.0.extend(each.key.iter().chain([&each.value]).map(|part| part.span));
            }
            _ => {}
        }
        walk_expr(self, expr);
    }

    fn visit_part(&mut self, part: &Part) {
        match part {
            Part::If { condition, then, otherwise } => {
                self.visit_expr(condition);
                then.iter().chain(otherwise).for_each(|part| Whole(&mut self.0).visit_part(part));
            }
            _ => walk_part(self, part),
        }
    }
}

/// Takes each outermost expression whole.
struct Whole<'a>(&'a mut Vec<Span>);

impl Visitor<'_> for Whole<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0.push(expr.span);
    }
}
