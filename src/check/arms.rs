//! The arms of conditionals, each of which must fit the type that the whole value is given to.
//!
//! `port = var.tls ? 443 : "http"` is a string, and a string may be a number. But `"http"` never is.

use super::checker::Typed;
use super::{Compiled, Facts};
use crate::diagnostic::Span;
use crate::types::{Mismatch, PathStep, Type};

/// No more arms of one expression are kept.
const MOST_ARMS: usize = 64;

/// One result of a conditional that is a value, or a part of one that constructors make.
pub(crate) struct Arm {
    /// The steps to the conditional, from the innermost outward.
    steps: Vec<PathStep>,
    span: Span,
    facts: Facts,
}

impl Typed {
    /// Adds the arms of a conditional's branch that may be taken.
    pub(super) fn give_as_branch(&mut self, arms: &mut Vec<Arm>) {
        let is_conditional = self.arms.iter().any(|arm| arm.steps.is_empty());
        if !is_conditional && !self.facts.always_fails() && !self.facts.is_null() {
            arms.push(Arm { steps: Vec::new(), span: self.node.span, facts: self.facts.clone() });
        }
        arms.extend(self.arms.drain(..).take(MOST_ARMS.saturating_sub(arms.len())));
    }

    /// Adds the arms of a constructor's part.
    pub(super) fn give_as_part(&mut self, step: impl Fn() -> PathStep, arms: &mut Vec<Arm>) {
        for mut arm in self.arms.drain(..).take(MOST_ARMS.saturating_sub(arms.len())) {
            arm.steps.push(step());
            arms.push(arm);
        }
    }
}

impl Compiled {
    /// The first arm that can never convert to its part of `wanted`, with its place.
    pub fn misfit_arm(&self, wanted: &Type) -> Option<(Mismatch, Span)> {
        misfit_arm(&self.arms, wanted)
    }
}

pub(super) fn misfit_arm(arms: &[Arm], wanted: &Type) -> Option<(Mismatch, Span)> {
    arms.iter().find_map(|arm| {
        let mismatch = arm.mismatch(arm.steps.iter().rev().try_fold(wanted, part)?)?;
        Some((arm.steps.iter().cloned().fold(mismatch, Mismatch::within), arm.span))
    })
}

fn part<'t>(ty: &'t Type, step: &PathStep) -> Option<&'t Type> {
    match (ty, step) {
        (Type::Object(object), PathStep::Attribute(name)) => object.get(name),
        (Type::Tuple(tuple), PathStep::Index(index)) => tuple.get(*index),
        _ => ty.collection_element(),
    }
}

impl Arm {
    fn mismatch(&self, wanted: &Type) -> Option<Mismatch> {
        match &self.facts.known {
            // The other arm may make a string of it first, and `"1"` is a bool although `1` is not.
            Some(value) if value.convert(&Type::String).is_ok_and(|text| text.converted(wanted).is_ok()) => {
                None
            }
            Some(value) => value.converted(wanted).err(),
            None if self.facts.ty.is_primitive() && wanted.is_primitive() => None,
            None => self.facts.ty.converted(wanted).err(),
        }
    }
}
