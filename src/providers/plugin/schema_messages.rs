//! The protobuf messages of a provider's schema.
//!
//! Nested messages stay as bytes, so that only the types in use are ever decoded.

use std::collections::BTreeMap;

use bytes::Bytes;
use prost::Message;

use super::messages::{Diagnostic, Function};

/// The answer to `GetSchema` in protocol 5, and to `GetProviderSchema` in 6.
#[derive(Message)]
pub struct ProviderSchema {
    #[prost(message, optional, tag = "1")]
    pub provider: Option<Schema>,
    #[prost(btree_map = "string, message", tag = "2")]
    pub resources: BTreeMap<String, Schema>,
    #[prost(btree_map = "string, message", tag = "3")]
    pub data_sources: BTreeMap<String, Schema>,
    #[prost(message, repeated, tag = "4")]
    pub diagnostics: Vec<Diagnostic>,
    #[prost(btree_map = "string, message", tag = "7")]
    pub functions: BTreeMap<String, Function>,
    #[prost(btree_map = "string, message", tag = "8")]
    pub ephemerals: BTreeMap<String, Schema>,
}

#[derive(Message, PartialEq)]
pub struct Schema {
    /// A [`Block`].
    #[prost(bytes = "bytes", tag = "2")]
    pub block: Bytes,
}

#[derive(Message)]
pub struct Block {
    /// Each is an [`Attribute`], together with the fields of its protocol.
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub attributes: Vec<Bytes>,
    #[prost(message, repeated, tag = "3")]
    pub blocks: Vec<NestedBlock>,
    #[prost(string, tag = "4")]
    pub description: String,
    #[prost(bool, tag = "6")]
    pub deprecated: bool,
}

/// The fields of an attribute that both protocols share.
#[derive(Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub type_json: String,
    #[prost(string, tag = "3")]
    pub description: String,
    #[prost(bool, tag = "4")]
    pub required: bool,
    #[prost(bool, tag = "5")]
    pub optional: bool,
    #[prost(bool, tag = "6")]
    pub computed: bool,
    #[prost(bool, tag = "7")]
    pub sensitive: bool,
    #[prost(bool, tag = "9")]
    pub deprecated: bool,
}

/// The further fields of an attribute in protocol 5.
#[derive(Message)]
pub struct Attribute5 {
    #[prost(bool, tag = "10")]
    pub write_only: bool,
}

/// The further fields of an attribute in protocol 6.
#[derive(Message)]
pub struct Attribute6 {
    #[prost(message, optional, tag = "10")]
    pub nested_type: Option<NestedType>,
    #[prost(bool, tag = "11")]
    pub write_only: bool,
}

#[derive(Message)]
pub struct NestedType {
    /// As in [`Block::attributes`].
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub attributes: Vec<Bytes>,
    /// As in [`NestedBlock::nesting`].
    #[prost(int32, tag = "3")]
    pub nesting: i32,
}

#[derive(Message)]
pub struct NestedBlock {
    #[prost(string, tag = "1")]
    pub name: String,
    /// A [`Block`].
    #[prost(bytes = "bytes", tag = "2")]
    pub block: Bytes,
    /// From 1 to 5: single, list, set, map, group.
    #[prost(int32, tag = "3")]
    pub nesting: i32,
    #[prost(int64, tag = "4")]
    pub min_items: i64,
    /// Zero sets no bound.
    #[prost(int64, tag = "5")]
    pub max_items: i64,
}
