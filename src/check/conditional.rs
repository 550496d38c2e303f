//! `condition ? then : otherwise`

use super::checker::{Checker, Reach, Typed};
use super::possible_values::pooled;
use super::{Conditional, Facts, NodeKind};
use crate::diagnostic::{Code, Fault, Span};
use crate::syntax::{Expr, ExprKind, Reference, StepKind};
use crate::types::{Mismatch, Type, unify};
use crate::value::{Choice, Value, inconsistent_branches};

impl<'a> Checker<'a> {
    /// Checks an expression whose value decides something.
    pub fn condition(&mut self, condition: &'a Expr) -> Typed {
        let typed = self.expression(condition);
        self.expect(typed, &Type::Bool, wrong_condition)
    }

    pub fn conditional(&mut self, [condition, then, otherwise]: &'a [Expr; 3], span: Span) -> Typed {
        let condition = self.condition(condition);
        let truth = condition.facts.truth();
        let mut branches = [(then, true), (otherwise, false)]
            .map(|(branch, outcome)| self.branch(branch, Reach::dead_if(condition.facts.rules_out(outcome))));
        let facts = match result_type(&branches, truth) {
            _ if condition.facts.always_fails() => Facts::FAILED,
            Some(ty) => {
                let is_rigid = ty.is_exact() && branches.iter().all(|branch| branch.facts.is_rigid);
                match known_result(&branches, truth, &ty) {
                    Some(value) if !ty.is_exact() => Facts::constant(value),
                    known => {
                        with_possible_values(Facts { known, is_rigid, ..Facts::of(ty) }, &branches, truth)
                    }
                }
            }
            // `on ? a.x[0] : b.x[0]`: where only one of the two exists, their types need not agree.
            None if self.reads_instance(then) && self.reads_instance(otherwise) => {
                Facts::of(branches[0].facts.ty.clone().join(branches[1].facts.ty.clone()))
            }
            None => {
                let types = branches.each_ref().map(|branch| &branch.facts.ty);
                self.report(inconsistent_branches(types[0], types[1]), span);
                // The run goes on all the same whenever the branch that is not taken fails.
                if branches.iter().all(|branch| branch.facts.is_rigid) { Facts::FAILED } else { Facts::ANY }
            }
        };
        let is_constant = condition.is_constant() && branches.iter().all(Typed::is_constant);
        let leaves_alone = branches.each_ref().map(|branch| self.leaves_alone(&branch.facts.ty));
        let mut arms = Vec::new();
        for (branch, outcome) in branches.iter_mut().zip([true, false]) {
            if !condition.facts.rules_out(outcome) {
                branch.give_as_branch(&mut arms);
            }
        }
        let typed = self.fold(is_constant, span, facts, || {
            let branches = branches.map(|branch| branch.node);
            NodeKind::Conditional(Box::new(Conditional {
                condition: condition.node,
                branches,
                leaves_alone,
                memo: None,
            }))
        });
        Typed { arms, ..typed }
    }

    /// Whether an expression indexes what may have no elements by design, as a resource with `count` does.
    fn reads_instance(&mut self, expr: &Expr) -> bool {
        let (base, steps) = match &expr.kind {
            ExprKind::Wrapped(inner) => return self.reads_instance(inner),
            ExprKind::Path(base, steps) => (base, steps),
            _ => return false,
        };
        let ExprKind::Name(root) = &base.kind else { return false };
        self.scope.resolve(Reference { root, span: base.span, steps }).is_ok_and(|binding| {
            matches!(binding.facts.ty, Type::Tuple(_) | Type::Object(_))
                && binding.facts.ty.length().is_none()
                && matches!(steps.get(binding.steps).map(|step| &step.kind), Some(StepKind::Index(_)))
        })
    }

    /// Whether a branch of this type leaves a string, a number and a bool from the other branch as they are.
    fn leaves_alone(&self, ty: &Type) -> [bool; 3] {
        [Type::String, Type::Number, Type::Bool].map(|taken| {
            let suits = |ty: &Type| {
                *ty == Type::Dynamic || *ty == taken || (taken == Type::String && ty.is_primitive())
            };
            self.context.shortcuts && *ty != Type::Never && ty.alternatives().iter().all(suits)
        })
    }
}

/// The type of the result, unless the branches can never agree on one.
fn result_type(branches: &[Typed; 2], truth: Option<bool>) -> Option<Type> {
    let [then, otherwise] = branches.each_ref().map(|branch| &branch.facts.ty);
    let unified = match (then, otherwise) {
        (Type::Never, _) | (_, Type::Never) => Type::Never,
        (Type::Dynamic, ty) | (ty, Type::Dynamic) => ty.clone(),
        _ => unify([then, otherwise])?,
    };
    let outcome = |taken: &Typed, other: &Typed| match &taken.facts.ty {
        Type::Never => Type::Never,
        own if other.facts.always_fails() => beside_failure(own, other),
        // `merge` and `flatten` must know that the attributes or items may not be there.
        Type::Dynamic if matches!(unified, Type::Object(_) | Type::Tuple(_)) => {
            unified.clone().join(Type::Dynamic)
        }
        // A failed branch has no type, and then the one that is taken stays as it is.
        own if other.facts.is_rigid => converted(own, &unified),
        own => converted(own, &unified).join(own.clone()).join(beside_failed_parts(own, &unified)),
    };
    let [then, otherwise] = branches;
    Some(match truth {
        Some(true) => outcome(then, otherwise),
        Some(false) => outcome(otherwise, then),
        None => outcome(then, otherwise).join(outcome(otherwise, then)),
    })
}

/// Where OpenTofu unifies to `dynamic`, it converts nothing, and the branch keeps its own type there.
fn converted(own: &Type, unified: &Type) -> Type {
    match unified.is_exact() && unified.has_placeholder() {
        true => own.converted(unified).unwrap_or(Type::Any),
        false => unified.clone(),
    }
}

/// The type of `[1]` in `c ? [1] : [failing, failing]`: it still becomes a list, but its items stay as they are.
fn beside_failed_parts(own: &Type, unified: &Type) -> Type {
    match own.length().zip(unified.collection_element()) {
        Some((1.., _)) => own.converted(&unified.map_parts(|_| Type::Dynamic)).unwrap_or(Type::Never),
        _ => Type::Never,
    }
}

/// The type of a branch beside one that always fails. A failed template or constructor still has a type.
fn beside_failure(own: &Type, failed: &Typed) -> Type {
    match failed.node.kind {
        NodeKind::Path(..) | NodeKind::Call(_) | NodeKind::Try(_) | NodeKind::Fail(_) | NodeKind::Slot(_) => {
            own.clone()
        }
        _ if own.is_primitive() => own.clone().join(Type::String),
        _ => Type::Any,
    }
}

/// Adds the possible values of the branches that can be taken, unless conversion may change them.
fn with_possible_values(result: Facts, branches: &[Typed; 2], truth: Option<bool>) -> Facts {
    let live = truth.map_or(&branches[..], |holds| std::slice::from_ref(&branches[usize::from(!holds)]));
    let live = || live.iter().map(|branch| &branch.facts);
    if live().all(Facts::is_empty) {
        result.with_elements(Some(&[]))
    } else if result.ty.is_exact() && live().all(|branch| branch.ty == result.ty) {
        result.among(pooled(live()))
    } else {
        result
    }
}

fn known_result(branches: &[Typed; 2], truth: Option<bool>, ty: &Type) -> Option<Value> {
    let (taken, other) = if truth? { (&branches[0], &branches[1]) } else { (&branches[1], &branches[0]) };
    let value = taken.facts.known.as_ref()?;
    match &other.facts.known {
        Some(_) if other.facts.is_rigid => {
            let [then, otherwise] = branches.each_ref().map(|branch| branch.facts.known.clone());
            Choice::between(then?, otherwise?).ok()?.take(truth).ok()
        }
        _ => (*ty == taken.facts.ty && ty.is_exact()).then(|| value.clone()),
    }
}

/// The fault of a condition that does not convert to a bool. `None` means that it is null.
pub(crate) fn wrong_condition(mismatch: Option<Mismatch>) -> Fault {
    let summary = "a condition must be true or false";
    match mismatch {
        Some(mismatch) => mismatch.into_fault(Code::InvalidCondition, summary),
        None => Fault::new(Code::NullValue, summary).detail("this is null"),
    }
}
