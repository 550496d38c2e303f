//! The checker: it resolves names, infers a type for every expression, and yields the program to run.
//!
//! It is sound: a value always fits the type inferred for its expression. An error means "this fails
//! whenever it is reached", taking a collection of unknown length to have elements.

mod arms;
mod call;
mod checker;
mod conditional;
mod constraint;
mod constructor;
mod facts;
mod generic;
mod index;
mod invariance;
mod loops;
mod on_purpose;
mod operator;
mod path;
mod possible_values;
mod program;
mod reporting;
pub(crate) mod risk;
mod routine;
mod scope;
mod symbol_value;
mod template;

pub(crate) use checker::{Checking, Reach, UNPARSED, prevents_running};
pub(crate) use constraint::type_constraint;
pub(crate) use facts::Facts;
pub(crate) use generic::failure_inside;
pub(crate) use index::{Index, ScopedName, Target};
pub(crate) use on_purpose::fails_on_purpose;
pub(crate) use program::{
    Call, Compiled, Conditional, For, Loop, Memo, Node, NodeKind, Operation, Part, Step, StepKind,
};
pub(crate) use routine::{CheckedRoutine, Routine, RoutineLocal, RoutineParameter};
pub(crate) use scope::{Binding, Names, Scope, undeclared};
pub(crate) use {call::wrong_expansion, conditional::wrong_condition, constructor::wrong_key};
pub(crate) use {path::splat_of_null, template::wrong_interpolation};
