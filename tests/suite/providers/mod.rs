//! Provider functions and schemas.

#[cfg(all(unix, feature = "cli", feature = "plugins"))]
mod cli;
pub mod functions;
#[cfg(feature = "lua")]
mod lua;
#[cfg(feature = "plugins")]
mod modules;
#[cfg(feature = "plugins")]
pub mod plugins;
#[cfg(all(unix, feature = "cli", feature = "plugins"))]
mod schemas;
