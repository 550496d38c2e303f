//! Evaluating a module: its instances, its children and its resources.

pub(super) mod address;
mod children;
mod definition;
mod instance;
mod phase;
mod validate;

pub(super) use instance::{Instance, Run};
pub(super) use phase::Phase;
pub(super) use validate::validate_skipped;
