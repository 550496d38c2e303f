//! Values, and the operations on them that the evaluator and the checker's constant folding share.

mod access;
pub(crate) mod access_rule;
mod assembler;
mod bridge;
mod choice;
mod constraint;
mod container;
mod convert;
mod defaults;
mod derived;
mod equality;
mod json;
mod marks;
mod number;
pub(crate) mod operators;
mod planned;
mod print;
mod repr;
mod set;
mod typed;
mod unknown;

pub(crate) use assembler::{Assembler, DecodeError};
pub(crate) use bridge::{
    Demand, KeySource, Misfit, Plan, Traversal, WantedKey, decode_key, visit_newtype_at,
};
pub use bridge::{FromValue, IntoValue, Located, Typed, as_sensitive};
pub(crate) use choice::{Choice, Unifier, inconsistent_branches};
pub(crate) use constraint::{Defaults, TypeConstraint};
pub(crate) use container::Irregular;
pub use container::Mapping;
pub(crate) use derived::Search;
pub(crate) use json::JsonOrigin;
pub use json::{JsonError, JsonStyle};
pub(crate) use marks::Marks;
pub use number::{Number, NumberError};
pub(crate) use number::{Running, Whole};
pub use repr::{Value, View};
pub(crate) use typed::Attributes;
pub(crate) use unknown::Unknown;
