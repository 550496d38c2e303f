//! Reads the output of `tofu providers schema -json`, as the messages that a plugin would have sent.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

use bytes::Bytes;
use prost::Message;

use super::archive::{self, Archive};
use super::blocks::{DEEPEST, NESTINGS};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limits, Source, Span};
use crate::providers::address::Address;
use crate::providers::plugin::messages::{Function, Parameter, Return};
use crate::providers::plugin::schema_messages as messages;
use crate::schema::{BlockSchema, MissingSchema, ProviderSchema, SchemaKind, SchemaRequest, SchemaSource};
use crate::text::Str;
use crate::types::Type;
use crate::value::{JsonOrigin, Value};

const NOT_SCHEMAS: &str = "the file is not the output of `tofu providers schema -json`";

/// The output of `tofu providers schema -json`.
///
/// It names no versions, so as a [`SchemaSource`] it answers for any. Make it from the module that it is to serve.
#[derive(Clone)]
pub struct SchemaDump {
    pub(super) archives: BTreeMap<Address, Bytes>,
    opened: BTreeMap<String, Arc<Dumped>>,
}

impl SchemaDump {
    /// Reads the JSON text.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        let limits = Limits::default();
        let json = Value::from_json(source.text(), JsonOrigin::File, &limits, limits.memory)
            .map_err(|error| error.fault.at(source.at(Span::new(error.offset, error.offset))))?;
        let archives = providers(Node(&json)).map_err(|misfit| misfit.in_file(source))?;
        let open = |(address, packed): (&Address, &Bytes)| {
            let archive = Archive::from_bytes(packed.clone()).expect("a new archive is sound");
            (address.to_string(), Arc::new(Dumped(archive)))
        };
        Ok(Self { opened: archives.iter().map(open).collect(), archives })
    }

    pub(in crate::providers) fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.archives.keys()
    }
}

impl fmt::Debug for SchemaDump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SchemaDump").field(&self.opened.keys()).finish()
    }
}

impl SchemaSource for SchemaDump {
    fn provider(&self, request: &SchemaRequest) -> Option<Arc<dyn ProviderSchema>> {
        Some(self.opened.get(request.address())?.clone())
    }
}

struct Dumped(Archive);

impl ProviderSchema for Dumped {
    fn block(&self, kind: SchemaKind, name: &str) -> Result<Option<Arc<BlockSchema>>, MissingSchema> {
        Ok(self.0.block(kind, name).expect("the import has checked every type"))
    }

    fn names(&self, kind: SchemaKind) -> Vec<Str> {
        self.0.names(kind)
    }
}

/// A part of the JSON that is not what it should be.
struct Misfit {
    /// The keys that lead to it, from the innermost.
    path: Vec<String>,
    expected: String,
}

impl Misfit {
    fn new(expected: impl Display) -> Self {
        Self { path: Vec::new(), expected: expected.to_string() }
    }

    fn under(mut self, key: impl Display) -> Self {
        self.path.push(key.to_string());
        self
    }

    fn in_file(mut self, source: &Source) -> Diagnostic {
        self.path.reverse();
        let part =
            if self.path.is_empty() { "the whole".to_owned() } else { format!("`{}`", self.path.join(".")) };
        Fault::new(Code::ProviderFailure, NOT_SCHEMAS)
            .detail(format_args!("in {}, {part} must be {}", source.name(), self.expected))
            .nowhere()
    }
}

type Read<T> = Result<T, Misfit>;

/// A part of the JSON. A key that is left out reads as null, and so as false, zero or empty.
#[derive(Clone, Copy)]
struct Node<'a>(&'a Value);

impl Node<'_> {
    fn get<T>(self, key: &str, read: impl FnOnce(Node<'_>) -> Read<T>) -> Read<T> {
        let object = self.0.as_mapping().ok_or_else(|| Misfit::new("an object"))?;
        read(Node(object.get(key).unwrap_or(&Value::NULL))).map_err(|misfit| misfit.under(key))
    }

    fn or_default<T: Default>(self, expected: &str, read: impl FnOnce(&Value) -> Option<T>) -> Read<T> {
        if self.0.is_null() { Ok(T::default()) } else { read(self.0).ok_or_else(|| Misfit::new(expected)) }
    }

    fn flag(self, key: &str) -> Read<bool> {
        self.get(key, |node| node.or_default("a bool", Value::as_bool))
    }

    fn text(self, key: &str) -> Read<String> {
        self.get(key, |node| node.or_default("a string", |value| value.as_str().map(str::to_owned)))
    }

    fn count(self, key: &str) -> Read<i64> {
        let count = |value: &Value| value.as_number()?.to_i64().filter(|count| *count >= 0);
        self.get(key, |node| node.or_default("a count", count))
    }

    fn type_json(self, key: &str) -> Read<String> {
        self.get(key, |node| {
            let mut json = String::new();
            let written = Type::from_description(node.0).and_then(|_| node.0.write_json(&mut json).ok());
            written.map(|()| json).ok_or_else(|| Misfit::new("a type"))
        })
    }

    fn nesting(self) -> Read<i32> {
        self.get("nesting_mode", |node| {
            let position = NESTINGS.iter().position(|(_, name)| node.0.as_str() == Some(name));
            Ok(position.ok_or_else(|| Misfit::new("single, list, set, map or group"))? as i32 + 1)
        })
    }

    /// Reads each entry of the object under `key`.
    fn each<T, C: FromIterator<T>>(self, key: &str, read: impl Fn(String, Node<'_>) -> Read<T>) -> Read<C> {
        self.get(key, |node| {
            let object = node.0.as_mapping();
            if object.is_none() && !node.0.is_null() {
                return Err(Misfit::new("an object"));
            }
            let entries = object.into_iter().flat_map(|object| object.keys().iter().zip(object.values()));
            entries
                .map(|(name, value)| read(name.to_string(), Node(value)).map_err(|misfit| misfit.under(name)))
                .collect()
        })
    }
}

fn providers(top: Node<'_>) -> Read<BTreeMap<Address, Bytes>> {
    if !top.text("format_version")?.starts_with("1.") {
        return Err(Misfit::new("\"1.0\", or a later 1.x").under("format_version"));
    }
    // A plan or a state has such a version too.
    if top.0.as_mapping().is_some_and(|top| top.keys().len() > 1 && top.get("provider_schemas").is_none()) {
        return Err(Misfit::new("an object").under("provider_schemas"));
    }
    top.each("provider_schemas", |source, node| {
        let address = Address::parse(&source).ok_or_else(|| Misfit::new("named by a provider's address"))?;
        Ok((address, archive::pack(provider(node)?, 6, None)))
    })
}

fn provider(node: Node<'_>) -> Read<messages::ProviderSchema> {
    let schema = |node: Node<'_>| {
        let block = if node.0.is_null() { Bytes::new() } else { node.get("block", |node| block(node, 0))? };
        Ok(messages::Schema { block })
    };
    let types = |key| node.each(key, |name, node| Ok((name, schema(node)?)));
    Ok(messages::ProviderSchema {
        provider: Some(node.get("provider", schema)?),
        resources: types("resource_schemas")?,
        data_sources: types("data_source_schemas")?,
        ephemerals: types("ephemeral_resource_schemas")?,
        functions: node.each("functions", |name, node| Ok((name, function(node)?)))?,
        diagnostics: Vec::new(),
    })
}

fn block(node: Node<'_>, depth: usize) -> Read<Bytes> {
    if node.0.is_null() && depth <= DEEPEST {
        return Ok(Bytes::new());
    }
    let nested = |name, node: Node<'_>| {
        Ok(messages::NestedBlock {
            name,
            block: node.get("block", |node| block(node, depth + 1))?,
            nesting: node.nesting()?,
            min_items: node.count("min_items")?,
            max_items: node.count("max_items")?,
        })
    };
    let block = messages::Block {
        attributes: attributes(node, depth)?,
        blocks: node.each("block_types", nested)?,
        description: node.text("description")?,
        deprecated: node.flag("deprecated")?,
    };
    Ok(block.encode_to_vec().into())
}

fn attributes(node: Node<'_>, depth: usize) -> Read<Vec<Bytes>> {
    if depth > DEEPEST {
        return Err(Misfit::new(format_args!("at most {DEEPEST} blocks deep")));
    }
    node.each("attributes", |name, node| attribute(name, node, depth))
}

fn attribute(name: String, node: Node<'_>, depth: usize) -> Read<Bytes> {
    let nested_type = node.get("nested_type", |node| {
        let read = || {
            Ok(messages::NestedType { attributes: attributes(node, depth + 1)?, nesting: node.nesting()? })
        };
        (!node.0.is_null()).then(read).transpose()
    })?;
    let shared = messages::Attribute {
        name,
        type_json: if nested_type.is_some() { String::new() } else { node.type_json("type")? },
        description: node.text("description")?,
        required: node.flag("required")?,
        optional: node.flag("optional")?,
        computed: node.flag("computed")?,
        sensitive: node.flag("sensitive")?,
        deprecated: node.flag("deprecated")?,
    };
    let further = messages::Attribute6 { nested_type, write_only: node.flag("write_only")? };
    // In protobuf, two messages in a row are one message with the fields of both.
    Ok([shared.encode_to_vec(), further.encode_to_vec()].concat().into())
}

fn function(node: Node<'_>) -> Read<Function> {
    let parameters = |node: Node<'_>| {
        let items = node.or_default("an array", |value| value.as_sequence().map(<[_]>::to_vec))?;
        let read = |(index, item)| parameter(Node(item)).map_err(|misfit| misfit.under(index));
        items.iter().enumerate().map(read).collect()
    };
    Ok(Function {
        parameters: node.get("parameters", parameters)?,
        variadic: node
            .get("variadic_parameter", |node| (!node.0.is_null()).then(|| parameter(node)).transpose())?,
        result: Some(Return { type_json: node.type_json("return_type")? }),
        summary: node.text("summary")?,
        description: node.text("description")?,
        deprecation: node.text("deprecation_message")?,
    })
}

fn parameter(node: Node<'_>) -> Read<Parameter> {
    Ok(Parameter {
        name: node.text("name")?,
        type_json: node.type_json("type")?,
        allows_null: node.flag("is_nullable")?,
        allows_unknown: false,
        description: node.text("description")?,
    })
}
