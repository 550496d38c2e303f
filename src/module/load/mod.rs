//! From files to a model: parsing, overrides, child modules and the graph of dependencies.

mod address;
mod cycles;
mod declare;
mod file_cache;
pub(super) mod files;
mod folder;
mod link;
mod loader;
mod manifest;
mod memo;
mod overrides;
mod plain;
mod requirements;
mod reuse;
mod rules;
mod shape;
mod source;
mod static_eval;
mod symbols;
mod test_file;
mod tree;
mod unread;

pub(crate) use file_cache::FileCache;
pub(super) use loader::Loader;
pub(super) use static_eval::{InputSource, RootInputs};
