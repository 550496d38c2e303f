//! What a module declares: its definitions, blocks, names, variables and outputs.

mod arguments;
mod blueprint;
pub(super) mod constant;
mod merged_block;
mod names;
mod output;
pub(super) mod repetition;
mod variable;

pub(super) use arguments::MARKING;
pub(super) use blueprint::{Assertion, Blueprint, BuiltinValue, Call, Definition, Kind, Output, Slot};
pub(super) use merged_block::{Argument, MergedBlock, SourceExpr};
pub(super) use names::{Access, NAMESPACES, NameTree, attribute_name, check_instance_symbol, literal_key};
pub(super) use repetition::{InstanceFacts, Instances, Mode, Repetition};
pub(super) use variable::{Variable, locate};
