//! Modules and plain files: loading them, checking them, and evaluating their definitions.
//!
//! Loading gives a `Blueprint`, a list of definitions with no cycle left among them. Each definition is
//! checked when first needed. An `Instance` holds the values of one use of a blueprint.

mod answer;
mod check;
mod checking;
mod config;
mod defaults;
mod dialects;
mod environment;
mod eval;
mod file_kind;
mod given_values;
mod inputs;
mod libraries;
mod load;
mod loaded;
pub(crate) mod model;
mod plain_files;
#[cfg(feature = "plugins")]
mod schemas;
mod secrets;
mod session;
mod survey;
mod terragrunt;
mod unchecked;
mod validation;

pub use answer::Answer;
pub(crate) use environment::Environment;
pub use eval::{Origin, OriginKind};
pub use file_kind::FileKind;
pub use inputs::{Inputs, State};
pub(crate) use libraries::LibrarySource;
pub(crate) use load::FileCache;
pub use load::files::is_module_file;
pub use loaded::Module;
pub(crate) use model::constant::parse_type;
pub use plain_files::PlainFiles;
pub(crate) use secrets::redact;
pub use secrets::spells_secret;
pub use session::{Explanation, ResourceInstance, Resources, Session, UnlistedBlock};
pub use survey::Survey;
pub use unchecked::{Unchecked, UncheckedKind};
