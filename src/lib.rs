//! The HCL expression language, with OpenTofu's answers and a static type checker.

mod builtins;
mod check;
mod diagnostic;
mod engine;
mod eval;
mod function;
mod module;
mod providers;
pub mod syntax;
mod types;
mod value;

pub use diagnostic::{
    Code, Diagnostic, Error, Fault, Label, Limits, Location, Position, Severity, Source, Span,
};
pub use engine::{Engine, EngineBuilder};
pub use function::{
    Argument, Arity, Call, EntryKind, FromValue, Function, Host, Output, Parameter, Provider, ProviderLookup,
    Query, Rest, Sealed, System,
};
pub use module::{Answer, Inputs, Module, Session, Survey, is_module_file};
pub use providers::Namespace;
#[cfg(feature = "plugins")]
pub use providers::PluginOptions;
pub use types::{ObjectType, Str, TupleType, Type};
pub use value::{JsonError, JsonStyle, Mapping, Number, NumberError, TypeConstraint, Value, View};
