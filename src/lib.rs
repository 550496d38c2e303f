//! The HCL expression language, with OpenTofu's answers and a static type checker.

mod builtins;
mod check;
mod console;
mod diagnostic;
mod eval;
mod function;
mod providers;
pub mod syntax;
mod types;
mod value;

pub use console::Console;
pub use diagnostic::{
    Code, Diagnostic, Error, Fault, Label, Limits, Location, Position, Severity, Source, Span,
};
pub use function::{
    Argument, Arity, Call, EntryKind, FromValue, Function, Host, Output, Parameter, Provider, ProviderLookup,
    Query, Rest, Sealed, System,
};
pub use providers::Namespace;
#[cfg(feature = "plugins")]
pub use providers::PluginOptions;
pub use types::{ObjectType, Str, TupleType, Type};
pub use value::{JsonError, JsonStyle, Mapping, Number, NumberError, TypeConstraint, Value, View};
