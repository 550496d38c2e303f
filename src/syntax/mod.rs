//! HCL's syntax: the parser, and the tree that it makes.

mod ast;
mod body;
mod build;
mod data;
pub(crate) mod draft;
mod escape;
mod explain;
mod format;
mod height;
mod input;
pub mod json;
mod layout;
mod lexer;
mod parse;
mod recover;
mod references;
mod repair;
mod scan;
mod skip;
mod template;
mod text;
mod token;
mod visit;

#[path = "../../grammar/generated/parser.rs"]
#[allow(clippy::all, unused, private_interfaces)]
#[rustfmt::skip]
mod generated_parser;
#[path = "../../grammar/generated/tokens.rs"]
#[allow(clippy::all, unused)]
#[rustfmt::skip]
mod generated_tokens;

pub use ast::*;
pub(crate) use data::{DataEvent, read_data};
pub use escape::quote;
pub use format::format;
pub(crate) use format::lay_out;
pub use parse::{
    parse_body, parse_expression, parse_expression_lenient, parse_template, parse_template_lenient,
};
pub use references::{Reference, for_each_reference, references};
pub use scan::{TokenKind, tokens};
pub use text::Text;
pub use token::is_identifier;
pub use visit::{Visitor, walk_attribute, walk_block, walk_body, walk_expr, walk_part, walk_step};
