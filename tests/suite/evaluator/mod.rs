//! Expressions and functions: recorded cases and properties.

pub mod conformance;
mod properties;
mod sharing;
mod shortcuts;
