//! The conditional operator, whose result is shaped by both branches.

use std::cell::RefCell;
use std::cmp::{max_by, min_by};

use foldhash::HashMap;

use super::{Number, Unknown, Value};
use crate::diagnostic::{Code, Fault};
use crate::types::{Mismatch, PathStep, Type, difference, unify};

/// The two results of a conditional, and the type that they share.
pub(crate) struct Choice {
    then: Value,
    otherwise: Value,
    ty: Type,
    /// For each result, whether it has another type than the shared one.
    differs: [bool; 2],
}

/// Remembers how the types of large values unify, which takes time in proportion to their size.
#[derive(Default)]
pub(crate) struct Unifier(RefCell<HashMap<[Type; 2], Option<Shared>>>);

/// The type that two unify to, and for each whether it differs from that.
type Shared = (Type, [bool; 2]);

impl Unifier {
    const MOST_PAIRS: usize = 64;

    /// As [`Choice::between`]. It also gives the work done, in bytes.
    pub fn choice(&self, then: Value, otherwise: Value) -> (Result<Choice, [Type; 2]>, usize) {
        if then.is_untyped() || otherwise.is_untyped() {
            return (Choice::between(then, otherwise), 0);
        }
        let (types, mut pairs) = ([then.ty(), otherwise.ty()], self.0.borrow_mut());
        if let Some(shared) = pairs.get(&types).cloned() {
            return (shared.map(|(ty, differs)| Choice { then, otherwise, ty, differs }).ok_or(types), 0);
        }
        let structures = [&then, &otherwise].into_iter().filter(|one| one.bare().element_type().is_none());
        let cost = structures.map(Value::weight).fold(0, usize::saturating_add);
        let choice = Choice::between(then, otherwise);
        if pairs.len() == Self::MOST_PAIRS {
            pairs.clear();
        }
        pairs.insert(types, choice.as_ref().ok().map(|choice| (choice.ty.clone(), choice.differs)));
        (choice, cost)
    }
}

impl Choice {
    /// Fails, with the two types, if the results have none in common.
    pub fn between(then: Value, otherwise: Value) -> Result<Self, [Type; 2]> {
        let types = [then.ty(), otherwise.ty()];
        let ty = match &types {
            [ty, other] if ty == other => {
                return Ok(Self { then, otherwise, ty: ty.clone(), differs: [false; 2] });
            }
            [_, ty] if then == Value::NULL => ty.clone(),
            [ty, _] if otherwise == Value::NULL => ty.clone(),
            [Type::Dynamic, _] | [_, Type::Dynamic] => Type::Dynamic,
            _ => unify(&types).ok_or_else(|| types.clone())?,
        };
        Ok(Self { then, otherwise, differs: types.map(|own| own != ty), ty })
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    fn taken(&self, condition: Option<bool>) -> Option<&Value> {
        condition.map(|holds| if holds { &self.then } else { &self.otherwise })
    }

    /// Whether the branch that is taken has to be converted.
    pub fn converts(&self, condition: Option<bool>) -> bool {
        condition.is_some_and(|holds| self.differs[usize::from(!holds)])
    }

    /// Roughly the bytes that converting the branch that is taken visits.
    pub fn conversion_cost(&self, condition: Option<bool>) -> usize {
        let converted = self.taken(condition).filter(|_| self.converts(condition));
        converted.map_or(0, |taken| taken.conversion_cost(&self.ty))
    }

    /// The result for a condition, or for an unknown one. It has the outer marks of both branches.
    pub fn take(&self, condition: Option<bool>) -> Result<Value, Mismatch> {
        let taken = match condition {
            Some(true) if self.converts(condition) => self.convert(&self.then, &self.otherwise)?,
            Some(false) if self.converts(condition) => self.convert(&self.otherwise, &self.then)?,
            _ => self.taken(condition).map_or_else(|| self.either(), Value::clone),
        };
        Ok(taken.with_marks(self.then.marks() | self.otherwise.marks()))
    }

    fn convert(&self, taken: &Value, other: &Value) -> Result<Value, Mismatch> {
        match (taken.ty(), other.ty()) {
            (Type::Tuple(_), other @ Type::List(_)) | (Type::Object(_), other @ Type::Map(_))
                if self.ty.collection_element().is_some() =>
            {
                taken.convert_in_two_steps(&other, &self.ty)
            }
            (own, _) => taken.apply_plan(&own, &self.ty),
        }
    }

    /// The result for an unknown condition.
    fn either(&self) -> Value {
        let (a, b) = (&self.then, &self.otherwise);
        if a.is_null() && b.is_null() {
            return Value::null(&self.ty);
        }
        let unknown =
            Unknown::of(&self.ty).not_null_if(a.is_certainly_not_null() && b.is_certainly_not_null());
        match &self.ty {
            _ if self.differs.contains(&true) => unknown,
            Type::Number => {
                let (a, b) = (a.number_bounds(), b.number_bounds());
                // Of `0` and `-0`, OpenTofu takes the false branch's.
                unknown.between(min_by(b.0, a.0, Number::compare), max_by(a.1, b.1, Number::compare))
            }
            ty if ty.collection_element().is_some() => {
                let (a, b) = (a.length_bounds(), b.length_bounds());
                unknown.of_length(a.0.min(b.0), a.1.max(b.1))
            }
            _ => unknown,
        }
        .into()
    }
}

pub(crate) fn inconsistent_branches(then: &Type, otherwise: &Type) -> Fault {
    let fault = Fault::new(Code::InconsistentBranches, "the results of the conditional have no common type")
        .detail(format_args!("this is {} if true, and {} if false", then.in_words(), otherwise.in_words()));
    match difference(then, otherwise) {
        (path, _, _) if path.is_empty() => fault,
        (path, a, b) => fault.note(format_args!(
            "they differ at {}: {} against {}",
            PathStep::spell(&path),
            a.brief(),
            b.brief()
        )),
    }
}
