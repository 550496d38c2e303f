//! The evaluator: it runs what the checker has compiled.
//!
//! As in OpenTofu, an expression that fails still yields a value, most often an unknown, because `?:`,
//! `&&` and `||` look at its type before they drop the error. So evaluation returns a plain value, and
//! failures are counted on the side. Where they are sure to be dropped, no message is made.

mod call;
mod conditional;
mod constructor;
mod evaluator;
mod failure;
mod fast_path;
mod inputs;
mod loops;
mod memo;
mod operator;
mod path;
mod proof;
mod reduction;
mod reuse;
mod routine;
mod template;
