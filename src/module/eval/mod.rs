//! Evaluating a module: its instances, its children and its resources.

pub(super) mod address;
mod body;
mod children;
mod configuration;
mod definition;
mod instance;
mod phase;
mod resource;
mod validate;

pub(super) use instance::{Instance, Run};
pub(super) use phase::Phase;
pub(super) use validate::{validate, validate_skipped};
