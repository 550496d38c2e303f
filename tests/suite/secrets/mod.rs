//! No output shows a secret.

#[cfg(all(unix, feature = "cli", feature = "yaml"))]
mod modules;
mod properties;
