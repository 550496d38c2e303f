//! The schema of one block: its labels, its arguments and its nested blocks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::implied::Derived;
use crate::text::Str;
use crate::types::Type;

/// The labels, arguments and nested blocks that a block takes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BlockSchema {
    /// What each label stands for, such as `type` and `name`.
    pub labels: Vec<Str>,
    /// The arguments, and the attributes that only a provider sets.
    pub arguments: BTreeMap<Str, ArgumentSchema>,
    /// The kinds of nested block.
    pub blocks: BTreeMap<Str, NestedBlock>,
    /// What the block may hold beyond those.
    pub others: Others,
    /// What the block is for. It may be empty.
    pub description: Str,
    /// Whether it should no longer be used.
    pub is_deprecated: bool,
    pub(crate) derived: Derived,
}

/// What a block may hold beyond the arguments and blocks that its schema names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Others {
    /// Nothing.
    #[default]
    None,
    /// Arguments of any name that are values, as in `locals` and `module`.
    Values,
    /// Arguments of any name that are constants, as in `required_providers`.
    Constants,
    /// Whatever a provider's schema allows, and `dynamic` blocks, as in `resource`.
    Provider,
    /// Anything. It is not read, as in `backend`.
    Unread,
}

/// One argument of a block, or an attribute that a provider computes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArgumentSchema {
    /// How the text after `=` is read.
    pub kind: ArgumentKind,
    /// Who gives it a value.
    pub presence: Presence,
    /// Whether its value is a secret.
    pub is_sensitive: bool,
    /// Whether its value is never stored, and so reads back as null.
    pub is_write_only: bool,
    /// Whether it should no longer be used.
    pub is_deprecated: bool,
    /// What the argument is for. It may be empty.
    pub description: Str,
}

/// How the text after an argument's `=` is read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// An expression whose value converts to this type. [`Type::Dynamic`] takes any.
    Value(Type),
    /// An expression that gives objects with these attributes: a provider's nested attribute type.
    Nested(Nesting, Arc<BlockSchema>),
    /// An expression that uses no names and no functions, such as a variable's `default`.
    Constant(Type),
    /// Addresses that are not evaluated, as in `depends_on` and `provider`.
    Reference,
    /// Bare words. If any are listed, each must be one of them, as in `when = destroy`.
    Keyword(&'static [&'static str]),
    /// A type constraint.
    Type,
}

/// Who gives an argument its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// The configuration must set it.
    Required,
    /// The configuration may set it.
    Optional,
    /// The configuration may set it, and the provider does otherwise.
    OptionalComputed,
    /// Only the provider sets it.
    Computed,
}

/// One kind of block inside another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NestedBlock {
    /// What the blocks of this kind make together.
    pub nesting: Nesting,
    /// The fewest that there may be.
    pub min_items: usize,
    /// The most that there may be.
    pub max_items: Option<usize>,
    /// What each one holds.
    pub body: Arc<BlockSchema>,
}

/// The value that the blocks of one kind make together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Nesting {
    /// One object, or null.
    Single,
    /// One object, which is there even if the block is not.
    Group,
    /// A list of objects.
    List,
    /// A set of objects.
    Set,
    /// A map of objects, by each block's label.
    Map,
}

impl ArgumentSchema {
    /// An argument with no description that is neither sensitive, write-only nor deprecated.
    pub fn new(kind: ArgumentKind, presence: Presence) -> Self {
        Self {
            kind,
            presence,
            is_sensitive: false,
            is_write_only: false,
            is_deprecated: false,
            description: Str::default(),
        }
    }
}

impl NestedBlock {
    /// Any number of blocks that `nesting` allows.
    pub fn new(nesting: Nesting, body: impl Into<Arc<BlockSchema>>) -> Self {
        let max_items = matches!(nesting, Nesting::Single | Nesting::Group).then_some(1);
        Self { nesting, min_items: 0, max_items, body: body.into() }
    }
}
