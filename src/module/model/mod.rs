//! What a module declares: its files, blocks, definitions and names.

mod arguments;
mod blueprint;
mod checked;
mod configuration;
pub(crate) mod constant;
mod definition;
pub(crate) mod document;
mod file;
mod graph;
mod json_blocks;
mod merged_block;
mod names;
mod output;
pub(crate) mod repetition;
mod resource;
mod source_expr;
mod symbol_calls;
mod unread;
mod variable;

pub(crate) use arguments::Assertion;
pub(crate) use blueprint::{Blueprint, Validation};
pub(crate) use checked::{Checked, Item};
pub(crate) use configuration::{
    BlockGroup, Configuration, DynamicHead, GroupMember, TypedArgument, only_computed,
};
pub(crate) use definition::{BuiltinValue, Call, Definition, Kind, MissingCall, Selection, Slot, View};
pub(crate) use file::{ParsedFile, Syntax, is_value_file};
pub(crate) use graph::{Target, in_order};
pub(crate) use merged_block::{Dynamic, MergedBlock};
pub(crate) use names::{
    Access, NAMESPACES, NameTree, attribute_name, check_instance_symbol, literal_key, root_name,
};
pub(crate) use output::Output;
pub(crate) use repetition::{InstanceFacts, Instances, Mode, Repetition};
pub(crate) use resource::Resource;
pub(crate) use source_expr::{Argument, SourceExpr};
pub(crate) use symbol_calls::for_each_symbol_call;
pub(crate) use unread::Unread;
pub(crate) use variable::{Variable, locate};
