//! Sources, places in them, reports about those places, and the limits that every layer obeys.
//!
//! Low layers raise a [`Fault`], which has no place. Whoever knows the place turns it into a
//! [`Diagnostic`], and the diagnostics of a failed operation reach callers as one [`Error`].

mod bounded;
mod code;
mod error;
mod fault;
mod help;
mod limits;
mod redaction;
mod render;
mod report;
mod serialize;
mod source;
mod stack;
mod suggest;

pub(crate) use bounded::Bounded;
pub use code::Code;
pub use error::Error;
pub use fault::Fault;
pub use help::{Edit, Help, Setting};
pub use limits::Limits;
pub(crate) use limits::{Limit, unreadable};
pub(crate) use redaction::Redaction;
pub use report::{Diagnostic, Label, Severity};
pub use source::{Location, Position, Source, Span};
pub(crate) use stack::{SHALLOW, descend};
pub(crate) use suggest::{MOST_SEARCHED, closest, did_you_mean, shorten, shortlist, suggest};
