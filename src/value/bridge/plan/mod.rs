//! A plan says how to bring an input to its declared type, leaving out the parts that are never read.

mod build;
mod demand;
mod strict;

use std::sync::{Arc, LazyLock};

pub(crate) use demand::{Demand, KeySource, Traversal, WantedKey};

use super::Misfit;
use crate::diagnostic::{Code, Fault, Limit, Limits};
use crate::text::{Keys, Str};
use crate::types::{Mismatch, PathStep, Type};
use crate::value::{TypeConstraint, Value};

/// The plan for data of which nothing is declared.
pub(super) static ANY: LazyLock<Arc<Plan>> =
    LazyLock::new(|| Arc::new(Plan::of(Type::Dynamic.into(), Form::Leaf)));

#[derive(Clone)]
pub(crate) struct Plan {
    /// The declared type without the attributes that are never read.
    constraint: TypeConstraint,
    /// The type of the values that the plan gives.
    pub(super) ty: Type,
    pub(super) form: Form,
    /// A value of this type is taken as it is, although it has more attributes than are read.
    shareable: Option<Type>,
    /// The keys of the only entries of a map that are converted.
    pub(super) wanted: Option<Vec<WantedKey>>,
    /// The plan to start again with, if the parts that were picked do not tell enough.
    pub(super) fallback: Option<Arc<Plan>>,
    /// Whether a string, a number or a bool may convert to another of the three.
    converts: bool,
    pub(super) is_nullable: bool,
}

#[derive(Clone)]
pub(super) enum Form {
    /// A string, a number, a bool, or all of a value of any type.
    Leaf,
    /// The first `length` elements of a collection, or of a value of any type.
    Elements {
        element: Arc<Plan>,
        length: usize,
    },
    Tuple(Vec<Arc<Plan>>),
    /// The attributes of an object, or some keys of a map or of a value of any type.
    Fields(Fields),
}

#[derive(Clone)]
pub(super) struct Fields {
    pub keys: Keys,
    /// One for each key.
    pub fields: Vec<Field>,
    pub kind: FieldsKind,
    /// If so, a key needs no normalizing before it is looked up.
    pub has_ascii_keys: bool,
    pub has_defaults: bool,
    /// The [`fingerprint`] of each key.
    pub fingerprints: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FieldsKind {
    /// All attributes of an object whose type is exact, so that each value can share that type.
    WholeObject,
    Object,
    /// Keys that the data may lack.
    Picked,
    /// A program's variables, which make no value.
    Variables,
}

#[derive(Clone)]
pub(super) struct Field {
    pub plan: Arc<Plan>,
    /// Where it waits on the encoder's stack, from the first field on.
    pub position: usize,
    /// For an optional attribute: its default, or else a null.
    pub default: Option<Value>,
}

impl Fields {
    /// The index of a key. Most keys that are not read are told at a glance.
    #[inline(always)]
    pub fn find(&self, key: &str) -> Option<usize> {
        if self.fingerprints & fingerprint(key) == 0 { None } else { self.keys.position(key) }
    }
}

/// One of 64 bits. For the name of a struct's field it is a constant.
#[inline(always)]
fn fingerprint(key: &str) -> u64 {
    1 << ((key.len() * 23 + key.bytes().next().map_or(0, usize::from)) % 64)
}

impl Plan {
    /// The plan for the element at `index` of a sequence, unless it is never read.
    #[inline]
    pub(super) fn element(&self, index: usize) -> Option<&Plan> {
        match &self.form {
            Form::Elements { element, length } => (index < *length).then_some(element),
            Form::Tuple(items) => Some(items.get(index).unwrap_or_else(|| &ANY)),
            Form::Leaf | Form::Fields(_) => Some(&ANY),
        }
    }

    /// The plan for the entry of a mapping under `key`, unless it is never read.
    pub(super) fn entry(&self, key: &str) -> Option<&Plan> {
        match &self.form {
            Form::Fields(Fields { keys, fields, .. }) => Some(&fields[keys.position(key)?].plan),
            Form::Elements { element, .. } => Some(element),
            Form::Leaf | Form::Tuple(_) => Some(&ANY),
        }
    }

    /// Whether some map in it is converted only under the keys that are wanted.
    pub(crate) fn selects_entries(&self) -> bool {
        self.wanted.is_some()
            || match &self.form {
                Form::Leaf => false,
                Form::Elements { element, .. } => element.selects_entries(),
                Form::Tuple(items) => items.iter().any(|item| item.selects_entries()),
                Form::Fields(Fields { fields, .. }) => {
                    fields.iter().any(|field| field.plan.selects_entries())
                }
            }
    }

    /// Takes a value that exists already. It is shared if it has the declared type.
    #[inline]
    pub(crate) fn accept(&self, value: Value, limits: &Limits) -> Result<Value, Misfit> {
        value.ensure_within(limits)?;
        if self.converts && self.can_share(&value) {
            return Ok(value);
        }
        limits.with_stack(|| self.convert(value))
    }

    /// The way for all that does not have the planned shape: the language's conversion mends or explains it.
    #[inline(never)]
    pub(super) fn convert(&self, value: Value) -> Result<Value, Misfit> {
        if !self.converts {
            self.check_strictly(&value)?;
        }
        if self.can_share(&value) {
            return Ok(value);
        }
        self.constraint.apply(&value).map_err(|mismatch| {
            let (path, part) = value.follow_unmarked(mismatch.path());
            let (path, is_secret) = (path.to_vec(), part.deep_marks().any());
            Misfit { path, ..wrong_input(mismatch).withheld_if(is_secret).into() }
        })
    }

    #[inline]
    fn can_share(&self, value: &Value) -> bool {
        self.shareable.as_ref().is_some_and(|ty| value.plainly_is(ty))
    }

    /// The step to the entry under `key`, as a message spells it.
    pub(super) fn step_to(&self, key: &str) -> PathStep {
        match self.ty {
            Type::Map(_) => PathStep::Key(key.into()),
            _ => PathStep::Attribute(key.into()),
        }
    }

    /// Takes each variable from `lookup`, and gives their values by slot. The plan must be one of variables.
    #[inline]
    pub(crate) fn accept_variables(
        &self,
        mut lookup: impl FnMut(&str) -> Option<Value>,
        limits: &Limits,
    ) -> Result<Vec<Value>, Misfit> {
        let Form::Fields(Fields { keys, fields, .. }) = &self.form else { return Ok(Vec::new()) };
        let mut slots = vec![Value::UNKNOWN; fields.len()];
        for (name, Field { plan, position, .. }) in keys.iter().zip(fields) {
            let value = plan.accept(lookup(name).ok_or_else(|| missing_variable(name))?, limits);
            slots[(position + 1) % fields.len()] =
                value.map_err(|misfit| misfit.within(self.step_to(name)))?;
        }
        Ok(slots)
    }
}

impl Value {
    /// Fails if the value is deeper or larger than any one value may be.
    #[inline]
    pub(crate) fn ensure_within(&self, limits: &Limits) -> Result<(), Fault> {
        if self.depth() > limits.depth {
            return Err(limits.exceeded(Limit::Depth));
        }
        if self.weight() > limits.memory { Err(limits.exceeded(Limit::Memory)) } else { Ok(()) }
    }
}

const WRONG_INPUT: &str = "the input does not fit its variable's type";

/// The fault of a mismatch, without its path.
#[cold]
pub(super) fn wrong_input(mismatch: Mismatch) -> Fault {
    let problem = mismatch.problem().to_string();
    mismatch.into_fault(Code::InvalidVariable, WRONG_INPUT).detail(problem)
}

#[cold]
pub(super) fn missing_variable(name: &Str) -> Fault {
    Fault::new(Code::MissingVariable, "a variable has no value")
        .detail(format_args!("the input has no `{name}`"))
}
