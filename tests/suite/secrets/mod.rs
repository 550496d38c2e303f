//! No output shows a secret.

mod damage;
#[cfg(all(unix, feature = "cli", feature = "yaml"))]
mod modules;
mod properties;
mod schemas;
