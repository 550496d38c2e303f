//! The types that a schema implies.

use std::fmt;
use std::sync::OnceLock;

use super::values::Tables;
use super::{ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Presence};
use crate::text::{Keys, Str};
use crate::types::{ObjectType, Type};

/// What has been worked out from a [`BlockSchema`]. A clone starts empty, since it may be changed.
#[derive(Default)]
pub(crate) struct Derived {
    implied: OnceLock<Type>,
    checked: OnceLock<Type>,
    constraint: OnceLock<Type>,
    has_sensitive: OnceLock<bool>,
    pub(super) tables: Tables,
}

impl BlockSchema {
    /// The object type of the block's value, as OpenTofu gives it. A part of no fixed type is
    /// [`Type::Dynamic`].
    ///
    /// It is computed once, so finish building the schema before you ask.
    pub fn implied_type(&self) -> &Type {
        self.derived
            .implied
            .get_or_init(|| self.object(ArgumentSchema::implied_type, NestedBlock::implied_type))
    }

    /// What the checker knows about the block's value. It is the implied type with `any` for
    /// `dynamic`, and with `tuple(T...)` or `object(T...)` for nested blocks that hold such a part.
    pub fn checked_type(&self) -> &Type {
        self.derived.checked.get_or_init(|| match self.implied_type() {
            ty if ty.has_placeholder() => {
                self.object(ArgumentSchema::checked_type, NestedBlock::checked_type)
            }
            ty => ty.clone(),
        })
    }

    /// Whether an argument at any depth is sensitive.
    pub fn has_sensitive(&self) -> bool {
        *self.derived.has_sensitive.get_or_init(|| {
            self.arguments.values().any(ArgumentSchema::has_sensitive)
                || self.blocks.values().any(|nested| nested.body.has_sensitive())
        })
    }

    /// The constraint on one object of a nested attribute type, which may omit what is not required.
    fn constraint(&self) -> &Type {
        self.derived.constraint.get_or_init(|| {
            let entries = self.arguments.iter().map(|(name, argument)| (name.clone(), argument));
            let (keys, arguments) = Keys::split(entries.collect());
            let types = arguments.iter().map(|argument| argument.constraint()).collect();
            let optional = arguments.iter().map(|argument| argument.presence != Presence::Required);
            ObjectType::new(keys, types, Type::Never).with_optional(optional.collect()).into()
        })
    }

    fn object(&self, of_argument: fn(&ArgumentSchema) -> Type, of_block: fn(&NestedBlock) -> Type) -> Type {
        let arguments = self.arguments.iter().map(|(name, argument)| (name.clone(), of_argument(argument)));
        let blocks = self.blocks.iter().filter(|(name, _)| !self.arguments.contains_key(*name));
        Type::object::<Str>(arguments.chain(blocks.map(|(name, nested)| (name.clone(), of_block(nested)))))
    }
}

impl ArgumentSchema {
    /// The constraint that a configured value is converted to. It may have `optional` attributes.
    pub fn constraint(&self) -> Type {
        match &self.kind {
            ArgumentKind::Value(ty) | ArgumentKind::Constant(ty) => ty.clone(),
            ArgumentKind::Nested(nesting, body) => nesting.collection(body.constraint().clone()),
            ArgumentKind::Reference | ArgumentKind::Keyword(_) | ArgumentKind::Type => Type::Dynamic,
        }
    }

    /// The type of the attribute when it is read.
    pub fn implied_type(&self) -> Type {
        match &self.kind {
            ArgumentKind::Nested(nesting, body) => nesting.collection(body.implied_type().clone()),
            _ => self.constraint().required(),
        }
    }

    /// What the checker knows about the attribute. See [`BlockSchema::checked_type`].
    pub fn checked_type(&self) -> Type {
        self.implied_type().loosened()
    }

    /// Whether it is sensitive, or one of its nested attributes is.
    pub fn has_sensitive(&self) -> bool {
        self.is_sensitive || matches!(&self.kind, ArgumentKind::Nested(_, body) if body.has_sensitive())
    }
}

impl NestedBlock {
    /// Whether the blocks make a tuple in place of a list, or an object in place of a map. They do
    /// when they hold a `dynamic` part, since their types may then differ.
    pub fn is_structural(&self) -> bool {
        matches!(self.nesting, Nesting::List | Nesting::Map) && self.body.implied_type().has_placeholder()
    }

    /// The type of the value that the blocks make together.
    pub fn implied_type(&self) -> Type {
        if self.is_structural() {
            Type::Dynamic
        } else {
            self.nesting.collection(self.body.implied_type().clone())
        }
    }

    /// What the checker knows about that value. See [`BlockSchema::checked_type`].
    pub fn checked_type(&self) -> Type {
        let element = self.body.checked_type().clone();
        match self.nesting {
            Nesting::List if self.is_structural() => Type::tuple_of(element),
            Nesting::Map if self.is_structural() => Type::object_of(element),
            nesting => nesting.collection(element),
        }
    }
}

impl Nesting {
    fn collection(self, element: Type) -> Type {
        match self {
            Self::Single | Self::Group => element,
            Self::List => Type::list(element),
            Self::Set => Type::set(element),
            Self::Map => Type::map(element),
        }
    }
}

impl Clone for Derived {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Derived {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Derived {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
