//! Loading, checking and evaluating modules.

#[cfg(feature = "yaml")]
mod files;
pub mod recorded;
