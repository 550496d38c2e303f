//! The parsers and the formatter.

mod json;
pub mod native;
mod recovery;
