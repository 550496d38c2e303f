//! Modules and plain files: loading them, checking them, and evaluating their definitions.
//!
//! Loading gives a `Blueprint`, a list of definitions with no cycle left among them. Each definition is
//! checked when first needed. An `Instance` holds the values of one use of a blueprint.

mod address;
mod answer;
mod arguments;
mod blueprint;
mod body;
mod calls;
mod checking;
mod children;
mod config;
mod constant;
mod cycles;
mod damage;
mod declare;
mod dropped;
mod early;
mod environment;
mod evaluate;
mod files;
mod findings;
mod gathered;
mod graph;
mod inputs;
mod instance;
mod json_blocks;
mod loaded;
mod loader;
mod manifest;
mod names;
mod output;
mod overrides;
mod plain;
mod rehearsal;
mod repetition;
mod secrets;
mod section;
mod session;
mod value_file;
mod variable;

pub use answer::Answer;
pub(crate) use constant::parse_type;
pub(crate) use environment::Environment;
pub use files::is_module_file;
pub(crate) use files::read as read_source;
pub use inputs::Inputs;
pub use loaded::{Module, Survey};
pub use session::Session;
