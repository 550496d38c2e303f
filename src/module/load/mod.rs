//! From files to a model: parsing, overrides, child modules and the graph of dependencies.

mod address;
mod broken_blocks;
mod cycles;
mod declare;
pub(super) mod files;
mod link;
mod loader;
mod manifest;
mod overrides;
mod plain;
mod requirements;
mod secrets;
mod shape;
mod static_eval;

pub(super) use loader::Loader;
pub(super) use static_eval::{InputSource, RootInputs};
