//! Types, and the rules that relate them: conversion, unification and joining.
//!
//! One [`Type`] serves the evaluator and the checker. A type is *exact* when a value can have it;
//! the other forms exist only in the checker and [erase](Type::erased) to `dynamic`.

mod conversion;
mod convertible;
mod display;
mod estimate;
mod join;
mod mismatch;
mod structure;
mod ty;
mod unify;

pub(crate) use convertible::Safety;
pub(crate) use join::Filler;
pub(crate) use mismatch::{Mismatch, PathStep, Problem};
pub use structure::{ObjectType, TupleType};
pub use ty::Type;
pub(crate) use unify::{as_collection, difference, same_shape, unify, unify_exact};
