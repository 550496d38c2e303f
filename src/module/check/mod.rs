//! Checking a module's definitions and bodies, and ordering the findings.

mod body;
mod calls;
mod configuration;
mod definition;
mod dropped;
mod findings;
mod ignores;
mod index;
mod misplaced;
mod plain;
mod resource;
mod unused;
mod risks;

pub(super) use body::wrong_message;
pub(super) use calls::has_call;
pub(super) use definition::{DefinitionChecker, Extra};
pub(super) use dropped::Dropped;
pub(super) use findings::{concerns_a_run, for_showing, sorted, without_repeats};
pub(super) use ignores::{Ignores, Rule};
