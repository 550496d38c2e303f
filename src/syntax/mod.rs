//! HCL's syntax: the parser, and the tree that it makes.

mod ast;

pub use ast::*;
