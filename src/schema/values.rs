//! The object that a block of a provider's schema stands for: its secrets, and its planned value.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{ArgumentKind, ArgumentSchema, BlockSchema, NestedBlock, Nesting, Presence};
use crate::text::{Keys, Str};
use crate::types::Type;
use crate::value::{Marks, Value, View};

/// The tables that a [`BlockSchema`] needs for its values. Each is made when it is first needed.
#[derive(Default)]
pub(super) struct Tables {
    attributes: OnceLock<Vec<Attribute>>,
    takes_arguments_as_blocks: OnceLock<bool>,
    arguments_as_blocks: OnceLock<BTreeMap<Str, NestedBlock>>,
}

/// One attribute of a block's object: an argument, or all nested blocks of one kind.
struct Attribute {
    /// The configured value when nothing is written.
    unset: Value,
    unknown: Value,
    marks: Marks,
    is_block: bool,
    is_write_only: bool,
    /// The schema of the objects inside.
    inner: Option<(Nesting, Arc<BlockSchema>)>,
}

impl BlockSchema {
    /// The names of the object's attributes.
    pub(crate) fn keys(&self) -> &Keys {
        let Type::Object(object) = self.implied_type() else { unreachable!("a block's value is an object") };
        object.keys()
    }

    fn attributes(&self) -> &[Attribute] {
        let attribute = |name: &Str| match self.blocks.get(name) {
            Some(block) => Attribute {
                unset: block.gather(Vec::new()),
                unknown: Value::unknown(&block.implied_type()),
                marks: Marks::NONE,
                is_block: true,
                is_write_only: false,
                inner: Some((block.nesting, block.body.clone())),
            },
            None => {
                let argument = &self.arguments[name];
                let inner = match &argument.kind {
                    ArgumentKind::Nested(nesting, body) => Some((*nesting, body.clone())),
                    _ => self.argument_as_blocks(name).map(|block| (block.nesting, block.body.clone())),
                };
                Attribute {
                    unset: Value::null(&argument.implied_type()),
                    unknown: Value::unknown(&argument.implied_type()),
                    marks: if argument.is_sensitive { Marks::SENSITIVE } else { Marks::NONE },
                    is_block: false,
                    is_write_only: argument.is_write_only,
                    inner,
                }
            }
        };
        self.derived.tables.attributes.get_or_init(|| self.keys().iter().map(attribute).collect())
    }

    /// The attributes of an empty block, in the order of [`BlockSchema::keys`]: nulls and empty collections.
    pub(crate) fn unset_attributes(&self) -> Vec<Value> {
        self.attributes().iter().map(|attribute| attribute.unset.clone()).collect()
    }

    /// The block's object with a mark on each attribute that the schema calls sensitive, even a null one.
    pub(crate) fn marked(&self, object: Value) -> Value {
        if !self.has_sensitive() {
            return object;
        }
        self.map_attributes(&object, |attribute, value| {
            attribute.map_objects(value, &|body, object| body.marked(object.clone()))
        })
    }

    /// What is known before apply about the object with this `configuration`.
    ///
    /// A schema does not show defaults, so whatever is unset is unknown. If `may_add_blocks`, so is a kind
    /// of block of which there are none.
    pub(crate) fn planned(&self, configuration: &Value, may_add_blocks: bool) -> Value {
        self.map_attributes(configuration, |attribute, value| {
            let is_unset = match attribute.is_block {
                true => may_add_blocks && (value.is_null() || value.bare().elements() == Some(&[])),
                false => value.is_null(),
            };
            match is_unset {
                _ if attribute.is_write_only => Value::null(&value.ty()),
                true if attribute.unknown.ty() == value.ty() => attribute.unknown.clone(),
                true => Value::unknown(&value.ty()),
                false => attribute.map_objects(value, &|body, object| body.planned(object, may_add_blocks)),
            }
        })
    }

    /// The object with `change` applied to each attribute, and the schema's marks added.
    fn map_attributes(&self, object: &Value, change: impl Fn(&Attribute, &Value) -> Value) -> Value {
        let Some(entries) = object.bare().as_mapping().filter(|entries| entries.shared_keys() == self.keys())
        else {
            return object.clone();
        };
        let values = self.attributes().iter().zip(entries.values());
        let values = values.map(|(attribute, value)| change(attribute, value).with_marks(attribute.marks));
        Value::object_from(self.keys().clone(), Vec::from_iter(values).into_iter()).with_marks(object.marks())
    }

    /// Whether the resource type may come from the legacy plugin SDK, whose providers can add blocks that the
    /// configuration lacks. That SDK gives every resource an `id` that is both optional and computed.
    pub(crate) fn may_be_legacy(&self) -> bool {
        self.arguments.get("id").is_some_and(|id| id.presence == Presence::OptionalComputed)
    }

    /// Whether [`BlockSchema::argument_as_blocks`] applies here and in the nested blocks. OpenTofu turns it
    /// off for a schema that holds a type which the legacy plugin SDK cannot express.
    pub(crate) fn takes_arguments_as_blocks(&self) -> bool {
        let is_legacy = |argument: &ArgumentSchema| match &argument.kind {
            ArgumentKind::Value(Type::Tuple(_) | Type::Object(_)) | ArgumentKind::Nested(..) => false,
            ArgumentKind::Value(Type::Map(element)) if matches!(**element, Type::Object(_)) => false,
            ArgumentKind::Value(ty) => {
                ty.collection_element().and_then(Type::collection_element).is_none_or(Type::is_primitive)
            }
            _ => true,
        };
        *self.derived.tables.takes_arguments_as_blocks.get_or_init(|| {
            self.arguments.values().all(is_legacy)
                && self.blocks.values().all(|block| block.body.takes_arguments_as_blocks())
        })
    }

    /// The blocks that may be written in place of an argument whose type is a list or a set of objects.
    pub(crate) fn argument_as_blocks(&self, name: &str) -> Option<&NestedBlock> {
        let as_blocks = |(name, argument): (&Str, &ArgumentSchema)| {
            let (nesting, element) = match &argument.kind {
                ArgumentKind::Value(Type::List(element)) => (Nesting::List, element),
                ArgumentKind::Value(Type::Set(element)) => (Nesting::Set, element),
                _ => return None,
            };
            let Type::Object(object) = &**element else { return None };
            let optional =
                |ty: &Type| ArgumentSchema::new(ArgumentKind::Value(ty.clone()), Presence::OptionalComputed);
            let arguments = object.attributes().map(|(name, ty)| (name.clone(), optional(ty))).collect();
            Some((name.clone(), NestedBlock::new(nesting, BlockSchema { arguments, ..Self::default() })))
        };
        let all = || self.arguments.iter().filter_map(as_blocks).collect();
        self.derived.tables.arguments_as_blocks.get_or_init(all).get(name)
    }
}

impl Attribute {
    /// The attribute's value with `change` applied to each object of the inner schema.
    fn map_objects(&self, value: &Value, change: &dyn Fn(&BlockSchema, &Value) -> Value) -> Value {
        let Some((nesting, body)) = &self.inner else { return value.clone() };
        if matches!(nesting, Nesting::Single | Nesting::Group) {
            return change(body, value);
        }
        let bare = value.bare();
        let objects = Vec::from_iter(bare.elements().unwrap_or_default().iter().map(|one| change(body, one)));
        match (bare.view(), bare.element_type().cloned()) {
            (View::List(_), Some(element)) => Value::list_of(element, objects),
            (View::Set(_), Some(element)) => Value::set_of(element, objects),
            (View::Map(entries), Some(element)) => {
                Value::map_of(element, entries.shared_keys().clone(), objects)
            }
            (View::Object(entries), _) => {
                Value::object_from(entries.shared_keys().clone(), objects.into_iter())
            }
            (View::Tuple(_), _) => Value::tuple(objects),
            _ => bare.clone(),
        }
        .with_marks(value.marks())
    }
}

impl NestedBlock {
    /// The value that blocks make together, given the label and the object of each.
    pub(crate) fn gather(&self, mut blocks: Vec<(Str, Value)>) -> Value {
        let (body, element) = (&self.body, || self.body.implied_type().clone());
        let objects =
            |blocks: Vec<(Str, Value)>| Vec::from_iter(blocks.into_iter().map(|(_, object)| object));
        match self.nesting {
            Nesting::Single => blocks.pop().map_or_else(|| Value::null(&element()), |(_, object)| object),
            Nesting::Group => blocks.pop().map_or_else(
                || Value::object_from(body.keys().clone(), body.unset_attributes().into_iter()),
                |(_, object)| object,
            ),
            Nesting::Map if self.is_structural() => Value::object(blocks),
            Nesting::Map => {
                let (keys, objects) = Keys::split(blocks);
                Value::map_of(element(), keys, objects)
            }
            _ if self.is_structural() => Value::tuple(objects(blocks)),
            Nesting::List => Value::list_of(element(), objects(blocks)),
            // The protocol forbids `dynamic` in a set, so this schema is malformed.
            Nesting::Set if element().has_placeholder() => Value::unknown(&self.implied_type()),
            Nesting::Set => Value::set_of(element(), objects(blocks)),
        }
    }
}
