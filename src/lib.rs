//! The HCL expression language, with OpenTofu's answers and a static type checker.

mod diagnostic;
pub mod syntax;
mod value;

pub use diagnostic::{
    Code, Diagnostic, Error, Fault, Label, Limits, Location, Position, Severity, Source, Span,
};
pub use value::{Number, NumberError};
