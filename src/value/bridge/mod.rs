//! Values to and from Rust's own types: through serde for data, and through traits for closures.

mod decode;
mod encode;
mod error;
mod foreign;
mod native;
mod plan;

pub use encode::as_sensitive;
pub(crate) use error::Misfit;
pub use native::{FromValue, IntoValue, Typed};
pub(crate) use plan::{Demand, Plan, Traversal};
