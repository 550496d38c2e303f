//! The HCL expression language, with OpenTofu's answers and a static type checker.
//!
//! ```
//! assert_eq!(hclx::eval(r#"upper("hello")"#)?, "HELLO".into());
//! # Ok::<(), hclx::Error>(())
//! ```
//!
//! An [`Engine`] declares variables and functions. Type errors come when it compiles, and the
//! [`Program`] then serves any number of inputs and threads.
//!
//! ```
//! use std::collections::HashMap;
//!
//! use hclx::{Engine, Namespace};
//! use serde::Serialize;
//!
//! #[derive(Serialize)]
//! struct Order {
//!     region: &'static str,
//!     prices: Vec<f64>,
//! }
//!
//! #[derive(Serialize)]
//! struct Input<'a> {
//!     order: &'a Order,
//! }
//!
//! let fees = HashMap::from([("eu-1", 4.9)]);
//! let engine = Engine::builder()
//!     .variable("order", "object({ region = string, prices = list(number) })")
//!     .function("shipping", move |depot: &str| fees.get(depot).copied().ok_or("no such depot"))
//!     .provider("geo", Namespace::new().function("depot", |region: &str| format!("{region}-1")))
//!     .build()?;
//! let program = engine.compile("sum(order.prices) + shipping(provider::geo::depot(order.region))")?;
//!
//! let order = &Order { region: "eu", prices: vec![0.1, 0.2] };
//! let total: f64 = program.eval(&Input { order })?.deserialize()?;
//! assert_eq!(total, 5.2);
//! # Ok::<(), hclx::Error>(())
//! ```
//!
//! | To | Start at |
//! | --- | --- |
//! | evaluate an expression or a template | [`Engine::compile`], [`Engine::compile_as`], [`Engine::compile_template`] |
//! | give a program its input | [`Program::eval`], [`Engine::prepare`], [`Evaluation`] |
//! | read a configuration file into a struct | [`Engine::load_plain`], [`Module::deserialize`], [`PlainFiles`], [`Located`] |
//! | check or evaluate a Terraform or OpenTofu module | [`Engine::load`], [`Module`], [`Session`] |
//! | add functions and providers | [`Closure`], [`Function`], [`Namespace`] |
//! | make and read values | [`Value`], [`View`], [`Type`] |
//! | grant access to files | [`Confined`], [`InMemory`], [`System`], [`Host`] |
//! | bound or cancel an evaluation | [`Limits`], [`Evaluation`] |
//! | show an error, or find its place | [`Error`], [`Diagnostic`], [`Code`] |
//! | write a linter | [`syntax`] |
//! | complete, hover and rename in an editor or at a prompt | `ide`, with the feature of that name |
//!
//! By default an engine reads no file and no environment variable, and starts no process. Nothing shows a
//! sensitive value until it is [revealed](Value::revealed).

// The index and other parts that serve only editors are left to the compiler to drop.
#![cfg_attr(not(feature = "ide"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli-library")]
extern crate self as hclx;

mod builtins;
mod check;
#[cfg(feature = "cli-library")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod engine;
mod eval;
mod function;
mod host;
#[cfg(feature = "ide")]
pub mod ide;
mod module;
mod providers;
pub mod schema;
pub mod syntax;
mod text;
mod types;
mod value;

pub use diagnostic::{
    Code, Diagnostic, Edit, Error, Fault, Help, Label, Limits, Location, Position, Setting, Severity, Source,
    Span,
};
pub use engine::{Engine, EngineBuilder, Evaluation, Program, VariableType, eval};
pub use function::{
    Arity, Call, Closure, Function, Optional, Parameter, Provider, ProviderLookup, Query, Rest,
};
pub use host::{Confined, EntryKind, Host, InMemory, Sealed, System};
pub use module::{
    Answer, FileKind, Inputs, Module, PlainFiles, Session, State, Survey, is_module_file, spells_secret,
};
pub use module::{
    Explanation, Origin, OriginKind, ResourceInstance, Resources, Unchecked, UncheckedKind, UnlistedBlock,
};
pub use providers::Namespace;
#[cfg(feature = "plugins")]
pub use providers::{CachedSchema, PluginOptions, SchemaDump, SchemaProgress};
#[cfg(fuzzing)]
pub use providers::{decode_plugin_result, read_schema_archive};
pub use text::Str;
pub use types::{ObjectType, TupleType, Type};
pub use value::{
    FromValue, IntoValue, JsonError, JsonStyle, Located, Mapping, Number, NumberError, Typed, Value, View,
    as_sensitive,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
