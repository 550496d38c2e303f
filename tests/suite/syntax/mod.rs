//! The parsers and the formatter.

mod format;
mod json;
pub mod native;
mod recovery;
