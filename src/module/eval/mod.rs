//! Evaluating a module: its instances, its children and its resources.

pub(super) mod address;
mod body;
mod children;
mod configuration;
mod definition;
mod instance;
mod origin;
mod outside;
mod overrides;
mod phase;
mod plain;
mod resource;
mod sample;
mod supplied;
mod trace;
mod unknown_repetition;
mod validate;

pub(super) use instance::{Instance, Run};
pub use origin::{Origin, OriginKind};
pub(super) use outside::Prepared;
pub(super) use overrides::{Override, not_overridable};
pub(super) use phase::Phase;
pub(super) use sample::sampled_risks;
pub(super) use supplied::Supplies;
pub(super) use trace::{Place, trace};
pub(super) use unknown_repetition::unknown_repetitions;
pub(super) use validate::{validate, validate_skipped};
