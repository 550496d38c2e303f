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
pub use engine::{Engine, EngineBuilder, Evaluation, Program, VariableType, eval};
pub use function::{
    Arity, Call, Closure, Confined, EntryKind, Function, Host, InMemory, Parameter, Provider, ProviderLookup,
    Query, Rest, Sealed, System,
};
pub use module::{Answer, Inputs, Module, Session, Survey, is_module_file};
pub use providers::Namespace;
#[cfg(feature = "plugins")]
pub use providers::PluginOptions;
pub use types::{ObjectType, Str, TupleType, Type};
pub use value::{
    FromValue, IntoValue, JsonError, JsonStyle, Mapping, Number, NumberError, TypeConstraint, Typed, Value,
    View, as_sensitive,
};
