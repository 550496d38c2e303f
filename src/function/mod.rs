//! Functions: how one is declared, found, typed and called, and what it may reach while it runs.

mod argument;
mod call;
mod context;
mod definition;
mod host;
mod infer;
mod parameter;
mod registry;

pub use argument::{Argument, FromValue, Output, Rest};
pub use call::Call;
pub(crate) use context::Context;
pub(crate) use definition::Form;
pub use definition::Function;
pub use host::{EntryKind, Host, Sealed, System};
pub(crate) use infer::Operand;
pub use infer::Query;
pub use parameter::{Arity, Parameter};
pub(crate) use registry::{Builtin, Registry};
pub use registry::{Provider, ProviderLookup};
