//! From files to a model: parsing, overrides, child modules and the graph of dependencies.

mod broken_blocks;
mod cycles;
mod declare;
pub(super) mod files;
mod graph;
mod json_blocks;
mod loader;
mod manifest;
mod overrides;
mod plain;
mod secrets;
mod static_eval;

pub(super) use loader::Loader;
pub(super) use static_eval::{InputSource, RootInputs};
