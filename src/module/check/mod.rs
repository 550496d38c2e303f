//! Checking a module's definitions and bodies, and ordering the findings.

mod body;
mod calls;
mod configuration;
mod definition;
mod deprecations;
mod dropped;
mod findings;
mod grouping;
mod ignores;
mod index;
mod misplaced;
mod plain;
mod resource;
mod risks;
mod unused;

pub(super) use body::{not_a_string, wrong_message};
pub(super) use calls::has_call;
pub(super) use definition::{DefinitionChecker, Extra};
pub(super) use dropped::Dropped;
pub(super) use findings::{concerns_a_run, for_showing, sorted, without_repeats};
pub(super) use grouping::with_places_grouped;
pub(super) use ignores::{Ignores, Rule};
