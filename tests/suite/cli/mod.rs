//! The commands, through the real binary.

#[cfg(all(unix, feature = "cli"))]
mod check;
#[cfg(all(unix, feature = "cli"))]
pub mod commands;
#[cfg(all(
    unix,
    feature = "cli",
    feature = "compression",
    feature = "crypto",
    feature = "lua",
    feature = "yaml"
))]
mod functions;
#[cfg(all(feature = "cli", feature = "yaml"))]
mod modules;
#[cfg(all(unix, feature = "cli", feature = "plugins", feature = "yaml"))]
mod recorded;
