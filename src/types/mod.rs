//! Types, and the rules that relate them: conversion, unification and joining.
//!
//! One [`Type`] serves the evaluator and the checker. A type is *exact* when a value can have it;
//! the other forms exist only in the checker and [erase](Type::erased) to `dynamic`.

mod conversion;
mod display;
mod estimate;
mod graphemes;
mod join;
mod keys;
mod mismatch;
mod structure;
mod text;
mod ty;
mod unify;

pub(crate) use graphemes::{grapheme_count, reverse_graphemes, split_graphemes};
pub(crate) use join::Filler;
pub(crate) use keys::Keys;
pub(crate) use mismatch::{Mismatch, PathStep, Problem};
pub use structure::{ObjectType, TupleType};
pub use text::Str;
pub(crate) use text::sort_by_text;
pub use ty::Type;
pub(crate) use unify::{difference, same_shape, unify};
