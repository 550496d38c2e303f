//! Functions: how one is declared, found, typed and called, and what it may reach while it runs.

mod argument;
mod call;
mod closure;
mod context;
mod definition;
mod infer;
mod parameter;
mod registry;
mod symbols;

pub(crate) use argument::Argument;
pub use argument::{Optional, Rest};
pub use call::Call;
pub(crate) use call::null_argument;
pub use closure::Closure;
pub(crate) use context::Context;
pub use definition::Function;
pub(crate) use definition::{Form, Reduction};
pub(crate) use infer::Operand;
pub use infer::Query;
pub use parameter::{Arity, Parameter};
pub(crate) use registry::{Builtin, Builtins, Registry};
pub use registry::{Provider, ProviderLookup};
pub(crate) use symbols::{Import, Library, NamedType, Symbols, Table, no_such_symbol, split_symbol};
