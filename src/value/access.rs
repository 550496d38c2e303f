//! Reading attributes and elements.
//!
//! A failure here is a plain `None`, because `try` makes most of them. Only one that is to be shown
//! gets its reason, from the type rules in [`access_rule`].

use super::{Value, View, access_rule};
use crate::diagnostic::{Code, Fault};
use crate::text::Str;
use crate::types::Type;

impl Value {
    /// `self.name`
    pub(crate) fn attribute(&self, name: &str) -> Option<Value> {
        let found = match self.bare().view() {
            View::Map(entries) | View::Object(entries) => entries.get(name)?.clone(),
            View::Unknown => match self.ty() {
                Type::Dynamic => Value::UNKNOWN,
                Type::Map(element) => Value::unknown(&element),
                Type::Object(object) => Value::unknown(object.get(name)?),
                _ => return None,
            },
            _ => return None,
        };
        Some(found.with_marks(self.marks()))
    }

    /// `self[key]` for the most common operands, which need no conversion.
    #[inline]
    pub(crate) fn plain_index(&self, key: &Value) -> Option<&Value> {
        match (self.view(), key.view()) {
            (View::Map(entries) | View::Object(entries), View::String(key)) => entries.get(key),
            (View::List(items) | View::Tuple(items), View::Number(index)) => {
                items.get(usize::try_from(index.to_i64()?).ok()?)
            }
            _ => None,
        }
    }

    /// `self[key]`
    pub(crate) fn index(&self, key: &Value) -> Option<Value> {
        let (marks, collection) = (self.marks() | key.marks(), self.bare());
        if collection.is_null() || key.is_null() {
            return None;
        }
        if collection.is_untyped() || key.is_untyped() {
            return Some(Value::UNKNOWN.with_marks(self.marks()));
        }
        let by_name = match collection.view() {
            View::Map(_) | View::Object(_) => true,
            View::List(_) | View::Tuple(_) => false,
            View::Unknown => collection.ty().is_mapping(),
            _ => return None,
        };
        let key = key.bare().converted(if by_name { &Type::String } else { &Type::Number }).ok()?;
        if collection.is_known() && key.is_known() {
            return Some(collection.plain_index(&key)?.clone().with_marks(marks));
        }
        let found = match collection.ty() {
            Type::List(element) | Type::Map(element) => Value::unknown(&element),
            Type::Tuple(tuple) if let Some(index) = key.as_number() => {
                Value::unknown(tuple.get(usize::try_from(index.to_i64()?).ok()?)?).with_marks(marks)
            }
            Type::Tuple(_) | Type::Object(_) => Value::UNKNOWN,
            _ => return None,
        };
        Some(found.with_marks(self.marks()))
    }

    /// What a loop sees as the key of the element at `index`: a name, a set's element itself, or the index.
    #[inline]
    pub(crate) fn key_at(&self, index: usize) -> Value {
        match self.view() {
            View::Map(entries) | View::Object(entries) => entries.keys()[index].clone().into(),
            View::Set(items) => items[index].clone(),
            _ => index.into(),
        }
    }

    /// Why [`Value::attribute`] failed.
    pub(crate) fn attribute_fault(&self, name: &Str) -> Fault {
        let fault = match self.bare().view() {
            View::Null => access_rule::null_has_no_parts(),
            View::Map(entries) => access_rule::missing_key(name, entries.keys()),
            _ => access_rule::attribute(&self.ty(), name).err().unwrap_or_else(no_such_element),
        };
        fault.withheld_if(self.marks().any())
    }

    /// Why [`Value::index`] failed.
    pub(crate) fn index_fault(&self, key: &Value) -> Fault {
        let bare_key = key.bare();
        let by_type = || access_rule::index(&self.ty(), &key.ty(), key.is_known().then_some(bare_key)).err();
        let by_value = || match self.bare().view() {
            View::Map(entries) => Some(access_rule::missing_key(
                bare_key.convert(&Type::String).ok()?.as_str()?,
                entries.keys(),
            )),
            View::List(items) => Some(access_rule::out_of_range(bare_key, items.len())),
            _ => None,
        };
        let fault = match self.is_null() {
            true => access_rule::null_has_no_parts(),
            false => by_type().or_else(by_value).unwrap_or_else(no_such_element),
        };
        fault.withheld_if((self.marks() | key.deep_marks()).any())
    }
}

fn no_such_element() -> Fault {
    Fault::new(Code::InvalidIndex, "there is no such element")
}
