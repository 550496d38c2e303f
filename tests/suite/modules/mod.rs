//! Loading, checking and evaluating modules.

#[cfg(feature = "yaml")]
mod files;
mod loading;
pub mod recorded;
mod test_files;
