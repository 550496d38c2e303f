//! JSON, and HCL's JSON syntax as `.tf.json` and `.tfvars.json` files use it.
//!
//! What a JSON value means to HCL depends on where it stands, and only the application knows that. So
//! [`parse`] makes a plain tree, and the methods of [`Node`] read it as an expression or as a body.

mod body;
mod expr;
mod reader;
mod scan;
mod tree;

pub use body::Role;
pub(crate) use reader::{Malformed, Reader, Token};
pub use tree::{Node, NodeKind, Property, parse};
