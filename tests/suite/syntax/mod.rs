//! The parsers and the formatter.

mod damage;
mod format;
mod generated;
mod json;
mod large;
pub mod native;
mod recovery;
