//! `[a, b]` and `{ key = value }`.

use super::evaluator::{Evaluator, Loops};
use crate::check::{Node, wrong_key};
use crate::diagnostic::{Code, Fault};
use crate::text::{Keys, Str};
use crate::types::{Mismatch, Type};
use crate::value::{Marks, Value};

impl Evaluator<'_> {
    /// A tuple, or with `keys` an object.
    pub fn structure(&mut self, node: &Node, keys: Option<&Keys>, parts: &[Node], loops: Loops<'_>) -> Value {
        let base = self.stack.len();
        self.push_all(parts, loops);
        let parts = self.stack.drain(base..);
        let value = match keys {
            Some(keys) => Value::object_from(keys.clone(), parts),
            None => Value::tuple_from(parts),
        };
        self.made(value, node.span)
    }

    #[inline]
    pub fn push_all(&mut self, nodes: &[Node], loops: Loops<'_>) {
        for node in nodes {
            let value = self.value(node, loops);
            self.stack.push(value);
        }
    }

    pub fn entries(&mut self, node: &Node, entries: &[[Node; 2]], is_json: bool, loops: Loops<'_>) -> Value {
        let (mut attributes, mut marks) = (Vec::with_capacity(entries.len()), Marks::NONE);
        for [key, value] in entries {
            let (key, value) = (self.key(key, loops, &mut marks, false), self.value(value, loops));
            attributes.extend(key.map(|key| (key, value)));
        }
        if attributes.len() < entries.len() {
            return Value::UNKNOWN;
        }
        let object = Value::object(attributes);
        if is_json && object.as_mapping().is_some_and(|kept| kept.len() < entries.len()) {
            return self.fail_with(
                node.span,
                Fault::new(Code::DuplicateKey, "two properties of the object have the same name"),
            );
        }
        self.made(object, node.span).with_marks(marks)
    }

    /// An object's key, unless it fails or is unknown. Its marks are added to `marks`.
    #[inline]
    pub fn key(&mut self, node: &Node, loops: Loops<'_>, marks: &mut Marks, is_in_loop: bool) -> Option<Str> {
        let before = self.failures.checkpoint();
        let key = self.operand(node, loops);
        *marks |= key.marks();
        match key.as_string() {
            _ if self.failures.any_since(before) => None,
            Some(key) => Some(key.clone()),
            // In a `for` expression an unknown passes, whatever its type.
            None if is_in_loop && !key.is_known() => None,
            None => self.primitive(&key, &Type::String, node, loops, wrong_key)?.as_string().cloned(),
        }
    }

    /// The value of `node`, unmarked and converted to a primitive type, unless it fails or is unknown.
    /// `wrong` makes the fault of a mismatch, and of null.
    pub fn primitive(
        &mut self,
        value: &Value,
        ty: &Type,
        node: &Node,
        loops: Loops<'_>,
        wrong: fn(Option<Mismatch>) -> Fault,
    ) -> Option<Value> {
        let mismatch = match value.bare().convert(ty) {
            _ if value.is_null() => None,
            Ok(converted) => return Some(converted).filter(Value::is_known),
            Err(mismatch) => Some(mismatch),
        };
        self.fail(node.span, Some(node), loops, || wrong(mismatch).withheld_if(value.deep_marks().any()));
        None
    }
}
