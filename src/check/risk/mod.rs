//! Risks: code that fails for some valid input, because a value is null or an instance does not exist.
//!
//! Each expression is evaluated to a [`Term`] over the inputs. A use that fails on null becomes a *hazard*,
//! with the condition under which it is reached:
//!
//! ```hcl
//! var.cdn != null ? var.cdn.origin.host : "none"
//! ```
//!
//! Here `.host` is reached if `var.cdn` is set, and fails if `var.cdn.origin` is null. A search then looks
//! for a *witness*: values of the inputs that make both true and pass every validation. Without a witness
//! there is no report.
//!
//! All elements of an input collection are taken to be alike, so one term stands for each of them. A witness
//! found that way is a real input, but a failure that needs two different elements is missed.

mod access;
mod collection;
mod conversion;
mod doubt;
mod functions;
mod guards;
mod hazard;
mod input;
mod logic;
mod loops;
mod outcome;
mod path;
mod repetition;
mod report;
mod reshaping;
mod routine;
mod search;
mod summary;
mod template;
mod term;
mod walk;
mod witness;

pub(crate) use hazard::{Origin, OriginKind, Place, Risks, Symbols, Use};
pub(crate) use input::Declaration;
pub(crate) use repetition::Rounds;
pub(crate) use report::RiskReport;
pub(crate) use term::Term;
