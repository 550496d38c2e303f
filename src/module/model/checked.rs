//! What checking leaves for each definition: its facts, its findings and its compiled expressions.

use super::arguments::Assertion;
use super::configuration::Configuration;
use super::definition::Slot;
use super::document::BlockTemplate;
use super::repetition::InstanceFacts;
use crate::check::{Compiled, Facts};
use crate::diagnostic::Diagnostic;

/// A definition once it is checked and compiled.
pub(crate) struct Checked {
    pub facts: Facts,
    pub findings: Vec<Diagnostic>,
    /// The definitions that must be evaluated first.
    pub needs: Vec<Slot>,
    /// The definition's value, or the argument that repeats it.
    pub value: Option<Compiled>,
    /// What else is to be run: a block's arguments, and conditions.
    pub items: Vec<Item>,
    pub instance_facts: Option<Box<InstanceFacts>>,
}

/// Something in a block that is run for each instance.
pub(crate) enum Item {
    /// All that a provider's schema describes. It is the first item of its block.
    Configuration(Box<Configuration>),
    /// An expression that is evaluated only for the errors that it may raise.
    Value(Box<Compiled>),
    /// The `id` of an `import` block.
    ImportId(Box<Compiled>),
    Assertion(Box<Assertion<Compiled>>),
    /// A `dynamic` block: its `for_each`, the position of its iterator among the extra slots, and its content.
    Dynamic(Box<Compiled>, usize, Vec<Item>),
    /// A plain file's blocks of one kind, of which `dynamic` makes some.
    Blocks(Vec<BlockTemplate>),
    /// A condition on `self`.
    Postcondition(Box<Assertion<Compiled>>),
}
