//! Values to and from Rust's own types: through serde for data, and through traits for closures.

mod decode;
mod encode;
mod error;
mod foreign;
mod located;
mod native;
mod plan;
mod wording;

pub(crate) use decode::decode_key;
pub use encode::as_sensitive;
pub(crate) use error::Misfit;
pub use located::Located;
pub(crate) use located::visit_newtype_at;
pub use native::{FromValue, IntoValue, Typed};
pub(crate) use plan::{Demand, KeySource, Plan, Traversal, WantedKey};
