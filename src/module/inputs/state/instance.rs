//! The stored object of one instance, with its types and its marks.

use super::malformed;
use crate::diagnostic::{Code, Fault, Limits, Source, Span};
use crate::schema::BlockSchema;
use crate::types::Type;
use crate::value::{Attributes, DecodeError, JsonOrigin, Value, View};

pub(crate) struct StoredInstance {
    /// A number for `count`, and a string for `for_each`.
    pub key: Option<Value>,
    pub(super) source: Source,
    pub(super) attributes: Span,
    pub(super) sensitive_paths: Option<Span>,
}

impl StoredInstance {
    /// The object, with the types of `schema`, marked wherever the schema or the state says so.
    ///
    /// Older states do not list what the schema calls sensitive. So with no schema every attribute is marked.
    pub fn value(&self, schema: Option<&BlockSchema>, limits: &Limits) -> Result<Value, Fault> {
        let plain = self.decode(self.attributes, limits)?;
        let Some(schema) = schema else { return Ok(without_schema(&plain)) };
        let typed = plain.with_type(schema.implied_type(), Attributes::Lenient).map_err(|_| {
            Fault::new(Code::InvalidState, "an object in the state does not fit its provider's schema")
                .detail(format_args!("the object is at {}", self.source.at(self.attributes)))
                .help("use the version of the provider that wrote the state")
        })?;
        let Some(span) = self.sensitive_paths else { return Ok(schema.marked(typed)) };
        let listed = self.decode(span, limits)?;
        let paths = paths(&listed).ok_or_else(|| {
            malformed(&self.source, span.start as usize, "`sensitive_attributes` must be a list of paths")
        })?;
        Ok(schema.marked(marked(&typed, &Vec::from_iter(paths.iter().map(Vec::as_slice)))))
    }

    /// What orders the instances of one resource.
    pub(super) fn sort_key(&self) -> (Option<&str>, Option<usize>) {
        (self.key.as_ref().and_then(Value::as_str), self.key.as_ref().and_then(index))
    }

    fn decode(&self, span: Span, limits: &Limits) -> Result<Value, Fault> {
        let decoded = Value::from_json(self.source.slice(span), JsonOrigin::File, limits, limits.memory);
        decoded.map_err(|DecodeError { offset, fault }| match fault.code() {
            Code::Limit => fault,
            _ => malformed(
                &self.source,
                span.start as usize + offset,
                "a repeated key, or a number out of range",
            ),
        })
    }
}

fn index(key: &Value) -> Option<usize> {
    key.as_number()?.to_u64()?.try_into().ok()
}

fn without_schema(plain: &Value) -> Value {
    let attributes = plain.as_mapping().into_iter().flat_map(|attributes| attributes.iter());
    Value::object(attributes.map(|(name, value)| {
        let is_dynamic = value
            .as_mapping()
            .is_some_and(|entries| entries.keys().iter().map(|key| key.as_str()).eq(["type", "value"]));
        let typed = is_dynamic.then(|| value.with_type(&Type::Dynamic, Attributes::Lenient).ok()).flatten();
        (name.clone(), typed.unwrap_or_else(|| value.clone()).sensitive())
    }))
}

/// The keys on each path. A step is `{"type": "get_attr", "value": "name"}`, or an `index` with a typed value.
fn paths(listed: &Value) -> Option<Vec<Vec<&Value>>> {
    fn key(step: &Value) -> Option<&Value> {
        let key = step.as_mapping()?.get("value")?;
        key.as_mapping().map_or(Some(key), |typed| typed.get("value"))
    }
    if listed.is_null() {
        return Some(Vec::new());
    }
    listed.as_sequence()?.iter().map(|path| path.as_sequence()?.iter().map(key).collect()).collect()
}

/// Marks the parts at the ends of `paths`. A set is marked whole, since its elements cannot be.
fn marked(value: &Value, paths: &[&[&Value]]) -> Value {
    if paths.is_empty() {
        return value.clone();
    }
    let parts = match value.view() {
        _ if paths.iter().any(|path| path.is_empty()) => None,
        View::List(items) | View::Tuple(items) => Some(items),
        View::Map(entries) | View::Object(entries) => Some(entries.values()),
        _ => None,
    };
    let Some(parts) = parts else { return value.clone().sensitive() };
    let mut below = vec![Vec::new(); parts.len()];
    for (key, rest) in paths.iter().filter_map(|path| path.split_first()) {
        let position = match value.as_mapping() {
            Some(entries) => key.as_str().and_then(|key| entries.shared_keys().position(key)),
            None => index(key),
        };
        position.and_then(|position| below.get_mut(position)).into_iter().for_each(|paths| paths.push(rest));
    }
    value.with_parts(parts.iter().zip(&below).map(|(part, paths)| marked(part, paths)).collect())
}
