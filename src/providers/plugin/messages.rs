//! The protobuf messages of the function calls, which are the same in protocols 5 and 6.

use std::collections::BTreeMap;

use prost::Message;

/// The answer to `GetFunctions`.
#[derive(Message)]
pub struct Functions {
    #[prost(btree_map = "string, message", tag = "1")]
    pub functions: BTreeMap<String, Function>,
    #[prost(message, repeated, tag = "2")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Message, PartialEq)]
pub struct Function {
    #[prost(message, repeated, tag = "1")]
    pub parameters: Vec<Parameter>,
    #[prost(message, optional, tag = "2")]
    pub variadic: Option<Parameter>,
    #[prost(message, optional, tag = "3")]
    pub result: Option<Return>,
    #[prost(string, tag = "4")]
    pub summary: String,
    #[prost(string, tag = "5")]
    pub description: String,
    #[prost(string, tag = "7")]
    pub deprecation: String,
}

#[derive(Message, PartialEq)]
pub struct Parameter {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub type_json: String,
    #[prost(bool, tag = "3")]
    pub allows_null: bool,
    #[prost(bool, tag = "4")]
    pub allows_unknown: bool,
    #[prost(string, tag = "5")]
    pub description: String,
}

#[derive(Message, PartialEq)]
pub struct Return {
    #[prost(string, tag = "1")]
    pub type_json: String,
}

#[derive(Message)]
pub struct Diagnostic {
    /// 1 is an error, and 2 a warning.
    #[prost(int32, tag = "1")]
    pub severity: i32,
    #[prost(string, tag = "2")]
    pub summary: String,
    #[prost(string, tag = "3")]
    pub detail: String,
}

/// The request of `CallFunction`.
#[derive(Message)]
pub struct Call {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, repeated, tag = "2")]
    pub arguments: Vec<DynamicValue>,
}

/// The answer to `CallFunction`. An error often comes with an unknown result beside it.
#[derive(Message)]
pub struct Answer {
    #[prost(message, optional, tag = "1")]
    pub result: Option<DynamicValue>,
    #[prost(message, optional, tag = "2")]
    pub error: Option<FunctionError>,
}

/// A value in one of two encodings.
#[derive(Message)]
pub struct DynamicValue {
    #[prost(bytes = "vec", tag = "1")]
    pub msgpack: Vec<u8>,
    #[prost(string, tag = "2")]
    pub json: String,
}

#[derive(Message)]
pub struct FunctionError {
    #[prost(string, tag = "1")]
    pub text: String,
    #[prost(int64, optional, tag = "2")]
    pub argument: Option<i64>,
}

/// A piece of what the plugin's own code prints, from `StreamStdio`.
#[derive(Message)]
pub struct Printed {
    #[prost(bytes = "vec", tag = "2")]
    pub data: Vec<u8>,
}
